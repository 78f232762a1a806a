"""Sets of targets as bitsets, and the replies that each target allows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import combinations
from operator import and_, or_
from typing import assert_never

import numpy as np

from clusterproof.spec.algebra.bitsets import to_bitset
from clusterproof.spec.contract import TRUTHFUL, Contract, is_by_quorum
from clusterproof.spec.errors import InputError
from clusterproof.spec.legal_replies import is_legal, merges_among, no_legal_reply
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Rejection, Reply, Split

#: What is remembered of clusters is forgotten once it passes 64 MiB.
MAX_CACHED_BITS = 2**29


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
        self._lanes = range(max(map(len, targets), default=0))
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
            if len(self._cache) * len(self.targets) * len(self._lanes) > MAX_CACHED_BITS:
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
        if not is_by_quorum(self.contract):
            return self._by_asking(reply, proposal, self.everything)
        match reply:
            case Split(cluster):
                return self.everything & ~self.pure(cluster)
            case Merge(first, second):
                return int(reduce(or_, map(and_, self._about(first)[1], self._about(second)[1])))
            case Accept():
                return self.accepting(proposal)
            case _:
                assert_never(reply)

    def rejections(
        self, proposal: Partition, alive: int, *, both_orders: bool = False
    ) -> Iterator[tuple[Rejection, int]]:
        """Each split and each merge, with the living targets that allow it.

        A merge whose order makes no difference is given once, unless `both_orders` are wanted.
        """
        if not is_by_quorum(self.contract):
            yield from self._rejections_by_asking(proposal, alive)
            return
        mergeable = []
        for cluster in proposal:
            pure, held = self._about(cluster)
            if impure := alive & ~pure:
                yield Split(cluster), impure
            mergeable.append((cluster, [lane & alive for lane in held]))
        for (first, ours), (second, theirs) in combinations(mergeable, 2):
            if together := reduce(or_, map(and_, ours, theirs)):
                yield Merge(first, second), together
                if both_orders:
                    yield Merge(second, first), together

    def _rejections_by_asking(
        self, proposal: Partition, alive: int
    ) -> Iterator[tuple[Rejection, int]]:
        """For a contract with a rule of its own. Raises `Undecided` if a target has no reply."""
        answered = self._by_asking(Accept(), proposal, alive)
        every: list[Rejection] = [*map(Split, proposal), *merges_among(list(proposal))]
        for reply in every:
            if allowed := self._by_asking(reply, proposal, alive):
                answered |= allowed
                yield reply, allowed
        if stuck := alive & ~answered:
            raise no_legal_reply(self.contract, proposal, next(self.members(stuck)))

    def _by_asking(self, reply: Reply, proposal: Partition, alive: int) -> int:
        legal = partial(is_legal, self.contract, reply, proposal)
        return sum(map(self.accepting, filter(legal, self.members(alive))))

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
