"""The test cases of hyperplanes.

Figures are drawn with small integers, where coincidences are exact, and then moved by an
invertible affine map, which keeps every incidence.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.hyperplanes import (
    Figure,
    Hyperplanes,
    general_position,
    hyperplane_through,
    planes_holding,
    point_on,
    random_frame,
)
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Number, Point, Points

# A moved figure stays well inside the limit on digits, however many huge factors were drawn.
_MAX_BITS = 8000


class HyperplaneCases(Generator[Hyperplanes], of=Hyperplanes):
    """Grids, crowded flats and near misses."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return rng.rearranged(*_hard_figure(rng, m, dim, k))

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Sequences on the line and the unit square, then parts of a 3 × 3 grid and a cube."""
        for m in (1, 2, 3):
            for dim, k in ((1, 2), (2, 1), (2, 2)):
                corners = product((0, 1), repeat=dim)
                yield from ((points, k) for points in product(corners, repeat=m))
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
        yield [Size(m, 2, k) for k in self.concepts.ks for m in (2 * k + 1, k * k + 3)]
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


def _hard_figure(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """m points on at most k hyperplanes, with coincidences and near misses."""
    while True:
        draw = rng.choice((_lattice, _lattice, _flats, _flats, _near_misses, general_position))
        points, labels = draw(rng, m, dim, k if rng.chance(0.8) else rng.randint(1, k))
        if points:
            rows = [i % len(points) for i in range(m)]
            moved = _moved(rng, points[:m])
            return [moved[row] for row in rows], [labels[row] for row in rows]


def _on_exactly_one(planes: list[Vector], candidates: list[Vector], m: int) -> Figure:
    owned = ((point, planes_holding(planes, point)) for point in dict.fromkeys(candidates))
    kept = list(islice(((point, on[0]) for point, on in owned if len(on) == 1), m))
    return [point for point, _ in kept], [label for _, label in kept]


def _lattice(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """A box of lattice points in k layers. At side k, each i-flat is one point short of crowded."""
    sides = [max(1, k + rng.choice((0, 0, 0, 1, -1, m // k))) for _ in range(dim - 1)]
    # Sometimes fill a low-dimensional face first, so that few points already make a full grid.
    if rng.chance(0.5):
        box = list(islice(product(*map(range, sides), range(k)), m + rng.choice((0, 0, 2))))
    else:
        box = list({(*map(rng.randrange, sides), rng.randrange(k)): None for _ in range(3 * m)})
    return list(box), [point[-1] for point in box]


def _flats(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """Clusters on flats of any dimension, often parallel or concurrent, some with crowded parts."""
    reach = rng.choice((1, 2, 5, 50))
    frames = [
        random_frame(rng, dim, rng.choice((dim - 1, rng.randrange(dim))), reach) for _ in range(k)
    ]
    for label, (origin, directions) in enumerate(frames):
        if rng.chance(0.3):
            shared = rng.randint(0, len(directions))
            frames[label] = origin, frames[0][1][:shared] + directions[shared:]
        elif rng.chance(0.2):
            frames[label] = frames[0][0], directions
    spread = rng.choice((1, 2, k + 1)) + (m if rng.chance(0.5) else 0)
    candidates = []
    for label, count in Counter(rng.shares(2 * m, min(k, m))).items():
        directions = frames[label][1]
        while count > 0:
            part = rng.sample(directions, rng.randint(0, len(directions)))
            frame = point_on(rng, frames[label], 2), directions if rng.chance(0.4) else part
            batch = rng.choice((k ** len(frame[1]) + rng.randint(0, 1), count))
            batch = min(batch, count) if frame[1] else 1
            candidates += [point_on(rng, frame, spread) for _ in range(batch)]
            count -= batch
    rng.shuffle(candidates)
    return _on_exactly_one([hyperplane_through(rng, frame) for frame in frames], candidates, m)


def _near_misses(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """Layers so close, or a lattice so slightly bent, that only exact arithmetic can tell."""
    points, labels = _lattice(rng, m, dim, k)
    scale = rng.magnitude()
    if rng.chance(0.5):
        return [(*(x * scale for x in p[:-1]), p[-1]) for p in points], labels
    # Pairs of lattice points land a hair apart, within the layers, so flats across them are
    # nearly crowded.
    squeeze = rng.choice((1, 2))
    bent = [
        (*(x // squeeze * scale + rng.randint(-1, 1) for x in p[:-1]), p[-1] * scale)
        for p in points
    ]
    return list(bent), labels


def _moved(rng: Dice, points: list[Point]) -> list[Point]:
    axes: list[list[Number]] = [list(axis) for axis in zip(*points, strict=True)]
    rng.shuffle(axes)
    if len(axes) > 1:
        for _ in range(rng.choice((0, 1, 2 * len(axes)))):
            a, b = rng.sample(range(len(axes)), 2)
            factor = rng.magnitude() if rng.chance(0.05) else rng.choice((-2, -1, 1, 3))
            axes[a] = [x + factor * y for x, y in zip(axes[a], axes[b], strict=True)]
    if rng.chance(0.6):
        step = rng.step()
        for index, axis in enumerate(axes):
            unit, origin = rng.step() if rng.chance(0.3) else step, rng.origin()
            axes[index] = [x * unit + origin for x in axis]
    if any(abs(x.numerator).bit_length() > _MAX_BITS for axis in axes for x in axis):
        return points
    return list(zip(*axes, strict=True))
