"""Deciding a theorem with the solver. This is the one place that says `proved`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from clusterproof.proofs.kernel.enumeration import Enumerating
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.finite_models import small_model
from clusterproof.proofs.kernel.lemmas import Lemma
from clusterproof.proofs.kernel.obligations import Obligation, obligations, support
from clusterproof.proofs.kernel.pretty import counted, readable, spellings
from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import Bool, Function, subterms
from clusterproof.proofs.kernel.z3_solver import has_no_model, solve
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.spec.errors import Undecided

#: A countermodel's message gives this many of its values. Its scope gives them all.
_VALUES_SHOWN = 16
#: Each way to put each part of an obligation gets a few of Z3's steps, before any gets many.
_PART_EFFORTS = (60_000, 300_000, 2_000_000)


def prove(theorem: Lemma, heartbeat: Callable[[], None] = lambda: None) -> Finding:
    """Decide the theorem, after every lemma that it rests on.

    `heartbeat` is called before each obligation, to show that the work is getting somewhere.
    """
    lemmas, axioms = support(theorem)
    tally: Counter[str] = Counter()
    for lemma in lemmas:
        failure, counts = _discharge(lemma, heartbeat)
        if failure is not None and lemma is not theorem:
            detail = f"it rests on {lemma.name}, which is {failure.verdict}: {failure.detail}"
            return Finding(verdict=Verdict.UNKNOWN, detail=detail)
        if failure is not None:
            return failure
        tally += counts
    trusted = Counter(sorted(axiom.theory.kind for axiom in axioms))
    totals = {"obligation": tally["obligations"], **trusted}
    return Finding(
        verdict=Verdict.PROVED,
        summary=", ".join(counted(noun, count) for noun, count in totals.items()),
        scope={"lemmas": len(lemmas), "trusted": len(axioms), **tally},
    )


@cache  # Theorems share lemmas, and a worker lasts for one run.
def _discharge(lemma: Lemma, heartbeat: Callable[[], None]) -> tuple[Finding | None, Counter[str]]:
    tally: Counter[str] = Counter()
    for obligation in obligations(lemma):
        heartbeat()
        try:
            failure = _failure(obligation)
        except Undecided as error:
            failure = Finding(verdict=Verdict.UNKNOWN, detail=f"{obligation.name}: {error}")
        if failure:
            return replace(failure, scope={**failure.scope, "obligation": obligation.name}), tally
        kind = "obligations" if obligation.proof else "guards"
        tally.update({kind: 1, "mutants_refuted": len(obligation.mutants)})
    return None, tally


def _failure(obligation: Obligation) -> Finding | None:
    name = obligation.name
    if obligation.parts and sufficient_script(obligation) is None:
        raise Undecided("Z3 finds no proof")
    is_open = obligation.proof and not obligation.parts
    if is_open and (countermodel := _countermodel(obligation.proof)) is not None:
        values = _values(countermodel, obligation.proof)
        shown = ", ".join([f"{term} = {value}" for term, value in values.items()][:_VALUES_SHOWN])
        return Finding(
            verdict=Verdict.REFUTED,
            detail=f"{name} does not follow from what it assumes and cites. "
            f"Plain Python confirms this countermodel: {shown}",
            scope={"countermodel": values},
        )
    if obligation.premises and _example(obligation.premises) is None:
        detail = f"the premises of {name}, with its example if it has one, contradict each other"
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    for description, formulas in obligation.mutants:
        if _example(formulas) is None:
            detail = (
                f"{name} holds, but so does its mutant ({description}). "
                "It may not say what was meant; if it does, choose a mutant that is false"
            )
            return Finding(verdict=Verdict.UNKNOWN, detail=detail)
    return None


@cache  # An export asks for it again.
def sufficient_script(obligation: Obligation) -> Script | None:
    """A script of one of the obligation's parts that has no model, if Z3 finds one."""
    parts = [[obligation.proof[i] for i in positions] for positions in obligation.parts]
    ways = [cache(partial(way, part)) for part in parts for way in (Script, Enumerating)]
    for effort in _PART_EFFORTS:
        unfinished = []
        for way in ways:
            answer = has_no_model(way(), effort, patterns_only=type(way()) is Enumerating)
            if answer:
                return way()
            unfinished += [way] if answer is None else []
        ways = unfinished
    return None


def _countermodel(formulas: Sequence[Bool]) -> Structure | None:
    try:
        return solve(formulas)
    except Undecided:
        if (small := small_model(formulas)) is None:
            raise
        return small.structure


def _example(formulas: Sequence[Bool]) -> Structure | None:
    small = small_model(formulas)
    return small.structure if small else solve(formulas)


def _values(structure: Structure, formulas: Sequence[Bool]) -> dict[str, str]:
    """The value of each constant, and then of each symbol where it is applied to constants."""
    closed = [
        term
        for term in subterms(*reversed(formulas))
        if isinstance(term.op, Function)
        and all(t.op in structure.meanings for t in subterms(term) if isinstance(t.op, Function))
    ]
    closed.sort(key=lambda term: bool(term.args))
    names = spellings(*reversed(formulas))
    return {readable(term, names): str(structure.value(term)) for term in closed}
