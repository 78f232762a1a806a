"""Algorithm 1 is pure and takes at most rank + 1 queries, over every field and in every size."""

from __future__ import annotations

from clusterproof.proofs.axioms import vector_spaces as spaces
from clusterproof.proofs.axioms.partitions import Point, refines, together
from clusterproof.proofs.axioms.vector_spaces import (
    Space,
    Vector,
    coefficient,
    dim,
    dot,
    extended,
    n,
    nothing,
    scaled,
    subspace,
    within,
    zero,
)
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, constant, forall, implies
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import (
    first,
    is_split,
    played,
    proposal,
    pure,
    queries,
    rejected,
    second,
    target,
)

x, differences = constant("x", Vector), constant("differences", Space)
vector = Function("vector", [Point], Vector)
#: The span of the vectors v in the equations v·x = 0 that are known in round t.
Q = Function("Q", [Int], Space)


def learnt(t: Int) -> Vector:
    """The difference of the two points that round t's reply names."""
    return vector(first(t)) - vector(second(t))


def orthogonal(W: Space) -> Bool:
    """x·w = 0 for every w in W."""
    return forall(Vector, lambda w: implies(within(w, W), dot(x, w) == zero))


ALGORITHM1 = Model("algorithm1")


@ALGORITHM1.rule
def level_sets(a: Point, b: Point) -> Bool:
    """Two points share a target cluster exactly when x·a = x·b."""
    return together(target, a, b) == (dot(x, vector(a)) == dot(x, vector(b)))


@ALGORITHM1.rule
def differences_means(a: Point, b: Point) -> Bool:
    """The subspace `differences`, whose dimension is the rank, holds each a − b."""
    return within(vector(a) - vector(b), differences)


@ALGORITHM1.rule
def starts() -> Bool:
    """At first no equation is known."""
    return Q(0) == nothing


@ALGORITHM1.rule
def learns(t: Int) -> Bool:
    """A merge adds the equation (a − b)·x = 0, for a point a of one cluster and b of the other."""
    return implies(rejected(t) & ~is_split(t), Q(t + 1) == extended(Q(t), learnt(t)))


@ALGORITHM1.rule
def proposes(t: Int, a: Point, b: Point) -> Bool:
    """A proposal joins a and b exactly when (a − b)·x = 0 follows from the known equations."""
    return implies(played(t), together(proposal(t), a, b) == within(vector(a) - vector(b), Q(t)))


@lemma
def one_pair(t: Int, u: Point, v: Point) -> Argument:
    """One pair from a merge is enough: the equations of all the other pairs in the union, which
    the printed algorithm adds too, follow from its equation and the earlier ones."""
    a, b, W = first(t), second(t), extended(Q(t), learnt(t))

    def in_the_union(p: Point) -> Bool:
        return together(proposal(t), p, a) | together(proposal(t), p, b)

    pairs = [(p, q) for p in (u, v, a, b) for q in (a, b)]
    triples = [(b, a, b), (u, b, a), (v, b, a), (u, v, b)]
    return Argument(
        given=[played(t), in_the_union(u), both := in_the_union(v)],
        show=within(vector(u) - vector(v), W),
        by=[
            *(proposes(t, p, q) for p, q in pairs),
            *(spaces.span_holds(vector(p) - vector(q), Q(t), learnt(t)) for p, q in pairs),
            *(spaces.congruence(vector(p), vector(q), vector(r), W) for p, q, r in triples),
        ],
        fails=[without(both)],
    )


@lemma
def orthogonal_difference(a: Point, b: Point) -> Argument:
    """Two points share a target cluster exactly when x·(a − b) = 0."""
    u, v = vector(a), vector(b)
    return Argument(
        show=together(target, a, b) == (dot(x, u - v) == zero),
        by=[
            level_sets(a, b),
            spaces.dot_of_difference(x, u, v),
            spaces.field_laws(dot(x, u), dot(x, v)),
        ],
        fails=[without(level_sets)],
    )


@lemma
def closure(W: Space, v: Vector, u: Vector) -> Argument:
    """Merge closure: if x is orthogonal to W and to v, it is orthogonal to their span."""
    c = coefficient(u, W, v)
    return Argument(
        given=[orthogonal(W), new := dot(x, v) == zero, within(u, extended(W, v))],
        show=dot(x, u) == zero,
        by=[
            spaces.extended_means(u, W, v),
            spaces.dot_of_difference(x, u, scaled(c, v)),
            spaces.dot_of_multiple(x, c, v),
            spaces.field_laws(c, c),
            spaces.field_laws(dot(x, u), zero),
        ],
        fails=[without(new)],
    )


@lemma
def true_equations_are_safe(t: Int) -> Argument:
    """While the known equations are true, the proposal is pure."""
    return Argument(
        given=[played(t), true := orthogonal(Q(t))],
        show=pure(proposal(t)),
        by=[proposes(t, ..., ...), orthogonal_difference(..., ...)],
        fails=[without(true)],
    )


@lemma(induction="t")
def equations_are_true(t: Int) -> Argument:
    """In every round, x is orthogonal to Q(t)."""
    return Argument(
        given=[played(t)],
        show=orthogonal(Q(t)),
        by=[
            starts(),
            spaces.nothing_means(...),
            spaces.dot_of_multiple(x, zero, x),
            equations_are_true(t - 1),
            true_equations_are_safe(t - 1),
            game.only_merges(t - 1),
            orthogonal_difference(first(t - 1), second(t - 1)),
            learns(t - 1),
            closure(Q(t - 1), learnt(t - 1), ...),
        ],
        fails=[without(game.only_merges)],
        base_fails=[without(starts)],
    )


@lemma
def is_pure(t: Int) -> Argument:
    """On distinct points, or with equal ones joined at the start, every proposal of Algorithm 1 is
    pure, over any field."""
    return Argument(
        given=[played(t)],
        show=pure(proposal(t)),
        by=[equations_are_true(t), true_equations_are_safe(t)],
        fails=[claiming(refines(target, proposal(t)))],
    )


@lemma(induction="t")
def rank_rises(t: Int) -> Argument:
    """Q(t) has dimension t, and lies in the span of the differences."""
    a, b = first(t - 1), second(t - 1)
    return Argument(
        given=[played(t)],
        show=(dim(Q(t)) == t) & subspace(Q(t), differences),
        by=[
            starts(),
            spaces.least_space(differences),
            rank_rises(t - 1),
            is_pure(t - 1),
            game.only_merges(t - 1),
            proposes(t - 1, a, b),
            learns(t - 1),
            differences_means(a, b),
            spaces.independent_vector(Q(t - 1), learnt(t - 1)),
            spaces.span_is_least(Q(t - 1), learnt(t - 1), differences),
        ],
        fails=[without(proposes)],
        base_fails=[without(starts)],
    )


@lemma
def rank_bound() -> Argument:
    """On distinct points, or with equal ones joined at the start, Algorithm 1 takes at most
    r + 1 ≤ n + 1 queries, where the points' differences span r dimensions."""
    return Argument(
        given=[queries >= 1],
        show=(queries <= dim(differences) + 1) & (dim(differences) <= n),
        by=[rank_rises(queries - 1), spaces.dimension_is_monotone(Q(queries - 1), differences)],
        fails=[claiming(queries <= n)],
    )


ENTRIES = [
    theorem("algorithm1.theorem.pure", is_pure, PAPER),
    theorem("algorithm1.theorem.queries", rank_bound, PAPER),
    theorem("algorithm1.theorem.one_pair", one_pair),
]
