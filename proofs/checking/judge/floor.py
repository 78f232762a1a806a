"""The floor: how many games, and how large, it takes before a claim may be called `sampled`."""

from __future__ import annotations

from dataclasses import dataclass

from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

#: A bug that shows in one game of ten escapes this many less than once in twenty runs.
GAMES = 30
#: Of those games, this many must be large.
LARGE_GAMES = 5
#: What is large: past the tiny problems, and still in reach of a learner that tries 2^m targets.
LARGE = 10
#: What is large where the class, the assumptions or the learner rule out problems of that size.
LARGE_IF_LIMITED = 6
#: The games must be on this many different cases, or a sampler that is stuck on one would do.
CASES = 2
#: Fewer distinct points leave next to nothing to deduce from a reply.
LEAST_POINTS = 4
#: Counting distinct points stops here, so that a game on very many is no dearer to judge.
_POINTS_READ = 300


def is_listed_whole(problem: Problem) -> bool:
    """Whether the class is a choice among given partitions, and so has no other size to try."""
    return isinstance(problem.concepts, Explicit) and len(problem.concepts.partitions) > 1


def is_informative(problem: Problem, target: Partition) -> bool:
    """Whether a learner has anything to find out in this case.

    It has not if the target is one cluster or all singletons, which are the usual first proposals.
    """
    if is_listed_whole(problem):
        return True
    points = problem.points[:_POINTS_READ]
    distinct = len(set(points))
    if distinct < LEAST_POINTS:
        # A target that parts equal points pays no heed to coordinates, so each point counts.
        labelled = set(zip(points, target.leaders[:_POINTS_READ].tolist(), strict=True))
        distinct = problem.m if len(labelled) > distinct else distinct
    return distinct >= LEAST_POINTS and 1 < len(target) < problem.m


def fingerprint(problem: Problem, target: Partition) -> int:
    """A number that tells cases apart."""
    return hash((*problem.points[:_POINTS_READ], *target.leaders[:_POINTS_READ].tolist()))


@dataclass(frozen=True)
class Evidence:
    """The finished games in which one claim could have failed, and how many of them were large."""

    games: int
    large_games: int
    #: The number of points from which a game is large.
    large: int
    #: Whether the games were on enough different cases.
    varied: bool

    @property
    def missing(self) -> tuple[int, int]:
        """How many more large games the floor takes, and how many of any size besides."""
        large = max(0, LARGE_GAMES - self.large_games)
        return large, max(GAMES - self.games - large, 0 if self.varied else GAMES)

    @property
    def enough(self) -> bool:
        """Whether the floor is reached."""
        return not any(self.missing)
