"""Affine flats of Q^d, in exact integer arithmetic."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import repeat
from operator import mul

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
    """`homogeneous` of each point, a column at a time where they are an integer array."""
    if isinstance(points, PointArray):
        return list(zip(*np.asarray(points).T.tolist(), repeat(1)))
    return list(map(homogeneous, points))


def primitive(vector: Sequence[int]) -> Vector:
    """The shortest integer vector on the same line whose first non-zero entry is positive."""
    divisor = math.gcd(*vector)
    if divisor and next(filter(None, vector)) < 0:
        divisor = -divisor
    return tuple(vector) if divisor in (0, 1) else tuple([x // divisor for x in vector])


@dataclass(frozen=True, slots=True)
class Flat:
    """A flat, as independent homogeneous vectors that span it and equations that cut it out."""

    basis: tuple[Vector, ...]
    equations: tuple[Vector, ...]

    @classmethod
    def hull(cls, vectors: Iterable[Vector], d: int) -> Flat:
        """The smallest flat of Q^d that holds these homogeneous vectors."""
        units = tuple((0,) * i + (1,) + (0,) * (d - i) for i in range(d + 1))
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
        """The smallest flat that holds this one and the vectors."""
        flat = self
        for vector in vectors:
            if not flat.holds(vector):
                errors = [sum(map(mul, equation, vector)) for equation in flat.equations]
                pivot = next(i for i, error in enumerate(errors) if error)
                lost, by = flat.equations[pivot], errors[pivot]
                equations = tuple(
                    primitive([by * a - error * b for a, b in zip(equation, lost, strict=True)])
                    for i, (equation, error) in enumerate(zip(flat.equations, errors, strict=True))
                    if i != pivot
                )
                flat = Flat((*flat.basis, vector), equations)
        return flat
