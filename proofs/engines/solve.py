"""Deciding lemmas with the solver, and testing axioms on real structures."""

from __future__ import annotations

import math
import random
import reprlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product, starmap
from typing import Any

from clusterproof.proofs.lemmas import Fact, Lemma
from clusterproof.proofs.notation import readable, spellings
from clusterproof.proofs.obligations import Obligation, obligations, support
from clusterproof.proofs.small_models import small_model
from clusterproof.proofs.solver import solve
from clusterproof.proofs.structures import Structure
from clusterproof.proofs.terms import Bool, Function, all_of, subterms
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.inside import journal
from clusterproof.spec.errors import Undecided

#: How many instances of a fact are tried in one structure. Past this, they are drawn at random.
MAX_INSTANCES = 1500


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


def evaluate(facts: Sequence[Fact], structures: Iterable[Structure], noun: str) -> Finding:
    """Evaluate the facts in each structure. One whose condition is never met is vacuous."""
    met, tried = dict.fromkeys(facts, 0), 0
    for tried, structure in enumerate(structures, 1):
        journal.beat()
        for fact in facts:
            formula = fact.formula
            guard, body = formula.args if formula.op == "=>" else (all_of([]), formula)
            applies, holds = (structure.function(part, fact.parameters) for part in (guard, body))
            for values in _instances(fact, structure, tried):
                if applies(*values):
                    met[fact] += 1
                    if not holds(*values):
                        return _broken(fact, values, structure)
    if idle := [fact.name for fact, count in met.items() if not count]:
        detail = f"no {noun} meets the condition of {', '.join(idle)}"
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    return Finding(
        verdict=Verdict.SAMPLED,
        summary=f"{_counted('instance', sum(met.values()))} in {_counted(noun, tried)}",
        scope={f"{noun}s": tried, "instances": {fact.name: count for fact, count in met.items()}},
    )


def _instances(fact: Fact, structure: Structure, seed: int) -> Iterator[Sequence[Any]]:
    domains = [structure.domain(type(parameter)) for parameter in fact.parameters]
    if math.prod(map(len, domains)) <= MAX_INSTANCES:
        return product(*domains)
    rng = random.Random(seed)
    return zip(*(rng.choices(domain, k=MAX_INSTANCES) for domain in domains), strict=True)


def _broken(fact: Fact, values: Sequence[Any], structure: Structure) -> Finding:
    pairs = zip(fact.parameters, values, strict=True)
    where = ", ".join(f"{readable(parameter)} = {reprlib.repr(v)}" for parameter, v in pairs)
    return Finding(
        verdict=Verdict.REFUTED,
        detail=f"{fact.name} is false{where and f' at {where}'}. It says: {fact.text}",
        counterexample=structure.game,
    )
