"""`ClusterDisjunctions` and `ClusterConjunctions` play as their model does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from clusterproof.impl.game import play
from clusterproof.impl.learners.boolean import (
    DEAD,
    ClusterConjunctions,
    ClusterDisjunctions,
    TermGroups,
)
from clusterproof.proofs.axioms import sums
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int
from clusterproof.proofs.ledger.conformance_entries import conformance, games, rules_of
from clusterproof.proofs.theorems.earlier_learners import boolean_proof as model
from clusterproof.proofs.theorems.earlier_learners.boolean import long_late_decoy
from clusterproof.proofs.theorems.earlier_learners.moves_conformance import replayed
from clusterproof.proofs.theorems.game.conformance import described, named_pair
from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript


class _State(NamedTuple):
    """The leader of each term, or `DEAD`, and the term of each point."""

    groups: list[int]
    owners: list[int]

    def group(self, leader: int) -> frozenset[int]:
        return frozenset(x for x, its_leader in enumerate(self.groups) if its_leader == leader)


def _structure(make: Callable[[Problem], TermGroups], game: Transcript) -> Structure:
    """The groups and the owners are the learner's. All else is worked out from the definitions."""
    assert game.target is not None
    problem, labels, learner = game.problem, game.target.labels, make(game.problem)
    replay = replayed(game, learner, lambda: _State(*(row.tolist() for row in learner.now)))
    states, terms, points = replay.states, range(len(learner.terms)), range(problem.m)
    pairs = [named_pair(played.reply) for played in game.rounds]

    def satisfies(p: int, x: int) -> bool:
        # Literal i says that variable i is 1, and literal n + i that it is 0.
        row, n = problem.points[p], problem.dim
        return all(row[literal % n] == (literal < n) for literal in learner.terms[x])

    impure = frozenset(x for x in terms if len({labels[p] for p in points if satisfies(p, x)}) > 1)

    def leader(s: int, x: int) -> int:
        """A dead term keeps the leader that it had, which is itself."""
        return x if states[s].groups[x] == DEAD else states[s].groups[x]

    def named_groups(s: int) -> list[int]:
        return sorted(leader(s, states[s].owners[p]) for p in pairs[replay.cause(s)])

    @cache
    def upper_half(s: int) -> frozenset[int]:
        chosen = named_groups(s)[0]
        return states[s].group(chosen) - states[s + 1].group(chosen)

    def halvings_left(s: int, x: int) -> int:
        state = states[s]
        if state.groups[x] == DEAD or x not in impure:
            return 0
        mixed = len({labels[p] for p in points if state.owners[p] == x}) > 1
        return halvings(len(state.group(state.groups[x]) if mixed else terms))

    meanings = {
        model.all_terms.op: frozenset(terms),
        model.impure.op: impure,
        model.satisfies: satisfies,
        model.true_label: labels.__getitem__,
        model.named: lambda t, p: any(p in game.rounds[t].proposal.cluster_of(q) for q in pairs[t]),
        model.live: lambda s, x: states[s].groups[x] != DEAD,
        model.leader: leader,
        model.owner: lambda s, p: states[s].owners[p],
        model.group: lambda s, x: states[s].group(x),
        model.chosen: lambda s: named_groups(s)[0],
        model.other: lambda s: min(upper_half(s), default=named_groups(s)[1]),
        model.upper_half: upper_half,
        model.leaders: lambda s: tuple(int(states[s].groups[x] == x) for x in terms),
        model.halvings_left: lambda s: tuple(halvings_left(s, x) for x in terms),
    }
    domains = {model.Term: terms, model.Point: points, Int: range(len(states) + 1)}
    return described(game, domains, sums.MEANINGS | replay.meanings() | meanings)


def structures() -> Iterator[Structure]:
    """The games that the model is evaluated on."""
    for learner, concepts, sizes in (
        (ClusterDisjunctions, Disjunctions(), [(8, 4, 2), (8, 5, 3)]),
        (ClusterConjunctions, Conjunctions(), [(8, 4, 2), (7, 3, 3)]),
    ):
        for game in games(learner, [(concepts, *size) for size in sizes], 4):
            yield _structure(learner, game)
        # Drawn games seldom split a group of several terms. These do, at odd and at even sizes.
        for decoy in (long_late_decoy(concepts, n) for n in (6, 7)):
            game = play(learner, decoy.problem, decoy.target, teacher=decoy.teacher)
            yield _structure(learner, game)


ENTRIES = [
    conformance(
        "boolean.tie",
        "ClusterDisjunctions and ClusterConjunctions keep their model's rules and invariant.",
        [*rules_of(model.boolean_bound), model.invariant, model.boolean_bound],
        structures,
    )
]
