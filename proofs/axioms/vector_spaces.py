"""Vectors of length n over any field, and their subspaces."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, reduce
from itertools import product
from typing import Any

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Term, constant, implies
from clusterproof.spec.algebra.finite_fields import field


class Scalar(Term):
    """An element of the field."""

    def __sub__(self, other: Scalar) -> Scalar:
        return scalar_minus(self, other)


class Vector(Term):
    """A vector."""

    def __sub__(self, other: Vector) -> Vector:
        return vector_minus(self, other)


class Space(Term):
    """A subspace."""


n, zero, nothing = constant("n", Int), constant("zero", Scalar), constant("nothing", Space)
origin = constant("origin", Vector)
scalar_minus = Function("difference", [Scalar, Scalar], Scalar)
vector_minus = Function("minus", [Vector, Vector], Vector)
times = Function("times", [Scalar, Scalar], Scalar)
scaled = Function("scaled", [Scalar, Vector], Vector)
dot = Function("dot", [Vector, Vector], Scalar)
within = Function("within", [Vector, Space], Bool)
subspace = Function("subspace", [Space, Space], Bool)
extended = Function("extended", [Space, Vector], Space)
coefficient = Function("coefficient", [Vector, Space, Vector], Scalar)
dim = Function("dim", [Space], Int)


@cache
def meanings(q: int, length: int) -> dict[Any, Any]:
    """The symbols' meanings in GF(q)^length, where a subspace is the frozenset of its vectors."""
    gf = field(q)
    sub, mul, add = map(cache, (gf.sub, gf.mul, gf.add))

    def minus(u: tuple[int, ...], v: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(sub, u, v))

    def scale(c: int, v: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(mul(c, entry) for entry in v)

    return {
        n.op: length,
        zero.op: 0,
        origin.op: (0,) * length,
        nothing.op: frozenset({(0,) * length}),
        scalar_minus: sub,
        vector_minus: minus,
        times: mul,
        scaled: scale,
        dot: lambda x, v: reduce(add, map(mul, x, v)),
        within: lambda v, W: v in W,
        subspace: lambda U, W: U <= W,
        extended: cache(lambda W, v: frozenset(minus(w, scale(c, v)) for w in W for c in range(q))),
        coefficient: lambda u, W, v: next((c for c in range(q) if minus(u, scale(c, v)) in W), 0),
        dim: lambda W: next(r for r in range(length + 1) if q**r == len(W)),
    }


def small_spaces() -> Iterator[Structure]:
    """Every vector and subspace of a few small spaces, one of them over a non-prime field."""
    for q, length in ((2, 3), (3, 2), (4, 2), (5, 1)):
        algebra, vectors = meanings(q, length), list(product(range(q), repeat=length))
        spaces = [algebra[nothing.op]]
        for _ in range(length):
            spaces = list(dict.fromkeys(algebra[extended](W, v) for W in spaces for v in vectors))
        yield Structure({Scalar: range(q), Vector: vectors, Space: spaces}, algebra)


SPACES = Theory("vector_spaces", small_spaces)


@SPACES.axiom
def field_laws(c: Scalar, e: Scalar) -> Bool:
    """In a field, c·0 = 0, and c − e = 0 exactly when c = e."""
    return (times(c, zero) == zero) & ((c - e == zero) == (c == e))


@SPACES.axiom
def dot_of_difference(x: Vector, u: Vector, v: Vector) -> Bool:
    """x·(u − v) = x·u − x·v."""
    return dot(x, u - v) == dot(x, u) - dot(x, v)


@SPACES.axiom
def dot_of_multiple(x: Vector, c: Scalar, v: Vector) -> Bool:
    """x·(cv) = c(x·v), and x·0 = 0."""
    return (dot(x, scaled(c, v)) == times(c, dot(x, v))) & (dot(x, origin) == zero)


@SPACES.axiom
def nothing_means(v: Vector) -> Bool:
    """Definition: the subspace `nothing` holds only the zero vector."""
    return within(v, nothing) == (v == origin)


@SPACES.axiom
def extended_means(u: Vector, W: Space, v: Vector) -> Bool:
    """Definition: u is in the span of W and v when u − cv is in W for some c, its coefficient."""
    return within(u, extended(W, v)) == within(u - scaled(coefficient(u, W, v), v), W)


@SPACES.axiom
def span_holds(u: Vector, W: Space, v: Vector) -> Bool:
    """The span of W and v holds v, and every vector of W."""
    return implies((u == v) | within(u, W), within(u, extended(W, v)))


@SPACES.axiom
def congruence(u: Vector, v: Vector, w: Vector, W: Space) -> Bool:
    """If u − w and v − w are in a subspace, so is u − v."""
    return implies(within(u - w, W) & within(v - w, W), within(u - v, W))


@SPACES.axiom
def least_space(W: Space) -> Bool:
    """The zero subspace has dimension 0, and lies in every subspace."""
    return (dim(nothing) == 0) & subspace(nothing, W)


@SPACES.axiom
def span_is_least(W: Space, v: Vector, U: Space) -> Bool:
    """A subspace that includes W and holds v includes their span."""
    return implies(subspace(W, U) & within(v, U), subspace(extended(W, v), U))


@SPACES.axiom
def independent_vector(W: Space, v: Vector) -> Bool:
    """Adding a vector from outside a subspace raises its dimension by one."""
    return implies(~within(v, W), dim(extended(W, v)) == dim(W) + 1)


@SPACES.axiom
def dimension_is_monotone(W: Space, U: Space) -> Bool:
    """If W ⊆ U, then dim W ≤ dim U ≤ n."""
    return implies(subspace(W, U), (dim(W) <= dim(U)) & (dim(U) <= n))
