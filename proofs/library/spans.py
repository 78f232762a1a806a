"""Vectors over any finite field, and the operations of `Span`."""

from __future__ import annotations

from clusterproof.proofs.axioms.partitions import Point, together
from clusterproof.proofs.kernel.terms import Bool, Int, between, choose, forall, implies
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.examples import examples
from clusterproof.proofs.library.operations import Library, Needs
from clusterproof.proofs.library.symbols import (
    Clustering,
    Space,
    TheProblem,
    Vector,
    Vectors,
    rank,
    vector,
    within,
)
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.values import spans as real

SPANS = Library(
    "vector_spaces",
    examples(
        (Linear(2), [[0, 1, 1], [1, 1, 0], [0, 1, 1], [0, 0, 1]], 2),
        (Linear(3), [[0, 1], [2, 1], [1, 1], [2, 2]], 3),
        (Linear(4), [[3, 1], [2, 0], [0, 3]], 4),
        (Linear(5), [[4], [1], [0]], 5),
    ),
)
_LINEAR = Needs("the class is Parity() or Linear(q)", lambda *_: s.is_linear)


def subspace(U: Space, W: Space) -> Bool:
    """U ⊆ W."""
    return forall(Vector, lambda v: implies(within(v, U), within(v, W)))


def congruent(a: Point, b: Point, W: Space) -> Bool:
    """The difference of the two points is in W."""
    return within(vector(a) - vector(b), W)


@SPANS.formula(real.vectors, _LINEAR)
def vectors(problem: TheProblem) -> Vectors:
    """`vectors` has a vector for each point."""
    return s.all_vectors


@SPANS.formula(real.Vector.__sub__)
def minus(u: Vector, v: Vector) -> Vector:
    """Any two vectors have a difference."""
    return u - v


@SPANS.formula(real.Span.__contains__)
def holds(W: Space, v: Vector) -> Bool:
    """`in` says whether a vector is in a span."""
    return within(v, W)


@SPANS.formula(real.Span.dim)
def dimension(W: Space) -> Int:
    """`dim` is the dimension."""
    return rank(W)


@SPANS.formula(real.Span.includes)
def includes(W: Space, U: Space) -> Bool:
    """`includes` says that each vector of the other span is in this one."""
    return subspace(U, W)


@SPANS.operation(real.Span)
def nothing(result: Space) -> Bool:
    """`Span()` has dimension 0, lies in every span, and holds a − b only if a = b."""
    only_equal = forall(Point, lambda a, b: congruent(a, b, result) == (s.row(a) == s.row(b)))
    is_least = forall(Space, lambda W: subspace(result, W))
    return (rank(result) == 0) & is_least & (only_equal | ~s.is_linear)


@SPANS.operation(real.Span.extended)
def extended(result: Space, W: Space, v: Vector) -> Bool:
    """`extended` is the least span that includes W and holds v. A new v adds one dimension."""

    def covers(U: Space) -> Bool:
        return subspace(W, U) & within(v, U)

    is_least = forall(Space, lambda U: implies(covers(U), subspace(result, U)))
    return covers(result) & is_least & (rank(result) == rank(W) + choose(within(v, W), 0, 1))


@SPANS.operation(real.Span.of_differences, _LINEAR)
def differences(result: Space, problem: TheProblem, P: Clustering) -> Bool:
    """`of_differences` is the least span that holds a − b whenever a and b share a cluster."""

    def covers(U: Space) -> Bool:
        return forall(Point, lambda a, b: implies(together(s.labels(P), a, b), congruent(a, b, U)))

    return covers(result) & forall(Space, lambda U: implies(covers(U), subspace(result, U)))


@SPANS.axiom
def congruence(W: Space) -> Bool:
    """Having their difference in W is an equivalence between points."""
    follows = forall(
        Point, lambda a, b, c: implies(congruent(a, c, W) & congruent(b, c, W), congruent(a, b, W))
    )
    return forall(Point, lambda a: congruent(a, a, W)) & follows


@SPANS.axiom
def at_most_everything(W: Space) -> Bool:
    """A span's dimension is from 0 to d."""
    return between(0, rank(W), s.d + 1)


@SPANS.axiom
def dimension_is_monotone(U: Space, W: Space) -> Bool:
    """If U ⊆ W, then dim U ≤ dim W, and dim U < dim W unless U = W."""
    return implies(subspace(U, W), (rank(U) < rank(W)) | (U == W))
