"""Axis-parallel rectangles, in any dimension."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from clusterproof.spec.concepts.axis_cases import hard_axis
from clusterproof.spec.concepts.box_cases import hard_figure, plain_figure
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Points


@dataclass(frozen=True, repr=False)
class Rectangles(Boxes):
    """Points lie in Q^d, each in exactly one of k closed axis-parallel rectangles."""

    meaning = "each cluster's bounding box holds no point of another cluster"
    dims = (*range(1, 11), 12, 17, 24, 33, 65)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return plain_figure(rng, m, dim, k, 10 * m)

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        # A narrow lattice makes points share coordinates, and a wide one makes games long.
        side = rng.choice((3, k + 2, rng.skewed(2, m + 2), 4 * m, 4 * m))
        lattice, labels = hard_figure(rng, m, dim, k, side)
        rows, relabelled = rng.rearranged([*map(tuple, lattice.tolist())], labels.tolist())
        # Stretching each axis on its own keeps every point in its box. Sometimes they stay alike.
        table = np.array(rows)
        alike = rng.chance(0.3)
        axes = []
        for part in [table.T] if alike else table.T[:, None]:
            used, places = np.unique(part, return_inverse=True)
            values = np.array(hard_axis(rng, len(used)), dtype=object)
            axes += values[places.reshape(part.shape)].tolist()
        return list(zip(*axes, strict=True)), relabelled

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
        yield [Size(10, dim, 3) for dim in self.dims]
        yield [Size(2 + 4 * k, 2, k) for k in self.ks]

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        yield from super().box_situations(rows, lows, highs)
        flat = lows == highs
        if (flat.any(axis=0) & ~flat.all(axis=0)).any():
            yield "a flat box"
        distinct = ~np.eye(lows.shape[1], dtype=bool)
        if ((highs[:, :, None] == lows[:, None, :]) & distinct).any():
            yield "two boxes with a face at one coordinate"
        before = highs[:, :, None] < lows[:, None, :]
        across = lows[:, :, None] >= lows[:, None, :]
        if len(distinct) > 1 and not ((before | across).all(axis=1) & before.any(axis=1)).any():
            yield "boxes that no single cut parts"
