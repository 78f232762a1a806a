"""The order of a problem's points along an axis."""

from __future__ import annotations

from clusterproof.spec.algebra import coordinate_ranks
from clusterproof.spec.problem import Problem


def ranks(problem: Problem, axis: int) -> tuple[int, ...]:
    """For each point, how many different values on this axis are less than its own."""
    column = [(point[axis],) for point in problem.points]
    return tuple(coordinate_ranks.ranks(column)[0].tolist())
