"""The class with no structure."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from clusterproof.spec.concepts.concept_class import Labelled, count_partitions, partitions
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points


@dataclass(frozen=True, repr=False)
class AllPartitions(WithGenerator):
    """Every partition into at most k clusters. Coordinates mean nothing: equal points may part."""

    meaning = "any partition into at most k clusters is a target"
    dims = (1,)

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        return len(target) <= k

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return [(i,) * dim for i in range(m)], rng.choices(range(k), k=m)

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        if count_partitions(len(points), k, limit) > limit:
            raise self.too_many(limit)
        return partitions(len(points), k)
