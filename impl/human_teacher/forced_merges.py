"""What a class adds to a teacher's merges: the points that must then share a cluster too."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.algebra.row_reduction import Rows, Vectors, vectors
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.partition import Cluster, Indices, Partition
from clusterproof.spec.problem import Problem

#: Given a partition that refines the target, a coarser one that does too. None if no target can.
Closure = Callable[[Partition], Partition | None]


def closure_for(problem: Problem) -> Closure:
    """The class's closure. It joins nothing where no rule is known."""
    match problem.concepts:
        case Linear() as linear:
            space = vectors(linear.field)
            return partial(_cosets, space, space.pack(problem.points))
        case Hyperplanes():
            return partial(_closed, problem, partial(_hull, list(map(homogeneous, problem.points))))
        case Boxes():
            return partial(_closed, problem, partial(_box, ranks(problem.points)))
        case Disjunctions() | HalfSpaces():
            return partial(_closed, problem, lambda cluster: cluster)
    return lambda together: together


def joined(partition: Partition, groups: Iterable[Iterable[int]]) -> Partition:
    """The partition with the clusters that meet each group of points united."""
    leaders = partition.leaders.copy()
    for group in groups:
        heads = leaders.take(list(group))
        leaders[np.isin(leaders, heads)] = heads.min()
    return Partition.from_key(leaders.tobytes())


def _cosets(space: Vectors, rows: Rows, together: Partition) -> Partition:
    within = space.sub(rows, rows.take(together.leaders, axis=0))
    remainders, _ = space.eliminate(np.concatenate([within, rows]), len(rows))
    return Partition.from_labels(map(tuple, remainders.tolist()))


def _closed(
    problem: Problem, reach: Callable[[list[int]], list[int] | None], together: Partition
) -> Partition | None:
    """Join equal points, then let each merged cluster take in the points within its `reach`."""
    seeds = [cluster for cluster in together.lists() if len(cluster) > 1]
    together = Partition.from_labels(problem.points)
    reached: set[Cluster] = set()
    while seeds:
        groups = list(map(reach, seeds))
        if None in groups:
            return None
        reached.update(map(frozenset, seeds))
        together = joined(together, filter(None, groups))
        grown = {together.cluster_of(seed[0]) for seed in seeds}
        seeds = list(map(sorted, grown - reached))
    return together


def _hull(points: list[Vector], cluster: list[int]) -> list[int] | None:
    """The points of the cluster's affine hull, or None if no hyperplane holds it."""
    hull = Flat.hull(map(points.__getitem__, cluster), len(points[0]) - 1)
    return [i for i, point in enumerate(points) if hull.holds(point)] if hull.equations else None


def _box(rows: Indices, cluster: list[int]) -> list[int]:
    """The points of the cluster's bounding box."""
    own = rows[:, cluster]
    inside = (own.min(axis=1)[:, None] <= rows) & (rows <= own.max(axis=1)[:, None])
    return list(inside.all(axis=0).nonzero()[0].tolist())


def cuts_needed(line: Indices, together: Partition, impure: Iterable[Cluster]) -> int:
    """The fewest cuts of a line that divide each impure cluster, and no interval of `together`.

    `line` has the points' ranks. Cutting as far right as possible serves the most later clusters.
    """
    starts = np.full(together.m, line.max())
    np.minimum.at(starts, together.leaders, line)
    start_of = starts.take(together.leaders)
    spans = (start_of.take(list(cluster)) for cluster in impure)
    cuts = [-1]
    for last, first in sorted((span.max(), span.min()) for span in spans):
        if cuts[-1] <= first:
            cuts.append(last)
    return len(cuts) - 1
