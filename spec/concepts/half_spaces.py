"""Points on the two sides of a hyperplane."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from operator import mul

import numpy as np

from clusterproof.spec.algebra.affine_flats import Vector, homogeneous, in_own_span
from clusterproof.spec.algebra.bitsets import to_flags
from clusterproof.spec.algebra.closures import Closure, hull_closure
from clusterproof.spec.algebra.linear_separation import separable, sides
from clusterproof.spec.concepts.concept_class import Labelled
from clusterproof.spec.concepts.dice import Dice, lattice_point
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points

# About this many of the points usually span enough to show that there are too many targets.
_PROBE_POINTS = 40


def cover_count(m: int, d: int) -> int:
    """Cover's count of the targets on m points in general position in Q^d. No set has more."""
    return sum(math.comb(m - 1, i) for i in range(min(d, m - 1) + 1))


@dataclass(frozen=True, repr=False)
class HalfSpaces(WithGenerator):
    """Points lie in Q^d, and those with w·x ≥ b form one cluster. Either side may be empty."""

    meaning = "a hyperplane separates the two clusters"
    dims = (1, 2, 3, 4)
    implied_k = 2

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        if len(target) != 2:
            return len(target) == 1
        above, below = ([homogeneous(points[i]) for i in side] for side in target.lists())
        return separable(above, below)

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        places: dict[Vector, int] = {}
        index = np.array([places.setdefault(v, len(places)) for v in map(homogeneous, points)])
        vectors = list(places)
        for some in (vectors[:: 1 + len(vectors) // _PROBE_POINTS], vectors):
            spanning = in_own_span(some)
            if cover_count(len(vectors), d := len(spanning[0]) - 1) > limit:
                raise TooLarge(
                    f"{self!r} may have more than {limit:,} targets on {len(vectors):,} distinct "
                    f"points that span {d} or more dimensions, the limit for listing them; use "
                    "fewer points or fewer coordinates"
                )
        return (_cut(side, index) for side in sorted(sides(spanning)) if not side & 1)

    def forced_merges(self, points: Points) -> Closure:
        return hull_closure(points)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points = lattice_points(rng, m, dim, 1000 + 10 * m)
        return points, random_sides(rng, points, 1000)


def _cut(side: int, index: Indices) -> Partition:
    """The partition that a bitset of distinct points makes. `index` has each point's bit."""
    flags = to_flags(side, len(index)).take(index)
    # Point 0 is never on this side, so it leads the other.
    return Partition.from_key((flags * flags.argmax()).astype(np.intp).tobytes())


def lattice_points(rng: Dice, m: int, dim: int, reach: int) -> list[Vector]:
    """m random points with whole coordinates from −reach to reach."""
    return [lattice_point(rng, dim, reach) for _ in range(m)]


def random_sides(rng: Dice, points: list[Vector], reach: int) -> list[bool]:
    """The sides of a random hyperplane through one of the points."""
    normal = lattice_point(rng, len(points[0]), reach)
    heights = [sum(map(mul, normal, point)) for point in points]
    level = rng.choice(heights)
    return [height >= level for height in heights]
