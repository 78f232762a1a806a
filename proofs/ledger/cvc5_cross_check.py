"""Asking cvc5 the questions on which Z3 is trusted, and having it check its own proofs.

This is the one module that uses cvc5.
"""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from clusterproof.proofs.ledger.export_smtlib import Query
from clusterproof.proofs.verdicts import Report, Result, Verdict
from clusterproof.proofs.workers.pool import Pool
from clusterproof.proofs.workers.supervisor import Job, Outcome
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.errors import InputError

#: cvc5's resource limit, and the seconds after which it is killed for overrunning that.
EFFORT, PATIENCE = 1_000_000, 20
AGREES, GAVE_UP = "agrees", "gave up"
CHECKED, PARTLY_CHECKED, FAILED = "checked", "partly checked", "failed"

SOLVING = {"rlimit": str(EFFORT), "full-saturate-quant": "true", "verbosity": "-1"}
#: Tried in turn. Matching loses its way in some obligations of source, where enumeration does not.
#: cvc5's steps grow ever slower as it loses its way, so the long try also has a limit of time.
TRIES = (
    {"rlimit": str(EFFORT // 10)},
    {"rlimit": str(EFFORT // 10), "e-matching": "false"},
    {"tlimit-per": "4000"},
)
PROVING = {
    "produce-proofs": "true",
    "check-proofs": "true",
    # Without this, `check-proofs` puts the proof together and checks few of its steps.
    "proof-check": "lazy",
    # In a coarser proof, a step may rest on the very rewriter that found it.
    "proof-granularity": "dsl-rewrite",
}
#: How the names begin of the rules that cvc5's checker takes on trust, or leaves to the solver.
TRUSTED_RULES = ("TRUST", "MACRO_", "SUBS", "SAT_", "DRAT_")


class Review(NamedTuple):
    """cvc5's opinion of one obligation and, if it answered unsat, what became of its proof."""

    opinion: str
    proof: str | None = None
    steps: int = 0
    trusted_steps: int = 0


def require_cvc5() -> None:
    """Raise `InputError` unless the optional solver is installed."""
    if importlib.util.find_spec("cvc5") is None:
        raise InputError(
            "--cross-check needs cvc5; install the extra with pip install 'clusterproof[cvc5]'"
        )


def review_script(script: str) -> Review:
    """What cvc5 makes of a script that should have no model, and of its own proof that it has none.

    Call this in a worker: cvc5 ends the process if the proof fails its check.
    """
    for options in TRIES:
        try:
            _, answer = _solved(script, SOLVING | options)
        except RuntimeError as error:
            return Review(f"cannot read it: {error}")
        if not answer.startswith("unknown"):
            break
    else:
        return Review(GAVE_UP)
    if answer != "unsat":
        return Review(f"disagrees, and answers {answer}")
    # Proofs slow the search and change it, so the answer is had without them, and handed over.
    keep(unproved := Review(AGREES, GAVE_UP))
    search = {name: value for name, value in options.items() if "limit" not in name}
    solver, answer = _solved(script, SOLVING | search | PROVING)
    if answer.startswith("unknown"):
        return unproved
    if answer != "unsat":
        return _failed_proof(f"answered {answer}")
    rules = _rules_in(solver.getProof())
    trusted = sum(rule.startswith(TRUSTED_RULES) for rule in rules)
    return Review(AGREES, PARTLY_CHECKED if trusted else CHECKED, len(rules), trusted)


def _solved(script: str, options: Mapping[str, str]) -> tuple[Any, str]:
    """A solver that has run the script, and what it printed."""
    import cvc5

    journal.beat()
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    for name, value in options.items():
        solver.setOption(name, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, symbols)
    return solver, output.strip()


def _rules_in(proofs: Sequence[Any]) -> list[str]:
    """The rule of each step. A step that is used twice counts once."""
    steps, seen = list(proofs), set(proofs)
    for step in steps:  # the list grows until every premise is in it
        for premise in step.getChildren():
            if premise not in seen:
                seen.add(premise)
                steps.append(premise)
    return [step.getRule().name for step in steps]


def _failed_proof(how: str) -> Review:
    return Review(f"answers unsat, but its proof did not pass its check: it {how}", FAILED)


def _review_of(outcome: Outcome[Review]) -> Review:
    """What a job came to. One that ended early has a value only if it had reached the proof."""
    failure = outcome.failure
    if failure is None or failure.startswith(("gave no answer", "used more than")):
        return outcome.value or Review(GAVE_UP)
    return _failed_proof(failure) if outcome.value else Review(failure)


def cross_checked(pool: Pool, report: Report, queries: Mapping[str, Sequence[Query]]) -> Report:
    """The report with cvc5's opinion of each obligation of each green proof."""
    green = {r.claim: queries[r.claim] for r in report.results if r.ok and r.claim in queries}
    scripts = dict.fromkeys(query.script for each in green.values() for query in each)
    futures = {each: pool.submit(Job(partial(review_script, each), PATIENCE)) for each in scripts}
    reviews = {script: _review_of(future.result()) for script, future in futures.items()}

    def judged(result: Result) -> Result:
        if result.claim not in green:
            return result
        return _with(result, [(each.name, reviews[each.script]) for each in green[result.claim]])

    return replace(report, results=tuple(map(judged, report.results)))


def _with(result: Result, reviews: Sequence[tuple[str, Review]]) -> Result:
    listed = [{"obligation": name, **review._asdict()} for name, review in reviews]
    result = replace(result, scope={**result.scope, "cvc5": listed})
    opinions = [(name, review.opinion) for name, review in reviews]
    if against := [
        f"{name}: cvc5 {said}" for name, said in opinions if said not in (AGREES, GAVE_UP)
    ]:
        return replace(result, verdict=Verdict.UNKNOWN, detail="\n".join(against))
    left = [name for name, said in opinions if said == GAVE_UP]
    note = f"cvc5 agrees on {len(opinions) - len(left)} of {len(opinions)}"
    gave_up = f", and gave up on {', '.join(left)}" if left else ""
    notes = result.summary, note + gave_up, *_notes_on_proofs(reviews)
    return replace(result, summary="; ".join(notes))


def _notes_on_proofs(reviews: Sequence[tuple[str, Review]]) -> Iterator[str]:
    """Which proofs were checked in full, which in part, and which were not found."""
    if checked := sum(review.proof == CHECKED for _, review in reviews):
        yield f"it checked its own proof of {checked}, with no step on trust"
    for name, review in reviews:
        if review.proof == PARTLY_CHECKED:
            share = f"{review.trusted_steps:,} of {review.steps:,} steps"
            yield f"it checked its proof of {name} but for {share}, which it takes on trust"
        elif review.proof == GAVE_UP:
            yield f"it gave up on a proof of {name}"
