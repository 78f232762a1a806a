"""A learner's cuts as the model's slabs: a tuple that has a range of ranks for each point."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clusterproof.impl.learners.boxes.axis_cuts import Cuts, slab_of
from clusterproof.proofs.theorems.earlier_learners import slabs_proof as model
from clusterproof.spec.problem import Problem

MEANINGS: dict[Any, Any] = {
    model.start: lambda slabs, x: slabs[x].start,
    model.stop: lambda slabs, x: slabs[x].stop,
}


def ranks_on(problem: Problem, axis: int) -> tuple[int, ...]:
    """Each point's position among the distinct values, worked out without the learner's code."""
    coordinates = [point[axis] for point in problem.points]
    return tuple(map(sorted(set(coordinates)).index, coordinates))


def slabs_of(cuts: Cuts, ranks: Sequence[int]) -> tuple[range, ...]:
    """The slab of each point."""
    return tuple(slab_of(cuts, rank) for rank in ranks)
