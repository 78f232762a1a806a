"""The model's teacher is the one that the specification defines."""

from __future__ import annotations

from collections.abc import Iterator

from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.ledger.conformance_entries import contract_meanings, tie
from clusterproof.proofs.ledger.entry import Topic
from clusterproof.proofs.theorems.game.proof import CONTRACT
from clusterproof.spec.concepts.concept_class import partitions


def targets() -> Iterator[Structure]:
    """Each partition of up to four points as the target, with every proposal."""
    for m in range(1, 5):
        proposals = [each.labels for each in partitions(m, m)]
        for target in partitions(m, m):
            yield Structure({Point: range(m), Labelling: proposals}, contract_meanings(target))


ENTRIES = Topic(11)
ENTRIES.append(
    tie(
        "game.tie.contract",
        "The proofs and the game loop agree on which replies are legal.",
        CONTRACT.axioms,
        targets,
        noun="target",
        seconds=0.1,
    )
)
