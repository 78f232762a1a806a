"""Intervals, rectangles and conjunctions: classes whose clusters are closed axis-parallel boxes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import require_boolean, to_bitset, to_flags
from clusterproof.spec.algebra.closures import Closure, hull_closure
from clusterproof.spec.algebra.coordinate_ranks import extents, ranks
from clusterproof.spec.concepts.concept_class import ClusterCount, Labelled
from clusterproof.spec.concepts.dice import Dice, below
from clusterproof.spec.concepts.listing import leaves
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Cluster, Indices, Partition
from clusterproof.spec.points import Points

# The cached slabs take at most this many bits: one a point, and about 1,000 more for each entry.
_CACHE_BITS = 2**28


class _Box(NamedTuple):
    """Its corners as ranks, and the points inside it as a bitset."""

    low: list[int]
    high: list[int]
    inside: int


class Boxes(WithGenerator):
    """Each point lies in exactly one of k boxes. They may overlap where there is no point."""

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        """Whether each cluster's bounding box holds no point of another cluster."""
        if len(target) > k:
            return False
        rows, labels = ranks(points), np.array(target.labels)
        lows, highs = extents(rows, labels)
        # Sorted on one axis, a box's points lie in one slice, and the rest need not be read.
        rows = rows[:, rows[0].argsort()]
        starts, ends = rows[0].searchsorted(lows[0]), rows[0].searchsorted(highs[0], "right")
        for label, size in enumerate(np.bincount(labels)):
            near = rows[:, starts[label] : ends[label]]
            inside = (lows[:, label, None] <= near) & (near <= highs[:, label, None])
            if inside.all(axis=0).sum() > size:
                return False
        return True

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        """Stretch a box over the first point left out, unless it would take a point of another."""
        rows = ranks(points)
        self._require_few_slicings(int(rows.max()) + 1, k, limit)
        dim, m = rows.shape
        everything = (1 << m) - 1

        @lru_cache(maxsize=_CACHE_BITS // (len(points) + 1000))
        def slab(axis: int, low: int, high: int) -> int:
            return to_bitset((low <= rows[axis]) & (rows[axis] <= high))

        def spanning(low: list[int], high: list[int]) -> _Box:
            inside = everything
            for part in map(slab, range(dim), low, high):
                inside &= part
            return _Box(low, high, inside)

        def branches(boxes: tuple[_Box, ...]) -> list[tuple[_Box, ...]] | None:
            taken = sum(box.inside for box in boxes)
            if taken == everything:
                return None
            first_left_out = (~taken & (taken + 1)).bit_length() - 1
            point = rows[:, first_left_out].tolist()
            children = [(*boxes, spanning(point, point))] if len(boxes) < k else []
            for at, box in enumerate(boxes):
                grown = spanning([*map(min, box.low, point)], [*map(max, box.high, point)])
                if grown.inside & taken == box.inside:
                    children.append((*boxes[:at], grown, *boxes[at + 1 :]))
            return children

        root: tuple[_Box, ...] = ()
        cost = 1 + min(k, m) * (dim + 2) * (m + 2000) // 20_000
        for boxes in leaves(self, root, branches, cost):
            labels = np.zeros(m, dtype=np.intp)
            for label, box in enumerate(boxes[1:], 1):
                labels[to_flags(box.inside, m)] = label
            yield Partition.from_labels(labels)

    def forced_merges(self, points: Points) -> Closure:
        rows = ranks(points)

        def bounding_box(cluster: list[int]) -> list[int]:
            own = rows[:, cluster]
            inside = (own.min(axis=1)[:, None] <= rows) & (rows <= own.max(axis=1)[:, None])
            return list(inside.all(axis=0).nonzero()[0].tolist())

        return hull_closure(points, bounding_box)

    def _require_few_slicings(self, values: int, k: int, limit: int) -> None:
        """Refuse at once if cuts across one axis, with so many values, give too many targets."""
        total = 0
        for cuts in range(min(k, values)):
            if (total := total + comb(values - 1, cuts)) > limit:
                raise self.too_many(limit)


@dataclass(frozen=True, repr=False)
class Intervals(Boxes):
    """Points lie on a line, and the clusters are at most k disjoint intervals."""

    meaning = "each cluster is an interval of the line that holds no point of another cluster"
    dims = (1,)

    def validate(self, points: Points, k: int) -> None:
        if len(points[0]) != 1:
            raise InputError(
                f"{self!r} takes points on a line, and these have {len(points[0])} coordinates; "
                "keep one, or use Rectangles()"
            )

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        (row,) = ranks(points)
        count = int(row.max()) + 1
        self._require_few_slicings(count, k, limit)
        return (
            Partition.from_labels(np.searchsorted(cuts, row, "right"))
            for used in range(min(k, count))
            for cuts in combinations(range(1, count), used)
        )

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        values = rng.sample(range(10 * m), m)
        cuts = sorted(rng.sample(sorted(values)[1:], min(k, m) - 1))
        return np.array(values)[:, None], np.searchsorted(cuts, values, "right")

    def fewest_clusters(self, points: Points) -> ClusterCount:
        return partial(_fewest_intervals, ranks(points)[0])


@dataclass(frozen=True, repr=False)
class Rectangles(Boxes):
    """Points lie in Q^d, each in exactly one of k closed axis-parallel rectangles."""

    meaning = "each cluster's bounding box holds no point of another cluster"
    dims = (*range(1, 11), 12, 17, 24, 33, 65)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return _tiled(rng, m, dim, k, 10 * m)


@dataclass(frozen=True, repr=False)
class Conjunctions(Boxes):
    """Points lie in {0, 1}^n, and each satisfies exactly one of k conjunctions of literals."""

    meaning = "no point satisfies all the literals that are true throughout another cluster"
    dims = range(1, 258)
    ks = (1, 2, 3, 4, 5, 6, 7, 8)
    coordinates_below = 2

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points, labels = _tiled(rng, m, dim, k, 2)
        return points.astype(np.uint8), labels


def _fewest_intervals(line: Indices, together: Partition, impure: Iterable[Cluster]) -> int:
    """The fewest intervals that divide each impure cluster, and no interval of `together`.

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
    return len(cuts)


def _tiled(rng: Dice, m: int, dim: int, k: int, side: int) -> tuple[Indices, Indices]:
    """m points dealt evenly into the boxes of a random tiling. Coordinates are below `side`."""
    boxes = [whole_box(dim, side)]
    while len(boxes) < min(k, m) and (wide := np.flatnonzero(boxes[0][1] > boxes[0][0])).size:
        box, axis = boxes.pop(0), rng.choice(wide.tolist())
        low, high = box[:, axis].tolist()
        margin = (high - low) // 3
        boxes += cut_box(box, axis, rng.randint(low + 1 + margin, high - margin))
        boxes.sort(key=lambda each: bool((each[0] == each[1]).all()))
    labels = np.array(rng.sample(range(m), m)) % len(boxes)
    lows, highs = np.array(boxes).swapaxes(0, 1)
    return lows[labels] + below(rng, (highs - lows + 1)[labels], m, dim), labels


def whole_box(dim: int, side: int) -> Indices:
    """The box of all lattice points below `side`: its lowest corner and its highest."""
    return np.array([[0] * dim, [side - 1] * dim])


def cut_box(box: Indices, axis: int, at: int) -> list[Indices]:
    """The parts of the box before `at` on this axis, and from it on."""
    left, right = box.copy(), box.copy()
    left[1, axis], right[0, axis] = at - 1, at
    return [left, right]
