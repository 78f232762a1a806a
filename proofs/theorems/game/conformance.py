"""A real game as a structure of the model, whose teacher is the one that the contract defines."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, assert_never

from clusterproof.proofs.axioms import powers
from clusterproof.proofs.axioms.partitions import MEANINGS, Point
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.axioms.testing import GameStructure
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.terms import Int, Sort
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.proofs.ledger.conformance_entries import conformance
from clusterproof.proofs.theorems.game import proof as model
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Accept, Merge, Reply, Split, reply_naming
from clusterproof.spec.transcript import Transcript


def contract_meanings(target: Partition) -> dict[Any, Any]:
    """What the model's teacher may say, as decided by the specification's own rule."""
    partition = cache(Partition.from_labels)

    def allowed(labels: tuple[int, ...], *points: int) -> bool:
        return TRUTHFUL.allows(reply_naming(partition(labels), points), partition(labels), target)

    symbols = (model.may_accept, model.may_split, model.may_merge)
    return MEANINGS | {model.target.op: target.labels} | dict.fromkeys(symbols, allowed)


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
        model.k.op: problem.k,
        model.queries.op: len(rounds),
        model.proposal: proposals.__getitem__,
        model.is_split: lambda t: isinstance(rounds[t].reply, Split),
        model.first: lambda t: pairs[t][0],
        model.second: lambda t: pairs[t][1],
    }
    everything = contract_meanings(game.target) | powers.MEANINGS | course | dict(meanings)
    return GameStructure(common | dict(domains), everything, game)


def targets() -> Iterator[Structure]:
    """Each partition of up to four points as the target, with every proposal."""
    for m in range(1, 5):
        proposals = [each.labels for each in partitions(m, m)]
        for target in partitions(m, m):
            yield Structure({Point: range(m), Labelling: proposals}, contract_meanings(target))


ENTRIES = [
    conformance(
        "game.tie.contract",
        "The proofs and the game loop agree on which replies are legal.",
        model.CONTRACT.axioms,
        targets,
        noun="target",
        seconds=0.1,
    )
]
