"""What the paper says, and which of the ledger's results bear on each statement.

`claims` are patterns for whole ids, so a new result finds its place by its name.
"""

from __future__ import annotations

import fnmatch
from typing import NamedTuple


class Statement(NamedTuple):
    """A statement, and the ids of its results, less those in `but`."""

    title: str
    text: str
    claims: str
    but: str = ""

    def covers(self, claim: str) -> bool:
        """Whether the result with this id bears on the statement."""

        def among(patterns: str) -> bool:
            return any(fnmatch.fnmatchcase(claim.lower(), each) for each in patterns.split())

        return among(self.claims) and not among(self.but)


PARTS: dict[str, tuple[Statement, ...]] = {
    "The paper's results": (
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
            "algorithm1.* clusterfunctional.*",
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
            "algorithm2.* clusterhyperplanes.*",
            but="algorithm2.pigeonhole.* algorithm2.threshold",
        ),
        Statement(
            "The information-theoretic lower bound",
            "For k = 2, every learner needs Ω(log|C| / log m) queries.",
            "counting.* optimum.*",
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
    "Earlier results that the paper cites": (
        Statement(
            "Any finite class",
            "A version-space learner takes O(k log|C|) queries (Awasthi and Zadeh, improving on "
            "Balcan and Blum).",
            "halving.*",
            but="*half*space*",
        ),
        Statement(
            "Intervals, disjunctions and conjunctions",
            "Each has an efficient learner, conjunctions for constant k (Balcan and Blum).",
            "*interval* *disjunction* *conjunction*",
            but="*nois* optimum.* classes.*",
        ),
        Statement(
            "Rectangles",
            "They have an efficient learner (Awasthi and Zadeh).",
            "*rectangle*",
            but="classes.*",
        ),
        Statement(
            "A noisy teacher",
            "Learning is possible when a merge holds of only a fraction of each cluster (Awasthi "
            "and Zadeh).",
            "*nois*",
            but="contract.*",
        ),
    ),
    "The paper's open problems": (
        Statement(
            "A better algorithm for hyperplanes",
            "`ClusterPolynomial` takes at most C(k + d, d) − 1 queries, which is polynomial for "
            "constant d or for constant k.",
            "polynomial.* clusterpolynomial.*",
        ),
        Statement(
            "Half-spaces",
            "The results below are for fixed d. An efficient learner for general d is still open.",
            "*half*space*",
            but="classes.*",
        ),
    ),
    "The ground that the proofs stand on": (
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
            "Each textbook fact that a theorem trusts is evaluated on the real algebra.",
            "axioms.*",
        ),
    ),
}
