"""The tuned learner collapses in another order than Algorithm 2, by steps that are proved safe."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.proofs.axioms import flats
from clusterproof.proofs.axioms.flats import Flat, Span, includes, span, spanned_by
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Model
from clusterproof.proofs.kernel.terms import Bool, constant, exists, implies
from clusterproof.proofs.ledger.conformance_entries import conformance, games, rules_of
from clusterproof.proofs.library import classes
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.flats import clusters_means, elements_in_means
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof as step
from clusterproof.proofs.theorems.algorithm2 import sparse_proof
from clusterproof.proofs.theorems.game import proof as game_proof
from clusterproof.proofs.theorems.game.conformance import described
from clusterproof.spec.algebra import affine_flats as exact
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

#: A real state: each point's element.
Elements = tuple[Span, ...]

SETTINGS = [(Hyperplanes(), m, d, k) for m, d, k in ((7, 2, 2), (9, 2, 3), (8, 3, 2))]


def _geometry(game: Transcript) -> dict[Any, Any]:
    """The hull of each target cluster stands for its hyperplane, which the model allows."""
    assert game.target is not None
    vectors = list(map(exact.homogeneous, game.problem.points))
    hulls = [span(vectors[i] for i in cluster) for cluster in game.target]
    return flats.MEANINGS | {
        s.d.op: game.problem.dim,
        s.spot: [span([vector]) for vector in vectors].__getitem__,
        s.hyperplane: lambda j: hulls[j] if j < len(hulls) else (),
        s.element: lambda H, a: H[a],
        s.clusters: cache(lambda H: Partition.from_labels(H).labels),
        s.elements_in: cache(lambda H, F: frozenset(H.index(E) for E in H if includes(F, E))),
    }


before, after = constant("before", s.Elements), constant("after", s.Elements)
newest = constant("newest", Point)
ONLINE = Model("online")


@ONLINE.rule
def inserts() -> Bool:
    """A new point stays an element of its own, or the flat that takes it in is safe to collapse."""
    F = s.element(after, newest)
    safely = exists(Point, lambda a: step.safe(before, F, a)) & step.collapses(before, F, after)
    return implies(before != after, safely)


@ONLINE.rule
def settled() -> Bool:
    """After each point, the state is sound and no proper flat is crowded."""
    return step.sound(after) & sparse_proof.sparse(after)


FINAL = Model("online")


@FINAL.rule
def proposes() -> Bool:
    """The first proposal is the clusters of the last state, which is sound and has no crowds."""
    return settled.formula & (game_proof.proposal(0) == s.clusters(after))


def _state(game: Transcript, m: int) -> Elements:
    """The tuned learner's elements after the first m points."""
    problem = Problem(list(game.problem.points)[:m], game.problem.concepts, game.problem.k)
    found = ClusterHyperplanes(problem).elements
    element = {a: span(each.flat.basis) for each in found for a in each.members}
    return tuple(element[a] for a in range(m))


def _after(game: Transcript, m: int, geometry: dict[Any, Any]) -> Structure:
    vectors = list(map(exact.homogeneous, game.problem.points))[:m]
    states = (*_state(game, m - 1), span(vectors[-1:])), _state(game, m)
    domains = {Point: range(m), s.Elements: states, Flat: spanned_by(vectors, game.problem.dim)}
    moment = {before.op: states[0], after.op: states[1], newest.op: m - 1}
    return described(game, domains, geometry | moment)


def insertions() -> Iterator[Structure]:
    """Each moment at which the tuned learner takes in a point, seen on the points so far."""
    for game in games(ClusterHyperplanes, SETTINGS, 20):
        geometry = _geometry(game)
        yield from (_after(game, m, geometry) for m in range(2, game.problem.m + 1))


def tuned() -> Iterator[Structure]:
    """The games of the tuned learner."""
    for game in games(ClusterHyperplanes, SETTINGS, 8):
        yield _after(game, game.problem.m, _geometry(game))


#: These are axioms among the flats of the library. Here they are tried on flats from FLINT.
_GEOMETRY = [
    classes.exactly_one,
    classes.on_its_own,
    classes.proper,
    clusters_means,
    elements_in_means,
]
ENTRIES = [
    conformance(
        "algorithm2.tie.tuned_steps",
        "Each step of ClusterHyperplanes is a collapse of the kind that is proved safe.",
        ONLINE.axioms,
        insertions,
        noun="step",
        seconds=1,
    ),
    conformance(
        "algorithm2.tie.tuned",
        "ClusterHyperplanes meets the premises of algorithm2.theorem.any_order.",
        [
            *rules_of(sparse_proof.from_a_sparse_state),
            *_GEOMETRY,
            proposes,
            game_proof.following_merges,
        ],
        tuned,
    ),
]
