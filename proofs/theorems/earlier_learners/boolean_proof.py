"""Grouping L terms takes at most L + 2(L − 1)⌈log₂ L⌉ queries, for disjunctions and conjunctions.

The potential is the number of groups, plus twice the halvings left to isolate the impure terms.
A merge or a kill removes a group. A halving adds one, but brings a *mixed* term, whose own points
lie in two target clusters, a step nearer to being alone. Such a term's group is never merged.

Here the things counted are terms, so the points have a sort of their own.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import partitions, sets, single_items, sums
from clusterproof.proofs.axioms.partitions import index
from clusterproof.proofs.axioms.powers import halvings
from clusterproof.proofs.axioms.sets import Item, Labelling, Set, is_the_set, label, member, size
from clusterproof.proofs.axioms.sums import summed
from clusterproof.proofs.kernel import terms
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    as_sort,
    choose,
    constant,
    exists,
    forall,
    implies,
)
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.earlier_learners.counting_proof import fewer_halvings, scaled
from clusterproof.proofs.theorems.earlier_learners.moves_proof import (
    cause,
    made,
    merging,
    moves,
    only_after_replies,
    reached,
    rounds_take_moves,
    splitting,
)
from clusterproof.proofs.theorems.game.proof import is_split, queries, rejected

Term = Item


class Point(terms.Term):
    """A point of the sample."""


all_terms, impure = constant("all_terms", Set), constant("impure", Set)
L = size(all_terms)
satisfies = Function("satisfies", [Point, Term], Bool)
true_label = Function("true_label", [Point], Int)
#: Whether a point is in a cluster that round t's reply names.
named = Function("named", [Int, Point], Bool)

#: The first state.
FIRST = as_sort(Int, 0)

# State s. Each group is named by one of its terms, its leader, and each point has a term.
live = Function("live", [Int, Term], Bool)
leader = Function("leader", [Int, Term], Term)
owner = Function("owner", [Int, Point], Term)
group = Function("group", [Int, Term], Set)

# Move s acts on the group that `chosen` leads. A merge adds the group that `other` leads. A halving
# takes `upper_half` away, as a group that `other` leads.
chosen, other = Function("chosen", [Int], Term), Function("other", [Int], Term)
upper_half = Function("upper_half", [Int], Set)

# The two parts of the potential, term by term.
leaders = Function("leaders", [Int], Labelling)
halvings_left = Function("halvings_left", [Int], Labelling)


def together(p: Point, q: Point) -> Bool:
    """p and q are in one target cluster."""
    return true_label(p) == true_label(q)


def group_of(s: Int, p: Point) -> Term:
    """The leader of the group that has the point."""
    return leader(s, owner(s, p))


def mixed(s: Int, x: Term) -> Bool:
    """The term has points of two target clusters."""
    return exists(Point, lambda p, q: (owner(s, p) == x) & (owner(s, q) == x) & ~together(p, q))


def halving(s: Int) -> Bool:
    """Move s splits a group of several terms."""
    return splitting(s) & (size(group(s, chosen(s))) > 1)


def killing(s: Int) -> Bool:
    """Move s splits a group of one term."""
    return splitting(s) & (size(group(s, chosen(s))) <= 1)


def potential(s: Int) -> Int:
    """The groups, plus twice the halvings left."""
    return summed(leaders(s)) + 2 * summed(halvings_left(s))


BOOLEAN = Model("boolean")


@BOOLEAN.rule
def all_terms_means() -> Bool:
    """Definition: all_terms holds every term, and L is its size."""
    return forall(Term, lambda x: member(x, all_terms))


@BOOLEAN.rule
def impure_means() -> Bool:
    """Definition: a term is impure if points of two target clusters satisfy it."""
    return is_the_set(
        impure,
        lambda x: exists(Point, lambda p, q: satisfies(p, x) & satisfies(q, x) & ~together(p, q)),
    )


@BOOLEAN.rule
def in_the_class(p: Point) -> Bool:
    """Every point satisfies a pure term."""
    return exists(Term, lambda x: satisfies(p, x) & ~member(x, impure))


@BOOLEAN.rule
def teacher(t: Int) -> Bool:
    """A split names points of two target clusters, and a merge names points of only one."""
    two = exists(Point, lambda p, q: named(t, p) & named(t, q) & ~together(p, q))
    return implies(rejected(t), is_split(t) == two)


@BOOLEAN.rule
def group_means(s: Int, x: Term) -> Bool:
    """Definition: group(s, x) holds the live terms whose leader is x."""
    return implies(reached(s), is_the_set(group(s, x), lambda y: live(s, y) & (leader(s, y) == x)))


@BOOLEAN.rule
def starts(x: Term) -> Bool:
    """Each term starts live, as a group of its own."""
    return live(0, x) & (leader(0, x) == x)


@BOOLEAN.rule
def assigns(s: Int, p: Point) -> Bool:
    """A point goes to the first live term that it satisfies, if there is one."""

    def fits(x: Term) -> Bool:
        return live(s, x) & satisfies(p, x)

    own = owner(s, p)
    first = forall(Term, lambda x: implies(fits(x), fits(own) & (index(own) <= index(x))))
    return implies(reached(s), first)


@BOOLEAN.rule
def merges(s: Int) -> Bool:
    """A merge unites two different groups, whose points are those that the reply names."""
    a, b = chosen(s), other(s)
    has_points = [exists(Point, lambda p, x=x: group_of(s, p) == x) for x in (a, b)]
    as_named = forall(
        Point, lambda p: named(cause(s), p) == ((group_of(s, p) == a) | (group_of(s, p) == b))
    )
    united = forall(
        Term,
        lambda x: (
            (live(s + 1, x) == live(s, x))
            & (leader(s + 1, x) == choose(leader(s, x) == b, a, leader(s, x)))
        ),
    )
    return implies(merging(s), (a != b) & has_points[0] & has_points[1] & as_named & united)


@BOOLEAN.rule
def splits(s: Int) -> Bool:
    """A group is split only while it has all the points that the reply names."""
    has_all = forall(Point, lambda p: implies(named(cause(s), p), group_of(s, p) == chosen(s)))
    return implies(splitting(s), has_all)


@BOOLEAN.rule
def halves(s: Int) -> Bool:
    """A split of several terms moves half of them, rounded up, to a new group. The leader stays."""
    whole, half = group(s, chosen(s)), upper_half(s)
    is_half = sets.subset(half, whole) & (size(half) == (size(whole) + 1) // 2)
    led = member(other(s), half) & ~member(chosen(s), half)
    parted = forall(
        Term,
        lambda x: (
            (live(s + 1, x) == live(s, x))
            & (leader(s + 1, x) == choose(member(x, half), other(s), leader(s, x)))
        ),
    )
    return implies(halving(s), is_half & led & parted)


@BOOLEAN.rule
def kills(s: Int) -> Bool:
    """A split of one term kills it."""
    killed = forall(
        Term,
        lambda x: (
            (live(s + 1, x) == (live(s, x) & (x != chosen(s)))) & (leader(s + 1, x) == leader(s, x))
        ),
    )
    return implies(killing(s), killed)


@BOOLEAN.rule
def leaders_means(s: Int, x: Term) -> Bool:
    """Definition: leaders(s) is 1 at the leader of each group, and 0 elsewhere."""
    leads = live(s, x) & (leader(s, x) == x)
    return implies(reached(s), label(leaders(s), x) == choose(leads, 1, 0))


@BOOLEAN.rule
def halvings_left_means(s: Int, x: Term) -> Bool:
    """Definition: a live impure term has ⌈log₂ n⌉ halvings left, and any other term has none.

    n is the size of its group once it is mixed, and L until then.
    """
    n = choose(mixed(s, x), size(group(s, leader(s, x))), L)
    left = choose(live(s, x) & member(x, impure), halvings(n), 0)
    return implies(reached(s), label(halvings_left(s), x) == left)


def pure_terms_live(s: Int) -> Bool:
    """No pure term has been killed."""
    return forall(Term, lambda x: live(s, x) | member(x, impure))


def led_from_within(s: Int) -> Bool:
    """The leader of a group is in it."""
    return forall(
        Term,
        lambda x: implies(
            live(s, x), live(s, leader(s, x)) & (leader(s, leader(s, x)) == leader(s, x))
        ),
    )


def linked(s: Int) -> Bool:
    """Two terms of a group both have points of some one target cluster, as a merge showed."""
    return forall(
        Term,
        lambda x, y: implies(
            live(s, x) & live(s, y) & (x != y) & (leader(s, x) == leader(s, y)),
            exists(Point, lambda p, q: (owner(s, p) == x) & (owner(s, q) == y) & together(p, q)),
        ),
    )


def sound(s: Int) -> Bool:
    """The invariant."""
    return pure_terms_live(s) & led_from_within(s) & linked(s)


def owned(s: Int) -> Bool:
    """Each point has a live term that it satisfies."""
    return forall(Point, lambda p: live(s, owner(s, p)) & satisfies(p, owner(s, p)))


def points_stay(s: Int) -> Bool:
    """Move s takes no point from a term that it leaves live."""
    return forall(
        Point, lambda p: implies(live(s + 1, owner(s, p)), owner(s + 1, p) == owner(s, p))
    )


@lemma
def no_point_is_left_out(s: Int) -> Argument:
    """While the pure terms live, each point has a live term that it satisfies."""
    return Argument(
        given=[reached(s), pure_terms_live(s)],
        show=owned(s),
        by=[in_the_class(...), assigns(s, ...)],
        fails=[without(in_the_class)],
    )


@lemma
def owners_last(s: Int) -> Argument:
    """No term comes back to life, so a point stays with its term for as long as that lives."""
    no_revival = forall(Term, lambda x: implies(live(s + 1, x), live(s, x)))
    return Argument(
        given=[made(s), owned(s), no_revival],
        show=points_stay(s),
        by=[assigns(s, ...), assigns(s + 1, ...), partitions.points_are_numbered()],
        fails=[without(no_revival)],
    )


@lemma
def split_has_a_mixed_term(s: Int) -> Argument:
    """A group that is split has a mixed term, and that term is impure."""
    return Argument(
        given=[splitting(s), owned(s), is_linked := linked(s)],
        show=exists(
            Term,
            lambda x: mixed(s, x) & member(x, impure) & live(s, x) & (leader(s, x) == chosen(s)),
        ),
        by=[only_after_replies(s), teacher(cause(s)), splits(s), impure_means()],
        fails=[without(is_linked)],
    )


@lemma
def killed_alone(s: Int) -> Argument:
    """A term that is killed is live, impure and alone in its group."""
    x, its_group = chosen(s), group(s, chosen(s))
    alone = forall(Term, lambda y: (live(s, y) & (leader(s, y) == x)) == (y == x))
    return Argument(
        given=[killing(s), owned(s), sound(s)],
        show=alone & member(x, impure),
        by=[
            split_has_a_mixed_term(s),
            group_means(s, x),
            single_items.one_member(its_group),
        ],
        fails=[without(split_has_a_mixed_term)],
    )


@lemma
def merge_is_sound(s: Int) -> Argument:
    """A merge keeps the invariant."""
    return Argument(
        given=[merging(s), owned(s), sound(s)],
        show=sound(s + 1) & points_stay(s),
        by=[only_after_replies(s), teacher(cause(s)), merges(s), owners_last(s)],
        fails=[without(teacher)],
    )


@lemma
def split_is_sound(s: Int) -> Argument:
    """A halving or a kill keeps the invariant."""
    return Argument(
        given=[splitting(s), owned(s), sound(s)],
        show=sound(s + 1) & points_stay(s),
        by=[halves(s), kills(s), group_means(s, chosen(s)), killed_alone(s), owners_last(s)],
        fails=[without(killed_alone)],
    )


@lemma
def groups_change_by_one(s: Int) -> Argument:
    """A halving adds one group, and a merge or a kill removes one."""
    before, after = leaders(s), leaders(s + 1)
    return Argument(
        given=[made(s), owned(s), sound(s)],
        show=summed(after) == summed(before) + choose(halving(s), 1, -1),
        by=[
            merges(s),
            halves(s),
            kills(s),
            killed_alone(s),
            group_means(s, chosen(s)),
            leaders_means(s, ...),
            leaders_means(s + 1, ...),
            sums.one_term_changes(before, after, choose(killing(s), chosen(s), other(s))),
        ],
        fails=[claiming(summed(after) < summed(before))],
    )


@lemma
def mixed_groups_shrink(s: Int, x: Term) -> Argument:
    """A mixed term's group never grows, and a halving leaves at most half of it, rounded up."""
    before, after = group(s, leader(s, x)), group(s + 1, leader(s + 1, x))
    halved = halving(s) & (leader(s, x) == chosen(s))
    return Argument(
        given=[made(s), led_from_within(s), live(s + 1, x), is_mixed := mixed(s, x)],
        show=(size(after) <= size(before)) & implies(halved, 2 * size(after) <= size(before) + 1),
        by=[
            only_after_replies(s),
            teacher(cause(s)),
            merges(s),
            halves(s),
            kills(s),
            group_means(s, chosen(s)),
            group_means(s, leader(s, x)),
            group_means(s + 1, leader(s + 1, x)),
            sets.subset_size(after, before),
            sets.subset_size(after, upper_half(s)),
            sets.disjoint_size(after, upper_half(s), before),
        ],
        fails=[without(is_mixed)],
    )


