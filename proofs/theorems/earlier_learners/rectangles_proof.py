"""The grid learner takes at most S + (S + 1)^d queries on k rectangles, with S = 2kd⌈log₂ m⌉.

Splits: a cell that is split has a face of some cluster's bounding box in one of its slabs. That
slab is halved, which can happen ⌈log₂ m⌉ times for each of the 2kd faces.

Merges: each one uses up a cell of the grid for good, and S splits leave S + 1 slabs on each axis.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import game as contract
from clusterproof.proofs.axioms import partitions, powers, sets, sums
from clusterproof.proofs.axioms.game import k, target
from clusterproof.proofs.axioms.partitions import Point, heads, merged, refines, together
from clusterproof.proofs.axioms.powers import halvings, power
from clusterproof.proofs.axioms.sets import (
    Labelling,
    Set,
    fullest,
    label,
    labelled,
    member,
    minus,
    size,
)
from clusterproof.proofs.axioms.sums import summed
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Term,
    between,
    choose,
    constant,
    exists,
    forall,
    implies,
)
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole
from clusterproof.proofs.theorems.earlier_learners.counting_proof import (
    bases_grow,
    few_clusters,
    fewer_halvings,
    finer_has_the_heads,
    heads_are_apart,
    is_a_head,
    merge_loses_a_head,
    scaled,
)
from clusterproof.proofs.theorems.earlier_learners.moves_proof import (
    cause,
    made,
    merging,
    moves,
    only_after_replies,
    proposed_in,
    reached,
    rounds_take_moves,
    splitting,
)
from clusterproof.proofs.theorems.earlier_learners.slabs_proof import (
    Slabs,
    halved,
    halving_keeps_tiled,
    halving_narrows,
    median,
    one_slab,
    start,
    stop,
    tiled,
    width,
)
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import first, played, proposal, queries, second


class Axis(Term):
    """One of the d coordinates."""


m, d = constant("m", Int), constant("d", Int)
axis, number = Function("axis", [Int], Axis), Function("number", [Axis], Int)
ranks = Function("ranks", [Axis], Labelling)
# Points on two opposite faces of the bounding box of a point's target cluster.
lowest = Function("lowest", [Axis, Point], Point)
highest = Function("highest", [Axis, Point], Point)

# State s.
slabs = Function("slabs", [Int, Axis], Slabs)
clusters = Function("clusters", [Int], Labelling)
on_grid = Function("on_grid", [Int, Point], Bool)

# What the proof counts in state s.
splits = Function("splits", [Int], Int)
cells = Function("cells", [Int], Labelling)
slab_numbers = Function("slab_numbers", [Int, Axis], Labelling)
face_halvings = Function("face_halvings", [Int, Axis], Labelling)
halvings_left = Function("halvings_left", [Int, Int], Int)


def rank(a: Axis, x: Point) -> Int:
    """The position of x among the distinct values on this axis."""
    return label(ranks(a), x)


def named(s: Int) -> Point:
    """A point of the cluster, or of the first of the two, whose reply led to move s."""
    return first(cause(s))


RECTANGLES = Model("rectangles")


@RECTANGLES.rule
def d_axes(a: Axis) -> Bool:
    """The axes are numbered from 0 to d − 1."""
    return between(0, number(a), d) & (axis(number(a)) == a)


@RECTANGLES.rule
def in_the_class(x: Point, y: Point) -> Bool:
    """A target cluster is just the points of a box, which has one of them on each face."""

    def within(a: Axis) -> Bool:
        return (rank(a, lowest(a, x)) <= rank(a, y)) & (rank(a, y) <= rank(a, highest(a, x)))

    return together(target, x, y) == forall(Axis, within)


@RECTANGLES.rule
def starts(a: Axis, x: Point, y: Point) -> Bool:
    """At first each axis is one slab, of at most m ranks, and the one cell is the one cluster."""
    c = slabs(0, a)
    whole_axis = (start(c, x) == 0) & (stop(c, x) == stop(c, y)) & (stop(c, x) <= m)
    one_cluster = on_grid(0, x) & together(clusters(0), x, y)
    return whole_axis & between(0, rank(a, x), stop(c, x)) & one_cluster


@RECTANGLES.rule
def proposes(t: Int) -> Bool:
    """The learner proposes the clusters that it has."""
    return implies(played(t), proposal(t) == clusters(proposed_in(t)))


@RECTANGLES.rule
def cells_means(s: Int) -> Bool:
    """Definition: two points share a cell if they share a slab on every axis."""

    def at(x: Point, y: Point) -> Bool:
        return together(cells(s), x, y) == forall(Axis, lambda a: one_slab(slabs(s, a), x, y))

    return implies(reached(s), forall(Point, at))


@RECTANGLES.rule
def until_parted(s: Int) -> Bool:
    """The learner splits only while the points of the cluster that was named are together."""
    p = named(s)
    whole = forall(
        Point, lambda x: implies(together(proposal(cause(s)), x, p), together(clusters(s), x, p))
    )
    return implies(splitting(s), whole)


@RECTANGLES.rule
def halves(s: Int, a: Axis) -> Bool:
    """A split halves, on every axis, the slab that holds the cluster."""
    return implies(splitting(s), halved(ranks(a), slabs(s, a), named(s), slabs(s + 1, a)))


@RECTANGLES.rule
def parts(s: Int) -> Bool:
    """A split divides the clusters on the grid by the new cells, and leaves the others alone."""

    def at(x: Point, y: Point) -> Bool:
        stay = together(clusters(s), x, y) & (~on_grid(s, x) | together(cells(s + 1), x, y))
        return (together(clusters(s + 1), x, y) == stay) & (on_grid(s + 1, x) == on_grid(s, x))

    return implies(splitting(s), forall(Point, at))


@RECTANGLES.rule
def merges(s: Int) -> Bool:
    """A merge unites the two clusters and takes them off the grid. The slabs stay."""
    p, after = named(s), clusters(s + 1)
    united = merged(clusters(s), p, second(cause(s)), after)
    leave = forall(Point, lambda x: on_grid(s + 1, x) == (on_grid(s, x) & ~together(after, x, p)))
    same_slabs = forall(Axis, lambda a: slabs(s + 1, a) == slabs(s, a))
    return implies(merging(s), united & leave & same_slabs)


@RECTANGLES.rule
def splits_means(s: Int) -> Bool:
    """Definition: splits(s) counts the splits among the first s moves."""
    count = choose(s > 0, splits(s - 1) + choose(splitting(s - 1), 1, 0), 0)
    return implies(reached(s), splits(s) == count)


@RECTANGLES.rule
def slab_numbers_means(s: Int, a: Axis) -> Bool:
    """Definition: a point's slab number counts the cuts that have been made below it."""
    c, p = slabs(s - 1, a), named(s - 1)

    def at(x: Point) -> Bool:
        cut_below = splitting(s - 1) & (width(c, p) > 1) & (median(c, p) <= rank(a, x))
        count = label(slab_numbers(s - 1, a), x) + choose(cut_below, 1, 0)
        return label(slab_numbers(s, a), x) == choose(s > 0, count, 0)

    return implies(reached(s), forall(Point, at))


