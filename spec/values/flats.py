"""The affine flats that the points of a problem span."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from clusterproof.spec.algebra import affine_flats
from clusterproof.spec.problem import Problem


@dataclass(frozen=True, slots=True)
class Flat:
    """A flat that is spanned by points of one problem, and so is known by the `points` on it.

    `dim` is 0 for a point, 1 for a line, and so on. The empty flat has −1.
    """

    points: frozenset[int]
    dim: int

    @classmethod
    def at(cls, problem: Problem, point: int) -> Flat:
        """One point, as a flat."""
        return cls.through(problem, [point])

    @classmethod
    def through(cls, problem: Problem, points: Iterable[int]) -> Flat:
        """The smallest flat that holds these points."""
        vectors = affine_flats.all_homogeneous(problem.points)
        return _hull(vectors, points)

    @classmethod
    def spanned(cls, problem: Problem, dim: int) -> tuple[Flat, ...]:
        """Each flat of this dimension, once, in the order of the first points that span it."""
        vectors = affine_flats.all_homogeneous(problem.points)
        hulls = (_hull(vectors, some) for some in combinations(range(problem.m), dim + 1))
        return tuple(dict.fromkeys(hull for hull in hulls if hull.dim == dim))

    @classmethod
    def every(cls, problem: Problem) -> tuple[Flat, ...]:
        """Each flat of any dimension, from the empty one up."""
        dims = range(-1, problem.dim + 1)
        return tuple(chain.from_iterable(cls.spanned(problem, dim) for dim in dims))

    def includes(self, other: Flat) -> bool:
        """Whether `other` is a subset of this flat."""
        return other.points <= self.points


def _hull(vectors: Sequence[affine_flats.Vector], points: Iterable[int]) -> Flat:
    hull = affine_flats.Flat.hull(map(vectors.__getitem__, points), len(vectors[0]) - 1)
    return Flat(frozenset([a for a, vector in enumerate(vectors) if hull.holds(vector)]), hull.dim)
