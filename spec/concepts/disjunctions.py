"""Disjunctions of literals."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags, literals, require_boolean, to_bitset, to_flags
from clusterproof.spec.algebra.closures import Closure, hull_closure
from clusterproof.spec.concepts.concept_class import Labelled
from clusterproof.spec.concepts.dice import Dice, below
from clusterproof.spec.concepts.listing import leaves
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points


class _Placed(NamedTuple):
    """How many points are placed, and as bitsets the literals true in each cluster, or in two."""

    placed: int
    seen: tuple[int, ...]
    shared: int


@dataclass(frozen=True, repr=False)
class Disjunctions(WithGenerator):
    """Points lie in {0, 1}^n, and each satisfies exactly one of k disjunctions of literals."""

    meaning = "each point satisfies a literal that no point of another cluster satisfies"
    dims = range(1, 258)
    coordinates_below = 2

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        table = literals(points)
        return len(target) <= k and bool(table[private_literals(table, target)].any(axis=0).all())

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

    def forced_merges(self, points: Points) -> Closure:
        return hull_closure(points)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        """Half the variables are dealt to the clusters, and the rest are noise."""
        count = min(k, m, dim)
        labels = np.array(rng.sample(range(m), m)) % count
        axes = rng.sample(range(dim), max(count, dim // 2))
        points = with_literals(rng, below(rng, 2, m, dim) == 0, labels, axes, count)
        return points ^ (below(rng, 2, dim) == 0), labels


def private_literals(table: Flags, target: Partition) -> Flags:
    """For each literal, whether the points that satisfy it lie in one cluster."""
    first = target.leaders.take(table.argmax(axis=1))
    private: Flags = ~(table & (target.leaders != first[:, None])).any(axis=1)
    return private


def with_literals(rng: Dice, points: Flags, labels: Indices, axes: list[int], k: int) -> Flags:
    """Deal `axes` to k clusters. Each point gets one of its own cluster's, and none of another."""
    points[:, axes] &= labels[:, None] == np.arange(len(axes)) % k
    owned = (len(axes) - labels + k - 1) // k
    witnesses = np.take(axes, labels + k * below(rng, owned, len(labels)))
    points[np.arange(len(labels)), witnesses] = True
    return points