@RECTANGLES.rule
def face_halvings_means(s: Int, a: Axis, x: Point) -> Bool:
    """Definition: a target cluster's first point counts the halvings left at two of its faces.

    They are the halvings that bring the slab of each face on this axis down to one rank.
    """
    low, high = (halvings(width(slabs(s, a), face(a, x))) for face in (lowest, highest))
    count = choose(member(x, heads(target)), low + high, 0)
    return implies(reached(s), label(face_halvings(s, a), x) == count)


@RECTANGLES.rule
def halvings_left_means(s: Int, j: Int) -> Bool:
    """Definition: halvings_left(s, j) adds up those of the faces on the first j axes."""
    count = halvings_left(s, j - 1) + summed(face_halvings(s, axis(j - 1)))
    return implies(
        reached(s) & between(0, j, d + 1), halvings_left(s, j) == choose(j > 0, count, 0)
    )


def cells_or_pure(s: Int) -> Bool:
    """A cluster on the grid is one cell. Any other is pure, and is made of whole cells."""

    def at(x: Point, y: Point) -> Bool:
        is_cell = on_grid(s, y) & together(cells(s), x, y)
        is_pure = ~on_grid(s, y) & together(target, x, y)
        return implies(together(clusters(s), x, y), choose(on_grid(s, x), is_cell, is_pure))

    return refines(cells(s), clusters(s)) & forall(Point, at)


def used_up(s: Int) -> Set:
    """The first points of cells that are not first in their clusters."""
    return minus(heads(cells(s)), heads(clusters(s)))


