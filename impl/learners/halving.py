"""The version-space learner: either reply rules out at least half of the remaining targets."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import assert_never

import numpy as np

from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.half_spaces import HalfSpaces, cover_count
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.invariants import potential, queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Split

LOG_BOUND = queries_at_most(lambda p: len(p.targets()).bit_length(), text="⌊log₂|C|⌋ + 1")
HALVES = potential(
    lambda learner: learner.alive.bit_count().bit_length() - 1,
    name="halves",
    text="⌊log₂⌋ of the number of targets left",
)


class _Voters(VersionSpace):
    """A version space that compares one point with all the others at once."""

    def __init__(self, targets: Sequence[Partition]) -> None:
        super().__init__(targets)
        # _digits[b, i] is the bitset, in words, of the targets where bit b of point i's label is 1.
        bits = max(1, self._lanes[-1].bit_length())
        octets = np.zeros((bits, len(self._labels), 8 * -(-len(targets) // 64)), dtype=np.uint8)
        labels = self._labels.astype(np.min_scalar_type(len(self._lanes)), order="C")
        for bit, plane in enumerate(octets):
            packed = np.packbits(labels >> bit & 1, axis=1, bitorder="little")
            plane[:, : packed.shape[1]] = packed
        self._digits = octets.view(np.uint64)

    def consensus(self, alive: int, dissent: int) -> Partition:
        """Clusters that at most `dissent` living targets split, no two of which could be united."""
        living = np.frombuffer(alive.to_bytes(self._digits[0, 0].nbytes, "little"), np.uint64)
        digits = self._digits & living
        leaders = np.arange(digits.shape[1])
        free = leaders.copy()
        # One pass is enough: a cluster that turns a point away is only split more often later.
        while len(free) > 1:
            apart = np.bitwise_or.reduce(digits ^ digits[:, :1])
            left, splitting = np.ones(len(free), dtype=bool), 0
            for at in (np.bitwise_count(apart).sum(axis=1) <= dissent).nonzero()[0].tolist():
                if (more := splitting | int.from_bytes(apart[at].tobytes())).bit_count() <= dissent:
                    left[at], splitting = False, more
            leaders[free[~left]] = free[0]
            free, digits = free[left], digits[:, left]
        return Partition.from_key(leaders.tobytes())


@claims(AllPartitions(), LOG_BOUND, HALVES)
@claims(Parity(), LOG_BOUND, HALVES)
@claims(Hyperplanes(), LOG_BOUND, HALVES)
class Halving:
    """Learns any class that can list its targets, in at most ⌊log₂|C|⌋ + 1 queries.

    Each proposed cluster is pure in more than half of the remaining targets, and no two together
    are. The idea of a version space is from Balcan and Blum, and Awasthi and Zadeh. Raises
    `TooLarge` where `problem.targets()` does.
    """

    def __init__(self, problem: Problem) -> None:
        name = type(self).__name__
        if problem.contract.quorum(problem.m) < problem.m:
            raise WrongClass(
                f"{name} needs merges to be true, and under {problem.contract!r} a merge may rule "
                "out no target; use the truthful contract"
            )
        try:
            targets = problem.targets()
        except TooLarge as error:
            raise TooLarge(f"{name} has to list every target, but {error}") from None
        if not targets:
            raise WrongClass(
                f"{problem.concepts!r} has no target on these points with k = {problem.k}; "
                "check the points, or raise k"
            )
        self._space = _Voters(targets)
        self._proposal = Partition.singletons(problem.m)
        #: The targets that allow every reply so far, as a bitset.
        self.alive = self._space.everything

    def propose(self) -> Partition:
        count = self.alive.bit_count()
        self._proposal = self._space.consensus(self.alive, count - self.majority(count))
        return self._proposal

    def majority(self, count: int) -> int:
        """In how many of `count` targets a cluster must be pure."""
        return count // 2 + 1

    def observe(self, reply: Split | Merge) -> None:
        match reply:
            case Split() | Merge():  # the replies that halve the targets
                self.alive &= self._space.allowing(reply, self._proposal)
            case _:
                assert_never(reply)
        if not self.alive:
            raise ValueError("no target in the class allows all of the replies")

    def state_key(self) -> Hashable:
        return self.alive


COVER_BOUND = queries_at_most(
    lambda p: cover_count(p.m, p.dim).bit_length(), text="⌊log₂ Σ C(m − 1, i)⌋ + 1 (i ≤ d)"
)


@claims(HalfSpaces(), COVER_BOUND, HALVES)
class ClusterHalfSpaces(Halving):
    """Lists the O(m^d) ways to cut the points with a hyperplane, exactly, and halves them.

    That takes at most d⌈log₂ m⌉ + 1 queries, but time and memory that grow as m^(d + 1). Whether
    half-spaces can be clustered efficiently when d is not fixed is open.
    """
