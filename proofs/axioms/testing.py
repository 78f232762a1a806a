"""Testing axioms and rules on real structures, and saying how much was tried."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction

from clusterproof.proofs.axioms.fact_check import FactCheck, Failed
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Fact
from clusterproof.proofs.kernel.pretty import brief, counted, readable
from clusterproof.proofs.kernel.values import SampleOf, shown
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.transcript import Transcript

#: How many random choices of numbers an axiom gets in each structure.
DRAWS = 600


@dataclass(frozen=True)
class GameStructure(Structure):
    """A structure that describes a game, which is the counterexample if a rule fails in it."""

    game: Transcript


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
                game = structure.game if isinstance(structure, GameStructure) else None
                return Finding(verdict=failure.verdict, detail=str(failure), counterexample=game)
            except Exception as error:
                detail = f"{check.fact.name} cannot be evaluated in {noun} {tried}: {error}"
                return Finding(verdict=Verdict.UNKNOWN, detail=detail)
    if not tried:
        return Finding(verdict=Verdict.VACUOUS, detail=f"there is no {noun} to try; list one")
    if idle := [f"{c.fact.name} ({brief(c.unmet[0], 120)})" for c in checks if c.unmet]:
        detail = f"no {noun} meets the condition of {', '.join(idle)}; list values that do"
        return Finding(verdict=Verdict.VACUOUS, detail=detail)
    instances = {check.fact.name: check.met for check in checks}
    summary = f"{counted('instance', sum(instances.values()))} in {counted(noun, tried)}"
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
