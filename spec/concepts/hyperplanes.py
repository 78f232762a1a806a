"""Points on k affine hyperplanes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.algebra.closures import Closure, hull_closure
from clusterproof.spec.concepts.concept_class import Labelled, Size
from clusterproof.spec.concepts.dice import Dice, lattice_point
from clusterproof.spec.concepts.hyperplane_enumeration import placements
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.invariants import queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Point, Points

PIGEONHOLE_BOUND = queries_at_most(lambda p: p.k**p.dim - p.k + 1, text="k^d − k + 1")

#: Points and their labels.
Figure = tuple[list[Point], list[int]]
#: A flat, as a point and directions.
Frame = tuple[Vector, list[Vector]]


@dataclass(frozen=True, repr=False)
class Hyperplanes(WithGenerator):
    """Points lie in Q^d, each on exactly one of k affine hyperplanes, which are the clusters."""

    meaning = "each cluster lies on a hyperplane that holds no point of another cluster"
    dims = (1, 2, 3, 4, 5)
    ks = (1, 2, 3, 4, 5, 6)

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        if len(target) > k:
            return False
        vectors, d = _homogeneous_rows(points), len(points[0])
        for head in target.heads.tolist():
            own = target.leaders == head
            hull, missed = Flat.hull((), d), own.nonzero()[0]
            # A few of a cluster's points usually span it, and the rest are checked all at once.
            while len(missed):
                some = vectors[missed[:: 1 + len(missed) // (2 * d)]].tolist()
                if not (hull := hull.through(map(tuple, some))).equations:
                    return False
                held = ~(vectors @ np.array(hull.equations, dtype=object).T != 0).any(axis=1)
                missed = (own & ~held).nonzero()[0]
            if (held & ~own).any():
                return False
        return True

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        return placements(points, k)

    def quick_to_list(self, size: Size) -> bool:
        # Any k·d points can be dealt to the hyperplanes at will, so the search grows as k^(k·d).
        return size.m <= 8 if size.k * size.dim > 10 else super().quick_to_list(size)

    def forced_merges(self, points: Points) -> Closure:
        vectors = list(map(homogeneous, points))

        def affine_hull(cluster: list[int]) -> list[int] | None:
            hull = Flat.hull(map(vectors.__getitem__, cluster), len(points[0]))
            return [i for i, v in enumerate(vectors) if hull.holds(v)] if hull.equations else None

        return hull_closure(points, affine_hull)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return general_position(rng, m, dim, k)


def _homogeneous_rows(points: Points) -> NDArray[Any]:
    """One row of Python integers for each point."""
    if (array := np.asarray(points)).dtype.kind == "i":
        return np.column_stack([array, np.ones(len(array), dtype=array.dtype)]).astype(object)
    return np.array(list(map(homogeneous, points)), dtype=object)


def general_position(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """m points dealt evenly onto k random hyperplanes."""
    count, reach = min(k, m), 1000 + 10 * m
    while True:
        frames = [random_frame(rng, dim, dim - 1, 1000 + k * k) for _ in range(count)]
        labels = [i % count for i in range(m)]
        rng.shuffle(labels)
        planes = [hyperplane_through(rng, frame) for frame in frames]
        points: list[Point] = []
        for label in labels:
            tries = (point_on(rng, frames[label], reach) for _ in range(10))
            points += islice((p for p in tries if planes_holding(planes, p) == [label]), 1)
        if len(points) == m:
            return points, labels


def random_frame(rng: Dice, dim: int, flat_dim: int, reach: int) -> Frame:
    """A random flat of at most `flat_dim` dimensions."""
    return lattice_point(rng, dim, reach), [lattice_point(rng, dim, reach) for _ in range(flat_dim)]


def point_on(rng: Dice, frame: Frame, reach: int) -> Vector:
    """A random lattice point of the flat."""
    origin, directions = frame
    weights = (1, *lattice_point(rng, len(directions), reach))
    return tuple([sum(map(mul, weights, axis)) for axis in zip(origin, *directions, strict=True)])


def hyperplane_through(rng: Dice, frame: Frame) -> Vector:
    """The equation of a random hyperplane through the frame."""
    origin, directions = frame
    flat = Flat.hull([(*origin, 1), *((*v, 0) for v in directions)], len(origin))
    weights = [rng.randint(1, 10**6) for _ in flat.equations]
    return tuple(sum(map(mul, weights, axis)) for axis in zip(*flat.equations, strict=True))


def planes_holding(planes: list[Vector], point: Point) -> list[int]:
    """The indices of the equations that the point satisfies."""
    vector = homogeneous(point)
    return [label for label, plane in enumerate(planes) if not sum(map(mul, plane, vector))]
