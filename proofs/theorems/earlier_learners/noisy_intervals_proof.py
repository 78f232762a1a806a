"""Under a noisy teacher, k intervals take at most S + (S + 1)λ queries, for every η.

S = (k − 1)⌈log₂ m⌉, and λ counts the steps x ↦ ⌊(1 − η)x⌋ from m to 0. The blocks are the slabs of
the line.

Splits: a block that is split has the lower boundary of a target cluster inside it, and ⌈log₂ m⌉
halvings find each of the k − 1. A merge joins only a pure stretch, so no boundary is lost again.

Merges: a marked block can take part in one more, and an unmarked block of n points in λ(n). A
merge uses up one on each side and makes one marked block. A split adds at most λ.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import partitions, sets, single_items, sums
from clusterproof.proofs.axioms.game import k, target
from clusterproof.proofs.axioms.partitions import Point, heads, together
from clusterproof.proofs.axioms.powers import halvings
from clusterproof.proofs.axioms.sets import (
    Labelling,
    Set,
    below,
    is_the_set,
    label,
    labelled,
    member,
    minus,
    size,
)
from clusterproof.proofs.axioms.single_items import zeroed
from clusterproof.proofs.axioms.sums import summed
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Real,
    as_sort,
    between,
    choose,
    constant,
    exists,
    forall,
    implies,
)
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.earlier_learners.counting_proof import (
    few_clusters,
    fewer_halvings,
    scaled,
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
from clusterproof.proofs.theorems.game.proof import is_split, played, queries, rejected

sample, eta = constant("sample", Set), constant("eta", Real)
m = size(sample)
quorum, most_merges = Function("quorum", [Int], Int), Function("most_merges", [Int], Int)
#: The number of distinct values, each point's position among them, and one point at each.
values, ranks = constant("values", Int), constant("ranks", Labelling)
point_at = Function("point_at", [Int], Point)
#: A leftmost point of a point's target cluster.
lowest = Function("lowest", [Point], Point)

#: The first round.
FIRST = as_sort(Int, 0)

# The state in round t.
blocks = Function("blocks", [Int], Slabs)
marked = Function("marked", [Int, Point], Bool)

# Round t's reply splits the block of `left`, or merges it with that of `right`. Then the target
# cluster with the label `holder` has a quorum of both, and the learner joins a stretch of ranks.
left, right = Function("left", [Int], Point), Function("right", [Int], Point)
holder = Function("holder", [Int], Int)
join_start, join_stop = Function("join_start", [Int], Int), Function("join_stop", [Int], Int)

# What the proof counts.
boundaries = constant("boundaries", Set)
halvings_left = Function("halvings_left", [Int], Labelling)
merges_left = Function("merges_left", [Int], Labelling)


def rank(x: Point) -> Int:
    """The position of x among the distinct values."""
    return label(ranks, x)


def span(low: Int, high: Int) -> Set:
    """The points with ranks from `low` up to `high`."""
    return minus(below(sample, ranks, high), below(sample, ranks, low))


def block(t: Int, x: Point) -> Set:
    """The points of x's block."""
    return span(start(blocks(t), x), stop(blocks(t), x))


def vouched(t: Int, x: Point) -> Int:
    """How many points a merge takes from x's block: all if it is marked, and else a quorum."""
    count = size(block(t, x))
    return choose(marked(t, x), count, quorum(count))


def joined(t: Int, x: Point) -> Bool:
    """x is in the stretch that round t's merge joins."""
    return between(join_start(t), rank(x), join_stop(t))


def splitting(t: Int) -> Bool:
    """Round t's reply is a split."""
    return rejected(t) & is_split(t)


def merging(t: Int) -> Bool:
    """Round t's reply is a merge."""
    return rejected(t) & ~is_split(t)


def allowance(t: Int, x: Point) -> Int:
    """The most merges that x's block can still take part in."""
    return choose(~marked(t, x), most_merges(size(block(t, x))), 1)


