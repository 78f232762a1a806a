"""What is known of the target in each built-in class. Each axiom is tried on real targets."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from clusterproof.proofs.axioms.flats import Flat, dim, inside
from clusterproof.proofs.axioms.game import k, target
from clusterproof.proofs.axioms.partitions import Point, together
from clusterproof.proofs.axioms.sets import label
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Int, Real, between, forall, implies
from clusterproof.proofs.library import clusterings, flats, spans
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.examples import Setting, examples
from clusterproof.proofs.library.symbols import Row, coordinate, d, hyperplane, row, spot
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity

_LINE: list[list[int | Fraction]] = [[2], [Fraction(-1, 2)], [2], [0], [7]]
_PLANE = [[0, 0], [1, 1], [2, 2], [0, 2], [1, 1]]
_CORNERS = [[0, 0, 1], [1, 0, 1], [0, 1, 0], [1, 1, 1], [0, 0, 1]]
_SQUARE = list(product((0, 1), repeat=2))


def _theory(name: str, *settings: Setting) -> Theory:
    return Theory(name, examples(*settings, every_target=True))


def _x(a: Point, axis: Int | int = 0) -> Real:
    return coordinate(row(a), axis)


def _convex_on_a_line(a: Point, b: Point, c: Point) -> Bool:
    is_between = (_x(a) <= _x(b)) & (_x(b) <= _x(c))
    return implies(together(target, a, c) & is_between, together(target, a, b))


INTERVALS = _theory("intervals", (Intervals(), _LINE, 4))


@INTERVALS.axiom
def on_a_line() -> Bool:
    """A point has one coordinate."""
    return d == 1


@INTERVALS.axiom
def convex(a: Point, b: Point, c: Point) -> Bool:
    """A point that lies between two of one target cluster is in that cluster."""
    return _convex_on_a_line(a, b, c)


BOXES = _theory("boxes", (Rectangles(), _PLANE, 3), (Conjunctions(), _CORNERS, 3))


@BOXES.axiom
def outside_the_box(a: Point, c: Point) -> Bool:
    """A point that is not in a's target cluster is beyond all of that cluster on some axis."""
    axis = s.parting_axis(a, c)
    above = forall(Point, lambda x: ~together(target, x, a) | (_x(x, axis) < _x(c, axis)))
    below = forall(Point, lambda x: ~together(target, x, a) | (_x(x, axis) > _x(c, axis)))
    return implies(~together(target, a, c), between(0, axis, d) & (above | below))


BITS = _theory(
    "bits", (Parity(), _SQUARE, 2), (Conjunctions(), _SQUARE, 1), (Disjunctions(), _CORNERS, 1)
)


@BITS.axiom
def zero_or_one(u: Row, axis: Int) -> Bool:
    """Each coordinate is 0 or 1."""
    return implies(between(0, axis, d), (coordinate(u, axis) == 0) | (coordinate(u, axis) == 1))


DISJUNCTIONS = _theory("disjunctions", (Disjunctions(), _CORNERS, 3), (Disjunctions(), _SQUARE, 2))


@DISJUNCTIONS.axiom
def own_literal(a: Point) -> Bool:
    """Each point satisfies a literal that holds only in its own target cluster."""
    axis = s.own_axis(a)
    only_there = forall(Point, lambda x: (_x(x, axis) != _x(a, axis)) | together(target, x, a))
    return between(0, axis, d) & only_there


HALF_SPACES = _theory("half_spaces", (HalfSpaces(), _LINE, 2), (HalfSpaces(), _PLANE, 2))


@HALF_SPACES.axiom
def two_sides(a: Point, b: Point, c: Point) -> Bool:
    """k is 2, and equal points share a cluster. On a line, the clusters are intervals."""
    repeats = implies(row(a) == row(b), together(target, a, b))
    return (k == 2) & repeats & implies(d == 1, _convex_on_a_line(a, b, c))


LINEAR = _theory(
    "linear",
    (Parity(), _CORNERS, 2),
    (Linear(3), [[0, 1], [2, 1], [1, 1], [2, 2]], 3),
    (Linear(4), [[3, 1], [2, 0], [0, 3], [1, 1]], 4),
)


@LINEAR.axiom
def level_sets(a: Point, b: Point) -> Bool:
    """The points are vectors. The secret functional vanishes on the span of the differences within
    target clusters, so two points share a cluster exactly when their difference is in that span."""
    kernel = spans.differences(s.problem, s.the_target)
    return s.is_linear & (together(target, a, b) == spans.congruent(a, b, kernel))


HYPERPLANES = _theory(
    "hyperplanes",
    (Hyperplanes(), _LINE, 4),
    (Hyperplanes(), _PLANE, 3),
    (Hyperplanes(), _CORNERS, 2),
)


@HYPERPLANES.axiom
def exactly_one(a: Point, j: Int) -> Bool:
    """Each point lies on exactly one of the k hyperplanes, the one that its label names."""
    return implies(between(0, j, k), inside(spot(a), hyperplane(j)) == (label(target, a) == j))


@HYPERPLANES.axiom
def on_its_own(a: Point) -> Bool:
    """A point is a flat of dimension 0, and lies on the hyperplane that its label names."""
    return (dim(spot(a)) == 0) & inside(spot(a), hyperplane(label(target, a)))


@HYPERPLANES.axiom
def hull_of_cluster(a: Point) -> Bool:
    """Definition: the flat through a target cluster stands for its hyperplane."""
    cluster = clusterings.cluster_of(s.the_target, a)
    hull: Flat = flats.through(s.problem, cluster)
    return hyperplane(label(target, a)) == hull


@HYPERPLANES.axiom
def proper(j: Int) -> Bool:
    """Each hyperplane, taken as the hull of its points, has dimension less than d."""
    return implies(between(0, j, k), dim(hyperplane(j)) < d)


#: The theories of each class. A subclass may have other targets, so it has none of them.
THEORIES: dict[type, tuple[Theory, ...]] = {
    Intervals: (INTERVALS,),
    Rectangles: (BOXES,),
    Conjunctions: (BOXES, BITS),
    Disjunctions: (DISJUNCTIONS, BITS),
    HalfSpaces: (HALF_SPACES,),
    Linear: (LINEAR,),
    Parity: (LINEAR, BITS),
    Hyperplanes: (HYPERPLANES,),
}
