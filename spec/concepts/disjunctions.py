"""Disjunctions of literals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags, literals, require_boolean, to_bitset, to_flags
from clusterproof.spec.concepts.concept_class import RUNGS, ConceptClass, Labelled, Size
from clusterproof.spec.concepts.cube_cases import (
    CUBE_DIMS,
    hard_disjunctions,
    plain_disjunctions,
    tiny_cubes,
)
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.listing import leaves
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points


class _Placed(NamedTuple):
    """How many points are placed, and as bitsets the literals true in each cluster, or in two."""

    placed: int
    seen: tuple[int, ...]
    shared: int


@dataclass(frozen=True, repr=False)
class Disjunctions(ConceptClass):
    """Points lie in {0, 1}^n, and each satisfies exactly one of k disjunctions of literals."""

    meaning = "each point satisfies a literal that no point of another cluster satisfies"
    dims = CUBE_DIMS

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        table = literals(points)
        return len(target) <= k and bool(table[_private(table, target)].any(axis=0).all())

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        """Place the distinct points one at a time, abandoning a branch once it leaves the class."""
        if k == 1:
            yield Partition.from_labels([0] * len(points))
            return
        table = literals(points)
        distinct = list(dict.fromkeys(map(to_bitset, table.T)))

        def branches(state: _Placed) -> list[_Placed] | None:
            start, seen, shared = state
            private = [each & ~shared for each in seen]
            # A point with no literal but one cluster's and shared ones goes there, to no effect.
            foreign = [~(each | shared) for each in seen]
            ahead = range(start, len(distinct))
            at = next((i for i in ahead if all(map(distinct[i].__and__, foreign))), None)
            if at is None:
                return None
            mask, children, claimed = distinct[at], [], sum(private)
            for label, own in enumerate((*private, 0)[:k]):
                spoilt = shared | (mask & claimed & ~own)
                # A literal that is shared stays so, which lets later points rule a branch out too.
                if spoilt == shared or all(map((~spoilt).__and__, distinct)):
                    grown = (*seen[:label], own | mask, *seen[label + 1 :])
                    children.append(_Placed(at + 1, grown, spoilt))
            return children

        for _, seen, shared in leaves(self, _Placed(0, (), 0), branches, 1 + len(points) // 32):
            labels = np.zeros(len(points), dtype=np.intp)
            for label, own in enumerate(seen[1:], 1):
                labels[table[to_flags(own & ~shared, len(table))].any(axis=0)] = label
            yield Partition.from_labels(labels)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return plain_disjunctions(rng, m, dim, k)

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points, labels = hard_disjunctions(rng, m, dim, k)
        rows, relabelled = rng.rearranged([*map(tuple, points.tolist())], labels.tolist())
        return np.array(rows), relabelled

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return tiny_cubes()

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points on few variables, where bounds bite; then many variables, and clusters."""
        yield [Size(m, 12, 2) for m in RUNGS]
        yield [Size(m, 8, 3) for m in RUNGS if m <= 257]
        yield [Size(6, dim, 3) for dim in RUNGS[8:] if dim in self.dims]
        yield [Size(8 + dim, dim, 3) for dim in RUNGS if dim in self.dims]
        yield [Size(2 + 4 * k, 2 * k, k) for k in self.ks]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        table, n = literals(points), len(points[0])
        private = _private(table, target) & table.any(axis=1)
        if len(target) > 1:
            if not table[:n][private[:n]].any(axis=0).all():
                yield "a cluster that needs a negated literal"
            if (private[:n] & private[n:]).any():
                yield "a variable against its negation"
            if table[private].sum(axis=1).max() < np.bincount(target.leaders).max():
                yield "a cluster that needs several literals"
        if not table.any(axis=1).all():
            yield "a constant variable"


def _private(table: Flags, target: Partition) -> Flags:
    """For each literal, whether the points that satisfy it lie in one cluster."""
    first = target.leaders.take(table.argmax(axis=1))
    private: Flags = ~(table & (target.leaders != first[:, None])).any(axis=1)
    return private
