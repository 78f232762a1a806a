"""Halving takes at most ⌊log₂|C|⌋ + 1 queries, on every finite class C.

Here the things counted are targets. `alive(t)` holds those that agree with the replies before
round t, so `alive(0)` is C.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import powers, sets
from clusterproof.proofs.axioms.powers import power
from clusterproof.proofs.axioms.sets import Item, Set, is_the_set, member, size
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Term, choose, constant, implies
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.game.proof import is_split, played, queries, rejected

Target = Item


class Cluster(Term):
    """A set of points."""


truth = constant("truth", Target)
union = Function("union", [Cluster, Cluster], Cluster)
single = Function("single", [Cluster], Bool)
pure_in = Function("pure_in", [Cluster, Target], Bool)
alive = Function("alive", [Int], Set)
backers = Function("backers", [Int, Cluster], Set)
proposed = Function("proposed", [Int, Cluster], Bool)
# Round t's reply splits `named`, or merges it with `partner`.
named, partner = Function("named", [Int], Cluster), Function("partner", [Int], Cluster)


def majority(t: Int, c: Cluster) -> Bool:
    """c is pure in strictly more than half of the remaining targets."""
    return 2 * size(backers(t, c)) > size(alive(t))


def agrees(t: Int, x: Target) -> Bool:
    """Round t's reply is true of the target x."""
    c, e = named(t), partner(t)
    return choose(is_split(t), ~pure_in(c, x), pure_in(union(c, e), x))


HALVING = Model("halving")


@HALVING.rule
def in_the_class() -> Bool:
    """The true target is in C."""
    return member(truth, alive(0))


@HALVING.rule
def one_point(c: Cluster, x: Target) -> Bool:
    """A cluster of one point is pure in every target."""
    return implies(single(c), pure_in(c, x))


@HALVING.rule
def teacher(t: Int) -> Bool:
    """A reply names one cluster of the proposal, or two different ones, and is true."""
    c, e = named(t), partner(t)
    return implies(
        rejected(t), proposed(t, c) & (is_split(t) | proposed(t, e) & (c != e)) & agrees(t, truth)
    )


@HALVING.rule
def backers_means(t: Int, c: Cluster) -> Bool:
    """Definition: backers(t, c) holds the remaining targets in which c is pure."""
    return implies(
        played(t), is_the_set(backers(t, c), lambda x: member(x, alive(t)) & pure_in(c, x))
    )


@HALVING.rule
def joins(t: Int, c: Cluster) -> Bool:
    """A proposed cluster is one point, or was joined because a majority of targets has it pure."""
    return implies(played(t) & proposed(t, c), single(c) | majority(t, c))


@HALVING.rule
def stops(t: Int, c: Cluster, e: Cluster) -> Bool:
    """Joining stops only when no two clusters have a union that is pure in a majority."""
    return implies(
        played(t) & proposed(t, c) & proposed(t, e) & (c != e), ~majority(t, union(c, e))
    )


@HALVING.rule
def learns(t: Int) -> Bool:
    """A reply leaves the targets that agree with it."""
    return implies(
        rejected(t), is_the_set(alive(t + 1), lambda x: member(x, alive(t)) & agrees(t, x))
    )


@lemma
def split_halves(t: Int) -> Argument:
    """A split removes the majority that had the cluster pure."""
    c = named(t)
    return Argument(
        given=[rejected(t), is_split(t)],
        show=2 * size(alive(t + 1)) <= size(alive(t)),
        by=[
            teacher(t),
            one_point(c, truth),
            joins(t, c),
            backers_means(t, c),
            learns(t),
            sets.disjoint_size(backers(t, c), alive(t + 1), alive(t)),
        ],
        fails=[without(joins)],
    )


@lemma
def merge_halves(t: Int) -> Argument:
    """A merge leaves only the minority that had the union pure."""
    both = union(named(t), partner(t))
    return Argument(
        given=[rejected(t), ~is_split(t)],
        show=2 * size(alive(t + 1)) <= size(alive(t)),
        by=[
            teacher(t),
            stops(t, named(t), partner(t)),
            backers_means(t, both),
            learns(t),
            sets.subset_size(alive(t + 1), backers(t, both)),
        ],
        fails=[without(stops)],
    )


@lemma
def scaled(c: Int, a: Int, b: Int) -> Argument:
    """If c ≥ 0 and a ≤ b, then ca ≤ cb."""
    return Argument(
        given=[natural := c >= 0, a <= b],
        show=c * a <= c * b,
        fails=[without(natural)],
    )


@lemma(induction="t")
def invariant(t: Int) -> Argument:
    """After t replies the true target remains, among at most |C| / 2^t."""
    return Argument(
        given=[played(t)],
        show=member(truth, alive(t)) & (power(2, t) * size(alive(t)) <= size(alive(0))),
        by=[
            in_the_class(),
            invariant(t - 1),
            teacher(t - 1),
            learns(t - 1),
            split_halves(t - 1),
            merge_halves(t - 1),
            powers.power_means(2, t),
            powers.powers_grow(2, t - 1, t - 1),
            scaled(power(2, t - 1), 2 * size(alive(t)), size(alive(t - 1))),
        ],
        fails=[without(merge_halves)],
        base_fails=[without(in_the_class)],
    )


@lemma
def halving_bound() -> Argument:
    """Halving has 2^(queries − 1) ≤ |C|, so it takes at most ⌊log₂|C|⌋ + 1 queries."""
    last = queries - 1
    return Argument(
        given=[queries >= 1],
        show=power(2, last) <= size(alive(0)),
        by=[invariant(last), sets.size_is_natural(alive(last)), powers.powers_grow(2, last, last)],
        fails=[claiming(power(2, last) < size(alive(0)))],
    )


ENTRIES = [theorem("halving.theorem.queries", halving_bound)]
