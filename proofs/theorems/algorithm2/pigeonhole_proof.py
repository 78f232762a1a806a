"""The pigeonhole step of Algorithm 2, for flats of every dimension and every k.

A state gives each point the flat that is its element of H. Collapsing a flat F replaces the
elements inside F by F itself. The invariant is that each element lies in its points' hyperplane.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import flats, game, powers, sets
from clusterproof.proofs.axioms.flats import Flat, dim, inside, meet
from clusterproof.proofs.axioms.game import k, pure, target
from clusterproof.proofs.axioms.partitions import Point, together
from clusterproof.proofs.axioms.powers import power
from clusterproof.proofs.axioms.sets import fullest, label, labelled, size
from clusterproof.proofs.kernel.lemmas import Argument, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, between, choose, forall, implies
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.library.classes import exactly_one
from clusterproof.proofs.library.flats import clusters_means, elements_in_means
from clusterproof.proofs.library.symbols import (
    Elements,
    clusters,
    element,
    elements_in,
    hyperplane,
    spot,
)
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole


def sound(s: Elements) -> Bool:
    """Each point lies on its element, and its element lies in the point's own hyperplane."""
    return forall(
        Point,
        lambda a: (
            inside(spot(a), element(s, a)) & inside(element(s, a), hyperplane(label(target, a)))
        ),
    )


def crowded(s: Elements, F: Flat) -> Bool:
    """F includes more than k^i elements, where i is its dimension."""
    return size(elements_in(s, F)) > power(k, dim(F))


def none_lower(s: Elements, F: Flat) -> Bool:
    """F is at least a line, and no flat of lower dimension is crowded."""
    return (dim(F) >= 1) & forall(Flat, lambda G: implies(dim(G) < dim(F), ~crowded(s, G)))


def collapses(s: Elements, F: Flat, after: Elements) -> Bool:
    """`after` is s with the elements inside F replaced by F."""
    return forall(
        Point, lambda a: element(after, a) == choose(inside(element(s, a), F), F, element(s, a))
    )


def safe(s: Elements, F: Flat, a: Point) -> Bool:
    """F is a lowest crowded flat, or is the element of a already."""
    return crowded(s, F) & none_lower(s, F) | (element(s, a) == F)


@lemma
def one_label(s: Elements, a: Point, j: Int) -> Argument:
    """If a point's element lies in hyperplane j, then the point's label is j."""
    return Argument(
        given=[sound(s), between(0, j, k), inside(element(s, a), hyperplane(j))],
        show=label(target, a) == j,
        by=[flats.transitive(spot(a), element(s, a), hyperplane(j)), exactly_one(a, j)],
        fails=[without(exactly_one)],
    )


@lemma
def thin_slice(s: Elements, F: Flat, j: Int) -> Argument:
    """A hyperplane that does not include F cuts it in a lower flat, which has few elements."""
    cut, share = meet(F, hyperplane(j)), labelled(elements_in(s, F), target, j)
    return Argument(
        given=[sound(s), k >= 1, none_lower(s, F), across := ~inside(F, hyperplane(j))],
        show=size(share) <= power(k, dim(F) - 1),
        by=[
            flats.meet_means(..., F, hyperplane(j)),
            flats.reflexive(cut),
            flats.proper_subflat(cut, F),
            elements_in_means(s, F),
            elements_in_means(s, cut),
            sets.labelled_means(elements_in(s, F), target, j),
            sets.subset_size(share, elements_in(s, cut)),
            powers.powers_grow(k, dim(cut), dim(F) - 1),
        ],
        fails=[without(across)],
        example=[k == 2],
    )


@lemma
def crowded_flat(s: Elements, F: Flat) -> Argument:
    """If each element lies in its points' hyperplane, an i-flat with i ≥ 1 includes more than k^i
    elements, and no lower j-flat includes more than k^j, then the i-flat lies in one of the k
    hyperplanes."""
    held = elements_in(s, F)
    j = fullest(held, target, k)
    return Argument(
        given=[sound(s), k >= 1, enough := crowded(s, F), lowest := none_lower(s, F)],
        show=between(0, j, k) & inside(F, hyperplane(j)),
        by=[
            game.k_clusters(...),
            powers.power_means(k, dim(F)),
            pigeonhole(held, target, k, power(k, dim(F) - 1)),
            thin_slice(s, F, j),
        ],
        fails=[
            without(enough, instead=size(held) >= power(k, dim(F))),
            without(lowest, instead=dim(F) >= 1),
        ],
        example=[k == 2],
    )


@lemma
def collapse_in_a_hyperplane(s: Elements, F: Flat, after: Elements, j: Int) -> Argument:
    """Collapsing a flat that lies in a hyperplane keeps the state sound."""
    return Argument(
        given=[
            sound(s),
            collapses(s, F, after),
            between(0, j, k),
            fits := inside(F, hyperplane(j)),
        ],
        show=sound(after),
        by=[flats.transitive(..., ..., ...), one_label(s, ..., j)],
        fails=[without(fits)],
    )


@lemma
def safe_collapse(s: Elements, F: Flat, after: Elements, a: Point) -> Argument:
    """Collapsing a lowest crowded flat, or a flat that is an element already, keeps each element
    inside its points' hyperplane."""
    allowed = safe(s, F, a)
    return Argument(
        given=[sound(s), allowed, collapses(s, F, after)],
        show=sound(after),
        by=[
            game.k_clusters(a),
            crowded_flat(s, F),
            collapse_in_a_hyperplane(s, F, after, fullest(elements_in(s, F), target, k)),
            collapse_in_a_hyperplane(s, F, after, label(target, a)),
        ],
        fails=[without(allowed, instead=crowded(s, F))],
        example=[k == 2],
    )


@lemma
def same_element(s: Elements, a: Point, b: Point) -> Argument:
    """In a sound state, points with the same element have the same label."""
    return Argument(
        given=[is_sound := sound(s), element(s, a) == element(s, b)],
        show=together(target, a, b),
        by=[game.k_clusters(b), one_label(s, a, label(target, b))],
        fails=[without(is_sound)],
    )


@lemma
def sound_is_pure(s: Elements) -> Argument:
    """A sound state's clusters are pure."""
    return Argument(
        given=[is_sound := sound(s)],
        show=pure(clusters(s)),
        by=[clusters_means(s), same_element(s, ..., ...)],
        fails=[without(is_sound)],
    )


ENTRIES = [
    theorem("algorithm2.pigeonhole.flats", crowded_flat, PAPER),
    theorem("algorithm2.pigeonhole.collapse", safe_collapse, PAPER),
]