NOISY = Model("noisy_intervals")


@NOISY.rule
def sample_means() -> Bool:
    """Definition: the sample holds every point, and m is its size."""
    return forall(Point, lambda x: member(x, sample))


@NOISY.rule
def ranked(x: Point) -> Bool:
    """Ranks start at 0, and there are no more distinct values than points."""
    return between(0, rank(x), values) & (values <= m) & (rank(point_at(0)) == 0)


@NOISY.rule
def point_at_means(r: Int) -> Bool:
    """Definition: point_at(r) is a point of rank r."""
    return implies(between(0, r, values), rank(point_at(r)) == r)


@NOISY.rule
def in_the_class(x: Point, y: Point, z: Point) -> Bool:
    """A target cluster has every point that lies between two of its own."""
    in_order = (rank(x) <= rank(y)) & (rank(y) <= rank(z))
    return implies(in_order & together(target, x, z), together(target, x, y))


@NOISY.rule
def lowest_means(x: Point) -> Bool:
    """Definition: lowest(x) is a point of least rank in x's target cluster."""
    least = forall(Point, lambda y: implies(together(target, x, y), rank(lowest(x)) <= rank(y)))
    return together(target, lowest(x), x) & least


@NOISY.rule
def quorum_means(n: Int) -> Bool:
    """Definition: quorum(n) is ⌈ηn⌉, where 0 < η ≤ 1."""
    rounded_up = (eta * n <= quorum(n)) & (eta * n > quorum(n) - 1)
    return implies(between(0, n, m + 1), (eta > 0) & (eta <= 1) & rounded_up)


@NOISY.rule
def most_merges_means(n: Int) -> Bool:
    """Definition: most_merges(n), or λ(n), counts the steps x ↦ x − ⌈ηx⌉ from n to 0."""
    steps = choose(n > 0, 1 + most_merges(n - quorum(n)), 0)
    return implies(between(0, n, m + 1), most_merges(n) == steps)


@NOISY.rule
def teacher_splits(t: Int) -> Bool:
    """A split names a block that meets two target clusters."""
    p = left(t)
    mixed = exists(Point, lambda x: one_slab(blocks(t), x, p) & ~together(target, x, p))
    return implies(splitting(t), mixed)


@NOISY.rule
def teacher_merges(t: Int) -> Bool:
    """A merge names two blocks, and one target cluster holds at least a fraction η of each."""
    p, q = left(t), right(t)
    of_left, of_right = (
        size(labelled(side, target, holder(t))) >= quorum(size(side))
        for side in (block(t, p), block(t, q))
    )
    return implies(merging(t), (start(blocks(t), p) < start(blocks(t), q)) & of_left & of_right)


@NOISY.rule
def starts(x: Point) -> Bool:
    """The learner starts with one block, which is not marked."""
    return (start(blocks(0), x) == 0) & (stop(blocks(0), x) == values) & ~marked(0, x)


@NOISY.rule
def halves(t: Int) -> Bool:
    """A split cuts the block at the median of its distinct values, and changes no mark."""
    same_marks = forall(Point, lambda x: marked(t + 1, x) == marked(t, x))
    return implies(splitting(t), halved(ranks, blocks(t), left(t), blocks(t + 1)) & same_marks)


@NOISY.rule
def takes_facing_ends(t: Int) -> Bool:
    """A merge takes from the facing end of each block the fewest values that have enough points.

    That is all the points of a marked block, and a fraction η of any other.
    """
    c, p, q, low, high = blocks(t), left(t), right(t), join_start(t), join_stop(t)
    of_left = between(start(c, p), low, stop(c, p)) & between(
        size(span(low + 1, stop(c, p))) + 1, vouched(t, p), size(span(low, stop(c, p))) + 1
    )
    of_right = between(start(c, q), high - 1, stop(c, q)) & between(
        size(span(start(c, q), high - 1)) + 1, vouched(t, q), size(span(start(c, q), high)) + 1
    )
    return implies(merging(t), of_left & of_right)


