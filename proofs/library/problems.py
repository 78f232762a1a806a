"""The problem: its points, their coordinates and its targets."""

from __future__ import annotations

from fractions import Fraction

from clusterproof.proofs.axioms.game import k, target
from clusterproof.proofs.axioms.partitions import Point, index, together
from clusterproof.proofs.axioms.sets import Labelling, Set, label, labelled, member, size
from clusterproof.proofs.kernel.terms import Bool, Int, Real, between, exists, forall, implies
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.examples import examples
from clusterproof.proofs.library.operations import CONTRACTS, Field, Library, Needs
from clusterproof.proofs.library.symbols import (
    Axis,
    Clustering,
    Clusterings,
    Row,
    Rows,
    TheProblem,
    coordinate,
    d,
    m,
    point,
    row,
)
from clusterproof.spec.claims import distinct_points
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Intervals, Rectangles
from clusterproof.spec.problem import Problem
from clusterproof.spec.values.ranks import ranks

PROBLEMS = Library(
    "problems",
    examples(
        (AllPartitions(), [[7]], 1),
        (Intervals(), [[3], [Fraction(-1, 2)], [3], [10**20]], 3),
        (Rectangles(), [[0, 1], [1, 1], [0, 0], [Fraction(1, 3), 2]], 2),
    ),
)
_AXIS = Needs("the axis is from 0 to dim − 1", lambda _, axis: between(0, axis, d))


@PROBLEMS.axiom
def setting() -> Bool:
    """The points are numbered from 0 to m − 1, and have d ≥ 1 coordinates. The target has at most
    k clusters."""
    numbered = forall(Point, lambda a: between(0, index(a), m) & (point(index(a)) == a))
    return numbered & (d >= 1) & (s.labels(s.the_target) == target) & (s.cluster_count(target) <= k)


@PROBLEMS.axiom
def has_a_point(i: Int) -> Bool:
    """Each number from 0 to m − 1 is the index of a point."""
    return implies(between(0, i, m), index(point(i)) == i)


@PROBLEMS.axiom
def axes(j: Axis) -> Bool:
    """The axes are numbered from 0 to d − 1."""
    return between(0, s.axis_number(j), d) & (s.axis(s.axis_number(j)) == j)


@PROBLEMS.axiom
def has_an_axis(u: Row, j: Int) -> Bool:
    """Each number from 0 to d − 1 at which a row is read is that of an axis."""
    return implies(between(0, j, d), s.axis_number(s.axis(j)) == j)


@PROBLEMS.axiom
def target_labels(a: Point) -> Bool:
    """The target's clusters are numbered from 0."""
    return between(0, label(target, a), s.cluster_count(target))


@PROBLEMS.axiom
def at_most_all(S: Set) -> Bool:
    """A set has at most m points, and has m exactly when it holds them all."""
    return (size(S) <= m) & ((size(S) == m) == forall(Point, lambda a: member(a, S)))


@PROBLEMS.axiom
def rows_differ(a: Point, b: Point) -> Bool:
    """Points whose rows differ have different coordinates on some axis."""
    axis = s.differing_axis(row(a), row(b))
    differ = between(0, axis, d) & (coordinate(row(a), axis) != coordinate(row(b), axis))
    return implies(row(a) != row(b), differ)


@PROBLEMS.axiom
def noisy_merge(P: Clustering, a: Point, b: Point, eta: Real, A: Set, B: Set) -> Bool:
    """A noisy teacher merges two clusters only if one target cluster holds a share η of each."""
    labels, w = s.labels(P), s.holder(P, a, b, eta)

    def has_share(named: Point, side: Set) -> Bool:
        is_side = forall(Point, lambda x: member(x, side) == together(labels, x, named))
        return implies(is_side, eta * size(side) <= size(labelled(side, target, label(target, w))))

    legal = s.may_merge_noisily(P, a, b, eta)
    return implies(legal, ~together(labels, a, b) & has_share(a, A) & has_share(b, B))


@PROBLEMS.formula(Problem.m)
def number_of_points(problem: TheProblem) -> Int:
    """`problem.m` is m."""
    return m


@PROBLEMS.formula(Problem.dim)
def dimension(problem: TheProblem) -> Int:
    """`problem.dim` is d."""
    return d


@PROBLEMS.formula(Field(Problem, "k"))
def most_clusters(problem: TheProblem) -> Int:
    """`problem.k` is k."""
    return k


@PROBLEMS.formula(Field(Problem, "points"))
def points(problem: TheProblem) -> Rows:
    """`problem.points` has a row for each point."""
    return s.rows


@PROBLEMS.formula(tuple.__len__)
def row_length(u: Row) -> Int:
    """A row has d coordinates."""
    return d


@PROBLEMS.formula(tuple.__getitem__, _AXIS)
def row_item(u: Row, axis: Int) -> Real:
    """A row's items are its coordinates, which are integers or fractions."""
    return coordinate(u, axis)


@PROBLEMS.formula(distinct_points)
def distinct(problem: TheProblem, P: Clustering) -> Bool:
    """`distinct_points` says that no two points have the same row."""
    return ~exists(Point, lambda a, b: (a != b) & (row(a) == row(b)))


@PROBLEMS.operation(ranks, _AXIS)
def ranks_on(result: Labelling, problem: TheProblem, axis: Int) -> Bool:
    """`ranks` run from 0 to at most m − 1, in the order of the coordinates."""

    def in_order(a: Point, b: Point) -> Bool:
        is_less = coordinate(row(a), axis) < coordinate(row(b), axis)
        return (label(result, a) < label(result, b)) == is_less

    return forall(Point, lambda a: between(0, label(result, a), m)) & forall(Point, in_order)


@PROBLEMS.axiom
def no_rank_is_skipped(P: TheProblem, axis: Int) -> Bool:
    """Below each rank but 0, some point has the next."""
    rank = ranks_on(P, axis)

    def has_next(a: Point) -> Bool:
        return (label(rank, a) == 0) | exists(Point, lambda b: label(rank, b) == label(rank, a) - 1)

    return implies(between(0, axis, d), forall(Point, has_next))


@PROBLEMS.operation(Problem.targets, is_listing=True)
def all_targets(result: Clusterings, problem: TheProblem) -> Bool:
    """`problem.targets()` lists the target."""
    return s.among(s.the_target, result)


ALL_TARGETS = CONTRACTS[all_targets]
