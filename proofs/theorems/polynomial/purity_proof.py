"""`ClusterPolynomial` is pure, for all k, d and m.

Each point has a flat, which grows in steps, and V is the forms of degree k that vanish on all the
flats. The invariant is that each flat lies in its point's hyperplane, so that P stays in V.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import game as contract
from clusterproof.proofs.axioms import polynomials as forms
from clusterproof.proofs.axioms.game import k, k_clusters, pure, target
from clusterproof.proofs.axioms.partitions import Point, refines, together
from clusterproof.proofs.axioms.polynomials import (
    Form,
    Forms,
    Span,
    all_forms,
    among,
    finite,
    joined,
    line,
    non_root,
    on,
    subspace,
    tangent,
    value,
    vanishing,
    zero_on,
)
from clusterproof.proofs.axioms.sets import label
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    between,
    choose,
    constant,
    forall,
    implies,
)
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import (
    first,
    is_split,
    played,
    proposal,
    rejected,
    second,
)
from clusterproof.proofs.theorems.polynomial.gradient_proof import (
    L,
    P,
    at,
    gradient,
    own_form,
    zero_factor,
)

steps = constant("steps", Int)
flat, V = Function("flat", [Int, Point], Span), Function("V", [Int], Forms)
# Step i joins `added` to the flat of `grower`. It may come from `source`, or from round `cause`.
grower, added = Function("grower", [Int], Point), Function("added", [Int], Span)
source, cause = Function("source", [Int], Point), Function("cause", [Int], Int)
#: How many steps have been taken when round t's proposal is made.
rest = Function("rest", [Int], Int)


def follows(i: Int, t: Int) -> Bool:
    """Step i adds one side of round t's merge to the other."""
    return (grower(i) == first(t)) & (added(i) == line(at(second(t))))


def sound(i: Int) -> Bool:
    """Each point is on its flat, and the flat lies in the point's hyperplane."""
    return forall(Point, lambda p: on(at(p), flat(i, p)) & zero_on(L(p), flat(i, p)))


POLYNOMIAL = Model("polynomial")


@POLYNOMIAL.rule
def flats_start(p: Point) -> Bool:
    """At first each flat is its point, a vector whose last coordinate is not zero."""
    return (flat(0, p) == line(at(p))) & finite(at(p))


@POLYNOMIAL.rule
def forms_start(f: Form) -> Bool:
    """At first V is the space of the forms of degree k that vanish on the sample."""
    vanishes = forall(Point, lambda p: value(f, at(p)) == 0)
    return subspace(V(0), all_forms(k)) & (among(f, V(0)) == (among(f, all_forms(k)) & vanishes))


@POLYNOMIAL.rule
def grows(i: Int) -> Bool:
    """A step makes one point's flat larger, and V is made to vanish on the new flat."""
    p, new = grower(i), joined(flat(i, grower(i)), added(i))
    changes = forall(Point, lambda q: flat(i + 1, q) == choose(q == p, new, flat(i, q)))
    return implies(between(0, i, steps), changes & (V(i + 1) == vanishing(V(i), new)))


@POLYNOMIAL.rule
def reasons(i: Int) -> Bool:
    """A step adds to p's flat the tangent of V at p; or q's flat, if one of p and q is on the
    other's; or a point that the teacher has merged with p."""
    p, q, t = grower(i), source(i), cause(i)
    touches = added(i) == tangent(V(i), at(p))
    meets = (added(i) == flat(i, q)) & (on(at(q), flat(i, p)) | on(at(p), flat(i, q)))
    merges = rejected(t) & ~is_split(t) & follows(i, t)
    return implies(between(0, i, steps), touches | meets | merges)


@POLYNOMIAL.rule
def proposes(t: Int) -> Bool:
    """A proposal joins p and q exactly when q is on p's flat."""
    i = rest(t)
    clusters = forall(Point, lambda p, q: together(proposal(t), p, q) == on(at(q), flat(i, p)))
    return implies(played(t), between(0, i, steps + 1) & clusters)


