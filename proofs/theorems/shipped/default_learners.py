"""The default learner for each class and contract.

A learner's own results are for the class and contract that it declares. They say nothing of
whether `best_learner`, and so `run`, hands it another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product

from clusterproof.impl.learners.registry import best_learner
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.ledger.entry import DERIVED, Topic
from clusterproof.proofs.theorems.groundwork.classes import extent, listed
from clusterproof.proofs.verdicts import Finding, Subject, Verdict
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import Contract, Noisy, Truthful
from clusterproof.spec.errors import GameError, WrongClass
from clusterproof.spec.learner import name_of
from clusterproof.spec.problem import Problem

ENTRIES = Topic(89)


class _Namesake(AllPartitions):
    """A user's class that has a built-in's name, and means something else."""

    @property
    def name(self) -> str:
        return "intervals"


_LINE = [[2], [0], [3], [1]]
_SQUARE = [[1, 0], [0, 0], [1, 1], [0, 1]]
#: A problem of each class, its documented default, and that under noise if it has one.
DEFAULTS: list[tuple[Problem, str, str | None]] = [
    (Problem(_SQUARE, Parity()), "ClusterFunctional", "ClusterFunctional"),
    (Problem(_SQUARE, Linear(3)), "ClusterFunctional", "ClusterFunctional"),
    (Problem(_SQUARE, Hyperplanes(), 2), "ClusterPolynomial", "ClusterPolynomial"),
    (Problem(_LINE, Intervals(), 2), "ClusterIntervals", "ClusterNoisyIntervals"),
    (Problem(_SQUARE, Rectangles(), 3), "ClusterRectangles", None),
    (Problem(_SQUARE, Disjunctions(), 2), "ClusterDisjunctions", None),
    (Problem(_SQUARE, Conjunctions(), 3), "ClusterConjunctions", None),
    (Problem(_SQUARE, HalfSpaces()), "ClusterHalfSpaces", None),
    (Problem(_LINE, AllPartitions(), 3), "Halving", None),
    (Problem(_LINE, _Namesake(), 2), "Halving", None),
]
TRUTHFUL_CONTRACTS = (Truthful(), Noisy(1))
NOISY_CONTRACTS = (Noisy("99/100"), Noisy("3/4"), Noisy("1/2"), Noisy("1/10"))


def _cases() -> Iterator[tuple[Problem, str | None]]:
    contracts = (*TRUTHFUL_CONTRACTS, *NOISY_CONTRACTS)
    for (problem, truthful, noisy), contract in product(DEFAULTS, contracts):
        yield problem.under(contract), noisy if contract in NOISY_CONTRACTS else truthful


def _name_of_default(concepts: ConceptClass, contract: Contract) -> str | None:
    try:
        return name_of(best_learner(concepts, contract))
    except WrongClass:
        return None


@ENTRIES.claim(
    "defaults.finish",
    "for each class that a learner declares, and chosen contracts, `best_learner` gives the "
    "documented learner or refusal, and the learner finishes every game on a chosen problem",
    source=DERIVED,
    subject=Subject.CODE,
    method="exploration",
)
def _defaults_finish() -> Finding:
    shapes, games, refusals = Counter[Size](), 0, 0
    for problem, documented in _cases():
        concepts, contract = problem.concepts, problem.contract
        name = _name_of_default(concepts, contract)
        default = f"the default for {concepts!r} under {contract!r} is {name or 'a refusal'}"
        if name != documented:
            detail = f"{default}, and should be {documented or 'a refusal'}"
            return Finding(verdict=Verdict.REFUTED, detail=detail)
        if name is None:
            refusals += 1
            continue
        try:
            games += explore(best_learner(concepts, contract), problem).games
        except (GameError, WrongClass) as error:
            detail = f"{default}, which does not finish on {problem!r}: {error}"
            return Finding(verdict=Verdict.REFUTED, detail=detail)
        shapes[Size(problem.m, problem.dim, problem.k)] += 1
    problems = shapes.total()
    summary = f"all {games:,} games on {problems} chosen problems ({extent(shapes)})"
    scope = {"problems": problems, "games": games, "refusals": refusals, "shapes": listed(shapes)}
    return Finding(verdict=Verdict.EXHAUSTIVE, summary=summary, scope=scope)
