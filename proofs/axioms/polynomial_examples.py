"""Integer polynomials and their spaces, computed by FLINT. The learners share none of this."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from operator import mul
from typing import Any

import flint

from clusterproof.proofs.axioms.flats import Span, orthogonal_to
from clusterproof.spec.algebra.affine_flats import Vector

Polynomial = Any
#: A space of polynomials, as a basis whose leading monomials are distinct and ascending.
Basis = tuple[Polynomial, ...]


@cache
def monomials(variables: int, degree: int) -> Basis:
    """A basis of the forms of one degree."""
    ring: Any = flint.fmpz_mpoly_ctx.get(("x", variables))
    factors = combinations_with_replacement(ring.gens(), degree)
    return tuple(math.prod(each, start=ring.constant(1)) for each in factors)[::-1]


def is_polynomial(value: object) -> bool:
    """Whether it is a polynomial with integer coefficients."""
    return isinstance(value, flint.fmpz_mpoly)


def is_basis(value: object) -> bool:
    """Whether it is a tuple of polynomials that are independent, as their leading terms differ."""
    if not isinstance(value, tuple) or not all(map(is_polynomial, value)):
        return False
    return len({f.monomial(0) for f in value}) == len(value)


def gradient(f: Polynomial, u: Vector) -> Vector:
    """∇f(u)."""
    return tuple(int(f.derivative(i)(*u)) for i in range(len(u)))


def slope(f: Polynomial, u: Vector, v: Vector) -> int:
    """∇f(u)·v."""
    return int(sum(map(mul, gradient(f, u), v)))


def tangent(space: Basis, u: Vector) -> Span:
    """The vectors that are orthogonal to every gradient at u."""
    return orthogonal_to((gradient(f, u) for f in space), len(u))


def grid(S: Span, degree: int) -> Iterator[Vector]:
    """Vectors of S such that a polynomial of this degree that is zero on them is zero on S."""
    for weights in product(range(degree + 1), repeat=len(S)):
        yield tuple(sum(map(mul, weights, column)) for column in zip(*S, strict=True))


def kernel(space: Basis, functional: Callable[[Polynomial], int]) -> Basis:
    """The subspace on which a linear functional is zero."""
    pairs = [(f, functional(f)) for f in space]
    pivot, unit = next(((f, y) for f, y in pairs if y), (0, 1))
    return tuple(
        (f * unit - pivot * y).primitive()[1] if y else f for f, y in pairs if f is not pivot
    )


def vanishing(space: Basis, S: Span) -> Basis:
    """The subspace that is zero on all of S."""
    for v in grid(S, max((int(f.total_degree()) for f in space), default=0)):
        space = kernel(space, lambda f: f(*v))  # noqa: B023 (it is used before v changes)
    return space


def among(f: Polynomial, space: Basis) -> bool:
    """Whether f is a rational combination of the basis."""
    for g in reversed(space):
        f = f * g.leading_coefficient() - g * f[g.monomial(0)]
    return bool(f.is_zero())
