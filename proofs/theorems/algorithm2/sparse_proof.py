"""Once no proper flat is crowded, few elements are left to merge, whatever order led there."""

from __future__ import annotations

from clusterproof.proofs.axioms import flats, partitions, powers, sets
from clusterproof.proofs.axioms.flats import Flat, dim, inside
from clusterproof.proofs.axioms.game import k, k_clusters, pure, target
from clusterproof.proofs.axioms.partitions import Point, heads
from clusterproof.proofs.axioms.powers import power
from clusterproof.proofs.axioms.sets import fullest, labelled, member, size, subset
from clusterproof.proofs.kernel.lemmas import Argument, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Int, between, forall, implies
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.library.classes import on_its_own, proper
from clusterproof.proofs.library.flats import clusters_means, elements_in_means
from clusterproof.proofs.library.symbols import (
    Elements,
    cluster_count,
    clusters,
    d,
    element,
    elements_in,
    hyperplane,
)
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof as step
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole
from clusterproof.proofs.theorems.algorithm2.pigeonhole_proof import collapses, crowded, sound
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import played, proposal, queries, surplus


def sparse(s: Elements) -> Bool:
    """No flat of dimension less than d is crowded."""
    return forall(Flat, lambda F: implies(dim(F) < d, ~crowded(s, F)))


@lemma
def one_element(s: Elements, F: Flat) -> Argument:
    """A flat that includes no element but itself is not crowded."""
    only_itself = forall(Point, lambda a: implies(inside(element(s, a), F), element(s, a) == F))
    return Argument(
        given=[k >= 1, only_itself],
        show=~crowded(s, F),
        by=[
            elements_in_means(s, F),
            clusters_means(s),
            partitions.heads_means(clusters(s)),
            partitions.points_are_numbered(),
            sets.two_members(elements_in(s, F)),
            powers.powers_grow(k, dim(F), dim(F)),
        ],
        fails=[without(only_itself)],
    )


@lemma
def points_are_not_crowded(s: Elements, F: Flat) -> Argument:
    """A flat that is a point, or is empty, is never crowded."""
    return Argument(
        given=[k >= 1, sound(s), low := dim(F) <= 0],
        show=~crowded(s, F),
        by=[one_element(s, F), on_its_own(...), flats.proper_subflat(..., ...)],
        fails=[without(low, instead=dim(F) <= 1)],
    )


@lemma
def collapse_crowds_nothing(s: Elements, F: Flat, after: Elements, G: Flat) -> Argument:
    """No flat includes more elements after a collapse than before it."""
    return Argument(
        given=[collapses(s, F, after)],
        show=size(elements_in(after, G)) <= size(elements_in(s, G)),
        by=[
            *(elements_in_means(each, G) for each in (s, after)),
            *(clusters_means(each) for each in (s, after)),
            *(partitions.heads_means(clusters(each)) for each in (s, after)),
            flats.transitive(..., F, G),
            sets.subset_size(elements_in(after, G), elements_in(s, G)),
        ],
        fails=[claiming(size(elements_in(after, G)) >= size(elements_in(s, G)))],
    )


@lemma
def one_is_not_surplus(s: Elements, j: Int, a: Point) -> Argument:
    """If hyperplane j has a surplus element, it has one that is not: that of its first point."""
    P, held = clusters(s), elements_in(s, hyperplane(j))
    extra = labelled(surplus(P), target, j)
    return Argument(
        given=[sound(s), some := member(a, extra)],
        show=~subset(held, extra),
        by=[
            step.sound_is_pure(s),
            elements_in_means(s, hyperplane(j)),
            partitions.has_a_head(target, a),
            partitions.heads_means(P),
            partitions.heads_means(target),
            sets.minus_means(heads(P), heads(target)),
            sets.labelled_means(surplus(P), target, j),
        ],
        fails=[without(some)],
    )


@lemma
def surplus_of_one_cluster(s: Elements, j: Int) -> Argument:
    """If hyperplane j is not crowded, fewer than k^(d−1) of its elements are surplus."""
    P, plane = clusters(s), hyperplane(j)
    extra = labelled(surplus(P), target, j)
    return Argument(
        given=[sound(s), between(0, j, k), sparse := ~crowded(s, plane)],
        show=size(extra) < power(k, d - 1),
        by=[
            one_is_not_surplus(s, j, ...),
            proper(j),
            elements_in_means(s, plane),
            sets.minus_means(heads(P), heads(target)),
            sets.labelled_means(surplus(P), target, j),
            sets.subset_size(extra, elements_in(s, plane)),
            sets.size_is_natural(extra),
            powers.powers_grow(k, dim(plane), d - 1),
        ],
        fails=[without(sparse)],
    )


@lemma
def few_to_merge(s: Elements) -> Argument:
    """In a sound state with no crowded flat, at most k^d − k elements are surplus. So it has at
    most that many more clusters than the target."""
    P = clusters(s)
    extra, most = surplus(P), power(k, d) - k
    j = fullest(extra, target, k)
    return Argument(
        given=[d >= 1, sound(s), is_sparse := sparse(s)],
        show=(size(extra) <= most) & (cluster_count(P) <= cluster_count(target) + most),
        by=[
            k_clusters(...),
            pigeonhole(extra, target, k, power(k, d - 1) - 1),
            powers.power_means(k, d),
            proper(j),
            surplus_of_one_cluster(s, j),
            sets.minus_means(heads(P), heads(target)),
            sets.union_size(heads(target), extra, heads(P)),
        ],
        fails=[without(is_sparse)],
        example=[k == 2],
    )


@lemma
def from_a_sparse_state(s: Elements, t: Int) -> Argument:
    """If each element lies in its points' hyperplane, and no proper i-flat includes more than k^i,
    then following merges stays pure and takes at most k^d − k + 1 queries."""
    return Argument(
        given=[d >= 1, sound(s), is_sparse := sparse(s), proposal(0) == clusters(s), played(t)],
        show=pure(proposal(t)) & (queries <= power(k, d) - k + 1),
        by=[
            step.sound_is_pure(s),
            game.following_merges(t),
            game.surplus_bounds_queries(),
            few_to_merge(s),
        ],
        fails=[without(is_sparse)],
        example=[k == 2],
    )


ENTRIES = [theorem("algorithm2.theorem.any_order", from_a_sparse_state)]
