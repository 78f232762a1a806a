"""The test cases of intervals and rectangles."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from clusterproof.proofs.checking.generators.classes.axes import (
    hard_axis,
    hard_cuts,
    rearranged_array,
)
from clusterproof.proofs.checking.generators.classes.box_figures import hard_figure
from clusterproof.spec.algebra.coordinate_ranks import extents, ranks
from clusterproof.spec.concepts.boxes import Boxes, Intervals, Rectangles
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points


class BoxCases(Generator[Boxes], of=Boxes):
    """The situations that arise in every class of boxes."""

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


class IntervalCases(BoxCases, of=Intervals):
    """Uneven lines, with repeats where a search would probe."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        count = m if rng.chance(0.7) else rng.skewed(1, m)
        values = hard_axis(rng, count)
        cuts = hard_cuts(rng, count, k - 1 if rng.chance(0.8) else rng.randrange(k))
        # The repeats fall everywhere, or pile up at the ends, the median or beside a cut.
        beside = [cut - side for cut in cuts for side in (0, 1)]
        heavy = rng.sample([0, count // 2, count - 1, *beside], rng.randint(1, 2))
        places = [*range(count), *rng.choices(rng.choice((range(count), heavy)), k=m - count)]
        rows, labels = rng.rearranged(places, [bisect_right(cuts, place) for place in places])
        return [(values[row],) for row in rows], labels

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Every order and pattern of repeats of up to three points, then a few longer lines."""
        for m in (1, 2, 3):
            for values in product(range(m), repeat=m):
                if len(set(values)) == max(values) + 1:
                    yield from (([(x,) for x in values], k) for k in range(1, m + 1))
        repeats = (0, 1, 1, 2), (1, 0, 1, 1, 0), (0, 0, 0, 1, 2), (2, 0, 2, 1, 2)
        for line in (*repeats, range(4), (10, -2, 9, 0, -1), range(6), range(6, -1, -1)):
            yield from (([(x,) for x in line], k) for k in (2, 3))
        yield [(x,) for x in range(9)], 2

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Long lines with few clusters, where bounds bite, and many clusters, for long games."""
        for k in (2, 4):
            yield [Size(m, 1, k) for m in RUNGS]
        yield [Size(12 * k, 1, k) for k in RUNGS if k <= 257]

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        yield from super().box_situations(rows, lows, highs)
        repeats = np.bincount(rows[0])
        if len(repeats) > 1 and 2 * repeats.max() > rows.size > 4:
            yield "one value for most of the points"
        cuts = lows[lows > 0]
        if (repeats[cuts] > 1).any() or (repeats[cuts - 1] > 1).any():
            yield "a repeated point beside a boundary"


class RectangleCases(BoxCases, of=Rectangles):
    """Boxes that touch, cross or are flat, on unevenly stretched axes."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        # A narrow lattice makes points share coordinates, and a wide one makes games long.
        side = rng.choice((3, k + 2, rng.skewed(2, m + 2), 4 * m, 4 * m))
        table, labels = rearranged_array(rng, *hard_figure(rng, m, dim, k, side))
        # Stretching each axis on its own keeps every point in its box. Sometimes they stay alike.
        alike = rng.chance(0.3)
        axes = []
        for part in [table.T] if alike else table.T[:, None]:
            used, places = np.unique(part, return_inverse=True)
            values = np.array(hard_axis(rng, len(used)), dtype=object)
            axes += values[places.reshape(part.shape)].tolist()
        return list(zip(*axes, strict=True)), labels

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Sequences on the unit square, then lines, a cross, a grid and a corner of a cube."""
        square = list(product((0, 1), repeat=2))
        for m in (1, 2, 3):
            yield from ((points, min(m, 2)) for points in product(square, repeat=m))
        figures: list[Points] = [
            square,
            [(2,), (0,), (3,), (1,), (2,)],
            [(0, 3), (1, 2), (2, 1), (3, 0)],
            [(1, 0), (0, 1), (2, 1), (1, 2)],
            [(0, 1), (1, 3), (2, 0), (3, 2)],
            [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)],
            [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2)],
        ]
        yield from product(figures, (1, 2, 3))
        yield list(product(range(3), range(2))), 2

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points on the line, where bounds bite early, and in the plane; then d and k."""
        for dim, k in ((1, 2), (2, 2), (2, 5), (3, 3)):
            yield [Size(m, dim, k) for m in RUNGS]
        yield [Size(10, dim, 3) for dim in self.concepts.dims]
        yield [Size(2 + 4 * k, 2, k) for k in self.concepts.ks]

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        yield from super().box_situations(rows, lows, highs)
        flat = lows == highs
        if (flat.any(axis=0) & ~flat.all(axis=0)).any():
            yield "a flat box"
        distinct = ~np.eye(lows.shape[1], dtype=bool)
        if ((highs[:, :, None] == lows[:, None, :]) & distinct).any():
            yield "two boxes with a face at one coordinate"
        before = highs[:, :, None] < lows[:, None, :]
        beyond = lows[:, :, None] >= lows[:, None, :]
        # A cut at a box's low face parts the boxes if it crosses none, and has one before it.
        parting = (before | beyond).all(axis=1) & before.any(axis=1)
        if len(distinct) > 1 and not parting.any():
            yield "boxes that no single cut parts"
