"""Vectors over a finite field, and their spans.

This shares no elimination with `ClusterFunctional`, which is checked against a learner built on it.
"""

from __future__ import annotations

from dataclasses import dataclass
from operator import itemgetter

from clusterproof.spec.algebra.finite_fields import field
from clusterproof.spec.concepts.linear import field_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem


@dataclass(frozen=True, slots=True)
class Vector:
    """A vector over GF(q)."""

    q: int
    entries: tuple[int, ...]

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.q, tuple(map(field(self.q).sub, self.entries, other.entries)))


def vectors(problem: Problem) -> tuple[Vector, ...]:
    """The points of a problem of `Parity()` or `Linear(q)`, as vectors."""
    q = field_of(problem.concepts).q
    return tuple(Vector(q, tuple(map(int, point))) for point in problem.points)


#: A vector of a basis, after the position of its first entry that is not zero. That entry is 1.
_Row = tuple[int, Vector]


@dataclass(frozen=True, slots=True)
class Span:
    """A subspace. `Span()` holds only zero. Its basis is reduced, so equal spans compare equal."""

    _basis: tuple[_Row, ...] = ()

    @classmethod
    def of_differences(cls, problem: Problem, partition: Partition) -> Span:
        """The span of the differences between points that share a cluster."""
        span, points = cls(), vectors(problem)
        for point, head in zip(points, partition.leaders.tolist(), strict=True):
            span = span.extended(point - points[head])
        return span

    @property
    def dim(self) -> int:
        """The dimension."""
        return len(self._basis)

    def __contains__(self, vector: Vector) -> bool:
        return not any(_reduced(vector, self._basis).entries)

    def includes(self, other: Span) -> bool:
        """Whether `other` is a subspace of this one."""
        return all(vector in self for _, vector in other._basis)

    def extended(self, vector: Vector) -> Span:
        """The span of this one and the vector."""
        gf, rest = field(vector.q), _reduced(vector, self._basis).entries
        if not any(rest):
            return self
        lead = next(i for i, entry in enumerate(rest) if entry)
        scale = gf.inverse(rest[lead])
        new = lead, Vector(vector.q, tuple(gf.mul(entry, scale) for entry in rest))
        others = ((at, _reduced(row, (new,))) for at, row in self._basis)
        return Span(tuple(sorted([new, *others], key=itemgetter(0))))


def _reduced(vector: Vector, basis: tuple[_Row, ...]) -> Vector:
    """What is left of a vector modulo the basis. It is zero exactly if the basis spans it."""
    sub_mul, rest = field(vector.q).sub_mul, vector.entries
    for lead, row in basis:
        if factor := rest[lead]:
            rest = tuple([sub_mul(e, factor, r) for e, r in zip(rest, row.entries, strict=True)])
    return Vector(vector.q, rest)