@NOISY.rule
def joins(t: Int) -> Bool:
    """Those ends and all between them become one marked block. Other blocks keep what is left."""
    before, after, low, high = blocks(t), blocks(t + 1), join_start(t), join_stop(t)

    def at(x: Point) -> Bool:
        its_start, its_stop = start(before, x), stop(before, x)
        rest_start = choose((rank(x) >= high) & (its_start < high), high, its_start)
        rest_stop = choose((rank(x) < low) & (its_stop > low), low, its_stop)
        return (
            (start(after, x) == choose(joined(t, x), low, rest_start))
            & (stop(after, x) == choose(joined(t, x), high, rest_stop))
            & (marked(t + 1, x) == (joined(t, x) | marked(t, x)))
        )

    return implies(merging(t), forall(Point, at))


@NOISY.rule
def boundaries_means() -> Bool:
    """Definition: `boundaries` has the first point of each target cluster but the leftmost."""
    return is_the_set(boundaries, lambda x: member(x, heads(target)) & (rank(lowest(x)) > 0))


@NOISY.rule
def halvings_left_means(t: Int, x: Point) -> Bool:
    """Definition: a boundary that no block starts at has the halvings of the block around it."""
    c, edge = blocks(t), lowest(x)
    hidden = member(x, boundaries) & (start(c, edge) < rank(edge))
    count = choose(hidden, halvings(width(c, edge)), 0)
    return implies(played(t), label(halvings_left(t), x) == count)


@NOISY.rule
def merges_left_means(t: Int, x: Point) -> Bool:
    """Definition: one point at the start of each block counts 1 if that is marked, else λ(size)."""
    leads = (rank(x) == start(blocks(t), x)) & (x == point_at(rank(x)))
    return implies(played(t), label(merges_left(t), x) == choose(leads, allowance(t, x), 0))


def sound(t: Int) -> Bool:
    """The invariant: the blocks tile the line, and a marked block is pure."""
    c = blocks(t)
    on_the_line = forall(Point, lambda x: (start(c, x) >= 0) & (stop(c, x) <= values))
    marks_are_pure = forall(
        Point,
        lambda x, y: implies(
            marked(t, x) & one_slab(c, x, y), marked(t, y) & together(target, x, y)
        ),
    )
    return tiled(ranks, c) & on_the_line & marks_are_pure


@lemma
def in_span(low: Int, high: Int) -> Argument:
    """A span has the points with those ranks, which are from 0 to m in number."""
    points = span(low, high)
    return Argument(
        show=is_the_set(points, lambda x: between(low, rank(x), high))
        & between(0, size(points), m + 1),
        by=[
            sample_means(),
            sets.below_means(sample, ranks, low),
            sets.below_means(sample, ranks, high),
            sets.minus_means(below(sample, ranks, high), below(sample, ranks, low)),
            sets.size_is_natural(points),
            sets.subset_size(points, sample),
        ],
        fails=[without(sample_means)],
    )


@lemma
def quorums_grow_slowly(a: Int, b: Int) -> Argument:
    """A quorum is from one point to all of them, and a larger block has no fewer left over."""
    return Argument(
        given=[a >= 1, ordered := a <= b, b <= m],
        show=between(1, quorum(a), a + 1) & (a - quorum(a) <= b - quorum(b)),
        by=[quorum_means(a), quorum_means(b)],
        fails=[without(ordered)],
        example=[2 * eta == 1],
    )


@lemma(induction="b")
def most_merges_grow(a: Int, b: Int) -> Argument:
    """If 0 ≤ a ≤ b ≤ m, then 0 ≤ λ(a) ≤ λ(b)."""
    rest = b - quorum(b)
    return Argument(
        given=[a >= 0, ordered := a <= b, b <= m],
        show=between(0, most_merges(a), most_merges(b) + 1),
        by=[
            most_merges_grow(a - quorum(a), rest),
            most_merges_grow(rest, rest),
            *(quorums_grow_slowly(each, b) for each in (a, b)),
            *(most_merges_means(each) for each in (a, b)),
        ],
        fails=[without(ordered)],
        base_fails=[without(most_merges_means)],
    )


