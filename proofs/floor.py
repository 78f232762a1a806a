"""The floor: how many games, and how large, it takes before a claim may be called `sampled`."""

from __future__ import annotations

from collections import Counter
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
#: Fewer distinct points leave next to nothing to deduce from a reply.
LEAST_POINTS = 4
#: Counting distinct points stops here, so that a game on very many is no dearer to judge.
_POINTS_READ = 300


def is_listed_whole(problem: Problem) -> bool:
    """Whether the class is a choice among given partitions, and so has no other size to try."""
    return isinstance(problem.concepts, Explicit) and len(problem.concepts.partitions) > 1


def is_telling(problem: Problem, target: Partition) -> bool:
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


def size_class(problem: Problem) -> int:
    """The number of points, as far as the floor tells sizes apart."""
    return LARGE if is_listed_whole(problem) else min(problem.m, LARGE)


@dataclass(frozen=True)
class Evidence:
    """The finished games in which one claim could have failed, and how many of them were large."""

    games: int
    large_games: int
    large: int

    @classmethod
    def of(cls, games_by_size: Counter[int], large: int) -> Evidence:
        """From a count of games for each `size_class`."""
        large_games = sum(games for size, games in games_by_size.items() if size >= large)
        return cls(games_by_size.total(), large_games, large)

    @property
    def missing(self) -> tuple[int, int]:
        """How many more large games the floor takes, and how many of any size besides."""
        large = max(0, LARGE_GAMES - self.large_games)
        return large, max(0, GAMES - self.games - large)

    @property
    def enough(self) -> bool:
        """Whether the floor is reached."""
        return not any(self.missing)
