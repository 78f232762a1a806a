"""Algorithm 2 takes its model's steps, and the tuned learner takes steps that are proved safe."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

import networkx as nx

from clusterproof.impl.learners.hyperplanes.pigeonhole_learner import ClusterHyperplanes
from clusterproof.proofs.axioms import flats
from clusterproof.proofs.axioms.flats import Flat, Span, includes, span, spanned_by
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Model
from clusterproof.proofs.kernel.terms import Bool, constant, exists, implies
from clusterproof.proofs.ledger.conformance_entries import conformance, games, rules_of
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof as step
from clusterproof.proofs.theorems.algorithm2 import proof as loop
from clusterproof.proofs.theorems.algorithm2.pigeonhole_proof import State
from clusterproof.proofs.theorems.game import proof as game_proof
from clusterproof.proofs.theorems.game.conformance import described
from clusterproof.proofs.verdicts import Subject
from clusterproof.spec.algebra import affine_flats as exact
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.published.algorithm2 import Algorithm2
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
        step.d.op: game.problem.dim,
        step.spot: [span([vector]) for vector in vectors].__getitem__,
        step.hyperplane: lambda j: hulls[j] if j < len(hulls) else (),
        step.element: lambda s, a: s[a],
        step.clusters: cache(lambda s: Partition.from_labels(s).labels),
        step.elements_in: cache(lambda s, F: frozenset(s.index(E) for E in s if includes(F, E))),
    }


class _Watched(Algorithm2):
    """The printed algorithm, noting each flat that it comes to and each that changes H."""

    def __init__(self, problem: Problem) -> None:
        self.stages: list[Elements] = []
        self.collapsed: list[Span] = []
        self.turns: dict[Span, int] = {}
        super().__init__(problem)

    def _subspaces(self, i: int) -> Iterator[exact.Flat]:
        self.stages = self.stages or [self._elements()]
        for F in super()._subspaces(i):
            self.turns.setdefault(span(F.basis), len(self.collapsed))
            before = dict(self.H)
            yield F
            if before != self.H:
                self.collapsed.append(span(F.basis))
                self.stages.append(self._elements())

    def _elements(self) -> Elements:
        owned = ((nx.node_connected_component(self.G, a), F) for a, F in self.H.items())
        element = {a: span(F.basis) for members, F in owned for a in members}
        return tuple(element[a] for a in range(len(self.S)))

    def turn(self, F: Span) -> int:
        """A flat that the points do not span has its turn after the others of its dimension."""
        return self.turns.get(F, sum(len(each) <= len(F) for each in self.collapsed))


def printed() -> Iterator[Structure]:
    """The games of Algorithm 2, with the stages of its loop."""
    for game in games(Algorithm2, SETTINGS, 8, distinct=True):
        run, d = _Watched(game.problem), game.problem.dim
        # One point from outside the sample brings in flats that the code never looks at.
        some_flats = spanned_by([*run.S, (1,) * (d + 1)], d)
        course = {
            loop.steps.op: len(run.collapsed),
            loop.stage: run.stages.__getitem__,
            loop.collapsed: run.collapsed.__getitem__,
            loop.turn: run.turn,
        }
        yield described(game, {State: run.stages, Flat: some_flats}, _geometry(game) | course)


before, after = constant("before", State), constant("after", State)
newest = constant("newest", Point)
ONLINE = Model("online")


@ONLINE.rule
def inserts() -> Bool:
    """A new point stays an element of its own, or the flat that takes it in is safe to collapse."""
    F = step.element(after, newest)
    safely = exists(Point, lambda a: step.safe(before, F, a)) & step.collapses(before, F, after)
    return implies(before != after, safely)


@ONLINE.rule
def settled() -> Bool:
    """After each point, the state is sound and no proper flat is crowded."""
    return step.sound(after) & loop.sparse(after)


FINAL = Model("online")


@FINAL.rule
def proposes() -> Bool:
    """The first proposal is the clusters of the last state, which is sound and has no crowds."""
    return settled.formula & (game_proof.proposal(0) == step.clusters(after))


def _state(game: Transcript, m: int) -> Elements:
    """The tuned learner's elements after the first m points."""
    problem = Problem(list(game.problem.points)[:m], game.problem.concepts, game.problem.k)
    found = ClusterHyperplanes(problem).elements
    element = {a: span(each.flat.basis) for each in found for a in each.members}
    return tuple(element[a] for a in range(m))


def _after(game: Transcript, m: int, geometry: dict[Any, Any]) -> Structure:
    vectors = list(map(exact.homogeneous, game.problem.points))[:m]
    states = (*_state(game, m - 1), span(vectors[-1:])), _state(game, m)
    domains = {Point: range(m), State: states, Flat: spanned_by(vectors, game.problem.dim)}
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


ENTRIES = [
    conformance(
        "algorithm2.tie.printed",
        "On distinct points, the printed Algorithm 2 keeps its model's rules and invariants.",
        [*rules_of(loop.is_pure, loop.query_bound), loop.stays_sound, loop.passed_flats],
        printed,
        subject=Subject.PRINTED,
        seconds=1,
    ),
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
        [*rules_of(loop.from_a_sparse_state), proposes, game_proof.following_merges],
        tuned,
    ),
]
