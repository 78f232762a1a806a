"""The test cases of linear functionals over finite fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

import numpy as np

from clusterproof.proofs.checking.generators.classes.axes import rearranged_array
from clusterproof.spec.algebra.finite_fields import Field
from clusterproof.spec.algebra.row_reduction import Rows
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.linear import Linear, random_elements
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

# Every sequence of points is explored at a size that has at most this many.
_MOST_SEQUENCES = 256
# Past this many axes only a few points are tried. Python parses no more than 4,300 digits.
_MOST_AXES, _VERY_LONG = 1025, (2049, 4400)


class LinearCases(Generator[Linear], of=Linear):
    """Dependent, sparse and nearly equal vectors, and lopsided clusters."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        rows, secret = _hard_vectors(rng, self.concepts.field, m, dim)
        return rearranged_array(rng, rows, self.concepts.field.dot(rows, secret))

    def tiny(self) -> Iterator[tuple[Points, int]]:
        """Every sequence of a few points on the line and in the plane, then sets in 3-space."""
        q = self.concepts.q
        values = sorted({0, 1, min(2, q - 1), q - 1})
        for m, dim in product(range(1, 5), (1, 2)):
            if len(values) ** (dim * m) <= _MOST_SEQUENCES:
                space = product(values, repeat=dim)
                yield from ((points, q) for points in product(space, repeat=m))
        origin, *others = product(values[:3], repeat=3 if q == 2 else 2)
        for m in range(2, 5 if q == 2 else 4):
            yield from (((origin, *points), q) for points in combinations(others, m))

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points, long games, and a few points in many dimensions."""
        dims = [dim for dim in RUNGS if dim in self.concepts.dims and dim <= _MOST_AXES]
        yield [Size(m, min(m, 2 + m.bit_length()), self.concepts.q) for m in RUNGS]
        yield [Size(3 + 3 * dim // 2, dim, self.concepts.q) for dim in dims]
        very_long = [dim for dim in _VERY_LONG if dim in self.concepts.dims]
        yield [Size(8, dim, self.concepts.q) for dim in (*dims, *very_long)]
        yield [Size(m, 3, self.concepts.q) for m in RUNGS[::2]]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        if len(set(points)) > len(points[0]) + 1:
            yield "affinely dependent points"
        if (0,) * len(points[0]) in points:
            yield "the zero vector"


def _hard_vectors(rng: Dice, gf: Field, m: int, dim: int) -> tuple[Rows, Rows]:
    """Points and a secret. Uniform vectors in many dimensions are never close or dependent."""
    figure = rng.choice((_uniform, _subspace, _subspace, _sparse, _neighbours, _staircase))
    rows = figure(rng, gf, m, dim)
    if m > 2 and rng.chance(0.4):
        _plant_sums(rng, gf, rows)
    if m > 1 and rng.chance(0.3):
        # A last point that is nearly an earlier one, and may be alone in its direction.
        twin = _nudged if rng.chance(0.6) else _aliased
        rows[-1] = twin(rng, gf, rows[rng.randrange(m - 1)])
    if rng.chance(0.3):
        rows = gf.add(rows, _uniform(rng, gf, 1, dim))
    match rng.randrange(10):
        case 0:
            secret = np.zeros(dim, dtype=gf.dtype)
        case 1 | 2:
            secret = _nudged(rng, gf, np.zeros(dim, dtype=gf.dtype))
        case 3:
            secret = np.ones(dim, dtype=gf.dtype)
        case _:
            secret = _uniform(rng, gf, 1, dim)[0]
    if secret.any() and rng.chance(0.15):
        rows = _lopsided(rng, gf, rows, secret)
    return rows, secret


def _lopsided(rng: Dice, gf: Field, rows: Rows, secret: Rows) -> Rows:
    """The rows moved into one cluster, but for a few strays. Random clusters are always even."""
    m, pivot = len(rows), rng.choice(secret.nonzero()[0].tolist())
    values = np.zeros(m, dtype=gf.dtype)
    for _ in range(rng.choice((1, 1, 2, 3))):
        values[rng.choice((0, -1, rng.randrange(m)))] = rng.randrange(1, gf.q)
    excess = gf.mul(gf.sub(gf.dot(rows, secret), values), gf.inverse(secret[pivot]))
    rows[:, pivot] = gf.sub(rows[:, pivot], excess)
    return rows


def _uniform(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    return gf.array(random_elements(rng, gf, m, dim))


def _nudged(rng: Dice, gf: Field, row: Rows) -> Rows:
    """The row with one coordinate changed, often at an end, where truncation would lose it."""
    at = rng.choice((0, -1, rng.randrange(len(row))))
    nudged = row.copy()
    nudged[at] = gf.add(row.item(at), rng.choice((1, gf.q - 1, rng.randrange(1, gf.q))))
    return nudged


def _aliased(rng: Dice, gf: Field, row: Rows) -> Rows:
    """A row that, read as a number in base q, equals this one modulo a word size or a prime."""
    way, carry, digits = rng.choice((1, -1)), rng.magnitude(), []
    for digit in row[::way].tolist():
        carry, digit = divmod(carry + digit, gf.q)
        digits.append(digit)
    return gf.array(digits[::way])


def _subspace(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    rank = rng.skewed(1, min(dim, m))
    basis = rng.choice((_uniform, _sparse))(rng, gf, rank, dim)
    rows = np.zeros((m, dim), dtype=gf.dtype)
    for vector, weights in zip(basis, _uniform(rng, gf, rank, m), strict=True):
        rows = gf.add(rows, gf.mul(weights[:, None], vector))
    return rows


def _sparse(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    """Vectors that live on a few coordinates: the first, the last or scattered ones."""
    width = rng.skewed(1, dim)
    columns = rng.choice((range(width), range(dim - width, dim), rng.sample(range(dim), width)))
    rows = np.zeros((m, dim), dtype=gf.dtype)
    rows[:, columns] = _uniform(rng, gf, m, width)
    return rows


def _neighbours(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    rows = _uniform(rng, gf, m, dim)
    for index in range(rng.skewed(1, m), m):
        rows[index] = _nudged(rng, gf, rows[rng.randrange(index)])
    return rows


def _staircase(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    """Zero and a basis, which make the longest game, then uniform vectors."""
    rows = _uniform(rng, gf, m, dim)
    count = min(m, dim + 1)
    stairs = (np.eye if rng.chance(0.6) else np.tri)(count, dim, -1, dtype=np.int64)
    rows[:count] = stairs[:, :: rng.choice((1, -1))].tolist()
    return rows


def _plant_sums(rng: Dice, gf: Field, rows: Rows) -> None:
    """Overwrite some rows with affine combinations of others, so that merges imply merges."""
    m = len(rows)
    for _ in range(rng.skewed(1, min(m // 2, 16))):
        total = rows[rng.randrange(m)]
        for _ in range(rng.skewed(1, min(m, 24))):
            difference = gf.sub(rows[rng.randrange(m)], rows[rng.randrange(m)])
            total = gf.add(total, gf.mul(difference, rng.randrange(1, gf.q)))
        rows[rng.randrange(m)] = total
