"""The default learner for each class and contract.

A learner's own results are for the class and contract that it declares. They say nothing of
whether `best_learner`, and so `run`, hands it another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product

from clusterproof.impl.learners.registry import best_learner
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.ledger.entry import Topic, exhaustive, refuted, unknown
from clusterproof.proofs.theorems.groundwork.classes import extent, listed
from clusterproof.proofs.theorems.shipped.declaration import Shipped, shipped_candidates
from clusterproof.proofs.theorems.small_problems import LINE
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.contract import Contract, Noisy, Truthful
from clusterproof.spec.errors import GameError, WrongClass
from clusterproof.spec.learner import name_of
from clusterproof.spec.problem import Problem

ENTRIES = Topic()


class _Namesake(AllPartitions):
    """A user's class that has a built-in's name, and means something else."""

    @property
    def name(self) -> str:
        return "intervals"


TRUTHFUL_CONTRACTS = (Truthful(), Noisy(1))
NOISY_CONTRACTS = (Noisy("99/100"), Noisy("3/4"), Noisy("1/2"), Noisy("1/10"))
_ADVICE = "the `default_on` of Shipped(…), in a learner's file under proofs/theorems"


def _contracts_like(contract: Contract) -> Sequence[Contract]:
    """The contracts that must have the same default as this one."""
    if contract in TRUTHFUL_CONTRACTS:
        return TRUTHFUL_CONTRACTS
    return NOISY_CONTRACTS if isinstance(contract, Noisy) else [contract]


def _cases() -> list[tuple[Problem, str | None]]:
    """Problems with their documented defaults. Where a class has none, `best_learner` refuses."""
    documented = [(p, name_of(each.learner)) for each in declared(Shipped) for p in each.default_on]
    documented.append((Problem(LINE, _Namesake(), 2), "Halving"))
    served = [
        (problem.under(contract), name)
        for problem, name in documented
        for contract in _contracts_like(problem.contract)
    ]
    covered = {(problem.concepts, problem.contract) for problem, _ in served}
    by_class = {problem.concepts: problem for problem, _ in documented}
    refused = [
        (by_class[concepts].under(contract), None)
        for concepts, contract in product(by_class, (*TRUTHFUL_CONTRACTS, *NOISY_CONTRACTS))
        if (concepts, contract) not in covered
    ]
    return [*served, *refused]


def _name_of_default(concepts: ConceptClass, contract: Contract) -> str | None:
    try:
        return name_of(best_learner(concepts, contract))
    except WrongClass:
        return None


@ENTRIES.claim(
    "defaults.finish",
    "for each class that a learner declares, and chosen contracts, `best_learner` gives the "
    "documented learner or refusal, and the learner finishes every game on a chosen problem",
    method="exploration",
)
def _defaults_finish() -> Finding:
    cases = _cases()
    kinds = {(type(problem.concepts), problem.contract) for problem, _ in cases}
    for claims in (each.claims for each in shipped_candidates()):
        concepts, contract = claims.concepts, _contracts_like(claims.contract)[0]
        if (type(concepts), contract) not in kinds and _name_of_default(concepts, contract):
            game = f"{concepts!r} under {contract!r}"
            return unknown(f"no default is documented for {game}; add a problem to {_ADVICE}")
    shapes, games, refusals = Counter[Size](), 0, 0
    for problem, documented in cases:
        concepts, contract = problem.concepts, problem.contract
        name = _name_of_default(concepts, contract)
        default = f"the default for {concepts!r} under {contract!r} is {name or 'a refusal'}"
        if name != documented:
            wrong = f"{default}, and should be {documented or 'a refusal'}"
            return refuted(f"{wrong}. If it is right, add such a problem to {_ADVICE}")
        if name is None:
            refusals += 1
            continue
        try:
            games += explore(best_learner(concepts, contract), problem).games
        except (GameError, WrongClass) as error:
            return refuted(f"{default}, which does not finish on {problem!r}: {error}")
        shapes[Size(problem.m, problem.dim, problem.k)] += 1
    problems = shapes.total()
    summary = f"all {games:,} games on {problems} chosen problems ({extent(shapes)})"
    counts = {"problems": problems, "games": games, "refusals": refusals}
    return exhaustive(summary, **counts, shapes=listed(shapes))
