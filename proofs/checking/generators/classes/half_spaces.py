"""The test cases of half-spaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from operator import mul

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.half_spaces import HalfSpaces, lattice_points, random_sides
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points


class HalfSpaceCases(Generator[HalfSpaces], of=HalfSpaces):
    """Degenerate figures, scaled and moved to where floats would blur them."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        figure = _figure(rng, m, dim)
        if m > 1 and rng.chance(0.2):  # in many dimensions, points are otherwise never close
            axis = rng.choice((dim - 1, rng.randrange(dim)))
            figure[-1] = tuple(x + (at == axis) for at, x in enumerate(figure[0]))
        labels = random_sides(rng, figure, rng.choice((1, 2, 1000)))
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
        yield from ([Size(m, dim, 2) for m in RUNGS] for dim in self.concepts.dims)
        yield [Size(4, dim, 2) for dim in RUNGS if dim <= 65]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        d = len(points[0])
        some = list(dict.fromkeys(map(homogeneous, points[: 4 * d])))[: d + 1]
        if Flat.hull(some, d).dim < len(some) - 1:
            yield "points not in general position"


def _figure(rng: Dice, m: int, dim: int) -> list[Vector]:
    """Points on a small lattice, in convex position, in a lower flat, or a hair away from one."""
    match rng.randrange(5):
        case 0:
            return lattice_points(rng, m, dim, rng.choice((1, 2, 4)))
        case 1:
            return [tuple([(t - m // 2) ** (i + 1) for i in range(dim)]) for t in range(m)]
        case 2 | 3:
            flat_dim = rng.randint(1, dim)
            axes = lattice_points(rng, dim, flat_dim, 3)
            scale, hair = rng.choice(((1, 0), (rng.magnitude(), 1)))
            return [
                tuple([scale * sum(map(mul, a, p)) + rng.randint(-hair, hair) for a in axes])
                for p in lattice_points(rng, m, flat_dim, m)
            ]
    return lattice_points(rng, m, dim, 1000 + 10 * m)
