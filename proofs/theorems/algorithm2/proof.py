"""Algorithm 2 is pure and takes at most k^d − k + 1 queries, for all k, d and m.

The loop's time is counted in collapses: `stage(t)` is H after t of them, and `turn(F)` is how many
were made before the loop first came to F. So the flats that it merely passes take no time.
"""

from __future__ import annotations

from clusterproof.proofs.axioms import flats, partitions, powers, sets
from clusterproof.proofs.axioms.flats import Flat, dim, inside
from clusterproof.proofs.axioms.partitions import Point, heads, refines
from clusterproof.proofs.axioms.powers import power
from clusterproof.proofs.axioms.sets import fullest, labelled, member, size, subset
from clusterproof.proofs.kernel.lemmas import Argument, Model, claiming, lemma, without
from clusterproof.proofs.kernel.terms import Bool, Function, Int, between, constant, forall, implies
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof as step
from clusterproof.proofs.theorems.algorithm2.pigeonhole_instances import pigeonhole
from clusterproof.proofs.theorems.algorithm2.pigeonhole_proof import (
    State,
    clusters,
    collapses,
    crowded,
    d,
    element,
    elements_in,
    hyperplane,
    sound,
    spot,
)
from clusterproof.proofs.theorems.game import proof as game
from clusterproof.proofs.theorems.game.proof import (
    first,
    k,
    played,
    proposal,
    pure,
    queries,
    surplus,
    target,
)

steps = constant("steps", Int)
stage = Function("stage", [Int], State)
collapsed = Function("collapsed", [Int], Flat)
turn = Function("turn", [Flat], Int)


def sparse(s: State) -> Bool:
    """No flat of dimension less than d is crowded."""
    return forall(Flat, lambda F: implies(dim(F) < d, ~crowded(s, F)))


LOOP = Model("algorithm2")


@LOOP.rule
def starts(a: Point) -> Bool:
    """At first H is the sample: each point is its own element."""
    return (steps >= 0) & (element(stage(0), a) == spot(a))


@LOOP.rule
def collapses_crowded(t: Int) -> Bool:
    """Each step collapses a crowded flat whose dimension is from 1 to d − 1."""
    s, F = stage(t), collapsed(t)
    return implies(
        between(0, t, steps), between(1, dim(F), d) & crowded(s, F) & collapses(s, F, stage(t + 1))
    )


@LOOP.rule
def visits(F: Flat) -> Bool:
    """The loop comes to each flat of dimension 1 to d − 1, and collapses it if it is crowded."""
    t = turn(F)
    return implies(
        between(1, dim(F), d),
        between(0, t, steps + 1) & implies(crowded(stage(t), F), (t < steps) & (collapsed(t) == F)),
    )


@LOOP.rule
def ascends(t: Int, F: Flat) -> Bool:
    """The loop comes to every flat of one dimension before it collapses any of a higher one."""
    return implies(between(0, t, steps) & between(1, dim(F), dim(collapsed(t))), turn(F) <= t)


@LOOP.rule
def proposes() -> Bool:
    """The first proposal is the clusters of H when the loop is over."""
    return proposal(0) == clusters(stage(steps))


@lemma
def one_element(s: State, F: Flat) -> Argument:
    """A flat that includes no element but itself is not crowded."""
    only_itself = forall(Point, lambda a: implies(inside(element(s, a), F), element(s, a) == F))
    return Argument(
        given=[k >= 1, only_itself],
        show=~crowded(s, F),
        by=[
            step.elements_in_means(s, F),
            step.clusters_means(s),
            partitions.heads_means(clusters(s)),
            partitions.points_are_numbered(),
            sets.two_members(elements_in(s, F)),
            powers.powers_grow(k, dim(F), dim(F)),
        ],
        fails=[without(only_itself)],
    )


@lemma
def points_are_not_crowded(s: State, F: Flat) -> Argument:
    """A flat that is a point, or is empty, is never crowded."""
    return Argument(
        given=[k >= 1, sound(s), low := dim(F) <= 0],
        show=~crowded(s, F),
        by=[one_element(s, F), step.on_its_own(...), flats.proper_subflat(..., ...)],
        fails=[without(low, instead=dim(F) <= 1)],
    )


@lemma
def collapse_crowds_nothing(s: State, F: Flat, after: State, G: Flat) -> Argument:
    """No flat includes more elements after a collapse than before it."""
    return Argument(
        given=[collapses(s, F, after)],
        show=size(elements_in(after, G)) <= size(elements_in(s, G)),
        by=[
            *(step.elements_in_means(each, G) for each in (s, after)),
            *(step.clusters_means(each) for each in (s, after)),
            *(partitions.heads_means(clusters(each)) for each in (s, after)),
            flats.transitive(..., F, G),
            sets.subset_size(elements_in(after, G), elements_in(s, G)),
        ],
        fails=[claiming(size(elements_in(after, G)) >= size(elements_in(s, G)))],
    )


@lemma(induction="t")
def passed_flats(t: Int, F: Flat) -> Argument:
    """Once the loop has passed a flat, that flat is never crowded again."""
    passed = (turn(F) < t) | (turn(F) == t) & ((t == steps) | (collapsed(t) != F))
    return Argument(
        given=[k >= 1, between(0, t, steps + 1), between(1, dim(F), d), passed],
        show=~crowded(stage(t), F),
        by=[
            visits(F),
            passed_flats(t - 1, F),
            collapses_crowded(t - 1),
            one_element(stage(t), F),
            collapse_crowds_nothing(stage(t - 1), collapsed(t - 1), stage(t), F),
        ],
        fails=[without(passed)],
        base_fails=[without(passed)],
    )


