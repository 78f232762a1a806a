"""Deciding lemmas with the solver, and testing axioms on real structures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from functools import cache
from itertools import starmap

from clusterproof.proofs.axioms.fact_check import FactCheck, Failed
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.finite_models import small_model
from clusterproof.proofs.kernel.lemmas import Fact, Lemma
from clusterproof.proofs.kernel.obligations import Obligation, obligations, support
from clusterproof.proofs.kernel.smtlib import brief, readable, spellings
from clusterproof.proofs.kernel.terms import Bool, Function, subterms
from clusterproof.proofs.kernel.values import SampleOf, shown
from clusterproof.proofs.kernel.z3_solver import solve
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import Undecided

#: How many random choices of numbers an axiom gets in each structure.
DRAWS = 600


def prove(theorem: Lemma) -> Finding:
    """Decide the theorem, after every lemma that it rests on."""
    lemmas, axioms = support(theorem)
    tally: Counter[str] = Counter()
    for lemma in lemmas:
        failure, counts = _discharge(lemma)
        if failure is not None and lemma is not theorem:
            detail = f"it rests on {lemma.name}, which is {failure.verdict}: {failure.detail}"
            return Finding(verdict=Verdict.UNKNOWN, detail=detail)
        if failure is not None:
            return failure
        tally += counts
    counted = {"obligation": tally["obligations"], **Counter(sorted(a.theory.kind for a in axioms))}
    return Finding(
        verdict=Verdict.PROVED,
        summary=", ".join(starmap(_counted, counted.items())),
        scope={"lemmas": len(lemmas), "trusted": len(axioms), **tally},
    )


def _counted(noun: str, count: int) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@cache  # Theorems share lemmas, and a worker lasts for one run.
def _discharge(lemma: Lemma) -> tuple[Finding | None, Counter[str]]:
    tally: Counter[str] = Counter()
    for obligation in obligations(lemma):
        journal.beat()
        try:
            if failure := _failure(obligation):
                return failure, tally
        except Undecided as error:
            return Finding(verdict=Verdict.UNKNOWN, detail=f"{obligation.name}: {error}"), tally
        tally.update(obligations=1, mutants_refuted=len(obligation.mutants))
    return None, tally


def _failure(obligation: Obligation) -> Finding | None:
    name = obligation.name
    if (countermodel := _countermodel(obligation.proof)) is not None:
        values = _values(countermodel, obligation.proof)
        shown = ", ".join(f"{term} = {value}" for term, value in list(values.items())[:16])
        return Finding(
            verdict=Verdict.REFUTED,
            detail=f"{name} does not follow from what it assumes and cites. "
            f"Plain Python confirms this countermodel: {shown}",
            scope={"countermodel": values},
        )
    if _example(obligation.premises) is None:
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


def evaluate(
    facts: Sequence[Fact], structures: Iterable[Structure], noun: str, draws: int = DRAWS
) -> Finding:
    """Evaluate the facts in each structure. One with a condition that is never met is vacuous.

    `draws` is how many random choices of numbers each fact gets in each structure.
    """
    checks, tried = [FactCheck(fact) for fact in facts], 0
    sampled: set[str] = set()
    for tried, structure in enumerate(structures, 1):
        sampled |= {s.__name__ for s, d in structure.domains.items() if isinstance(d, SampleOf)}
        for check in checks:
            journal.beat()
            try:
                check.run(structure, tried, draws)
            except Failed as failure:
                return failure.finding
            except Exception as error:
                detail = f"{check.fact.name} cannot be evaluated in {noun} {tried}: {error}"
                return Finding(verdict=Verdict.UNKNOWN, detail=detail)
    if not tried:
        return Finding(verdict=Verdict.VACUOUS, detail=f"there is no {noun} to try; list one")
    if idle := [f"{c.fact.name} ({brief(c.unmet[0], 120)})" for c in checks if c.unmet]:
        detail = f"no {noun} meets the condition of {', '.join(idle)}; list values that do"
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    instances = {check.fact.name: check.met for check in checks}
    summary = f"{_counted('instance', sum(instances.values()))} in {_counted(noun, tried)}"
    scope = {f"{noun}s": tried, "instances": instances, **_numbers_scope(checks)}
    scope |= {"sampled_sorts": sorted(sampled)} if sampled else {}
    return Finding(verdict=Verdict.SAMPLED, summary=summary + _numbers_summary(checks), scope=scope)


def _numbers_scope(checks: Sequence[FactCheck]) -> dict[str, object]:
    """The span of each fact's numbers where its condition was met, and where cost cut it short."""
    numbers = {
        check.fact.name: ", ".join(
            f"{readable(check.fact.parameters[i])} from {shown(low)} to {shown(high)}"
            for i, (low, high) in check.spans.items()
        )
        for check in checks
        if check.spans
    }
    too_costly = {check.fact.name: min(check.stops) for check in checks if check.stops}
    return {key: v for key, v in (("numbers", numbers), ("too_costly_at", too_costly)) if v}


def _numbers_summary(checks: Sequence[FactCheck]) -> str:
    ends = [end for check in checks for span in check.spans.values() for end in span]
    if not ends:
        return ""
    stops = [stop for check in checks for stop in check.stops]
    cut_short = f" (a costly meaning stopped at {_rounded(min(stops))})" if stops else ""
    return f", on numbers from {_rounded(min(ends))} to {_rounded(max(ends))}{cut_short}"


def _rounded(number: int | Fraction) -> str:
    """To three figures, towards zero, so as never to say more than was tried."""
    return f"{Context(3, ROUND_DOWN).divide(number.numerator, number.denominator):g}"
