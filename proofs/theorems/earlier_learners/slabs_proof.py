"""An axis cut into slabs, and what halving one does. Intervals and rectangles share this.

A labelling R gives each point its rank: its position among the distinct values on the axis.
"""

from __future__ import annotations

from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.powers import halvings
from clusterproof.proofs.axioms.sets import Labelling, label
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Term,
    between,
    choose,
    forall,
    implies,
)
from clusterproof.proofs.theorems.earlier_learners.counting_proof import fewer_halvings


class Slabs(Term):
    """For each point, the range of ranks that makes up its slab."""


start, stop = Function("start", [Slabs, Point], Int), Function("stop", [Slabs, Point], Int)


def width(c: Slabs, x: Point) -> Int:
    """The number of ranks in x's slab."""
    return stop(c, x) - start(c, x)


def median(c: Slabs, x: Point) -> Int:
    """The first rank of the upper half of x's slab."""
    return start(c, x) + width(c, x) // 2


def one_slab(c: Slabs, x: Point, y: Point) -> Bool:
    """x and y are in one slab."""
    return start(c, x) == start(c, y)


def tiled(R: Labelling, c: Slabs) -> Bool:
    """Each point is inside its slab, and two slabs are equal or disjoint."""

    def equal_or_disjoint(x: Point, y: Point) -> Bool:
        equal = one_slab(c, x, y) & (stop(c, x) == stop(c, y))
        return equal | (stop(c, x) <= start(c, y)) | (stop(c, y) <= start(c, x))

    inside = forall(Point, lambda x: between(start(c, x), label(R, x), stop(c, x)))
    return inside & forall(Point, equal_or_disjoint)


def halved(R: Labelling, before: Slabs, p: Point, after: Slabs) -> Bool:
    """`after` is `before` with p's slab cut at its median. A slab of one rank stays as it is."""
    cut = median(before, p)

    def at(x: Point) -> Bool:
        is_cut, upper = one_slab(before, x, p), label(R, x) >= cut
        return (start(after, x) == choose(is_cut & upper, cut, start(before, x))) & (
            stop(after, x) == choose(is_cut & ~upper, cut, stop(before, x))
        )

    return forall(Point, at)


@lemma
def halving_keeps_tiled(R: Labelling, before: Slabs, p: Point, after: Slabs) -> Argument:
    """Halving a slab leaves a tiling, in which each slab lies inside an earlier one."""
    nested = forall(
        Point, lambda x: (start(before, x) <= start(after, x)) & (stop(after, x) <= stop(before, x))
    )
    return Argument(
        given=[tiled(R, before), halved(R, before, p, after)],
        show=tiled(R, after) & nested,
        fails=[claiming(width(after, p) < width(before, p))],
    )


@lemma
def halving_narrows(R: Labelling, before: Slabs, p: Point, after: Slabs, x: Point) -> Argument:
    """No slab then needs more halvings, and each half of one that was cut needs fewer."""
    was, now = width(before, x), width(after, x)
    no_more = (halvings(now) >= 0) & (halvings(now) <= halvings(was))
    fewer = halvings(now) < halvings(was)
    return Argument(
        given=[tiled(R, before), halved(R, before, p, after)],
        show=no_more & implies(one_slab(before, x, p) & (was > 1), fewer),
        by=[fewer_halvings(now, was)],
        fails=[claiming(implies(was > 1, fewer))],
    )
