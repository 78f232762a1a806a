"""Whether a teacher with no stated target could be telling the truth."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_

from clusterproof.impl.human_teacher.minimal_conflict import minimal_conflict, points_outside
from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.algebra.closures import Closure, joined
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import ClusterCount, ConceptClass, Size
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Merge, Split
from clusterproof.spec.support.user_code import outdated
from clusterproof.spec.transcript import Round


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

    @cached_property
    def _rules(self) -> tuple[Closure, ClusterCount]:
        """The class's deductions on these points, which take a while to set up."""
        concepts, points = self._problem.concepts, self._problem.points

        def owner(rule: str) -> ConceptClass:
            # A rule that was made for another `contains` could deduce what is false.
            return AllPartitions() if outdated(concepts, rule, "contains") else concepts

        closure = owner("forced_merges").forced_merges(points)
        return closure, owner("fewest_clusters").fewest_clusters(points)

    def _breaks_closure(self, rounds: Sequence[Round]) -> bool:
        closure, fewest_clusters = self._rules
        together = closure(self._merged(rounds))
        if together is None or _splits_joined(rounds, together):
            return True
        return fewest_clusters(together, _impure(rounds)) > self._problem.k

    @cached_property
    def _space(self) -> VersionSpace | None:
        """The class's targets, if they are quick to list."""
        problem = self._problem
        if problem.concepts.quick_to_list(Size(problem.m, problem.dim, problem.k)):
            with suppress(TooLarge):
                return VersionSpace(problem.targets(), problem.contract)
        return None

    def _leaves_no_target(self, rounds: Sequence[Round]) -> bool:
        if (space := self._space) is None:
            return False
        allowed = (space.allowing(played.reply, played.proposal) for played in rounds)
        return not space.targets or not reduce(and_, allowed, space.everything)


def _impure(rounds: Sequence[Round]) -> list[Cluster]:
    return [played.reply.cluster for played in rounds if isinstance(played.reply, Split)]


def _splits_joined(rounds: Sequence[Round], together: Partition) -> bool:
    return any(cluster <= together.cluster_of(min(cluster)) for cluster in _impure(rounds))


def _narrowed(rounds: Sequence[Round], fails: Callable[[Sequence[Round]], bool]) -> list[int]:
    return minimal_conflict(len(rounds), lambda some: fails([rounds[i] for i in some]))