@lemma
def allowance_in_range(t: Int, x: Point) -> Argument:
    """A block has a point, so its quorum is at least 1, and its allowance is from 1 to λ."""
    count = size(block(t, x))
    rest = count - quorum(count)
    return Argument(
        given=[is_sound := sound(t)],
        show=(quorum(count) >= 1) & between(1, allowance(t, x), most_merges(m) + 1),
        by=[
            in_span(start(blocks(t), x), stop(blocks(t), x)),
            sets.size_is_natural(block(t, x)),
            quorums_grow_slowly(count, count),
            most_merges_means(count),
            most_merges_grow(rest, rest),
            most_merges_grow(count, m),
        ],
        fails=[without(is_sound)],
    )


@lemma
def holder_reaches_past(t: Int, x: Point, low: Int, high: Int) -> Argument:
    """If a span has fewer points than are vouched for in a block, the holder has one outside it."""
    whole = block(t, x)
    share, c = labelled(whole, target, holder(t)), blocks(t)
    return Argument(
        given=[
            sound(t),
            size(share) >= quorum(size(whole)),
            too_few := size(span(low, high)) < vouched(t, x),
        ],
        show=exists(
            Point,
            lambda y: (
                (label(target, y) == holder(t)) & one_slab(c, x, y) & ~between(low, rank(y), high)
            ),
        ),
        by=[
            allowance_in_range(t, x),
            in_span(start(c, x), stop(c, x)),
            in_span(low, high),
            sets.labelled_means(whole, target, holder(t)),
            sets.size_is_natural(share),
            sets.subset_size(share, span(low, high)),
            sets.subset_size(whole, span(low, high)),
        ],
        fails=[without(too_few, instead=size(span(low, high)) <= vouched(t, x))],
    )


@lemma
def joined_is_pure(t: Int) -> Argument:
    """The holder is an interval that reaches both ends of the joined stretch, so it has it all."""
    c, p, q = blocks(t), left(t), right(t)
    return Argument(
        given=[merging(t), sound(t)],
        show=forall(Point, lambda x: implies(joined(t, x), label(target, x) == holder(t))),
        by=[
            teacher_merges(t),
            takes_facing_ends(t),
            holder_reaches_past(t, p, join_start(t) + 1, stop(c, p)),
            holder_reaches_past(t, q, start(c, q), join_stop(t) - 1),
            in_the_class(..., ..., ...),
        ],
        fails=[without(in_the_class)],
    )


@lemma
def stays_sound(t: Int) -> Argument:
    """Each reply keeps the invariant."""
    return Argument(
        given=[rejected(t), sound(t)],
        show=sound(t + 1),
        by=[
            halves(t),
            halving_keeps_tiled(ranks, blocks(t), left(t), blocks(t + 1)),
            teacher_merges(t),
            takes_facing_ends(t),
            joins(t),
            joined_is_pure(t),
        ],
        fails=[without(joined_is_pure)],
    )


@lemma
def halvings_left_never_rise(t: Int, x: Point) -> Argument:
    """A boundary's halvings left never rise, and fall when the block around it is split."""
    before, after, edge = blocks(t), blocks(t + 1), lowest(x)
    inside = one_slab(before, edge, left(t)) & (start(before, edge) < rank(edge))
    fall = label(halvings_left(t), x) - label(halvings_left(t + 1), x)
    return Argument(
        given=[rejected(t), sound(t)],
        show=fall >= choose(is_split(t) & member(x, boundaries) & inside, 1, 0),
        by=[
            halves(t),
            halving_narrows(ranks, before, left(t), after, edge),
            takes_facing_ends(t),
            joins(t),
            joined_is_pure(t),
            point_at_means(join_start(t)),
            lowest_means(x),
            fewer_halvings(width(after, edge), width(before, edge)),
            fewer_halvings(width(before, edge), width(before, edge)),
            halvings_left_means(t, x),
            halvings_left_means(t + 1, x),
        ],
        fails=[without(joined_is_pure)],
    )