@POLYNOMIAL.rule
def rests(t: Int) -> Bool:
    """No proposal is made while a point is on the tangent at p and is not yet on p's flat."""
    i = rest(t)
    closed = forall(
        Point, lambda p, q: implies(on(at(q), tangent(V(i), at(p))), on(at(q), flat(i, p)))
    )
    return implies(played(t), closed)


@POLYNOMIAL.rule
def learns(t: Int) -> Bool:
    """The first step after a merge request follows it."""
    return implies(rejected(t) & ~is_split(t), follows(rest(t), t) & (rest(t) < rest(t + 1)))


@lemma
def on_a_sound_flat(i: Int, p: Point, q: Point) -> Argument:
    """A point on p's flat is in p's target cluster."""
    return Argument(
        given=[is_sound := sound(i), on(at(q), flat(i, p))],
        show=together(target, p, q),
        by=[forms.zero_on_means(L(p), flat(i, p), at(q)), own_form(p, q)],
        fails=[without(is_sound)],
    )


@lemma
def safe_to_add(i: Int) -> Argument:
    """Whatever a step adds lies in the growing point's hyperplane."""
    p, q, t = grower(i), source(i), cause(i)
    stray, merged = non_root(L(p), added(i)), second(t)
    return Argument(
        given=[between(0, i, steps), sound(i), kept := among(P, V(i))],
        show=zero_on(L(p), added(i)),
        by=[
            reasons(i),
            forms.zero_on_means(L(p), added(i), stray),
            forms.tangent_means(V(i), at(p), stray, P),
            gradient(p, stray),
            on_a_sound_flat(i, p, q),
            on_a_sound_flat(i, q, p),
            game.teacher(t),
            contract.merge(proposal(t), p, merged),
            own_form(p, merged),
            forms.linear_zeros(L(p), at(merged), added(i), added(i)),
        ],
        fails=[without(kept)],
    )


@lemma
def product_vanishes(p: Point, S: Span) -> Argument:
    """P is zero on every flat that lies in one of the hyperplanes."""
    v = non_root(P, S)
    return Argument(
        given=[in_one := zero_on(L(p), S)],
        show=zero_on(P, S),
        by=[
            k_clusters(p),
            forms.zero_on_means(P, S, v),
            forms.zero_on_means(L(p), S, v),
            zero_factor(k, label(target, p), v),
        ],
        fails=[without(in_one)],
    )


@lemma
def starts_sound(p: Point) -> Argument:
    """At first, each flat holds its point and lies in its hyperplane."""
    S = flat(0, p)
    return Argument(
        show=on(at(p), S) & zero_on(L(p), S),
        by=[
            flats_start(p),
            forms.spans_hold(at(p), S, S),
            own_form(p, p),
            forms.linear_zeros(L(p), at(p), S, S),
        ],
        fails=[without(flats_start)],
    )


@lemma(induction="i")
def invariant(i: Int) -> Argument:
    """After every step the flats are sound, and P is in V."""
    p = grower(i - 1)
    old, more = flat(i - 1, p), added(i - 1)
    return Argument(
        given=[between(0, i, steps + 1)],
        show=sound(i) & among(P, V(i)),
        by=[
            starts_sound(...),
            forms_start(P),
            gradient(..., at(p)),
            forms.all_forms_means(P, k),
            invariant(i - 1),
            grows(i - 1),
            safe_to_add(i - 1),
            own_form(p, p),
            forms.spans_hold(at(p), old, more),
            forms.linear_zeros(L(p), at(p), old, more),
            product_vanishes(p, joined(old, more)),
            forms.vanishing_means(V(i - 1), joined(old, more), P),
        ],
        fails=[without(safe_to_add)],
        base_fails=[without(forms_start)],
    )


@lemma
def is_pure(t: Int) -> Argument:
    """If each point is on exactly one hyperplane, the polynomial learner's proposals are pure."""
    return Argument(
        given=[played(t)],
        show=pure(proposal(t)),
        by=[proposes(t), invariant(rest(t)), on_a_sound_flat(rest(t), ..., ...)],
        fails=[claiming(refines(target, proposal(t)))],
    )


ENTRIES = [theorem("polynomial.theorem.pure", is_pure)]
