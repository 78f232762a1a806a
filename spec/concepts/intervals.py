"""Intervals on a line."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.concepts.axis_cases import hard_axis, hard_cuts
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points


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
        self.require_few_slicings(count, k, limit)
        return (
            Partition.from_labels(np.searchsorted(cuts, row, "right"))
            for used in range(min(k, count))
            for cuts in combinations(range(1, count), used)
        )

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        values = rng.sample(range(10 * m), m)
        cuts = sorted(rng.sample(sorted(values)[1:], min(k, m) - 1))
        return np.array(values)[:, None], np.searchsorted(cuts, values, "right")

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
