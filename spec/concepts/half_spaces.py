"""Points on the two sides of a hyperplane."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from operator import mul
from typing import Any

import numpy as np

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.algebra.linear_separation import separable, sides
from clusterproof.spec.algebra.own_span import in_own_span
from clusterproof.spec.concepts.concept_class import RUNGS, ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points


def cover_count(m: int, d: int) -> int:
    """Cover's count of the targets on m points in general position in Q^d. No set has more."""
    return sum(math.comb(m - 1, i) for i in range(min(d, m - 1) + 1))


@dataclass(frozen=True, repr=False)
class HalfSpaces(ConceptClass):
    """Points lie in Q^d, and those with w·x ≥ b form one cluster. Either side may be empty."""

    meaning = "a hyperplane separates the two clusters"
    dims = (1, 2, 3, 4)

    @property
    def implied_k(self) -> int:
        return 2

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        if len(target) != 2:
            return len(target) == 1
        above, below = ([homogeneous(points[i]) for i in side] for side in target.lists())
        return separable(above, below)

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        places: dict[Vector, int] = {}
        index = np.array([places.setdefault(v, len(places)) for v in map(homogeneous, points)])
        vectors = list(places)
        # A few of the points usually span enough to show that there are too many.
        for some in (vectors[:: 1 + len(vectors) // 40], vectors):
            spanning = in_own_span(some)
            if cover_count(len(vectors), d := len(spanning[0]) - 1) > limit:
                raise TooLarge(
                    f"{self!r} may have more than {limit:,} targets on {len(vectors):,} distinct "
                    f"points that span {d} or more dimensions, the limit for listing them; use "
                    "fewer points or fewer coordinates"
                )
        return (_cut(side, index) for side in sorted(sides(spanning)) if not side & 1)

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points = _cloud(rng, m, dim, 1000 + 10 * m)
        return points, _labels(rng, points, 1000)

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        figure = _figure(rng, m, dim)
        if m > 1 and rng.chance(0.2):  # in many dimensions, points are otherwise never close
            axis = rng.choice((dim - 1, rng.randrange(dim)))
            figure[-1] = tuple(x + (at == axis) for at, x in enumerate(figure[0]))
        labels = _labels(rng, figure, rng.choice((1, 2, 1000)))
        units = [(rng.step(), rng.origin()) for _ in range(dim)]
        moved = [tuple([x * a + b for x, (a, b) in zip(p, units, strict=True)]) for p in figure]
        return rng.rearranged(moved, labels)

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Sequences on the line, then parts of a 3 × 3 grid, a parabola and a cube."""
        for m in (1, 2, 3):
            yield from ((points, 2) for points in product([(0,), (1,), (2,)], repeat=m))
        grid = list(product(range(3), repeat=2))
        for m in (3, 4):
            yield from ((points, 2) for points in combinations(grid, m) if points[0] == grid[0])
        yield [(t, t * t) for t in range(6)], 2
        yield grid, 2
        yield list(product((0, 1), repeat=3))[:6], 2

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points in each low dimension, and a few in many."""
        yield from ([Size(m, dim, 2) for m in RUNGS] for dim in self.dims)
        yield [Size(4, dim, 2) for dim in RUNGS if dim <= 65]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        d = len(points[0])
        some = list(dict.fromkeys(map(homogeneous, points[: 4 * d])))[: d + 1]
        if Flat.hull(some, d).dim < len(some) - 1:
            yield "points not in general position"


def _cut(side: int, index: Any) -> Partition:
    octets = np.frombuffer(side.to_bytes(len(index) // 8 + 1, "little"), dtype=np.uint8)
    flags = np.unpackbits(octets, bitorder="little").take(index)
    # Point 0 is never on this side, so it leads the other.
    return Partition.from_key((flags * flags.argmax()).astype(np.intp).tobytes())


def _cloud(rng: Dice, m: int, dim: int, reach: int) -> list[Vector]:
    return [tuple(rng.choices(range(-reach, reach + 1), k=dim)) for _ in range(m)]


def _figure(rng: Dice, m: int, dim: int) -> list[Vector]:
    """Points on a small lattice, in convex position, in a lower flat, or a hair away from one."""
    match rng.randrange(5):
        case 0:
            return _cloud(rng, m, dim, rng.choice((1, 2, 4)))
        case 1:
            return [tuple([(t - m // 2) ** (i + 1) for i in range(dim)]) for t in range(m)]
        case 2 | 3:
            flat_dim = rng.randint(1, dim)
            axes = _cloud(rng, dim, flat_dim, 3)
            scale, hair = rng.choice(((1, 0), (rng.magnitude(), 1)))
            return [
                tuple([scale * sum(map(mul, a, p)) + rng.randint(-hair, hair) for a in axes])
                for p in _cloud(rng, m, flat_dim, m)
            ]
    return _cloud(rng, m, dim, 1000 + 10 * m)


def _labels(rng: Dice, points: list[Vector], reach: int) -> list[bool]:
    """The sides of a random hyperplane through one of the points."""
    (normal,) = _cloud(rng, 1, len(points[0]), reach)
    heights = [sum(map(mul, normal, point)) for point in points]
    level = rng.choice(heights)
    return [height >= level for height in heights]
