"""The operations of `Flat`: the flats that the points of the problem span."""

from __future__ import annotations

from clusterproof.proofs.axioms.flats import Flat, dim, inside
from clusterproof.proofs.axioms.partitions import Point, heads, together
from clusterproof.proofs.axioms.sets import Set, is_the_set, member
from clusterproof.proofs.kernel.terms import Bool, Int, between, forall, implies
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.examples import examples, first_points_inside
from clusterproof.proofs.library.operations import Field, Library, Needs
from clusterproof.proofs.library.symbols import Elements, Flats, TheProblem, element, spot
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.values import flats as real

SAMPLE_FLATS = Library(
    "sample_flats",
    examples(
        (AllPartitions(), [[0, 0], [2, 1], [4, 2], [0, 1], [2, 1]], 1),
        (AllPartitions(), [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]], 1),
    ),
)


@SAMPLE_FLATS.formula(Field(real.Flat, "dim"))
def dimension(F: Flat) -> Int:
    """`dim` is the dimension."""
    return dim(F)


@SAMPLE_FLATS.formula(real.Flat.includes)
def includes(F: Flat, G: Flat) -> Bool:
    """`includes` says that the other flat is a subset of this one."""
    return inside(G, F)


@SAMPLE_FLATS.operation(Field(real.Flat, "points"))
def points_on(result: Set, F: Flat) -> Bool:
    """`points` holds the points that lie on the flat."""
    return is_the_set(result, lambda a: inside(spot(a), F))


@SAMPLE_FLATS.formula(real.Flat.at)
def at(problem: TheProblem, a: Point) -> Flat:
    """`at` is the point as a flat."""
    return spot(a)


@SAMPLE_FLATS.operation(real.Flat.through)
def through(result: Flat, problem: TheProblem, S: Set) -> Bool:
    """`through` is the least flat that holds the points."""

    def covers(F: Flat) -> Bool:
        return forall(Point, lambda a: implies(member(a, S), inside(spot(a), F)))

    return covers(result) & forall(Flat, lambda F: implies(covers(F), inside(result, F)))


@SAMPLE_FLATS.operation(
    real.Flat.spanned,
    Needs("the dimension is from −1 to dim", lambda _, i: between(-1, i, s.d + 1)),
    is_listing=True,
)
def spanned(result: Flats, problem: TheProblem, i: Int) -> Bool:
    """`spanned` lists every flat of one dimension."""
    return forall(Flat, lambda F: s.listed(F, result) == (dim(F) == i))


@SAMPLE_FLATS.operation(real.Flat.every, is_listing=True)
def every(result: Flats, problem: TheProblem) -> Bool:
    """`every` lists every flat."""
    return forall(Flat, lambda F: s.listed(F, result))


@SAMPLE_FLATS.formula(first_points_inside)
def elements_inside(H: Elements, F: Flat) -> Set:
    """`first_points_inside` is elements_in."""
    return s.elements_in(H, F)


@SAMPLE_FLATS.axiom
def spots(a: Point, b: Point) -> Bool:
    """A point is a flat of dimension 0, which is another's only if their rows are equal."""
    return (dim(spot(a)) == 0) & ((spot(a) == spot(b)) == (s.row(a) == s.row(b)))


@SAMPLE_FLATS.axiom
def spanned_by_points(F: Flat, G: Flat) -> Bool:
    """A flat that holds all the points of F includes F."""
    holds_them = forall(Point, lambda a: implies(inside(spot(a), F), inside(spot(a), G)))
    return implies(holds_them, inside(F, G))


@SAMPLE_FLATS.axiom
def clusters_means(H: Elements) -> Bool:
    """Definition: two points are in one of clusters(H) when they have the same element."""
    return forall(
        Point, lambda a, b: together(s.clusters(H), a, b) == (element(H, a) == element(H, b))
    )


@SAMPLE_FLATS.axiom
def elements_in_means(H: Elements, F: Flat) -> Bool:
    """Definition: elements_in(H, F) holds the first point of each element inside F."""
    return is_the_set(
        s.elements_in(H, F), lambda a: member(a, heads(s.clusters(H))) & inside(element(H, a), F)
    )
