"""Facts about the game, for every number of points and clusters.

A game is followed as far as its latest proposal, so `queries − 1` proposals have been rejected.
A bound on `queries` at every such moment is a bound on the whole game, and shows that it ends.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import partitions, sets
from clusterproof.proofs.axioms.game import (
    accept,
    may_accept,
    may_merge,
    may_split,
    merge,
    pure,
    split,
    target,
)
from clusterproof.proofs.axioms.partitions import Point, heads, merged, together
from clusterproof.proofs.axioms.sets import Labelling, Set, minus, size
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    between,
    constant,
    exists,
    implies,
)
from clusterproof.proofs.ledger.theorem_entries import theorem

queries = constant("queries", Int)
# Round t's proposal, and its reply: split the cluster of `first`, or merge it with `second`'s.
proposal = Function("proposal", [Int], Labelling)
is_split = Function("is_split", [Int], Bool)
first, second = Function("first", [Int], Point), Function("second", [Int], Point)


def played(t: Int) -> Bool:
    """There is a round t. Rounds are numbered from 0."""
    return between(0, t, queries)


def rejected(t: Int) -> Bool:
    """Round t's proposal was not the last."""
    return between(0, t, queries - 1)


def surplus(P: Labelling) -> Set:
    """The first points of P's clusters that are not first in their target clusters."""
    return minus(heads(P), heads(target))


GAME = Model("game")


@GAME.rule
def teacher(t: Int) -> Bool:
    """Each proposal but the last gets a split or a merge that the contract allows."""
    P, a, b = proposal(t), first(t), second(t)
    return implies(rejected(t), is_split(t) & may_split(P, a) | ~is_split(t) & may_merge(P, a, b))


FOLLOWING = Model("following")


@FOLLOWING.rule
def merges(t: Int) -> Bool:
    """After a merge request, the learner proposes the same clusters with those two united."""
    return implies(
        rejected(t) & ~is_split(t), merged(proposal(t), first(t), second(t), proposal(t + 1))
    )


@lemma
def always_a_reply(P: Labelling) -> Argument:
    """A proposal that is not the target has a legal split or a legal merge."""
    some_merge = exists(Point, lambda x, y: may_merge(P, x, y))
    some_split = exists(Point, lambda x: may_split(P, x))
    return Argument(
        given=[wrong := ~may_accept(P)],
        show=some_split | some_merge,
        by=[accept(P), split(P, ...), merge(P, ..., ...)],
        fails=[without(wrong), claiming(some_merge), claiming(some_split)],
    )


@lemma
def merge_keeps_pure(P: Labelling, a: Point, b: Point, Q: Labelling) -> Argument:
    """A legal merge keeps a pure proposal pure."""
    return Argument(
        given=[pure(P), legal := may_merge(P, a, b), merged(P, a, b, Q)],
        show=pure(Q),
        by=[merge(P, a, b)],
        fails=[without(legal)],
    )


@lemma
def pure_is_not_split(P: Labelling, a: Point) -> Argument:
    """A pure proposal is never split."""
    return Argument(
        given=[is_pure := pure(P)],
        show=~may_split(P, a),
        by=[split(P, a)],
        fails=[without(is_pure)],
    )


@lemma
def only_merges(t: Int) -> Argument:
    """The reply to a pure proposal merges two of its clusters that belong together."""
    P, a, b = proposal(t), first(t), second(t)
    return Argument(
        given=[rejected(t), is_pure := pure(P)],
        show=~is_split(t) & may_merge(P, a, b) & together(target, a, b) & ~together(P, a, b),
        by=[teacher(t), pure_is_not_split(P, a), merge(P, a, b)],
        fails=[without(is_pure)],
    )


@lemma
def merge_lowers_surplus(P: Labelling, a: Point, b: Point, Q: Labelling) -> Argument:
    """Of two merged clusters' first points, the later one leaves the surplus, and none enters."""
    return Argument(
        given=[pure(P), right := together(target, a, b), ~together(P, a, b), merged(P, a, b, Q)],
        show=size(surplus(Q)) < size(surplus(P)),
        by=[
            *(partitions.heads_means(each) for each in (P, Q, target)),
            *(sets.minus_means(heads(each), heads(target)) for each in (P, Q)),
            partitions.has_a_head(P, a),
            partitions.has_a_head(P, b),
            partitions.points_are_numbered(),
            sets.subset_size(surplus(Q), surplus(P)),
        ],
        fails=[without(right)],
    )


@lemma(induction="t")
def following_merges(t: Int) -> Argument:
    """From a pure start, every proposal is pure, and each round lowers the surplus."""
    start, now, a, b = proposal(0), proposal(t), first(t - 1), second(t - 1)
    return Argument(
        given=[pure_start := pure(start), played(t)],
        show=pure(now) & (size(surplus(now)) + t <= size(surplus(start))),
        by=[
            following_merges(t - 1),
            only_merges(t - 1),
            merges(t - 1),
            merge_keeps_pure(proposal(t - 1), a, b, now),
            merge_lowers_surplus(proposal(t - 1), a, b, now),
        ],
        fails=[without(merges)],
        base_fails=[without(pure_start)],
    )


@lemma
def surplus_bounds_queries() -> Argument:
    """Following merges from a pure start takes at most one query more than its surplus."""
    return Argument(
        given=[pure(proposal(0)), queries >= 1],
        show=queries <= size(surplus(proposal(0))) + 1,
        by=[following_merges(queries - 1), sets.size_is_natural(surplus(proposal(queries - 1)))],
        fails=[claiming(queries <= size(surplus(proposal(0))))],
    )


@lemma
def clusters_bound_queries(a: Point) -> Argument:
    """Following merges from c pure clusters takes at most c queries."""
    start = proposal(0)
    return Argument(
        given=[pure_start := pure(start), queries >= 1],
        show=queries <= size(heads(start)),
        by=[
            surplus_bounds_queries(),
            partitions.has_a_head(target, a),
            partitions.heads_means(start),
            partitions.heads_means(target),
            sets.minus_means(heads(start), heads(target)),
            sets.subset_size(surplus(start), heads(start)),
        ],
        fails=[claiming(queries < size(heads(start))), without(pure_start)],
    )


ENTRIES = [
    theorem("game.always_a_reply", always_a_reply),
    theorem("game.merge_keeps_pure", merge_keeps_pure),
    theorem("game.pure_is_not_split", pure_is_not_split),
    theorem("game.following_merges", clusters_bound_queries),
]
