"""What the paper says, and which of the ledger's results bear on each statement.

This order is the order of `verify` and of docs/claims.md. A topic outside the paper declares its
`Statement` in its own file.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase

from clusterproof.proofs.ledger.catalogue import declared


class Part(StrEnum):
    """The headings of the index, in order."""

    PAPER = "The paper's results"
    EARLIER = "Earlier results that the paper cites"
    OPEN = "The paper's open problems"
    OTHER = "Other results"
    GROUND = "The ground that the proofs stand on"


@dataclass(frozen=True)
class Statement:
    """Something that is claimed, and the results that bear on it.

    `claims` are patterns for their whole ids, in order and in any case. `part` says where the
    statement goes, if a topic declares it.
    """

    title: str
    text: str
    claims: str
    part: Part = Part.OTHER


class Index:
    """The statements of each part: those listed below, and then the topics' own, by title."""

    def __init__(self) -> None:
        parts = {part: list(_LISTED.get(part, ())) for part in Part}
        for statement in sorted(declared(Statement), key=lambda each: each.title):
            parts[statement.part].append(statement)
        self.parts = {part: statements for part, statements in parts.items() if statements}
        self._patterns = [
            (pattern, statement)
            for statements in self.parts.values()
            for statement in statements
            for pattern in statement.claims.lower().split()
        ]

    def place(self, claim: str) -> int:
        """The number of the first pattern that the id matches, or else one past the last."""
        matching = (n for n, (p, _) in enumerate(self._patterns) if fnmatchcase(claim.lower(), p))
        return next(matching, len(self._patterns))

    def statement_of(self, claim: str) -> Statement | None:
        """The statement on which the result with this id bears."""
        place = self.place(claim)
        return self._patterns[place][1] if place < len(self._patterns) else None


_LISTED = {
    Part.PAPER: (
        Statement(
            "The game",
            "A learner proposes clusterings, and a teacher answers each with accept, split or "
            "merge. The paper uses the facts below without stating them.",
            "game.*",
        ),
        Statement(
            "The teacher's contract",
            "A split names an impure cluster. A merge names two clusters of which one target "
            "cluster holds all or, for a noisy teacher, a fraction η of each.",
            "contract.*",
        ),
        Statement(
            "Parity and linear functionals",
            "Algorithm 1 clusters the level sets of a linear functional over a finite field "
            "efficiently. Each merge gives an equation for the secret, and each proposal is pure.",
            "algorithm1.theorem.* algorithm1.* ClusterFunctional.*",
        ),
        Statement(
            "The parity example",
            "On seven points of {0, 1}⁴, three merges lead to the target.",
            "slides.*",
        ),
        Statement(
            "The pigeonhole step",
            "k + 1 collinear points share a cluster, and the argument repeats in each dimension.",
            "algorithm2.pigeonhole.* algorithm2.threshold",
        ),
        Statement(
            "Hyperplanes",
            "Algorithm 2 clusters k hyperplanes efficiently, for constant d. After the pigeonhole "
            "steps, it needs to follow only a few merges.",
            "algorithm2.theorem.* algorithm2.tie.* algorithm2.* ClusterHyperplanes.*",
        ),
        Statement(
            "The information-theoretic lower bound",
            "For k = 2, every learner needs Ω(log|C| / log m) queries.",
            "counting.theorem.* counting.* optimum.*",
        ),
        Statement(
            "The cryptographic lower bound",
            "If strong enough pseudorandom functions exist, some class cannot be clustered "
            "efficiently: a learner for it would tell them from random functions.",
            "reduction.*",
        ),
        Statement(
            "Its corollaries",
            "If factoring is hard, TC⁰ circuits and polynomial-size formulas cannot be clustered "
            "efficiently. If logspace has pseudorandom functions, nor can polynomial-size DFAs.",
            "corollary.*",
        ),
    ),
    Part.GROUND: (
        Statement(
            "The declared bounds",
            "Games are held to the bounds that the learners declare, so each must be the formula "
            "that its results state.",
            "bounds.*",
        ),
        Statement(
            "The concept classes",
            "Games are played on the targets that a class lists, draws or admits, so these must "
            "be the targets of its definition.",
            "classes.*",
        ),
        Statement(
            "The referee",
            "A learner that keeps its claims stays green under a referee that objects to too "
            "little, so the referee is tried on learners that just keep them and just break them.",
            "referee.*",
        ),
        Statement(
            "The default learners",
            "A learner's results cover the classes and contracts that it declares, so it must be "
            "the default only where it works.",
            "defaults.*",
        ),
        Statement(
            "Axioms",
            "Each textbook fact or contract that a theorem trusts is evaluated on real objects.",
            "axioms.*",
        ),
        Statement(
            "The ledger",
            "A check that is left out cannot fail, so the ledger looks for what is missing.",
            "ledger.*",
        ),
    ),
}