@lemma(induction="s")
def slabs_are_numbered(s: Int, a: Axis) -> Argument:
    """The slabs tile each axis, and their numbers rise along it, from 0 to at most the splits."""
    c, numbers = slabs(s, a), slab_numbers(s, a)
    in_range = forall(Point, lambda x: between(0, label(numbers, x), splits(s) + 1))
    rising = forall(
        Point, lambda x, y: (start(c, x) < start(c, y)) == (label(numbers, x) < label(numbers, y))
    )
    return Argument(
        given=[reached(s)],
        show=tiled(ranks(a), c) & in_range & rising,
        by=[
            starts(a, ..., ...),
            slabs_are_numbered(s - 1, a),
            halves(s - 1, a),
            halving_keeps_tiled(ranks(a), slabs(s - 1, a), named(s - 1), c),
            merges(s - 1),
            splits_means(s),
            slab_numbers_means(s, a),
        ],
        fails=[without(halves)],
        base_fails=[without(starts)],
    )


@lemma
def cells_only_divide(s: Int) -> Argument:
    """A split refines the cells, and a merge leaves them as they are."""
    return Argument(
        given=[made(s)],
        show=refines(cells(s + 1), cells(s)) & (splitting(s) | refines(cells(s), cells(s + 1))),
        by=[
            slabs_are_numbered(s, ...),
            halves(s, ...),
            merges(s),
            cells_means(s),
            cells_means(s + 1),
        ],
        fails=[claiming(refines(cells(s), cells(s + 1)))],
    )


@lemma
def merge_is_true(s: Int) -> Argument:
    """The two clusters that a move merges are different, and lie in one target cluster."""
    t = cause(s)
    P, p, q = clusters(s), first(t), second(t)
    inside = forall(
        Point, lambda x: implies(together(P, x, p) | together(P, x, q), together(target, x, p))
    )
    return Argument(
        given=[merging(s)],
        show=~together(P, p, q) & inside,
        by=[only_after_replies(s), proposes(t), game.teacher(t), contract.merge(P, p, q)],
        fails=[without(proposes)],
    )


@lemma(induction="s")
def clusters_are_cells_or_pure(s: Int) -> Argument:
    """A cluster on the grid is one cell. Any other is pure, and is made of whole cells."""
    return Argument(
        given=[reached(s)],
        show=cells_or_pure(s),
        by=[
            starts(..., ..., ...),
            cells_means(0),
            clusters_are_cells_or_pure(s - 1),
            cells_only_divide(s - 1),
            parts(s - 1),
            merges(s - 1),
            merge_is_true(s - 1),
        ],
        fails=[without(merge_is_true)],
        base_fails=[without(starts)],
    )


@lemma
def split_cell_is_impure(s: Int) -> Argument:
    """The cell that a move splits has points of two target clusters."""
    t, p = cause(s), named(s)
    return Argument(
        given=[splitting(s)],
        show=exists(Point, lambda x: together(cells(s), x, p) & ~together(target, x, p)),
        by=[
            only_after_replies(s),
            game.teacher(t),
            contract.split(proposal(t), p),
            until_parted(s),
            clusters_are_cells_or_pure(s),
        ],
        fails=[without(until_parted)],
    )


def face_is_cut(s: Int, a: Axis, x: Point) -> Bool:
    """Move s halves a slab of several ranks that has a face of x's target cluster."""
    c, p = slabs(s, a), named(s)
    has_face = one_slab(c, lowest(a, x), p) | one_slab(c, highest(a, x), p)
    return splitting(s) & (width(c, p) > 1) & has_face


@lemma
def split_cuts_a_face(s: Int, x: Point) -> Argument:
    """The cell has a point inside a box and a point outside it, so a face lies between them."""
    return Argument(
        given=[splitting(s), inside := together(target, x, named(s))],
        show=exists(Axis, lambda a: face_is_cut(s, a, x)),
        by=[
            split_cell_is_impure(s),
            cells_means(s),
            in_the_class(x, ...),
            slabs_are_numbered(s, ...),
        ],
        fails=[without(inside), without(in_the_class)],
    )


