"""The pigeonhole step of Lelkes and Reyzin's Algorithm 2, one point at a time.

An i-flat is crowded if it includes more than k^i elements. None is before a point arrives, so only
the flats through that point need be searched.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import random_matrix, residues, times
from clusterproof.impl.learners.hyperplanes.modular_sieve import candidate_sets
from clusterproof.spec.algebra.affine_flats import (
    Flat,
    Vector,
    all_homogeneous,
    leading,
    modulo,
    primitive,
)
from clusterproof.spec.points import Points
from clusterproof.spec.support.step_budget import StepBudget

#: A step is about one operation on a short vector of residues, so this is a few seconds' work.
MAX_STEPS = 50_000_000
_STEPS_PER_EXACT_OPERATION = 50
# With fewer elements and fewer bits than these, the exact search is quicker than sieving first.
_SIEVE_FROM_ELEMENTS, _SIEVE_ABOVE_BITS = 12, 256

# An element is named by the point whose arrival made it.
_Name = Vector
# An element, and a basis in echelon form of its span modulo the flat being grown.
_Remainder = tuple[_Name, list[Vector]]
# For each dimension i, the sets of elements that may share a crowded i-flat with a point.
_Candidates = dict[int, list[list[_Name]]]


@dataclass(slots=True)
class Element:
    """A flat known to lie inside one of the target's hyperplanes, and the points that it took."""

    basis: tuple[Vector, ...]
    members: list[int]

    @property
    def flat(self) -> Flat:
        """The flat that `basis` spans."""
        return Flat.hull(self.basis, len(self.basis[0]) - 1)


def collapse(points: Points, k: int, limit: int = MAX_STEPS) -> list[Element]:
    """Group the points into elements so that no proper i-flat includes more than k^i of them.

    An i-flat with more, when no lower flat has too many, lies inside one of the k hyperplanes. So
    there are never more than k^d elements, and for fixed k and d the time is linear in m. Raises
    `TooLarge` if the search takes more than `limit` steps.
    """
    refusal = (
        f"the search for crowded flats among these points takes more than {limit:,} steps, the "
        "limit; use ClusterPolynomial, which needs no such search"
    )
    return _Collapse(points, k, StepBudget(limit, refusal=refusal)).run()


