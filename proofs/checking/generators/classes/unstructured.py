"""The test cases of the two classes in which coordinates mean nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.points import Points


class AllPartitionsCases(Generator[AllPartitions], of=AllPartitions):
    """Any labels, on distinct points and on equal ones."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        values = rng.axis(m if rng.chance(0.7) else rng.skewed(1, m))
        points = [(values[i % len(values)],) * dim for i in range(m)]
        return rng.rearranged(points, rng.shares(m, min(k, m)))

    def tiny(self) -> Iterator[tuple[Points, int]]:
        for m in range(1, 5):
            for k in range(1, m + 1):
                yield [(i,) for i in range(m)], k
                yield [(0,)] * m, k


class ExplicitCases(Generator[Explicit], of=Explicit):
    """The one size that the listed partitions have."""

    def tiny(self) -> Iterator[tuple[Points, int]]:
        yield [(i,) for i in range(self.concepts.partitions[0].m)], self.concepts.k_values[0]

    def ladders(self) -> Iterator[Sequence[Size]]:
        yield [Size(self.concepts.partitions[0].m, 1, self.concepts.k_values[0])]
