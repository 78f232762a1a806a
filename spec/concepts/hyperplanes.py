"""Points on k affine hyperplanes."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.algebra.closures import Closure, hull_closure
from clusterproof.spec.concepts.concept_class import Labelled, Size
from clusterproof.spec.concepts.dice import Dice, lattice_point
from clusterproof.spec.concepts.listing import listing_budget
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.invariants import queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Point, Points

PIGEONHOLE_BOUND = queries_at_most(lambda p: p.k**p.dim - p.k + 1, text="k^d − k + 1")

#: Points and their labels.
Figure = tuple[list[Point], list[int]]
#: A flat, as a point and directions.
Frame = tuple[Vector, list[Vector]]

#: The most steps that listing the targets may take.
MAX_SEARCH = 200_000
# After this many steps, the size of the whole search is estimated from a sample of each level.
_PATIENCE = 1000
_SAMPLE = 50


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
        return _placements(points, k)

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


class _Node(NamedTuple):
    """The clusters of the first few points, and the hull of each cluster."""

    labels: tuple[int, ...]
    hulls: tuple[Flat, ...]


def _placements(points: Points, k: int) -> Iterator[Partition]:
    """Place the distinct points one at a time, abandoning a branch once it leaves the class.

    Raises `TooLarge` once the search has taken, or is plainly going to take, `MAX_SEARCH` steps.
    """
    vectors = list(map(homogeneous, points))
    distinct = list(dict.fromkeys(vectors))
    pending, budget = [_Node((), ())], listing_budget("Hyperplanes()", MAX_SEARCH)
    while pending:
        node = pending.pop()
        if len(node.labels) == len(distinct):
            label_of = dict(zip(distinct, node.labels, strict=True))
            yield Partition.from_labels(map(label_of.get, vectors))
            continue
        children, steps = _expand(distinct, k, node)
        pending += children
        budget.spend(steps)
        if budget.used - steps < _PATIENCE <= budget.used and _hopeless(distinct, k):
            budget.spend(MAX_SEARCH)  # which refuses at once


def _hopeless(distinct: list[Vector], k: int) -> bool:
    """Whether a sample of the search suggests that it is well past the limit."""
    rng, level, weight, total = random.Random(0), [_Node((), ())], 1.0, 0.0
    while level := [node for node in level if len(node.labels) < len(distinct)]:
        if len(level) > _SAMPLE:
            weight *= len(level) / _SAMPLE
            level = rng.sample(level, _SAMPLE)
        expanded = [_expand(distinct, k, node) for node in level]
        total += weight * sum(steps for _, steps in expanded)
        if total > 1.5 * MAX_SEARCH:
            return True
        level = [child for children, _ in expanded for child in children]
    return False


def _expand(distinct: list[Vector], k: int, node: _Node) -> tuple[list[_Node], int]:
    """The nodes after the next choice, and the steps taken to find them."""
    labels, hulls = list(node.labels), node.hulls
    # A point that one hull holds has no choice, and a point that two hold has no place.
    while len(labels) < len(distinct):
        vector = distinct[len(labels)]
        if len(holding := [at for at, hull in enumerate(hulls) if hull.holds(vector)]) != 1:
            break
        labels += holding
    steps = 1 + len(labels) // 32
    if len(labels) == len(distinct):
        return [_Node(tuple(labels), hulls)], steps
    children = []
    options = (*hulls, Flat.hull((), len(vector) - 1)) if len(hulls) < k else hulls
    for label, hull in enumerate(() if holding else options):
        if len(hull.equations) > 1:
            grown = hull.through([vector])
            others = (v for v, at in zip(distinct, labels, strict=False) if at != label)
            if not any(map(grown.holds, others)):
                after = (*hulls[:label], grown, *hulls[label + 1 :])
                children.append(_Node((*labels, label), after))
    return children, steps