@lemma
def face_halvings_never_rise(s: Int, a: Axis, x: Point) -> Argument:
    """The halvings left at a cluster's faces never rise, and fall when one's slab is halved."""
    before, after = slabs(s, a), slabs(s + 1, a)
    fall = label(face_halvings(s, a), x) - label(face_halvings(s + 1, a), x)
    return Argument(
        given=[made(s)],
        show=fall >= choose(member(x, heads(target)) & face_is_cut(s, a, x), 1, 0),
        by=[
            slabs_are_numbered(s, a),
            halves(s, a),
            merges(s),
            halving_narrows(ranks(a), before, named(s), after, lowest(a, x)),
            halving_narrows(ranks(a), before, named(s), after, highest(a, x)),
            face_halvings_means(s, a, x),
            face_halvings_means(s + 1, a, x),
        ],
        fails=[without(halving_narrows)],
    )


@lemma(induction="j")
def halvings_left_never_rise(s: Int, j: Int, a: Axis, x: Point) -> Argument:
    """So it is with their sum over the first j axes."""
    last = axis(j - 1)
    is_cut = (number(a) < j) & member(x, heads(target)) & face_is_cut(s, a, x)
    return Argument(
        given=[made(s), between(0, j, d + 1)],
        show=halvings_left(s, j) - halvings_left(s + 1, j) >= choose(is_cut, 1, 0),
        by=[
            halvings_left_never_rise(s, j - 1, a, x),
            d_axes(a),
            face_halvings_never_rise(s, last, ...),
            face_halvings_never_rise(s, last, x),
            sums.sums_compare(face_halvings(s + 1, last), face_halvings(s, last)),
            halvings_left_means(s, j),
            halvings_left_means(s + 1, j),
        ],
        fails=[without(face_halvings_never_rise)],
        base_fails=[without(d_axes)],
    )


@lemma(induction="s")
def splits_use_up_halvings(s: Int) -> Argument:
    """Each split uses up at least one of the halvings that were left at the start."""
    return Argument(
        given=[reached(s), d >= 1],
        show=between(0, splits(s), halvings_left(0, d) - halvings_left(s, d) + 1),
        by=[
            splits_use_up_halvings(s - 1),
            splits_means(s),
            d_axes(...),
            partitions.has_a_head(target, named(s - 1)),
            split_cuts_a_face(s - 1, ...),
            halvings_left_never_rise(s - 1, d, ..., ...),
        ],
        fails=[without(split_cuts_a_face)],
        base_fails=[without(splits_means)],
    )


@lemma
def face_halvings_in_range(s: Int, a: Axis, x: Point) -> Argument:
    """A cluster's two faces have no fewer than 0 halvings left, and at first at most 2⌈log₂ m⌉."""
    widths = [width(slabs(s, a), face(a, x)) for face in (lowest, highest)]
    left, most = label(face_halvings(s, a), x), choose(member(x, heads(target)), 2 * halvings(m), 0)
    return Argument(
        given=[reached(s)],
        show=(left >= 0) & ((s > 0) | (left <= most)),
        by=[
            starts(a, ..., x),
            slabs_are_numbered(s, a),
            face_halvings_means(s, a, x),
            *(fewer_halvings(each, whole) for each in widths for whole in (each, m)),
        ],
        fails=[without(starts)],
    )


@lemma(induction="j")
def halvings_left_in_range(s: Int, j: Int) -> Argument:
    """The first j axes have no fewer than 0 halvings left, and at first at most 2kj⌈log₂ m⌉."""
    last, an_axis = axis(j - 1), 2 * k * halvings(m)
    return Argument(
        given=[reached(s), between(0, j, d + 1), m >= 1],
        show=(halvings_left(s, j) >= 0) & (halvings_left(0, j) <= an_axis * j),
        by=[
            halvings_left_in_range(s, j - 1),
            *(halvings_left_means(each, j) for each in (0, s)),
            *(face_halvings_in_range(each, last, ...) for each in (0, s)),
            sums.sum_is_natural(face_halvings(s, last)),
            sums.sum_at_most(face_halvings(0, last), heads(target), 2 * halvings(m)),
            few_clusters(),
            fewer_halvings(m, m),
            scaled(2 * halvings(m), size(heads(target)), k),
        ],
        fails=[without(few_clusters)],
        base_fails=[without(halvings_left_means)],
    )


@lemma
def split_frees_no_cell(s: Int, x: Point) -> Argument:
    """A cell that is used up is off the grid, so a split gives its cluster no new first point."""
    before, after = clusters(s), clusters(s + 1)
    return Argument(
        given=[splitting(s), member(x, heads(cells(s))), member(x, heads(after))],
        show=member(x, heads(before)),
        by=[
            clusters_are_cells_or_pure(s),
            parts(s),
            *(is_a_head(P, x) for P in (cells(s), before, after)),
        ],
        fails=[without(clusters_are_cells_or_pure)],
    )


