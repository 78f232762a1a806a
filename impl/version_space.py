"""Sets of targets as bitsets, and the replies that each target allows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import and_, or_

import numpy as np

from clusterproof.spec.algebra.bitsets import to_bitset
from clusterproof.spec.contract import TRUTHFUL, Contract
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Reply, Split


class VersionSpace:
    """Bit t of a bitset stands for `targets[t]`, and `everything` has every bit set.

    This is `Contract.allows` for all targets at once.
    """

    def __init__(self, targets: Sequence[Partition], contract: Contract = TRUTHFUL) -> None:
        self.targets, self.contract = targets, contract
        self.everything = (1 << len(targets)) - 1
        self._index = {target: index for index, target in enumerate(targets)}
        self._labels = np.array([target.heads.searchsorted(target.leaders) for target in targets]).T
        # _inside[i][j] holds the targets that put point i in their jth cluster.
        self._lanes = range(max(map(len, targets)))
        self._inside = [[to_bitset(row == j) for j in self._lanes] for row in self._labels]
        self._cache: dict[Cluster, tuple[int, list[int]]] = {}

    def _about(self, cluster: Cluster) -> tuple[int, list[int]]:
        """The targets where it is pure, and for each j those whose jth cluster has a quorum."""
        if (known := self._cache.get(cluster)) is None:
            lanes = zip(*map(self._inside.__getitem__, cluster), strict=True)
            held = [reduce(and_, lane) for lane in lanes]
            pure, quorum = reduce(or_, held), self.contract.quorum(len(cluster))
            if quorum < len(cluster):
                rows = self._labels[list(cluster)]
                held = [to_bitset((rows == j).sum(axis=0) >= quorum) for j in self._lanes]
            if len(self._cache) * len(self.targets) * len(self._lanes) > 2**29:
                self._cache.clear()
            known = self._cache[cluster] = pure, held
        return known

    def pure(self, cluster: Cluster) -> int:
        """The targets with a cluster that includes this one."""
        return self._about(cluster)[0]

    def accepting(self, proposal: Partition) -> int:
        """The target that equals the proposal, if there is one."""
        index = self._index.get(proposal)
        return 0 if index is None else 1 << index

    def allowing(self, reply: Reply, proposal: Partition) -> int:
        """The targets for which this reply, made of the proposal's clusters, is legal."""
        match reply:
            case Split(cluster):
                return self.everything & ~self.pure(cluster)
            case Merge(first, second):
                return int(reduce(or_, map(and_, self._about(first)[1], self._about(second)[1])))
            case Accept():
                return self.accepting(proposal)

    def rejections(self, proposal: Partition, alive: int) -> Iterator[tuple[Split | Merge, int]]:
        """Each split, and each merge in one order, with the living targets that allow it."""
        mergeable = []
        for cluster in proposal:
            pure, held = self._about(cluster)
            if impure := alive & ~pure:
                yield Split(cluster), impure
            mergeable.append((cluster, [lane & alive for lane in held]))
        for (first, ours), (second, theirs) in combinations(mergeable, 2):
            if together := reduce(or_, map(and_, ours, theirs)):
                yield Merge(first, second), together

    def members(self, bitset: int) -> Iterator[Partition]:
        """The targets in a bitset, in order."""
        while bitset:
            lowest = bitset & -bitset
            yield self.targets[lowest.bit_length() - 1]
            bitset ^= lowest


def space_of(problem: Problem) -> VersionSpace:
    """The version space of a problem that has a target."""
    if not problem.targets():
        raise InputError(f"{problem.concepts!r} has no target on these points with k = {problem.k}")
    return VersionSpace(problem.targets(), problem.contract)
