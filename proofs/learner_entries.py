"""Ledger entries that check a shipped learner's declared claims, one method each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from clusterproof.proofs.candidate import Candidate
from clusterproof.proofs.engines.exhaust import exhaust, tiny_problems
from clusterproof.proofs.engines.sample import Rung, sample
from clusterproof.proofs.engines.shrink import confirm, shrink
from clusterproof.proofs.engines.tally import Doubt, Tally
from clusterproof.proofs.entry import Entry
from clusterproof.proofs.findings import TRUE_KEY, finding_of, heading_of
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.spec.concepts.base import Size
from clusterproof.spec.invariants import FINISHES, PARTITIONS, WorstCase
from clusterproof.spec.problem import Problem


def explored(
    candidate: Candidate,
    source: str,
    problems: Callable[[], Iterable[Problem]] | None = None,
    *,
    seconds: float = 0.5,
    deep: bool = False,
) -> Entry:
    """Every game on these problems, by default the class's tiny ones. Ids end in `.explored`."""

    def run() -> Tally:
        chosen = problems() if problems else tiny_problems(candidate)
        tally = exhaust(candidate, chosen, max_replays=200_000)
        if tally.counts["unexplored"] and not tally.breaches:
            tally.doubt = tally.doubt or Doubt("some of the problems were too large to explore")
        return tally

    entry = _entry(candidate, source, "explored", "exploration", run, Verdict.EXHAUSTIVE)
    headings = tuple(replace(h, trusts=(*h.trusts, TRUE_KEY)) for h in entry.headings)
    return Entry(headings, entry.decide, seconds, deep)


def fuzzed(
    candidate: Candidate,
    source: str,
    sizes: Sequence[tuple[int, int, int]],
    games: int,
    *,
    seconds: float = 0.5,
    deep: bool = False,
) -> Entry:
    """`games` seeded games, spread evenly up to each (m, dim, k). Ids end in `.fuzzed`."""

    def run() -> Tally:
        return sample(candidate, [Rung(Size(*size)) for size in sizes], 0, games)

    entry = _entry(candidate, source, "fuzzed", "sampling", run, Verdict.SAMPLED)
    return replace(entry, seconds=seconds, deep=deep)


def generated(
    candidate: Candidate,
    source: str,
    largest: tuple[int, int, int],
    examples: int,
    *,
    seconds: float = 0.5,
) -> Entry:
    """Games from Hypothesis, up to this (m, dim, k). Ids end in `.hypothesis`."""

    def run() -> Tally:
        from clusterproof.proofs.engines.generate import generate

        return generate(candidate, Size(*largest), examples)

    entry = _entry(candidate, source, "hypothesis", "Hypothesis", run, Verdict.SAMPLED)
    return replace(entry, seconds=seconds)


def _entry(
    candidate: Candidate,
    source: str,
    suffix: str,
    method: str,
    run: Callable[[], Tally],
    green: Verdict,
) -> Entry:
    """One heading for each declared invariant. Each also promises that the games are finished."""
    always = (PARTITIONS, FINISHES)
    declared = [c for c in candidate.claims.invariants if c not in always]
    headings = {
        invariant.name: replace(
            heading := heading_of(candidate, invariant),
            claim=f"{heading.claim}.{suffix}",
            statement=f"the learner finishes, and {heading.statement}",
            source=source,
            method=method,
        )
        for invariant in declared
        if not isinstance(invariant, WorstCase)
    }

    def decide() -> Sequence[Finding]:
        tally = run()
        _shrink_and_confirm(candidate, tally)
        findings = []
        for name, heading in headings.items():
            culprits = [n for n in (name, PARTITIONS.name, FINISHES.name) if n in tally.breaches]
            finding = finding_of(tally, heading.claim, culprits[0] if culprits else name)
            findings.append(replace(finding, verdict=green) if finding.verdict.ok else finding)
        return findings

    return Entry(tuple(headings.values()), decide)


def _shrink_and_confirm(candidate: Candidate, tally: Tally) -> None:
    for name, breach in list(tally.breaches.items()):
        if breach.verdict is Verdict.REFUTED:
            confirmed = confirm(candidate, name, shrink(candidate, name, breach.game))
            if isinstance(confirmed, Doubt):
                del tally.breaches[name]
                tally.doubt = confirmed
            else:
                tally.breaches[name] = confirmed
