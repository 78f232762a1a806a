"""Homogeneous polynomials on vectors of d + 1 coordinates, and spaces of both."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from clusterproof.proofs.axioms import polynomial_examples as real
from clusterproof.proofs.axioms.flats import includes, is_span, span
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Real, Term, constant, implies
from clusterproof.proofs.kernel.values import SampleOf


class Vector(Term):
    """A vector of homogeneous coordinates."""


class Span(Term):
    """A subspace of vectors: a flat, in homogeneous coordinates."""


class Form(Term):
    """A polynomial."""


class Forms(Term):
    """A vector space of polynomials."""


d, one = constant("d", Int), constant("one", Form)
on = Function("on", [Vector, Span], Bool)
line = Function("line", [Vector], Span)
joined = Function("joined", [Span, Span], Span)
times = Function("times", [Form, Form], Form)
value = Function("value", [Form, Vector], Real)
#: slope(f, u, v) is ∇f(u)·v.
slope = Function("slope", [Form, Vector, Vector], Real)
#: Whether the polynomial is homogeneous of this degree, and is not zero.
has_degree = Function("has_degree", [Form, Int], Bool)
zero_on = Function("zero_on", [Form, Span], Bool)
non_root = Function("non_root", [Form, Span], Vector)
#: The last coordinate, raised to a power. A vector is finite if that coordinate is not zero.
height, finite = Function("height", [Int], Form), Function("finite", [Vector], Bool)
all_forms = Function("all_forms", [Int], Forms)
binomial = Function("binomial", [Int, Int], Int)
among = Function("among", [Form, Forms], Bool)
subspace = Function("subspace", [Forms, Forms], Bool)
dim = Function("dim", [Forms], Int)
vanishing = Function("vanishing", [Forms, Span], Forms)
tangent = Function("tangent", [Forms, Vector], Span)
steep = Function("steep", [Forms, Vector, Vector], Form)


def meanings(variables: int) -> dict[Any, Any]:
    """The symbols' meanings over the rationals."""

    def non_roots(f: real.Polynomial, S: Any) -> Iterator[Any]:
        return (v for v in real.grid(S, int(f.total_degree())) if f(*v))

    return {
        d.op: variables - 1,
        one.op: real.monomials(variables, 0)[0],
        on: lambda v, S: includes(S, (v,)),
        line: lambda v: span([v]),
        joined: lambda S, T: span([*S, *T]),
        times: lambda f, g: f * g,
        value: lambda f, v: int(f(*v)),
        slope: real.slope,
        has_degree: lambda f, n: {sum(powers) for powers in f.monoms()} == {n},
        zero_on: lambda f, S: next(non_roots(f, S), None) is None,
        non_root: lambda f, S: next(non_roots(f, S)),
        height: lambda n: real.monomials(variables, 1)[0] ** n,
        finite: lambda v: v[-1] != 0,
        all_forms: lambda n: real.monomials(variables, n),
        binomial: math.comb,
        among: real.among,
        subspace: lambda U, V: all(real.among(f, V) for f in U),
        dim: len,
        vanishing: real.vanishing,
        tangent: real.tangent,
        steep: lambda V, u, v: next(f for f in V if real.slope(f, u, v)),
    }


def small_forms() -> Iterator[Structure]:
    """Some forms of degree up to three in three variables, with vectors and spaces to match."""
    z, y, x = real.monomials(3, 1)
    forms = [x - x, x**0, x, 2 * x - y, x + 3 * y - z, x * y + z, x * (2 * x - y), x * x - y * z]
    forms.append((x + y - z) * (x - z) * y)
    vectors = [(0, 0, 1), (1, 2, 1), (3, -1, 2), (0, 1, 0)]
    spans = [span(vectors[i:j]) for i in range(4) for j in range(i + 1, min(i + 3, 5))]
    spaces = [real.monomials(3, degree) for degree in range(3)]
    for S in spans[:4]:
        spaces.append(real.vanishing(spaces[-1], S))
    domains = {
        Vector: SampleOf(vectors, lambda v: isinstance(v, tuple) and len(v) == 3),
        Span: SampleOf(spans, is_span),
        Form: SampleOf(forms, real.is_polynomial),
        Forms: SampleOf(spaces, real.is_basis),
        Int: range(4),
    }
    yield Structure(domains, meanings(3))


FORMS = Theory("forms", small_forms)


