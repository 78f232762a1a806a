"""Plain twins of two tuned learners, written in the subset of Python that can be proved.

This very text is proved, and the ledger holds each tuned learner to its twin's proposals.
"""

from __future__ import annotations

from itertools import combinations
from typing import assert_never

from clusterproof.impl.learners.boxes.intervals import INTERVAL_BOUND
from clusterproof.impl.learners.halving import LOG_BOUND
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split
from clusterproof.spec.values.ranks import ranks


@claims(Intervals(), LOG_BOUND)
@claims(AllPartitions(), LOG_BOUND)
class PlainHalving:
    """`Halving`, with a set of the targets that are left. A proposal costs O(m³|C|)."""

    is_default = False

    def __init__(self, problem: Problem) -> None:
        self.m = problem.m
        self.alive = frozenset(problem.targets())

    def backers(self, points: Cluster) -> frozenset[Partition]:
        """Those of the targets that are left which keep these points together."""
        return frozenset(target for target in self.alive if target.keeps_together(points))

    def mostly_pure(self, points: Cluster) -> bool:
        """Whether more than half of the targets that are left do."""
        return 2 * len(self.backers(points)) > len(self.alive)

    def propose(self) -> Partition:
        clusters = Partition.singletons(self.m)
        for a, b in combinations(range(self.m), 2):
            first, second = clusters.cluster_of(a), clusters.cluster_of(b)
            if self.mostly_pure(first | second):
                clusters = clusters.merged(first, second)
        return clusters

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Split(cluster):
                self.alive = self.alive - self.backers(cluster)
            case Merge(first, second):
                self.alive = self.backers(first | second)
            case _:
                assert_never(reply)


@claims(Intervals(), INTERVAL_BOUND)
class PlainIntervals:
    """`ClusterIntervals`, with its blocks kept as a partition."""

    is_default = False

    def __init__(self, problem: Problem) -> None:
        self.rank = ranks(problem, 0)
        self.blocks = Partition.whole(problem.m)

    def extent(self, points: Cluster) -> tuple[int, int]:
        """The least and the greatest rank of these points."""
        return min(self.rank[a] for a in points), max(self.rank[a] for a in points)

    def propose(self) -> Partition:
        return self.blocks

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Split(cluster):
                low, high = self.extent(cluster)
                upper = {a for a in cluster if 2 * self.rank[a] >= low + high}
                self.blocks = self.blocks.separated(upper)
            case Merge(first, second):
                low, high = self.extent(first | second)
                covered = {a for a, rank in enumerate(self.rank) if low <= rank <= high}
                self.blocks = self.blocks.joined(covered)
            case _:
                assert_never(reply)