@lemma
def boundary_between(t: Int, x: Point, y: Point) -> Argument:
    """If a block has points of two target clusters, the later cluster starts inside it."""
    c = blocks(t)

    def starts_inside(z: Point) -> Bool:
        edge = lowest(z)
        return member(z, boundaries) & one_slab(c, edge, x) & (start(c, edge) < rank(edge))

    return Argument(
        given=[sound(t), one_slab(c, x, y), rank(x) <= rank(y), apart := ~together(target, x, y)],
        show=exists(Point, starts_inside),
        by=[
            partitions.has_a_head(target, y),
            boundaries_means(),
            lowest_means(...),
            in_the_class(..., x, y),
        ],
        fails=[without(apart)],
    )


@lemma
def splits_use_up_halvings(t: Int) -> Argument:
    """The halvings left never rise, and fall at each split."""
    before, after = halvings_left(t), halvings_left(t + 1)
    return Argument(
        given=[rejected(t), sound(t)],
        show=summed(before) - summed(after) >= choose(is_split(t), 1, 0),
        by=[
            teacher_splits(t),
            boundary_between(t, left(t), ...),
            boundary_between(t, ..., left(t)),
            halvings_left_never_rise(t, ...),
            sums.sums_compare(after, before),
        ],
        fails=[without(teacher_splits)],
    )


@lemma
def split_adds_one_block(t: Int, x: Point) -> Argument:
    """After a split, only the first point of the upper half counts more merges than it did."""
    before, after = blocks(t), blocks(t + 1)
    was, now = label(merges_left(t), x), label(merges_left(t + 1), x)
    return Argument(
        given=[splitting(t), sound(t), other := x != point_at(median(before, left(t)))],
        show=now <= was,
        by=[
            halves(t),
            *(in_span(start(c, x), stop(c, x)) for c in (before, after)),
            sets.subset_size(block(t + 1, x), block(t, x)),
            most_merges_grow(size(block(t + 1, x)), size(block(t, x))),
            merges_left_means(t, x),
            merges_left_means(t + 1, x),
        ],
        fails=[without(other)],
    )


@lemma
def merges_left_in_range(t: Int, x: Point) -> Argument:
    """The point that stands for a block counts from 1 to λ merges, and any other counts none."""
    first = point_at(start(blocks(t), x))
    count = label(merges_left(t), x)
    return Argument(
        given=[played(t), sound(t)],
        show=between(0, count, most_merges(m) + 1)
        & ((count > 0) == (x == first))
        & (label(merges_left(t), first) == allowance(t, x)),
        by=[
            allowance_in_range(t, x),
            point_at_means(start(blocks(t), x)),
            merges_left_means(t, x),
            merges_left_means(t, first),
        ],
        fails=[without(point_at_means)],
    )


@lemma
def split_adds_few_merges(t: Int) -> Argument:
    """A split adds at most λ to the merges left."""
    before, after, new = merges_left(t), merges_left(t + 1), point_at(median(blocks(t), left(t)))
    return Argument(
        given=[splitting(t), sound(t), sound(t + 1)],
        show=summed(after) <= summed(before) + most_merges(m),
        by=[
            split_adds_one_block(t, ...),
            merges_left_in_range(t, new),
            merges_left_in_range(t + 1, new),
            single_items.zeroed_means(after, new),
            sums.sums_compare(zeroed(after, new), before),
        ],
        fails=[claiming(summed(after) <= summed(before))],
    )


