"""The pigeonhole step of Algorithm 2, one point at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import mixer, residues, times
from clusterproof.impl.learners.hyperplanes.modular_sieve import suspects
from clusterproof.spec.algebra.affine_flats import (
    Flat,
    Vector,
    homogeneous,
    leading,
    modulo,
    primitive,
)
from clusterproof.spec.points import Points
from clusterproof.spec.step_budget import StepBudget

MAX_STEPS = 50_000_000
# The steps that one exact operation on a vector is worth.
_EXACT = 50
# With fewer elements and fewer bits than these, the exact search is quicker than sieving first.
_FEW = 12
_LONG = 256
# The elements to search among, for each dimension of flat.
_Company = Iterable[tuple[int, Iterable[Vector]]]
# An element's name, and independent vectors that span it modulo the flat being grown.
_Remainder = tuple[Vector, list[Vector]]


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
    """Each element is named by the point whose arrival made it."""

    def __init__(self, points: Points, k: int, budget: StepBudget) -> None:
        self._k, self._d, self._budget = k, len(points[0]), budget
        self._copies: dict[Vector, list[int]] = {}
        for index, vector in enumerate(map(homogeneous, points)):
            self._copies.setdefault(vector, []).append(index)
        self._waiting = list(reversed(self._copies))
        self._elements: dict[Vector, Element] = {}
        self._flats: dict[Vector, Flat] = {}
        self._nothing = Flat.hull((), self._d)

    def run(self) -> list[Element]:
        while batch := self._next(1):
            if len(self._elements) >= _FEW or max(map(abs, batch[0])).bit_length() > _LONG:
                self._sieve(batch)
            else:
                self._insert(batch[0], ((i, self._elements) for i in range(1, self._d)))
        return list(self._elements.values())

    def _absorbs(self, vector: Vector) -> bool:
        for name, flat in self._flats.items():
            if flat.holds(vector):
                self._elements[name].members += self._copies[vector]
                return True
        return False

    def _next(self, count: int) -> list[Vector]:
        """The next points that no flat absorbs."""
        batch: list[Vector] = []
        while self._waiting and len(batch) < count:
            if not self._absorbs(vector := self._waiting.pop()):
                batch.append(vector)
        return batch

    def _sieve(self, batch: list[Vector]) -> None:
        """Insert this point and more, each searching only where the sieve could not rule out."""
        k, elements, known = self._k, self._elements, len(self._elements)
        batch += self._next(max(_FEW, min(known, k**self._d * 9 // 8 - known)))
        # One vector stands for each element: it is in every flat that includes the element.
        stand_ins = [times(mixer(1, len(e.basis)), residues(e.basis)) for e in elements.values()]
        vectors, names = np.concatenate([*stand_ins, residues(batch)]), [*elements, *batch]
        near: dict[Vector, dict[int, list[list[Vector]]]] = {}
        for i in range(1, self._d):
            if k**i >= len(vectors):
                break
            found = suspects(vectors, i + 1, k**i + 1, self._budget)
            for rows in found:
                together = [names[row] for row in rows.tolist()]
                for name in together[k**i :]:
                    near.setdefault(name, {}).setdefault(i, []).append(together)
            if found and i + 1 < self._d and k ** (i + 1) < len(vectors):
                # Each higher flat through a crowded one looks crowded too, so stop at that point.
                vectors = vectors[: max(known, min(rows.item(k**i) for rows in found)) + 1]
        self._waiting += reversed(batch[len(vectors) - known :])
        for vector in batch[: len(vectors) - known]:
            if not self._absorbs(vector):
                sets = near.get(vector, {}).items()
                self._insert(vector, ((i, self._still_in(each, k**i)) for i, each in sets))

    def _still_in(self, sets: list[list[Vector]], wanted: int) -> list[Vector]:
        """The elements in those of the sets that still have enough."""
        self._budget.spend(sum(map(len, sets)))
        living = (self._elements.keys() & each for each in sets)
        chosen = {name for each in living if len(each) >= wanted for name in each}
        return [name for name in self._elements if name in chosen] if chosen else []

    def _insert(self, vector: Vector, company: _Company) -> None:
        elements, new = self._elements, Element((vector,), self._copies[vector])
        if crowd := self._crowd(vector, company):
            spanning = [v for name in crowd for v in elements[name].basis]
            flat = self._flats[vector] = self._nothing.through([vector, *spanning])
            new.basis = flat.basis
            for name in [name for name in elements if all(map(flat.holds, elements[name].basis))]:
                new.members += elements.pop(name).members
                self._flats.pop(name, None)
        elements[vector] = new

    def _crowd(self, vector: Vector, company: _Company) -> list[Vector]:
        """At least k^i elements in an i-flat through the point, for the lowest i that has them."""
        elements = self._elements
        less: dict[Vector, list[Vector]] = {}
        for i, others in company:
            names = [name for name in others if len(elements[name].basis) <= i]
            if len(names) >= (wanted := self._k**i):
                for name in names:
                    if name not in less:
                        less[name] = modulo(elements[name].basis, vector, self._d)
                if found := _fill([(name, less[name]) for name in names], i, wanted, self._budget):
                    return found
        return []


def _fill(outside: list[_Remainder], room: int, wanted: int, budget: StepBudget) -> list[Vector]:
    """At least `wanted` elements that together span at most `room` dimensions, or none."""
    budget.spend(_EXACT * len(outside))
    if room == 1:
        lines: dict[Vector, list[Vector]] = {}
        for name, (vector,) in outside:
            lines.setdefault(primitive(vector), []).append(name)
        best = max(lines.values(), key=len, default=[])
        return best if len(best) >= wanted else []
    # Try each element as the first one that the flat takes in; the earlier ones are then out.
    for start in range(len(outside) - wanted + 1):
        (name, spanning), rest = outside[start], outside[start + 1 :]
        budget.spend(_EXACT * len(rest))
        left = room - len(spanning)
        while spanning:
            by, pivot = spanning[0], leading(spanning[0])
            rest = [(other, modulo(vectors, by, pivot)) for other, vectors in rest]
            spanning = modulo(spanning[1:], by, pivot)
        inside = [name, *[other for other, vectors in rest if not vectors]]
        if len(inside) >= wanted:
            return inside
        rest = [each for each in rest if 0 < len(each[1]) <= left]
        if found := _fill(rest, left, wanted - len(inside), budget):
            return inside + found
    return []
