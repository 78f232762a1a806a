"""Whether a teacher with no stated target could be telling the truth."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_

from clusterproof.impl.human_teacher.forced_merges import Closure, closure_for, cuts_needed, joined
from clusterproof.impl.human_teacher.minimal_conflict import minimal_conflict, points_outside
from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.concepts.stand_in import StandIn
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Cluster, Indices, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Split
from clusterproof.spec.transcript import Round

#: On more points than this, listing the class's targets would keep a person waiting.
MAX_LISTED_POINTS = 500


@dataclass(frozen=True)
class Conflict:
    """Rounds, counted from 0, whose replies no target allows together.

    `with_class` says that only the class rules them out. `points` show an accepted proposal to be
    outside it.
    """

    rounds: Sequence[int]
    with_class: bool
    points: Sequence[int] = ()


class Consistency:
    """Finds conflicts among replies. What it finds is always real.

    It misses none when the last reply is an accept, or when the targets are quick to list.
    Otherwise it finds those that follow from the merges and the class's closure.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def conflict(self, rounds: Sequence[Round]) -> Conflict | None:
        """A conflict from which no round can be left out, if one is found."""
        if rounds and rounds[-1].reply == Accept():
            return self._against_accept(rounds)
        tests: list[tuple[Callable[[Sequence[Round]], bool], bool]] = [
            (lambda some: _splits_joined(some, self._merged(some)), False),
            (self._breaks_closure, True),
            (self._leaves_no_target, True),
        ]
        for test, with_class in tests:
            if test(rounds):
                return Conflict(_narrowed(rounds, test), with_class)
        return None

    def _against_accept(self, rounds: Sequence[Round]) -> Conflict | None:
        target, last = rounds[-1].proposal, len(rounds) - 1
        for index, played in enumerate(rounds):
            if not self._problem.contract.allows(played.reply, played.proposal, target):
                return Conflict([index, last], with_class=False)
        if points := points_outside(self._problem, target):
            return Conflict([last], with_class=True, points=points)
        return None

    @cached_property
    def _closure(self) -> Closure:
        return closure_for(self._problem)

    def _merged(self, rounds: Sequence[Round]) -> Partition:
        replies, quorum = [played.reply for played in rounds], self._problem.contract.quorum
        # A noisy merge says for certain that points are together only if its sides are small.
        certain = (
            reply.first | reply.second
            for reply in replies
            if isinstance(reply, Merge)
            and all(quorum(len(side)) == len(side) for side in (reply.first, reply.second))
        )
        return joined(Partition.singletons(self._problem.m), certain)

    def _breaks_closure(self, rounds: Sequence[Round]) -> bool:
        problem, together = self._problem, self._closure(self._merged(rounds))
        if together is None or _splits_joined(rounds, together):
            return True
        return (
            isinstance(problem.concepts, Intervals)
            and cuts_needed(self._line, together, _impure(rounds)) >= problem.k
        )

    @cached_property
    def _line(self) -> Indices:
        line: Indices = ranks(self._problem.points)[0]
        return line

    @cached_property
    def _targets(self) -> Sequence[Partition] | None:
        if not _quick_to_list(self._problem):
            return None
        try:
            return self._problem.targets()
        except TooLarge:
            return None

    @cached_property
    def _space(self) -> VersionSpace:
        return VersionSpace(self._problem.targets(), self._problem.contract)

    def _leaves_no_target(self, rounds: Sequence[Round]) -> bool:
        if not self._targets:
            return self._targets is not None
        allowed = (self._space.allowing(played.reply, played.proposal) for played in rounds)
        return not reduce(and_, allowed, self._space.everything)


def _quick_to_list(problem: Problem) -> bool:
    """Whether listing the targets, or finding that there are too many, is worth the wait."""
    match problem.concepts:
        case StandIn():
            return False
        case Linear(q) if q ** min(problem.dim, problem.m - 1, 13) > 2**12:
            return problem.m <= 7
        case Hyperplanes() if problem.k * problem.dim > 10:
            return problem.m <= 8
    return problem.m <= MAX_LISTED_POINTS


def _impure(rounds: Sequence[Round]) -> list[Cluster]:
    return [played.reply.cluster for played in rounds if isinstance(played.reply, Split)]


def _splits_joined(rounds: Sequence[Round], together: Partition) -> bool:
    return any(cluster <= together.cluster_of(min(cluster)) for cluster in _impure(rounds))


def _narrowed(rounds: Sequence[Round], fails: Callable[[Sequence[Round]], bool]) -> list[int]:
    return minimal_conflict(len(rounds), lambda some: fails([rounds[i] for i in some]))