@lemma
def merges_use_up_cells(s: Int) -> Argument:
    """A cell that is used up stays so, and each merge uses up another."""
    before, after = used_up(s), used_up(s + 1)
    return Argument(
        given=[made(s)],
        show=size(after) >= size(before) + choose(merging(s), 1, 0),
        by=[
            clusters_are_cells_or_pure(s),
            finer_has_the_heads(cells(s), clusters(s)),
            cells_only_divide(s),
            finer_has_the_heads(cells(s + 1), cells(s)),
            split_frees_no_cell(s, ...),
            merges(s),
            merge_is_true(s),
            merge_loses_a_head(clusters(s), named(s), second(cause(s)), clusters(s + 1)),
            *(sets.minus_means(heads(cells(each)), heads(clusters(each))) for each in (s, s + 1)),
            sets.subset_size(before, after),
        ],
        fails=[without(split_frees_no_cell)],
    )


@lemma(induction="s")
def few_merges(s: Int) -> Argument:
    """There have been no more merges than cells are used up."""
    return Argument(
        given=[reached(s)],
        show=s - splits(s) <= size(used_up(s)),
        by=[
            few_merges(s - 1),
            splits_means(s),
            merges_use_up_cells(s - 1),
            sets.size_is_natural(used_up(s)),
        ],
        fails=[without(merges_use_up_cells)],
        base_fails=[without(sets.size_is_natural)],
    )


@lemma(induction="j")
def few_cells(s: Int, j: Int, A: Set) -> Argument:
    """If the first j axes tell the points of A apart, there are at most (splits + 1)^j of them."""

    def apart(x: Point, y: Point) -> Bool:
        return exists(Axis, lambda a: (number(a) < j) & ~one_slab(slabs(s, a), x, y))

    told_apart = forall(
        Point, lambda x, y: implies(member(x, A) & member(y, A) & (x != y), apart(x, y))
    )
    numbers, count = slab_numbers(s, axis(j - 1)), splits(s) + 1
    fullest_slab = fullest(A, numbers, count)
    return Argument(
        given=[reached(s), j >= 0, told_apart],
        show=size(A) <= power(count, j),
        by=[
            few_cells(s, j - 1, labelled(A, numbers, fullest_slab)),
            d_axes(...),
            slabs_are_numbered(s, axis(j - 1)),
            pigeonhole(A, numbers, count, power(count, j - 1)),
            sets.labelled_means(A, numbers, fullest_slab),
            sets.two_members(A),
            powers.power_means(count, j),
        ],
        fails=[without(pigeonhole)],
        base_fails=[without(told_apart)],
    )


@lemma
def fewer_merges_than_cells(s: Int) -> Argument:
    """Some cell is not used up, so the merges are fewer than (splits + 1)^d."""
    firsts = heads(cells(s))
    return Argument(
        given=[reached(s)],
        show=s - splits(s) < power(splits(s) + 1, d),
        by=[
            few_merges(s),
            few_cells(s, d, firsts),
            d_axes(...),
            cells_means(s),
            heads_are_apart(cells(s)),
            clusters_are_cells_or_pure(s),
            finer_has_the_heads(cells(s), clusters(s)),
            partitions.has_a_head(clusters(s), named(s)),
            sets.minus_means(firsts, heads(clusters(s))),
            sets.subset_size(used_up(s), firsts),
        ],
        fails=[without(few_cells)],
    )


S = 2 * k * d * halvings(m)
BOUND = S + power(S + 1, d)


@lemma
def rectangle_bound() -> Argument:
    """On k rectangles in any dimension d, the grid learner takes at most S + (S + 1)^d queries.

    Here S = 2kd⌈log₂ m⌉.
    """
    return Argument(
        given=[queries >= 1, m >= 1, d >= 1],
        show=queries <= BOUND,
        by=[
            rounds_take_moves(queries - 1),
            splits_use_up_halvings(moves),
            halvings_left_in_range(moves, d),
            fewer_merges_than_cells(moves),
            bases_grow(splits(moves) + 1, S + 1, d),
        ],
        fails=[claiming(queries < BOUND)],
    )


ENTRIES = [theorem("rectangles.theorem.queries", rectangle_bound, seconds=1)]
