"""The sorts of a proved learner's values, and the symbols that their contracts are written in.

All of them are about one problem. `examples.py` says what each means there.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from clusterproof.proofs.axioms.flats import Flat
from clusterproof.proofs.axioms.partitions import Point, heads
from clusterproof.proofs.axioms.sets import Labelling, Set, label, member, size
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Real, Sort, Term, constant


class TheProblem(Term):
    """A `Problem`. There is only the one."""


class Clustering(Term):
    """A `Partition` of the points."""


class Clusterings(Term):
    """A set of partitions."""


class Flats(Term):
    """A set of flats."""


class Row(Term):
    """A point's coordinates."""


class Axis(Term):
    """One of the d coordinates."""


class Space(Term):
    """A `Span`."""


class Vector(Term):
    """A vector over the problem's field."""

    def __sub__(self, other: Vector) -> Vector:
        return difference(self, other)


class Bools(Term):
    """A truth value for each point."""


class Reals(Term):
    """A rational number for each point."""


class Sets(Term):
    """A set of points for each point."""


class Rows(Term):
    """A row of coordinates for each point."""


class Vectors(Term):
    """A vector for each point."""


class Elements(Term):
    """A flat for each point."""


problem, the_target = constant("problem", TheProblem), constant("the_target", Clustering)
m, d = constant("m", Int), constant("d", Int)
#: The point with this index.
point = Function("point", [Int], Point)
axis, axis_number = Function("axis", [Int], Axis), Function("axis_number", [Axis], Int)
labels = Function("labels", [Clustering], Labelling)
rows, coordinate = constant("rows", Rows), Function("coordinate", [Row, Int], Real)
among = Function("among", [Clustering, Clusterings], Bool)
count = Function("count", [Clusterings], Int)
listed = Function("listed", [Flat, Flats], Bool)
#: How many times iterating over the partition gives this set.
times_given = Function("times_given", [Clustering, Set], Int)

#: Whether the class is `Linear(q)`, so that the points are vectors.
is_linear, all_vectors = constant("is_linear", Bool), constant("vectors", Vectors)
difference = Function("difference", [Vector, Vector], Vector)
within = Function("within", [Vector, Space], Bool)
rank = Function("rank", [Space], Int)

#: A point as a flat, the hull of the target cluster with a label, and a point's flat in a list.
spot = Function("spot", [Point], Flat)
hyperplane = Function("hyperplane", [Int], Flat)
element = Function("element", [Elements, Point], Flat)
clusters = Function("clusters", [Elements], Labelling)
elements_in = Function("elements_in", [Elements, Flat], Set)

# Witnesses: symbols that name something whose existence an axiom states.
differing_axis = Function("differing_axis", [Row, Row], Int)
parting_axis = Function("parting_axis", [Point, Point], Int)
stand_in = Function("stand_in", [Clustering, Set, Point], Point)
own_axis = Function("own_axis", [Point], Int)
may_merge_noisily = Function("may_merge_noisily", [Clustering, Point, Point, Real], Bool)
holder = Function("holder", [Clustering, Point, Point, Real], Point)

#: For each sort that a list may hold, the symbol for the list's item at a point.
ITEM_AT: dict[Sort, Function[Any]] = {
    Int: label,
    Flat: element,
    **{
        item: Function("at", [sort, Point], item)
        for item, sort in (
            (Bool, Bools),
            (Real, Reals),
            (Set, Sets),
            (Row, Rows),
            (Vector, Vectors),
        )
    },
}


class Collection(NamedTuple):
    """The symbols for a kind of set. `holds` takes a member and then the set."""

    holds: Function[Bool]
    size: Function[Int] | None


#: By the sort of the members.
COLLECTIONS: dict[Sort, Collection] = {
    Point: Collection(member, size),
    Clustering: Collection(among, count),
    Flat: Collection(listed, None),
}


def row(a: Point) -> Row:
    """The coordinates of a point."""
    found: Row = ITEM_AT[Row](rows, a)
    return found


def vector(a: Point) -> Vector:
    """A point, as a vector."""
    found: Vector = ITEM_AT[Vector](all_vectors, a)
    return found


def cluster_count(P: Labelling) -> Int:
    """The number of different labels."""
    return size(heads(P))