@FORMS.axiom
def constant_one(u: Vector, v: Vector) -> Bool:
    """The polynomial 1 has degree 0, value 1 and gradient 0."""
    return has_degree(one, 0) & (value(one, u) == 1) & (slope(one, u, v) == 0)


@FORMS.axiom
def product_rule(f: Form, g: Form, u: Vector, v: Vector) -> Bool:
    """(fg)(u) = f(u)g(u), and ∇(fg) = f∇g + g∇f."""
    return (value(times(f, g), u) == value(f, u) * value(g, u)) & (
        slope(times(f, g), u, v) == value(f, u) * slope(g, u, v) + value(g, u) * slope(f, u, v)
    )


@FORMS.axiom
def linear_gradient(f: Form, u: Vector, v: Vector) -> Bool:
    """A linear form is its own gradient: ∇f(u)·v = f(v)."""
    return implies(has_degree(f, 1), slope(f, u, v) == value(f, v))


@FORMS.axiom
def degrees_add(f: Form, m: Int, g: Form, n: Int) -> Bool:
    """The product of non-zero forms of degrees m and n is a non-zero form of degree m + n."""
    return implies(has_degree(f, m) & has_degree(g, n), has_degree(times(f, g), m + n))


@FORMS.axiom
def height_means(n: Int, v: Vector) -> Bool:
    """The nth power of the last coordinate has degree n, and is zero at no finite vector."""
    return implies((n >= 0) & finite(v), has_degree(height(n), n) & (value(height(n), v) != 0))


@FORMS.axiom
def spans_hold(v: Vector, S: Span, T: Span) -> Bool:
    """A vector is on the line that it spans, and the span of S and T includes both."""
    return on(v, line(v)) & implies(on(v, S) | on(v, T), on(v, joined(S, T)))


@FORMS.axiom
def zero_on_means(f: Form, S: Span, v: Vector) -> Bool:
    """Definition: f is zero on S unless S has a vector, its `non_root`, where f is not zero."""
    w = non_root(f, S)
    everywhere = implies(zero_on(f, S) & on(v, S), value(f, v) == 0)
    return everywhere & implies(~zero_on(f, S), on(w, S) & (value(f, w) != 0))


@FORMS.axiom
def linear_zeros(f: Form, v: Vector, S: Span, T: Span) -> Bool:
    """The zeros of a linear form are a subspace: they include the span of any that they include."""
    scaling = implies(value(f, v) == 0, zero_on(f, line(v)))
    adding = implies(zero_on(f, S) & zero_on(f, T), zero_on(f, joined(S, T)))
    return implies(has_degree(f, 1), scaling & adding)


@FORMS.axiom
def level_along(f: Form, S: Span, u: Vector, v: Vector) -> Bool:
    """A polynomial that is zero on a subspace has derivative zero along it."""
    return implies(zero_on(f, S) & on(u, S) & on(v, S), slope(f, u, v) == 0)


@FORMS.axiom
def all_forms_means(f: Form, n: Int) -> Bool:
    """The forms of degree n in d + 1 variables make a space of dimension C(n + d, d)."""
    space = all_forms(n)
    return implies(has_degree(f, n), among(f, space) & (dim(space) == binomial(n + d, d)))


@FORMS.axiom
def non_zero_member(f: Form, n: Int, V: Forms) -> Bool:
    """A space that holds a non-zero form has dimension at least 1."""
    return implies(has_degree(f, n) & among(f, V), dim(V) >= 1)


@FORMS.axiom
def subspace_dimension(U: Forms, V: Forms, f: Form) -> Bool:
    """If U ⊆ V then dim U ≤ dim V, and strictly so if V holds something that U does not."""
    proper = among(f, V) & ~among(f, U)
    return implies(subspace(U, V), (dim(U) <= dim(V)) & implies(proper, dim(U) < dim(V)))


@FORMS.axiom
def vanishing_means(V: Forms, S: Span, f: Form) -> Bool:
    """Definition: vanishing(V, S) is the subspace of those f in V that are zero on S."""
    U = vanishing(V, S)
    return subspace(U, V) & (among(f, U) == (among(f, V) & zero_on(f, S)))


@FORMS.axiom
def tangent_means(V: Forms, u: Vector, v: Vector, f: Form) -> Bool:
    """Definition: v is on tangent(V, u) unless V has a form f, its `steep`, with ∇f(u)·v ≠ 0."""
    g, touches = steep(V, u, v), on(v, tangent(V, u))
    level = implies(touches & among(f, V), slope(f, u, v) == 0)
    return level & implies(~touches, among(g, V) & (slope(g, u, v) != 0))