@lemma
def rest_has_lower_allowance(t: Int, x: Point, low: Int, high: Int) -> Argument:
    """What a merge leaves of a block is not marked, and has a lower allowance than the block."""
    before, after = blocks(t), blocks(t + 1)
    whole, rest, taken = block(t, x), block(t + 1, x), span(low, high)
    its_start, its_stop = start(after, x), stop(after, x)
    rest_below = (its_start == start(before, x)) & (its_stop == low) & (high == stop(before, x))
    rest_above = (low == start(before, x)) & (its_start == high) & (its_stop == stop(before, x))
    return Argument(
        given=[
            between(its_start, rank(x), its_stop),
            low < high,
            rest_below | rest_above,
            marked(t + 1, x) == marked(t, x),
            enough := size(taken) >= vouched(t, x),
        ],
        show=allowance(t + 1, x) < allowance(t, x),
        by=[
            *(in_span(start(c, x), stop(c, x)) for c in (before, after)),
            in_span(low, high),
            sets.disjoint_size(rest, taken, whole),
            sets.size_is_natural(rest),
            quorums_grow_slowly(size(whole), size(whole)),
            most_merges_means(size(whole)),
            most_merges_grow(size(rest), size(whole) - quorum(size(whole))),
        ],
        fails=[without(enough, instead=size(taken) >= vouched(t, x) - 1)],
    )


@lemma
def merge_wears_down(t: Int, x: Point) -> Argument:
    """Outside the joined stretch, the two blocks' allowances fall, and all the others stay."""
    c, p, q = blocks(t), left(t), right(t)
    was, now = allowance(t, x), allowance(t + 1, x)
    return Argument(
        given=[merging(t), sound(t), outside := ~joined(t, x)],
        show=choose(one_slab(c, x, p) | one_slab(c, x, q), now < was, now == was),
        by=[
            teacher_merges(t),
            takes_facing_ends(t),
            joins(t),
            rest_has_lower_allowance(t, x, join_start(t), stop(c, p)),
            rest_has_lower_allowance(t, x, start(c, q), join_stop(t)),
        ],
        fails=[without(outside)],
    )


@lemma
def merge_uses_up_one(t: Int) -> Argument:
    """A merge takes at least one from the allowance of each side, and gives the new block one."""
    c, before, after = blocks(t), merges_left(t), merges_left(t + 1)
    # `sums_compare` counts one fall, which is the left block's. So set aside the points that stand
    # for the right block, for the new one, and for the rest of the right block if there is any.
    old, new = point_at(start(c, right(t))), point_at(join_start(t))
    rest = choose(join_stop(t) < stop(c, right(t)), point_at(join_stop(t)), new)
    others_before, others_after = zeroed(before, old), zeroed(zeroed(after, new), rest)
    return Argument(
        given=[merging(t), sound(t), sound(t + 1)],
        show=summed(after) < summed(before),
        by=[
            teacher_merges(t),
            takes_facing_ends(t),
            joins(t),
            *(point_at_means(start(c, side(t))) for side in (left, right)),
            *(point_at_means(end(t)) for end in (join_start, join_stop)),
            merge_wears_down(t, ...),
            allowance_in_range(t, ...),
            merges_left_means(t, ...),
            merges_left_means(t + 1, ...),
            single_items.zeroed_means(before, old),
            single_items.zeroed_means(after, new),
            single_items.zeroed_means(zeroed(after, new), rest),
            sums.sums_compare(others_after, others_before),
        ],
        fails=[without(merge_wears_down)],
    )


def potential(t: Int) -> Int:
    """The merges left, and for each halving left its own reply and λ more merges."""
    return (most_merges(m) + 1) * summed(halvings_left(t)) + summed(merges_left(t))


