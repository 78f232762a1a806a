"""Points on hyperplanes: in general position, or arranged to break programs.

Figures are drawn with small integers, where coincidences are exact, and then moved by an
invertible affine map, which keeps every incidence.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice, product
from operator import mul

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.points import Number, Point

Figure = tuple[list[Point], list[int]]
# A flat, as a point and directions.
Frame = tuple[Vector, list[Vector]]


def general_position(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """m points dealt evenly onto k random hyperplanes."""
    count, reach = min(k, m), 1000 + 10 * m
    while True:
        frames = [_frame(rng, dim, dim - 1, 1000 + k * k) for _ in range(count)]
        labels = [i % count for i in range(m)]
        rng.shuffle(labels)
        planes = [_hyperplane(rng, frame) for frame in frames]
        points: list[Point] = []
        for label in labels:
            tries = (_point_on(rng, frames[label], reach) for _ in range(10))
            points += islice((p for p in tries if _owners(planes, p) == [label]), 1)
        if len(points) == m:
            return points, labels


def hard_figure(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """m points on at most k hyperplanes, with coincidences and near misses."""
    while True:
        draw = rng.choice((_lattice, _lattice, _flats, _flats, _near_misses, general_position))
        points, labels = draw(rng, m, dim, k if rng.chance(0.8) else rng.randint(1, k))
        if points:
            rows = [i % len(points) for i in range(m)]
            moved = _moved(rng, points[:m])
            return [moved[row] for row in rows], [labels[row] for row in rows]


def _vector(rng: Dice, dim: int, reach: int) -> Vector:
    return tuple(rng.choices(range(-reach, reach + 1), k=dim))


def _frame(rng: Dice, dim: int, flat_dim: int, reach: int) -> Frame:
    return _vector(rng, dim, reach), [_vector(rng, dim, reach) for _ in range(flat_dim)]


def _point_on(rng: Dice, frame: Frame, reach: int) -> Vector:
    origin, directions = frame
    weights = (1, *_vector(rng, len(directions), reach))
    return tuple([sum(map(mul, weights, axis)) for axis in zip(origin, *directions, strict=True)])


def _hyperplane(rng: Dice, frame: Frame) -> Vector:
    """The equation of a random hyperplane through the frame."""
    origin, directions = frame
    flat = Flat.hull([(*origin, 1), *((*v, 0) for v in directions)], len(origin))
    weights = [rng.randint(1, 10**6) for _ in flat.equations]
    return tuple(sum(map(mul, weights, axis)) for axis in zip(*flat.equations, strict=True))


def _owners(planes: list[Vector], point: Point) -> list[int]:
    vector = homogeneous(point)
    return [label for label, plane in enumerate(planes) if not sum(map(mul, plane, vector))]


def _on_exactly_one(planes: list[Vector], candidates: list[Vector], m: int) -> Figure:
    owned = ((point, _owners(planes, point)) for point in dict.fromkeys(candidates))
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
    frames = [_frame(rng, dim, rng.choice((dim - 1, rng.randrange(dim))), reach) for _ in range(k)]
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
            frame = _point_on(rng, frames[label], 2), directions if rng.chance(0.4) else part
            batch = rng.choice((k ** len(frame[1]) + rng.randint(0, 1), count))
            batch = min(batch, count) if frame[1] else 1
            candidates += [_point_on(rng, frame, spread) for _ in range(batch)]
            count -= batch
    rng.shuffle(candidates)
    return _on_exactly_one([_hyperplane(rng, frame) for frame in frames], candidates, m)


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
    # Stay well inside the limit on digits, however many huge factors were drawn.
    if any(abs(x.numerator).bit_length() > 8000 for axis in axes for x in axis):
        return points
    return list(zip(*axes, strict=True))
