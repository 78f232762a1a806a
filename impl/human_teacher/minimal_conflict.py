"""Narrowing a failure down to the few things that cause it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import chain

from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

#: Nobody reads a longer conflict than this, so it is not narrowed further.
MAX_NARROWED = 64
# These many rows at the top usually fix the clusters. The others are tried with them, in blocks.
_FIRST_ROWS, _BLOCK = 500, 4000


def minimal_conflict(count: int, fails: Callable[[Sequence[int]], bool]) -> list[int]:
    """Some of 0 … count − 1 that fail together. Up to `MAX_NARROWED`, none can be left out.

    All of them together must fail, and so must any superset of a set that does. Each member is
    the end of the shortest prefix that fails with those found so far: O(log count) calls.
    """
    found: list[int] = []

    def prefix_fails(length: int) -> bool:
        return fails([*range(length), *found])

    while count and not prefix_fails(0):
        if len(found) == MAX_NARROWED:
            return [*range(count), *found]
        reach = 1
        while reach < count and not prefix_fails(reach):
            reach *= 2
        lengths = range(reach // 2 + 1, min(reach, count))
        count = lengths.start + bisect_left(lengths, True, key=prefix_fails) - 1
        found.insert(0, count)
    return found


def points_outside(problem: Problem, target: Partition) -> list[int]:
    """Points that alone show the target to be outside the class, or none if it is inside.

    The class must be closed under dropping points, as every class defined by coordinates is.
    """
    if len(target) > problem.k:
        return list(target.heads[: problem.k + 1].tolist())
    points = list(problem.points)

    def outside(some: Sequence[int]) -> bool:
        kept = [points[i] for i in some]
        return bool(some) and not problem.concepts.contains(kept, problem.k, target.restrict(some))

    # One pass finds a stray row among very many, and leaves few rows to narrow down.
    blocks = (
        [*range(_FIRST_ROWS), *range(start, min(start + _BLOCK, problem.m))]
        for start in range(_FIRST_ROWS, problem.m, _BLOCK)
    )
    suspects = next(filter(outside, chain(blocks, [range(problem.m)])), ())
    needed = minimal_conflict(len(suspects), lambda some: outside([suspects[i] for i in some]))
    return [suspects[i] for i in needed]