class _Collapse:
    def __init__(self, points: Points, k: int, budget: StepBudget) -> None:
        self._k, self._d, self._budget = k, len(points[0]), budget
        self._copies: dict[Vector, list[int]] = {}
        for index, vector in enumerate(all_homogeneous(points)):
            self._copies.setdefault(vector, []).append(index)
        self._waiting = list(reversed(self._copies))
        self._elements: dict[_Name, Element] = {}
        # The flats of the elements that are more than a point.
        self._flats: dict[_Name, Flat] = {}
        self._empty = Flat.hull((), self._d)

    def run(self) -> list[Element]:
        while self._waiting:
            if self._absorb(vector := self._waiting.pop()):
                continue
            bits = max(map(abs, vector)).bit_length()
            if len(self._elements) >= _SIEVE_FROM_ELEMENTS or bits > _SIEVE_ABOVE_BITS:
                self._insert_batch(self._batch_from(vector))
            else:
                self._insert(vector, [(i, self._elements) for i in range(1, self._d)])
        return list(self._elements.values())

    def _absorb(self, vector: Vector) -> bool:
        """Give the point to an element whose flat holds it. False if there is none."""
        for name, flat in self._flats.items():
            if flat.holds(vector):
                self._elements[name].members += self._copies[vector]
                return True
        return False

    def _batch_from(self, first: Vector) -> list[Vector]:
        """This point, and the next ones that no flat absorbs."""
        # Doubling the elements makes few batches, but soon after k^d some flat must collapse.
        count = len(self._elements)
        more = max(_SIEVE_FROM_ELEMENTS, min(count, self._k**self._d * 9 // 8 - count))
        batch = [first]
        while self._waiting and len(batch) <= more:
            if not self._absorb(vector := self._waiting.pop()):
                batch.append(vector)
        return batch

    def _insert_batch(self, batch: list[Vector]) -> None:
        """Insert the points, each searching only where the sieve could not rule a crowd out."""
        sieved, candidates = self._sieve(batch)
        self._waiting += reversed(batch[sieved:])
        for vector in batch[:sieved]:
            if not self._absorb(vector):
                own = candidates.get(vector, {}).items()
                self._insert(vector, ((i, self._remaining(sets, i)) for i, sets in own))

    def _sieve(self, batch: list[Vector]) -> tuple[int, dict[Vector, _Candidates]]:
        """How many points from the start of the batch were sieved, and the candidates of each."""
        k, elements, old = self._k, self._elements, len(self._elements)
        # One vector stands for each element: it is in every flat that includes the element.
        bases = (residues(element.basis) for element in elements.values())
        mixed = [times(random_matrix(1, len(basis)), basis) for basis in bases]
        vectors, names = np.concatenate([*mixed, residues(batch)]), [*elements, *batch]
        candidates: dict[Vector, _Candidates] = {}
        for i in range(1, self._d):
            if k**i >= len(vectors):
                break
            found = candidate_sets(vectors, i + 1, k**i + 1, self._budget)
            for rows in found:
                together = [names[row] for row in rows.tolist()]
                for name in together[k**i :]:  # the earlier ones arrive too soon to crowd it
                    candidates.setdefault(name, {}).setdefault(i, []).append(together)
            if found and i + 1 < self._d and k ** (i + 1) < len(vectors):
                # Each higher flat through a crowded one looks crowded too, so stop at that point.
                first_to_crowd = min(rows.item(k**i) for rows in found)
                vectors = vectors[: max(old, first_to_crowd) + 1]
        return len(vectors) - old, candidates

    def _remaining(self, sets: list[list[_Name]], i: int) -> list[_Name]:
        """The elements of those sets that still have enough for a point to crowd an i-flat."""
        self._budget.spend(sum(map(len, sets)))
        present = (self._elements.keys() & each for each in sets)
        chosen = {name for each in present if len(each) >= self._k**i for name in each}
        return [name for name in self._elements if name in chosen] if chosen else []

    def _insert(self, vector: Vector, among: Iterable[tuple[int, Iterable[_Name]]]) -> None:
        """Make the point an element, with all that lies in the lowest flat that it crowds."""
        elements, new = self._elements, Element((vector,), self._copies[vector])
        if crowd := self._crowd(vector, among):
            spanning = [v for name in crowd for v in elements[name].basis]
            flat = self._flats[vector] = self._empty.through([vector, *spanning])
            new.basis = flat.basis
            for name in [name for name in elements if all(map(flat.holds, elements[name].basis))]:
                new.members += elements.pop(name).members
                self._flats.pop(name, None)
        elements[vector] = new

    def _crowd(self, vector: Vector, among: Iterable[tuple[int, Iterable[_Name]]]) -> list[_Name]:
        """At least k^i elements in an i-flat through the point, for the lowest i that has them.

        `among` gives each i in turn, with the elements to choose from.
        """
        elements = self._elements
        reduced: dict[_Name, list[Vector]] = {}
        for i, others in among:
            names = [name for name in others if len(elements[name].basis) <= i]
            if len(names) >= (wanted := self._k**i):
                for name in names:
                    if name not in reduced:
                        reduced[name] = modulo(elements[name].basis, vector, self._d)
                if found := self._fit([(name, reduced[name]) for name in names], i, wanted):
                    return found
        return []

    def _fit(self, elements: list[_Remainder], dim: int, wanted: int) -> list[_Name]:
        """At least `wanted` of the n elements that span at most `dim` dimensions, or none.

        This is exact backtracking, in O(n^dim) row operations: the last dimension is by hashing.
        """
        self._budget.spend(_STEPS_PER_EXACT_OPERATION * len(elements))
        if dim == 1:
            lines: dict[Vector, list[_Name]] = {}
            for name, (vector,) in elements:
                lines.setdefault(primitive(vector), []).append(name)
            best = max(lines.values(), key=len, default=[])
            return best if len(best) >= wanted else []
        # Try each element as the first one that the flat takes in; the earlier ones are then out.
        for start in range(len(elements) - wanted + 1):
            (name, spanning), rest = elements[start], elements[start + 1 :]
            self._budget.spend(_STEPS_PER_EXACT_OPERATION * len(rest))
            dim_left = dim - len(spanning)
            for by in spanning:
                column = leading(by)
                rest = [(other, modulo(vectors, by, column)) for other, vectors in rest]
            inside = [name, *[other for other, vectors in rest if not vectors]]
            if len(inside) >= wanted:
                return inside
            rest = [each for each in rest if 0 < len(each[1]) <= dim_left]
            if found := self._fit(rest, dim_left, wanted - len(inside)):
                return inside + found
        return []
