"""Points on k affine hyperplanes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.algebra.affine_flats import Flat, homogeneous
from clusterproof.spec.concepts.concept_class import RUNGS, ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.hyperplane_cases import general_position, hard_figure
from clusterproof.spec.concepts.hyperplane_enumeration import placements
from clusterproof.spec.invariants import queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

PIGEONHOLE_BOUND = queries_at_most(lambda p: p.k**p.dim - p.k + 1, text="k^d − k + 1")


@dataclass(frozen=True, repr=False)
class Hyperplanes(ConceptClass):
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

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return general_position(rng, m, dim, k)

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return rng.rearranged(*hard_figure(rng, m, dim, k))

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Sequences on the line and the unit square, then parts of a 3 × 3 grid and a cube."""
        for m in (1, 2, 3):
            for dim, k in ((1, 2), (2, 1), (2, 2)):
                yield from (
                    (points, k) for points in product(product((0, 1), repeat=dim), repeat=m)
                )
        grid = list(product(range(3), repeat=2))
        for m in (3, 4):
            yield from ((points, 2) for points in combinations(grid, m) if points[0] == grid[0])
        yield [(-1,), (-2,)], 2  # Python gives these two numbers one hash
        yield grid[:6], 2
        yield grid[:5], 3
        yield list(product((0, 1), repeat=3))[:5], 2

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points in the plane, enough to crowd every flat, and a few at large k and d."""
        yield [Size(m, 2, 2) for m in RUNGS]
        yield [Size(m, 2, k) for k in self.ks for m in (2 * k + 1, k * k + 3)]
        for dim, ks in ((3, (2, 3, 4)), (4, (2, 3)), (5, (2,))):
            for k in ks:
                yield [Size(m, dim, k) for m in RUNGS[3:] if m <= 1.3 * k**dim + 10]
        # Work that grows with k and d together makes a learner change method, however few points.
        yield [Size(min(dim + 3, 10), dim, min(dim, 6)) for dim in range(2, 10)]
        yield [Size(4, dim, 2) for dim in RUNGS if dim <= 33]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        d = len(points[0])
        for cluster in target.lists():
            some = list(dict.fromkeys(homogeneous(points[i]) for i in cluster[: 4 * d]))[: d + 1]
            if Flat.hull(some, d).dim < min(len(some), d) - 1:
                yield "a cluster in a lower flat"
            if len(cluster) > k ** (d - 1):
                yield "a crowded hyperplane"


def _homogeneous_rows(points: Points) -> NDArray[Any]:
    """One row of Python integers for each point."""
    if (array := np.asarray(points)).dtype.kind == "i":
        return np.column_stack([array, np.ones(len(array), dtype=array.dtype)]).astype(object)
    return np.array(list(map(homogeneous, points)), dtype=object)
