"""What a theorem is said to trust, and when that is too little for its proof to be green."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from clusterproof.proofs.kernel.lemmas import Lemma, Theory
from clusterproof.proofs.kernel.obligations import support
from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.verdicts import Heading, Report, Result, Subject, Verdict
from clusterproof.spec.errors import InputError

SOLVER = "Z3, when it answers that a formula has no model"


def theorem_heading(claim: str, theorem: Lemma, source: str) -> Heading:
    """What the theorem states, and all that it trusts, read off the graph of its lemmas."""
    lemmas, axioms = support(theorem)
    by_induction = any(each.induction is not None for each in lemmas)
    return Heading(
        claim=claim,
        statement=theorem.text,
        source=source,
        subject=Subject.MODEL,
        method="Z3, with induction" if by_induction else "Z3",
        trusts=(*(f"{axiom.theory.kind} {axiom.name}: {axiom.text}" for axiom in axioms), SOLVER),
        lemmas=tuple(each.name for each in lemmas[:-1]),
    )


def without_failed_axioms(report: Report, tested: Mapping[str, Collection[str]]) -> Report:
    """The report, where a proof is unknown if the test of an axiom that it trusts is not green.

    `tested` gives the names of the facts that a result tests, by its id.
    """
    failed_tests = {
        f"axiom {name}: ": test
        for test in report
        if not test.ok
        for name in tested.get(test.claim, ())
    }

    def judged(proof: Result) -> Result:
        for axiom, test in failed_tests.items():
            if any(trusted.startswith(axiom) for trusted in proof.trusts):
                detail = f"it follows from its axioms, but {test.claim} is {test.verdict}"
                return replace(proof, verdict=Verdict.UNKNOWN, summary="", detail=detail)
        return proof

    results = (judged(each) if each.verdict is Verdict.PROVED else each for each in report)
    return replace(report, results=tuple(results))


def require_apart(name: str, theories: Iterable[Theory]) -> None:
    """Theories are tested apart, so two about one symbol could both pass and yet contradict."""
    owners: dict[object, Theory] = {}
    for theory in theories:
        script = Script([axiom.formula for axiom in theory.axioms])
        for thing in (*script.symbols, *script.sorts):
            if (owner := owners.setdefault(thing, theory)) is not theory:
                raise InputError(
                    f"{name} rests on the theories {owner.name} and {theory.name}, which both "
                    f"speak of {script.names[thing]}; put their axioms in one theory, so that "
                    "its examples show that they hold together"
                )
