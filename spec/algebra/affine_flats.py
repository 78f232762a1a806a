"""Affine flats of Q^d, and Gaussian elimination on the integer vectors that span them.

`cancel` is the one row operation. The searches apply it to a few short vectors at a time, where
converting them to and from FLINT's matrices would cost more than the arithmetic.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from operator import mul
from typing import Any

import numpy as np

from clusterproof.spec.points import Point, PointArray, Points

Vector = tuple[int, ...]


def homogeneous(point: Point) -> Vector:
    """The integer vector along (point, 1). Equal points, and only they, give equal vectors."""
    if Fraction not in map(type, point):
        return (*point, 1)  # type: ignore[arg-type]
    scale = math.lcm(*[x.denominator for x in point])
    return (*[x.numerator * (scale // x.denominator) for x in point], scale)


def all_homogeneous(points: Points) -> list[Vector]:
    """`homogeneous` of each point, and quicker where they are all integers."""
    if isinstance(points, PointArray):
        return list(zip(*np.asarray(points).T.tolist(), repeat(1)))
    if Fraction not in set(map(type, chain.from_iterable(points))):
        return [(*point, 1) for point in points]  # type: ignore[arg-type]
    return list(map(homogeneous, points))


def primitive(vector: Sequence[int]) -> Vector:
    """The shortest integer vector on the same line whose first non-zero entry is positive."""
    divisor = math.gcd(*vector)
    if divisor and (vector[0] or next(filter(None, vector))) < 0:
        divisor = -divisor
    return tuple(vector) if divisor in (0, 1) else tuple([x // divisor for x in vector])


def cancel(row: Vector, factor: int, pivot_row: Vector, pivot: int, divisor: int = 1) -> Vector:
    """(pivot · row − factor · pivot_row) / divisor: a row operation with no fractions.

    It is zero in the column where `row` has `factor` and `pivot_row` has `pivot`. In Bareiss's
    method `divisor` is the previous pivot, which divides exactly and keeps the numbers short.
    """
    pairs = zip(row, pivot_row)  # noqa: B905 (a third faster)
    return tuple([(pivot * x - factor * y) // divisor for x, y in pairs])


def leading(vector: Sequence[int]) -> int:
    """The position of the first entry that is not zero."""
    return vector.index(next(filter(None, vector)))


def modulo(vectors: Sequence[Vector], by: Vector, column: int) -> list[Vector]:
    """A basis of the span of the vectors modulo `by`, which is not zero in this column.

    It is in echelon form: each vector is zero in the `leading` columns of those before it.
    """
    remainders = []
    for vector in vectors:
        if any(remainder := cancel(vector, vector[column], by, by[column])):
            remainders.append(remainder)
    if len(remainders) < 2:
        return remainders
    first = primitive(remainders[0])
    return [first, *modulo(remainders[1:], first, leading(first))]


def in_own_span(vectors: list[Vector]) -> list[Vector]:
    """The vectors, less each coordinate that the earlier ones determine. Dependences are kept."""
    import flint

    width = len(vectors[0])
    # Usually a few vectors for each coordinate span everything, and the rest need not be read.
    for some in (vectors[:: 1 + len(vectors) // (4 * width)], vectors):
        matrix: Any = flint.fmpz_mat(some)
        if matrix.rank() == width:
            return vectors
    echelon, _, rank = matrix.rref()
    pivots = [next(j for j in range(width) if echelon[i, j]) for i in range(rank)]
    return [tuple([vector[j] for j in pivots]) for vector in vectors]


@dataclass(frozen=True, slots=True)
class Flat:
    """A flat, as independent homogeneous vectors that span it and equations that cut it out."""

    basis: tuple[Vector, ...]
    equations: tuple[Vector, ...]

    @classmethod
    def hull(cls, vectors: Iterable[Vector], d: int) -> Flat:
        """The smallest flat of Q^d that holds these homogeneous vectors."""
        units = tuple([(0,) * i + (1,) + (0,) * (d - i) for i in range(d + 1)])
        return cls((), units).through(vectors)

    @property
    def dim(self) -> int:
        """0 for a point, 1 for a line, and so on."""
        return len(self.basis) - 1

    def holds(self, vector: Vector) -> bool:
        """Whether the point with this homogeneous vector lies in the flat."""
        for equation in self.equations:  # noqa: SIM110 (a generator would double the time)
            if sum(map(mul, equation, vector)):
                return False
        return True

    def includes(self, other: Flat) -> bool:
        """Whether `other` is a subset of this flat."""
        return all(map(self.holds, other.basis))

    def through(self, vectors: Iterable[Vector]) -> Flat:
        """The smallest flat that holds this one and the vectors, in O(d²) operations for each."""
        flat = self
        for vector in vectors:
            if not flat.holds(vector):
                flat = flat._extended(vector)
        return flat

    def _extended(self, vector: Vector) -> Flat:
        """Give up one equation that the vector breaks, and use it to cancel the others' errors."""
        equations = list(self.equations)
        errors = [sum(map(mul, equation, vector)) for equation in equations]
        at = leading(errors)
        broken, pivot = equations.pop(at), errors.pop(at)
        kept = map(cancel, equations, errors, repeat(broken), repeat(pivot))
        return Flat((*self.basis, vector), tuple(map(primitive, kept)))
