"""Partitions of the sample, whose clusters are counted by their first points."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clusterproof.proofs.axioms import sets
from clusterproof.proofs.axioms.sets import Item, Labelling, Set, is_the_set, label, member
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Int, exists, forall, implies

Point = Item

index = Function("index", [Point], Int)
heads = Function("heads", [Labelling], Set)


def together(P: Labelling, a: Point, b: Point) -> Bool:
    """a and b are in one cluster of P."""
    return label(P, a) == label(P, b)


def refines(P: Labelling, Q: Labelling) -> Bool:
    """Each cluster of P lies inside one of Q."""
    return forall(Point, lambda x, y: implies(together(P, x, y), together(Q, x, y)))


def merged(P: Labelling, a: Point, b: Point, Q: Labelling) -> Bool:
    """Q is P with the clusters of a and b united."""

    def named(x: Point) -> Bool:
        return together(P, x, a) | together(P, x, b)

    return forall(
        Point, lambda x, y: together(Q, x, y) == (together(P, x, y) | named(x) & named(y))
    )


MEANINGS: dict[Any, Any] = sets.MEANINGS | {
    index: int,
    heads: lambda P: frozenset(map(P.index, P)),
}


def small_partitions() -> Iterator[Structure]:
    """The labellings of up to four points."""
    return (Structure(each.domains, MEANINGS) for each in sets.small_sets())


PARTITIONS = Theory("partitions", small_partitions)


@PARTITIONS.axiom
def points_are_numbered() -> Bool:
    """Different points have different indices."""
    return forall(Point, lambda x, y: implies(index(x) == index(y), x == y))


@PARTITIONS.axiom
def heads_means(P: Labelling) -> Bool:
    """Definition: heads(P) holds each point that has the least index in its cluster."""
    return is_the_set(
        heads(P),
        lambda x: forall(Point, lambda y: implies(together(P, x, y), index(x) <= index(y))),
    )


@PARTITIONS.axiom
def has_a_head(P: Labelling, a: Point) -> Bool:
    """Every cluster has a point of least index."""
    return exists(Point, lambda x: together(P, x, a) & member(x, heads(P)))
