"""What intervals, rectangles and conjunctions share: clusters are closed axis-parallel boxes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from clusterproof.spec.algebra.bitsets import to_bitset, to_flags
from clusterproof.spec.algebra.coordinate_ranks import extents, ranks
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.concepts.listing import leaves
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points


class _Box(NamedTuple):
    """Its corners as ranks, and the points inside it as a bitset."""

    low: list[int]
    high: list[int]
    inside: int


class Boxes(ConceptClass):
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
        self.require_few_slicings(int(rows.max()) + 1, k, limit)
        dim, m = rows.shape
        everything = (1 << m) - 1

        @lru_cache(maxsize=2**28 // (len(points) + 1000))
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
            point = rows[:, (~taken & (taken + 1)).bit_length() - 1].tolist()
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

    def require_few_slicings(self, values: int, k: int, limit: int) -> None:
        """Refuse at once if cuts across one axis, with so many values, give too many targets."""
        total = 0
        for cuts in range(min(k, values)):
            if (total := total + comb(values - 1, cuts)) > limit:
                raise self.too_many(limit)

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        rows = ranks(points)
        return self.box_situations(rows, *extents(rows, np.array(target.labels)))

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        """The situations, given the points' ranks and the clusters' `extents`."""
        if lows.shape[1] > 1 and (lows == highs).all(axis=0).any():
            yield "a cluster at a single point"
        apart = (highs[:, :, None] < lows[:, None, :]).any(axis=0)
        if (~apart & ~apart.T).sum() > lows.shape[1]:
            yield "clusters whose boxes overlap"
