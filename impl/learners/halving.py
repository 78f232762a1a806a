"""The version-space learner: either reply rules out at least half of the remaining targets."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import assert_never

import numpy as np

from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.algebra.bitsets import rows_to_words, to_words
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.half_spaces import HalfSpaces, cover_count
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.errors import TooLarge, WrongClass
from clusterproof.spec.invariants import potential, queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split

LOG_BOUND = queries_at_most(lambda p: len(p.targets()).bit_length(), text="⌊log₂|C|⌋ + 1")
HALVES = potential(
    lambda learner: learner.alive.bit_count().bit_length() - 1,
    name="halves",
    text="⌊log₂⌋ of the number of targets left",
)


class _BitSlicedSpace(VersionSpace):
    """A version space that compares one point with all the others at once."""

    def __init__(self, targets: Sequence[Partition]) -> None:
        super().__init__(targets)
        bits = max(1, self._lanes[-1].bit_length())
        labels = self._labels.astype(np.min_scalar_type(len(self._lanes)), order="C")
        # _slices[b, i] is the bitset, in words, of the targets where bit b of point i's label is 1.
        self._slices = np.array([rows_to_words(labels >> bit & 1) for bit in range(bits)])

    def consensus(self, alive: int, most_against: int) -> Partition:
        """Clusters that at most so many living targets split, no two of which could be united.

        The first free point starts a cluster, which takes in each other that it can. One pass is
        enough, since a cluster that turns a point away is only split by more targets as it grows.
        """
        slices = self._slices & to_words(alive, self._slices.shape[2])
        leaders = np.arange(slices.shape[1])
        free = leaders.copy()
        while len(free) > 1:
            # For each free point, the targets that part it from the first.
            apart = np.bitwise_or.reduce(slices ^ slices[:, :1])
            close = np.bitwise_count(apart).sum(axis=1) <= most_against
            still_free, against = np.ones(len(free), dtype=bool), 0
            for at in close.nonzero()[0].tolist():
                with_it = against | int.from_bytes(apart[at].tobytes())
                if with_it.bit_count() <= most_against:
                    still_free[at], against = False, with_it
            leaders[free[~still_free]] = free[0]
            free, slices = free[still_free], slices[:, still_free]
        return Partition.from_key(leaders.tobytes())


@claims(AllPartitions(), LOG_BOUND, HALVES)
@claims(Parity(), LOG_BOUND, HALVES)
@claims(Hyperplanes(), LOG_BOUND, HALVES)
class Halving:
    """Learns any class that can list its targets, in at most ⌊log₂|C|⌋ + 1 queries.

    Each proposed cluster is pure in more than half of the remaining targets, and no two together
    are. A proposal of c clusters costs O(cm|C| log k) bit operations. The idea of a version space
    is from Balcan and Blum, and Awasthi and Zadeh. Raises `TooLarge` if `problem.targets()` does.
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
        self._space = _BitSlicedSpace(targets)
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

    def observe(self, reply: Rejection) -> None:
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

    By Cover's count that takes at most d⌈log₂ m⌉ + 1 queries, but time and memory grow as
    m^(d + 1). Whether half-spaces can be clustered efficiently when d is not fixed is open.
    """