@lemma
def potential_falls(t: Int) -> Argument:
    """Each reply keeps the invariant and lowers the potential."""
    fall = summed(halvings_left(t)) - summed(halvings_left(t + 1))
    return Argument(
        given=[rejected(t), sound(t)],
        show=sound(t + 1) & (potential(t + 1) < potential(t)),
        by=[
            stays_sound(t),
            splits_use_up_halvings(t),
            split_adds_few_merges(t),
            merge_uses_up_one(t),
            allowance_in_range(t, left(t)),
            scaled(most_merges(m) + 1, choose(is_split(t), 1, 0), fall),
        ],
        fails=[claiming(potential(t + 1) < potential(t) - 1)],
    )


@lemma(induction="t")
def invariant(t: Int) -> Argument:
    """After t replies the invariant holds, and the potential has fallen by at least t."""
    return Argument(
        given=[played(t)],
        show=sound(t) & (potential(t) + t <= potential(FIRST)),
        by=[starts(...), ranked(...), invariant(t - 1), potential_falls(t - 1)],
        fails=[without(potential_falls)],
        base_fails=[without(starts)],
    )


@lemma
def halvings_left_in_range(t: Int, x: Point) -> Argument:
    """A boundary has from 0 to ⌈log₂ m⌉ halvings left."""
    most = choose(member(x, boundaries), halvings(m), 0)
    return Argument(
        given=[played(t), sound(t)],
        show=between(0, label(halvings_left(t), x), most + 1),
        by=[ranked(x), halvings_left_means(t, x), fewer_halvings(width(blocks(t), lowest(x)), m)],
        fails=[without(ranked)],
    )


S = (k - 1) * halvings(m)
BOUND = S + (S + 1) * most_merges(m)


@lemma
def first_halvings() -> Argument:
    """There are at most k − 1 boundaries, so at most S halvings are left at the start."""
    return Argument(
        given=[played(FIRST), sound(FIRST)],
        show=summed(halvings_left(0)) <= S,
        by=[
            ranked(point_at(0)),
            partitions.has_a_head(target, point_at(0)),
            lowest_means(...),
            boundaries_means(),
            sets.subset_size(boundaries, heads(target)),
            few_clusters(),
            halvings_left_in_range(0, ...),
            sums.sum_at_most(halvings_left(0), boundaries, halvings(m)),
            fewer_halvings(m, m),
            scaled(halvings(m), size(boundaries), k - 1),
        ],
        fails=[without(few_clusters)],
    )


@lemma
def first_potential() -> Argument:
    """With one block, the potential starts at no more than (λ + 1)S + λ."""
    only, counts = point_at(0), merges_left(0)
    return Argument(
        given=[played(FIRST)],
        show=potential(FIRST) <= BOUND,
        by=[
            invariant(0),
            first_halvings(),
            starts(...),
            merges_left_in_range(0, ...),
            single_items.zeroed_means(counts, only),
            sums.sum_is_natural(zeroed(counts, only)),
            scaled(most_merges(m) + 1, summed(halvings_left(0)), S),
        ],
        fails=[without(first_halvings)],
    )


@lemma
def noisy_bound() -> Argument:
    """For every η, k intervals take at most S + (S + 1)λ queries: one fewer than is declared.

    Here S = (k − 1)⌈log₂ m⌉, and λ counts the steps x ↦ ⌊(1 − η)x⌋ from m to 0.
    """
    last = queries - 1
    return Argument(
        given=[queries >= 1],
        show=queries <= BOUND,
        by=[
            first_potential(),
            invariant(last),
            # There is always a block, and its allowance keeps the potential above 0.
            allowance_in_range(last, point_at(0)),
            merges_left_in_range(last, ...),
            halvings_left_in_range(last, ...),
            sums.sum_is_natural(merges_left(last)),
            sums.sum_is_natural(halvings_left(last)),
            scaled(most_merges(m) + 1, 0, summed(halvings_left(last))),
        ],
        fails=[claiming(queries < BOUND)],
    )


ENTRIES = [theorem("noisy_intervals.theorem.queries", noisy_bound, seconds=1.3)]