@lemma
def halvings_left_in_range(s: Int, x: Term) -> Argument:
    """A live term's group has from 1 to L terms, so no term has over ⌈log₂ L⌉ halvings left."""
    its_group, left = group(s, leader(s, x)), label(halvings_left(s), x)
    return Argument(
        given=[reached(s)],
        show=(left >= 0)
        & (left <= choose(member(x, impure), halvings(L), 0))
        & (~live(s, x) | (size(its_group) >= 1)),
        by=[
            all_terms_means(),
            group_means(s, leader(s, x)),
            halvings_left_means(s, x),
            sets.size_is_natural(its_group),
            sets.size_is_natural(all_terms),
            sets.subset_size(its_group, all_terms),
            fewer_halvings(size(its_group), L),
            fewer_halvings(L, L),
        ],
        fails=[without(all_terms_means)],
    )


@lemma
def halvings_left_never_rise(s: Int, x: Term) -> Argument:
    """No term's halvings left rise, and those of a mixed term fall when its group is halved."""
    before, after = group(s, leader(s, x)), group(s + 1, leader(s + 1, x))
    fall = label(halvings_left(s), x) - label(halvings_left(s + 1), x)
    halved = halving(s) & live(s, x) & (leader(s, x) == chosen(s))
    return Argument(
        given=[made(s), led_from_within(s), stay := points_stay(s)],
        show=fall >= choose(halved & member(x, impure) & mixed(s, x), 1, 0),
        by=[
            merges(s),
            halves(s),
            kills(s),
            mixed_groups_shrink(s, x),
            *(halvings_left_means(each, x) for each in (s, s + 1)),
            *(halvings_left_in_range(each, x) for each in (s, s + 1)),
            fewer_halvings(size(after), size(before)),
        ],
        fails=[without(stay)],
    )