@lemma(induction="t")
def stays_sound(t: Int) -> Argument:
    """Every stage is sound, because the flat that is collapsed is a lowest crowded one."""
    before, anyone = stage(t - 1), first(0)
    return Argument(
        given=[between(0, t, steps + 1)],
        show=sound(stage(t)),
        by=[
            starts(...),
            step.on_its_own(...),
            flats.reflexive(...),
            stays_sound(t - 1),
            game.k_clusters(anyone),
            collapses_crowded(t - 1),
            ascends(t - 1, ...),
            passed_flats(t - 1, ...),
            points_are_not_crowded(before, ...),
            step.safe_collapse(before, collapsed(t - 1), stage(t), anyone),
        ],
        fails=[without(ascends)],
        base_fails=[without(starts)],
        example=[k == 2],
    )


@lemma
def is_pure(t: Int) -> Argument:
    """On distinct points, each on exactly one hyperplane, Algorithm 2's proposals are pure."""
    return Argument(
        given=[played(t)],
        show=pure(proposal(t)),
        by=[
            starts(first(0)),
            stays_sound(steps),
            step.sound_is_pure(stage(steps)),
            proposes(),
            game.following_merges(t),
        ],
        fails=[claiming(refines(target, proposal(t)))],
    )


@lemma
def one_is_not_surplus(s: State, j: Int, a: Point) -> Argument:
    """If hyperplane j has a surplus element, it has one that is not: that of its first point."""
    P, held = clusters(s), elements_in(s, hyperplane(j))
    extra = labelled(surplus(P), target, j)
    return Argument(
        given=[sound(s), some := member(a, extra)],
        show=~subset(held, extra),
        by=[
            step.sound_is_pure(s),
            step.elements_in_means(s, hyperplane(j)),
            partitions.has_a_head(target, a),
            partitions.heads_means(P),
            partitions.heads_means(target),
            sets.minus_means(heads(P), heads(target)),
            sets.labelled_means(surplus(P), target, j),
        ],
        fails=[without(some)],
    )


@lemma
def surplus_of_one_cluster(s: State, j: Int) -> Argument:
    """If hyperplane j is not crowded, fewer than k^(d−1) of its elements are surplus."""
    P, plane = clusters(s), hyperplane(j)
    extra = labelled(surplus(P), target, j)
    return Argument(
        given=[sound(s), between(0, j, k), sparse := ~crowded(s, plane)],
        show=size(extra) < power(k, d - 1),
        by=[
            one_is_not_surplus(s, j, ...),
            step.proper(j),
            step.elements_in_means(s, plane),
            sets.minus_means(heads(P), heads(target)),
            sets.labelled_means(surplus(P), target, j),
            sets.subset_size(extra, elements_in(s, plane)),
            sets.size_is_natural(extra),
            powers.powers_grow(k, dim(plane), d - 1),
        ],
        fails=[without(sparse)],
    )


@lemma
def from_a_sparse_state(s: State, t: Int) -> Argument:
    """If each element lies in its points' hyperplane, and no proper i-flat includes more than k^i,
    then following merges stays pure and takes at most k^d − k + 1 queries."""
    extra = surplus(proposal(0))
    j = fullest(extra, target, k)
    return Argument(
        given=[d >= 1, sound(s), is_sparse := sparse(s), proposal(0) == clusters(s), played(t)],
        show=pure(proposal(t)) & (queries <= power(k, d) - k + 1),
        by=[
            step.sound_is_pure(s),
            game.following_merges(t),
            game.surplus_bounds_queries(),
            game.k_clusters(...),
            pigeonhole(extra, target, k, power(k, d - 1) - 1),
            powers.power_means(k, d),
            step.proper(j),
            surplus_of_one_cluster(s, j),
        ],
        fails=[without(is_sparse)],
        example=[k == 2],
    )


@lemma
def ends_sparse() -> Argument:
    """When the loop is over, H is sound and no proper flat is crowded."""
    end = stage(steps)
    return Argument(
        show=sound(end) & sparse(end),
        by=[
            starts(first(0)),
            game.k_clusters(first(0)),
            stays_sound(steps),
            visits(...),
            passed_flats(steps, ...),
            points_are_not_crowded(end, ...),
        ],
        fails=[without(visits)],
        example=[k == 2],
    )


@lemma
def query_bound() -> Argument:
    """On distinct points, each on exactly one hyperplane, Algorithm 2 takes at most k^d − k + 1
    queries."""
    return Argument(
        given=[queries >= 1, d >= 1],
        show=queries <= power(k, d) - k + 1,
        by=[ends_sparse(), proposes(), from_a_sparse_state(stage(steps), 0)],
        fails=[claiming(queries <= power(k, d) - k)],
        example=[k == 2],
    )


ENTRIES = [
    theorem("algorithm2.theorem.pure", is_pure, PAPER, seconds=0.6),
    theorem("algorithm2.theorem.queries", query_bound, seconds=0.6),
    theorem("algorithm2.theorem.any_order", from_a_sparse_state),
]
