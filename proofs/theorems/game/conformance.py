"""A real game as a structure of the model, whose teacher is the one that the contract defines."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, assert_never

from clusterproof.proofs.axioms import game as theory
from clusterproof.proofs.axioms import powers
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.axioms.testing import GameStructure
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int, Sort
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.conformance_entries import conformance
from clusterproof.proofs.theorems.game import proof as model
from clusterproof.spec.replies import Accept, Merge, Reply, Split
from clusterproof.spec.transcript import Transcript


def named_pair(reply: Reply) -> tuple[int, int]:
    """The first point of each cluster that a reply names."""
    match reply:
        case Merge(first, second):
            return min(first), min(second)
        case Split(cluster):
            return min(cluster), min(cluster)
        case Accept():
            return 0, 0
        case _:
            assert_never(reply)


def described(
    game: Transcript, domains: Mapping[Sort, Any], meanings: Mapping[Any, Any]
) -> Structure:
    """The game as a structure, with a learner's own sorts and symbols added."""
    assert game.target is not None
    rounds, problem = list(game.rounds), game.problem
    proposals = [played.proposal.labels for played in rounds]
    pairs = [named_pair(played.reply) for played in rounds]
    common: dict[Sort, Any] = {
        Point: range(problem.m),
        Labelling: SampleOf(proposals, lambda labels: isinstance(labels, tuple)),
        Int: range(max(len(rounds), problem.k, problem.m) + 1),
    }
    course = {
        model.queries.op: len(rounds),
        model.proposal: proposals.__getitem__,
        model.is_split: lambda t: isinstance(rounds[t].reply, Split),
        model.first: lambda t: pairs[t][0],
        model.second: lambda t: pairs[t][1],
    }
    everything = theory.meanings(game.target, problem.k) | powers.MEANINGS | course | dict(meanings)
    return GameStructure(common | dict(domains), everything, game)


ENTRIES = [
    conformance(
        "game.tie.contract",
        "The proofs and the game loop agree on which replies are legal.",
        theory.CONTRACT.axioms,
        theory.small_targets,
        noun="target",
        seconds=0.1,
    )
]