@lemma
def potential_falls(s: Int) -> Argument:
    """Each move keeps the invariant and lowers the potential."""
    return Argument(
        given=[made(s), sound(s)],
        show=sound(s + 1) & (potential(s + 1) < potential(s)),
        by=[
            no_point_is_left_out(s),
            merge_is_sound(s),
            split_is_sound(s),
            groups_change_by_one(s),
            split_has_a_mixed_term(s),
            halvings_left_never_rise(s, ...),
            sums.sums_compare(halvings_left(s + 1), halvings_left(s)),
        ],
        fails=[claiming(potential(s + 1) < potential(s) - 1)],
    )


@lemma(induction="s")
def invariant(s: Int) -> Argument:
    """After s moves the invariant holds, and the potential has fallen by at least s."""
    return Argument(
        given=[reached(s)],
        show=sound(s) & (potential(s) + s <= potential(FIRST)),
        by=[starts(...), invariant(s - 1), potential_falls(s - 1)],
        fails=[without(potential_falls)],
        base_fails=[without(starts)],
    )


BOUND = L + 2 * (L - 1) * halvings(L)


@lemma
def first_potential() -> Argument:
    """Some term is pure, so the potential starts at no more than L + 2(L − 1)⌈log₂ L⌉."""
    return Argument(
        given=[moves >= 0],
        show=potential(FIRST) <= BOUND,
        by=[
            all_terms_means(),
            in_the_class(...),
            leaders_means(0, ...),
            halvings_left_in_range(0, ...),
            sums.sum_at_most(leaders(0), all_terms, 1),
            sums.sum_at_most(halvings_left(0), impure, halvings(L)),
            sets.subset_size(impure, all_terms),
            sets.size_is_natural(all_terms),
            fewer_halvings(L, L),
            scaled(halvings(L), size(impure), L - 1),
        ],
        fails=[without(in_the_class)],
    )


@lemma
def boolean_bound() -> Argument:
    """Grouping L terms takes at most L + 2(L − 1)⌈log₂ L⌉ queries.

    This holds for any terms such that each point satisfies one that is true in its cluster alone.
    """
    return Argument(
        given=[queries >= 1],
        show=queries <= BOUND,
        by=[
            rounds_take_moves(queries - 1),
            first_potential(),
            invariant(moves),
            # A pure term lives to the end, and its group keeps the potential above 0.
            in_the_class(...),
            leaders_means(moves, ...),
            halvings_left_in_range(moves, ...),
            sums.sum_is_natural(leaders(moves)),
            sums.sum_is_natural(halvings_left(moves)),
        ],
        fails=[claiming(queries < BOUND)],
    )


ENTRIES = [theorem("boolean.theorem.queries", boolean_bound, seconds=0.5)]
