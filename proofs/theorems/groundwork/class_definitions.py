"""A second statement of each concept class that has a learner, written from its definition.

These use plain sets, exact fractions and outside libraries, and share no code with the classes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from clusterproof.spec.partition import Cluster

Rows = Sequence[Sequence[Fraction]]
#: Whether these clusters are a target, if k allows so many.
IsTarget = Callable[[Iterable[Cluster]], bool]
Definition = Callable[[Rows], IsTarget]


def exact_rows(points: Iterable[Iterable[Any]]) -> Rows:
    """Each coordinate as the number that it prints as, and a truth value as 0 or 1."""
    return [[Fraction(int(x) if x in (0, 1) else str(x)) for x in point] for point in points]


def all_partitions(points: Rows) -> IsTarget:
    """Any clusters will do."""
    return lambda clusters: True


def boxes(points: Rows) -> IsTarget:
    """Each cluster is just the points in a closed axis-parallel box. On a line, an interval."""
    faces = []
    for axis in zip(*points, strict=True):
        for level in set(axis):
            faces.append({i for i, x in enumerate(axis) if x <= level})
            faces.append({i for i, x in enumerate(axis) if x >= level})
    return _meeting_all(faces, len(points))


def conjunctions(points: Rows) -> IsTarget:
    """Each cluster is just the points that satisfy a conjunction of literals."""
    return _meeting_all(_literals(points), len(points))


def disjunctions(points: Rows) -> IsTarget:
    """Each cluster is just the points that satisfy a disjunction of literals."""
    literals = _literals(points)

    def is_cluster(cluster: Cluster) -> bool:
        # If some literals describe it, so do all those that take in no other point.
        return cluster == set().union(*(each for each in literals if each <= cluster))

    return _each(is_cluster)


def hyperplanes(points: Rows) -> IsTarget:
    """Each cluster lies on an affine hyperplane that holds no other point."""
    import flint

    rows = [[flint.fmpq(*x.as_integer_ratio()) for x in (*point, Fraction(1))] for point in points]

    def rank(indices: Iterable[int]) -> int:
        return flint.fmpq_mat([rows[i] for i in indices]).rank()

    def is_cluster(cluster: Cluster) -> bool:
        # Over Q, a hyperplane through a flat can be turned to miss finitely many points off it.
        own, others = rank(cluster), set(range(len(points))) - cluster
        return own <= len(points[0]) and all(rank([*cluster, i]) > own for i in others)

    return _each(is_cluster)


def half_spaces(points: Rows) -> IsTarget:
    """For some w and b, the points with w·x ≥ b are one cluster, and the rest the other."""
    import z3

    *normal, offset = z3.RealVector("w", len(points[0]) + 1)
    above = [
        z3.Sum([w * z3.RealVal(x) for w, x in zip(normal, point, strict=True)]) >= offset
        for point in points
    ]
    below, solver = list(map(z3.Not, above)), z3.SimpleSolver()

    def is_target(clusters: Iterable[Cluster]) -> bool:
        first, *others = clusters
        sides = (above[i] if i in first else below[i] for i in range(len(points)))
        return len(others) <= 1 and {"sat": True, "unsat": False}[str(solver.check(*sides))]

    return is_target


def linear(p: int, e: int, points: Rows) -> IsTarget:
    """The clusters are the level sets of v ↦ x·v, for some secret x over GF(p^e)."""
    plus, times = _field_tables(p, e)
    # The values that each secret gives to the points, built up one coordinate at a time.
    values = {(0,) * len(points)}
    for axis in zip(*points, strict=True):
        terms = [[row[int(v)] for v in axis] for row in times]
        values = {
            tuple([plus[a][b] for a, b in zip(partial_sum, term, strict=True)])
            for partial_sum in values
            for term in terms
        }
    level_sets = {
        frozenset(frozenset(i for i, v in enumerate(each) if v == level) for level in set(each))
        for each in values
    }
    return lambda clusters: frozenset(clusters) in level_sets


@cache
def _field_tables(p: int, e: int) -> tuple[list[list[int]], list[list[int]]]:
    """Sums and products. An element is the integer whose base-p digits are its coefficients."""
    import flint

    field: Any = flint.fq_default_ctx(p, e)
    elements = [field([n // p**i % p for i in range(e)]) for n in range(p**e)]
    return (
        [[elements.index(a + b) for b in elements] for a in elements],
        [[elements.index(a * b) for b in elements] for a in elements],
    )


def _literals(points: Rows) -> list[set[int]]:
    """For each literal, the points that satisfy it."""
    axes = zip(*points, strict=True)
    return [{i for i, x in enumerate(axis) if x == bit} for axis in axes for bit in (0, 1)]


def _meeting_all(conditions: Sequence[set[int]], m: int) -> IsTarget:
    """Each cluster is just the points that meet all of some of these conditions."""

    def is_cluster(cluster: Cluster) -> bool:
        # If some conditions describe it, so do all those that hold throughout it.
        return cluster == set(range(m)).intersection(*(c for c in conditions if c >= cluster))

    return _each(is_cluster)


def _each(is_cluster: Callable[[Cluster], bool]) -> IsTarget:
    remembered = cache(is_cluster)
    return lambda clusters: all(map(remembered, clusters))
