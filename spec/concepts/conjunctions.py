"""Conjunctions of literals, which are the boxes of the Boolean cube."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clusterproof.spec.algebra.bitsets import require_boolean
from clusterproof.spec.concepts.box_cases import hard_figure, plain_figure
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.cube_cases import CUBE_DIMS, tiny_cubes
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Points


@dataclass(frozen=True, repr=False)
class Conjunctions(Boxes):
    """Points lie in {0, 1}^n, and each satisfies exactly one of k conjunctions of literals."""

    meaning = "no point satisfies all the literals that are true throughout another cluster"
    dims = CUBE_DIMS
    ks = (1, 2, 3, 4, 5, 6, 7, 8)

    def validate(self, points: Points, k: int) -> None:
        require_boolean(points, self)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points, labels = plain_figure(rng, m, dim, k, 2)
        return points.astype(np.uint8), labels

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points, labels = hard_figure(rng, m, dim, k, 2)
        rows, relabelled = rng.rearranged([*map(tuple, points.tolist())], labels.tolist())
        return np.array(rows, dtype=np.uint8), relabelled

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return tiny_cubes()

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Learners take time n^k, so many variables go with a small k, and a larger k with few."""
        yield [Size(m, 12, 2) for m in RUNGS]
        yield [Size(m, 6, 3) for m in RUNGS if m <= 257]
        yield [Size(8 + dim // 8, dim, 2) for dim in RUNGS if dim in self.dims]
        yield [Size(4 * dim, dim, 3) for dim in RUNGS if dim <= 33]
        # The longest terms are needed only when all k clusters are present.
        for dim, k in ((6, 5), (4, 8)):
            yield [Size(m, dim, k) for m in RUNGS if k < m <= 129]

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        yield from super().box_situations(rows, lows, highs)
        fixed, count = lows == highs, lows.shape[1]
        if count > 1 and not (fixed.all(axis=1) & rows.any(axis=1)).any():
            yield "clusters that no single variable parts"
        if not rows.any(axis=1).all():
            yield "a constant variable"
