"""The gradient lemma: the product of the hyperplanes' forms gives each point's hyperplane."""

from __future__ import annotations

from clusterproof.proofs.axioms import polynomials as forms
from clusterproof.proofs.axioms.game import k, k_clusters, target
from clusterproof.proofs.axioms.partitions import Point, together
from clusterproof.proofs.axioms.polynomials import (
    Form,
    Vector,
    has_degree,
    one,
    slope,
    times,
    value,
)
from clusterproof.proofs.axioms.sets import label
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, between, choose, implies
from clusterproof.proofs.ledger.theorem_entries import theorem

at = Function("at", [Point], Vector)
equation = Function("equation", [Int], Form)
product = Function("product", [Int], Form)
P = product(k)


def L(p: Point) -> Form:
    """The linear form of p's own hyperplane."""
    return equation(label(target, p))


EQUATIONS = Model("equations")


@EQUATIONS.rule
def exactly_one(j: Int, p: Point) -> Bool:
    """Of the k hyperplanes' linear forms, exactly the one that p's label names is zero at p."""
    on_it = value(equation(j), at(p)) == 0
    return implies(
        between(0, j, k), has_degree(equation(j), 1) & (on_it == (label(target, p) == j))
    )


@EQUATIONS.rule
def product_means(n: Int) -> Bool:
    """Definition: product(n) is the product of the first n hyperplanes' forms."""
    return implies(
        between(0, n, k + 1),
        product(n) == choose(n > 0, times(product(n - 1), equation(n - 1)), one),
    )


@lemma
def own_form(p: Point, q: Point) -> Argument:
    """The form of p's hyperplane is linear, and is zero at q exactly when q is in p's cluster."""
    return Argument(
        show=has_degree(L(p), 1) & ((value(L(p), at(q)) == 0) == together(target, p, q)),
        by=[k_clusters(p), exactly_one(label(target, p), q)],
        fails=[without(k_clusters)],
    )


@lemma(induction="n")
def zero_factor(n: Int, j: Int, v: Vector) -> Argument:
    """A product is zero where one of its factors is."""
    return Argument(
        given=[n <= k, root := value(equation(j), v) == 0],
        show=implies(between(0, j, n), value(product(n), v) == 0),
        by=[
            product_means(n),
            forms.product_rule(product(n - 1), equation(n - 1), v, v),
            zero_factor(n - 1, j, v),
        ],
        fails=[without(root)],
        base_fails=[claiming(value(product(n), v) == 0)],
    )


@lemma(induction="n")
def partial_product(n: Int, p: Point, v: Vector) -> Argument:
    """f = product(n) is zero at p once p's form L is a factor, and then ∇f(p)·v = 0 ⇔ L(v) = 0."""
    f, u, has_factor = product(n), at(p), label(target, p) < n
    before, last = product(n - 1), equation(n - 1)
    return Argument(
        given=[between(0, n, k + 1)],
        show=has_degree(f, n)
        & ((value(f, u) == 0) == has_factor)
        & implies(has_factor, (slope(f, u, v) == 0) == (value(L(p), v) == 0)),
        by=[
            k_clusters(p),
            product_means(n),
            forms.constant_one(u, v),
            partial_product(n - 1, p, v),
            exactly_one(n - 1, p),
            forms.degrees_add(before, n - 1, last, 1),
            forms.product_rule(before, last, u, v),
            forms.linear_gradient(last, u, v),
        ],
        fails=[without(exactly_one, instead=has_degree(last, 1))],
        base_fails=[without(forms.constant_one)],
    )


@lemma
def gradient(p: Point, v: Vector) -> Argument:
    """The product P of the k hyperplanes' forms has degree k and P(p) = 0, and ∇P(p)·v = 0 exactly
    when v is on p's hyperplane."""
    level = slope(P, at(p), v) == 0
    return Argument(
        show=has_degree(P, k) & (value(P, at(p)) == 0) & (level == (value(L(p), v) == 0)),
        by=[k_clusters(p), partial_product(k, p, v)],
        fails=[claiming(level), claiming(~level)],
    )


@lemma
def gradient_clusters(p: Point, q: Point) -> Argument:
    """If each point is on exactly one of k hyperplanes, and P is the product of their forms, then
    ∇P(p)·q = 0 exactly when the points p and q share a cluster."""
    return Argument(
        show=(slope(P, at(p), at(q)) == 0) == together(target, p, q),
        by=[gradient(p, at(q)), own_form(p, q)],
        fails=[claiming(slope(P, at(p), at(q)) == 0)],
    )


ENTRIES = [theorem("polynomial.theorem.gradient", gradient_clusters)]
