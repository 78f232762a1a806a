"""`ClusterPolynomial` takes fewer than C(k + d, d) queries: each merge costs V a dimension."""

from __future__ import annotations

from clusterproof.proofs.axioms import polynomials as forms
from clusterproof.proofs.axioms.game import k, k_clusters
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.polynomials import (
    all_forms,
    binomial,
    d,
    dim,
    height,
    joined,
    steep,
)
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Int, between
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import first, played, queries, rejected, second
from clusterproof.proofs.theorems.polynomial import purity_proof as learner
from clusterproof.proofs.theorems.polynomial.gradient_proof import P, at, gradient
from clusterproof.proofs.theorems.polynomial.purity_proof import V, added, flat, grower, rest, steps


@lemma(induction="j")
def never_rises(i: Int, j: Int) -> Argument:
    """No step raises dim V."""
    new = joined(flat(j - 1, grower(j - 1)), added(j - 1))
    return Argument(
        given=[in_order := between(0, i, j + 1), j <= steps],
        show=dim(V(j)) <= dim(V(i)),
        by=[
            never_rises(i, j - 1),
            learner.grows(j - 1),
            forms.vanishing_means(V(j - 1), new, P),
            forms.subspace_dimension(V(j), V(j - 1), P),
        ],
        fails=[without(learner.grows)],
        base_fails=[without(in_order)],
    )


@lemma
def merge_costs_a_dimension(t: Int) -> Argument:
    """Some f in V had ∇f(p)·q ≠ 0, or p and q would have been joined. The merge removes it."""
    i, u, v = rest(t), at(first(t)), at(second(t))
    f, old = steep(V(i), u, v), flat(i, first(t))
    new = joined(old, added(i))
    return Argument(
        given=[rejected(t)],
        show=dim(V(rest(t + 1))) < dim(V(i)),
        by=[
            learner.is_pure(t),
            game.only_merges(t),
            learner.proposes(t),
            learner.rests(t),
            forms.tangent_means(V(i), u, v, f),
            learner.learns(t),
            learner.proposes(t + 1),
            learner.grows(i),
            learner.invariant(i),
            forms.spans_hold(u, old, added(i)),
            forms.spans_hold(v, old, added(i)),
            forms.level_along(f, new, u, v),
            forms.vanishing_means(V(i), new, f),
            forms.subspace_dimension(V(i + 1), V(i), f),
            never_rises(i + 1, rest(t + 1)),
        ],
        fails=[without(learner.rests)],
    )


@lemma(induction="t")
def falls(t: Int) -> Argument:
    """By round t, V has lost at least t dimensions."""
    return Argument(
        given=[played(t)],
        show=dim(V(rest(t))) + t <= dim(V(0)),
        by=[
            learner.proposes(t),
            never_rises(0, rest(t)),
            falls(t - 1),
            merge_costs_a_dimension(t - 1),
        ],
        fails=[without(merge_costs_a_dimension)],
        base_fails=[claiming(dim(V(rest(t))) < dim(V(0)))],
    )


@lemma
def dimension_bound(p: Point) -> Argument:
    """If each point is on exactly one hyperplane, the polynomial learner takes at most
    dim V ≤ C(k + d, d) − 1 queries, where V is the forms of degree k that vanish on the sample."""
    last = queries - 1
    return Argument(
        given=[queries >= 1],
        show=(queries <= dim(V(0))) & (dim(V(0)) <= binomial(k + d, d) - 1),
        by=[
            falls(last),
            learner.proposes(last),
            learner.invariant(rest(last)),
            gradient(p, at(p)),
            forms.non_zero_member(P, k, V(rest(last))),
            k_clusters(p),
            learner.flats_start(p),
            learner.forms_start(height(k)),
            forms.height_means(k, at(p)),
            forms.all_forms_means(height(k), k),
            forms.subspace_dimension(V(0), all_forms(k), height(k)),
        ],
        fails=[claiming(queries < dim(V(0)))],
    )


ENTRIES = [theorem("polynomial.theorem.queries", dimension_bound)]
