"""Asking cvc5 the questions on which Z3 is trusted. This is the one module that uses cvc5."""

from __future__ import annotations

import importlib.util
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from clusterproof.proofs.ledger.export_smtlib import Query
from clusterproof.proofs.verdicts import Report, Result, Verdict
from clusterproof.proofs.workers.pool import Pool
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import InputError

#: cvc5's resource limit, and the seconds after which it is killed for overrunning that.
EFFORT, PATIENCE = 1_000_000, 20
AGREES, GAVE_UP = "agrees", "gave up"


def require_cvc5() -> None:
    """Raise `InputError` unless the optional solver is installed."""
    if importlib.util.find_spec("cvc5") is None:
        raise InputError(
            "--cross-check needs cvc5; install the extra with pip install 'clusterproof[cvc5]'"
        )


def opinion(script: str) -> str:
    """What cvc5 makes of a script that should have no model. Call this in a worker."""
    import cvc5

    journal.beat()
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("rlimit", str(EFFORT))
    solver.setOption("full-saturate-quant", "true")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            output += command.invoke(solver, symbols)
    except RuntimeError as error:
        return f"cannot read it: {error}"
    if output.startswith("unknown"):
        return GAVE_UP
    return AGREES if output.strip() == "unsat" else f"disagrees, and answers {output.strip()}"


def cross_checked(pool: Pool, report: Report, queries: Mapping[str, Sequence[Query]]) -> Report:
    """The report with cvc5's opinion of each obligation of each green proof."""
    green = {r.claim: queries[r.claim] for r in report.results if r.ok and r.claim in queries}
    scripts = dict.fromkeys(query.script for each in green.values() for query in each)
    futures = {script: pool.submit(Job(partial(opinion, script), PATIENCE)) for script in scripts}
    opinions = {}
    for script, future in futures.items():
        outcome = future.result()
        overran = (outcome.failure or "").startswith(("gave no answer", "used more than"))
        opinions[script] = outcome.value or (GAVE_UP if overran else str(outcome.failure))

    def judged(result: Result) -> Result:
        if result.claim not in green:
            return result
        return _with(result, [(each.name, opinions[each.script]) for each in green[result.claim]])

    return replace(report, results=tuple(map(judged, report.results)))


def _with(result: Result, opinions: Sequence[tuple[str, str]]) -> Result:
    listed = [{"obligation": name, "opinion": said} for name, said in opinions]
    result = replace(result, scope={**result.scope, "cvc5": listed})
    if against := [
        f"{name}: cvc5 {said}" for name, said in opinions if said not in (AGREES, GAVE_UP)
    ]:
        return replace(result, verdict=Verdict.UNKNOWN, detail="\n".join(against))
    left = [name for name, said in opinions if said == GAVE_UP]
    note = f"cvc5 agrees on {len(opinions) - len(left)} of {len(opinions)}"
    gave_up = f", and gave up on {', '.join(left)}" if left else ""
    return replace(result, summary=f"{result.summary}; {note}{gave_up}")
