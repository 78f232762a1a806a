"""Ledger entries that check a shipped learner's declared claims, one method each."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from clusterproof.proofs.checking.campaign import Campaign
from clusterproof.proofs.checking.candidate_handle import handles
from clusterproof.proofs.checking.engines.engine import Engine, Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import every_game, tiny_problems
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.shrink import shrink
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge import verdict_from_tally as judge
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.checking.judge.confirmation import confirm_refutations, confirming_here
from clusterproof.proofs.checking.judge.tally import Count, Doubt, Rung, Tally
from clusterproof.proofs.ledger.entry import Entry, unknown
from clusterproof.proofs.verdicts import Finding, Heading, Subject, Verdict
from clusterproof.proofs.workers.pickled_code import by_recipe
from clusterproof.proofs.workers.pool import Pool, open_pool
from clusterproof.spec import published
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import FINISHES, PARTITIONS, WorstCase
from clusterproof.spec.learner import Factory
from clusterproof.spec.problem import Problem

#: An entry whose sizes need more batches than this to reach the floor has the wrong sizes.
MAX_BATCHES = 40
#: The ledger's problems are chosen to be explored, so they may take many more replays.
MAX_REPLAYS = 200_000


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
        tally = run_engine(candidate, partial(every_game, problems=chosen, max_replays=MAX_REPLAYS))
        if tally.counts[Count.UNEXPLORED] and not tally.breaches:
            tally.doubt = tally.doubt or Doubt("some of the problems were too large to explore")
        return tally

    headings = _headings(candidate, source, "explored", "exploration", (judge.TRUE_KEY,))
    return _entry(candidate, headings, run, Verdict.EXHAUSTIVE, seconds, deep)


def fuzzed(
    candidate: Candidate,
    source: str,
    sizes: Sequence[tuple[int, int, int]],
    games: int,
    *,
    seconds: float = 0.5,
) -> Entry:
    """Batches of seeded games, spread evenly up to each (m, dim, k). Ids end in `.fuzzed`."""
    run = partial(_up_to_floor, candidate, random_games, sizes, games)
    headings = _headings(candidate, source, "fuzzed", "sampling")
    return _entry(candidate, headings, run, Verdict.SAMPLED, seconds)


def generated(
    candidate: Candidate, source: str, largest: tuple[int, int, int], examples: int
) -> Entry:
    """Games from Hypothesis, up to this (m, dim, k). Ids end in `.hypothesis`."""

    def run() -> Tally:
        from clusterproof.proofs.checking.engines.hypothesis_games import hypothesis_games

        return _up_to_floor(candidate, hypothesis_games, [largest], examples)

    headings = _headings(candidate, source, "hypothesis", "Hypothesis")
    return _entry(candidate, headings, run, Verdict.SAMPLED, seconds=0.5)


def _up_to_floor(
    candidate: Candidate, engine: Engine, sizes: Sequence[tuple[int, int, int]], games: int
) -> Tally:
    """A batch of games for each seed from 0, until each claim has earned a pass or has failed."""
    tally, names = Tally(), {each.name for each in candidate.claims.invariants}
    rungs = [Rung(Size(*size)) for size in sizes]
    for seed in range(MAX_BATCHES):
        tally.add(run_engine(candidate, engine, Task(seed, games, rungs=rungs)))
        all_fail = tally.doubt or tally.breaches.keys() & {PARTITIONS.name, FINISHES.name}
        if all_fail or all(tally.evidence(name).enough for name in names - tally.breaches.keys()):
            break
    return tally


def checked(
    learner: Factory, source: str, effort: Effort, cells: float = math.inf, *, deep: bool = False
) -> list[Entry]:
    """What `check` does with this fixed effort, on each of the learner's sets of claims.

    The ladders of sizes end where m × dim passes `cells`. Ids end in `.checked` or `.checked.deep`.
    """
    suffix = "checked.deep" if deep else "checked"
    method = f"`check --games {effort.games}`" + f", up to m × dim = {cells:,}" * (cells < math.inf)
    entries = []
    for position, candidate in enumerate(candidates(learner)):
        headings = _headings(
            candidate, source, suffix, method, (judge.TRUE_KEY, judge.TRUE_ENCODING)
        )
        on_pool = partial(_campaign, learner, position, effort, cells, headings)
        decide = partial(_on_own_pool, on_pool)
        seconds = 30 if deep else 3
        entries.append(Entry(tuple(headings.values()), decide, seconds, deep, on_pool=on_pool))
    return entries


def _on_own_pool(on_pool: Callable[[Pool], Sequence[Finding]]) -> Sequence[Finding]:
    with open_pool() as pool:
        return on_pool(pool)


def _campaign(
    learner: Factory,
    position: int,
    effort: Effort,
    cells: float,
    headings: dict[str, Heading],
    pool: Pool,
) -> list[Finding]:
    try:
        handle = handles(pool, by_recipe(partial(candidates, learner)))[position]
        ladders = (tuple(s for s in each if s.m * s.dim <= cells) for each in handle.ladders)
        campaign = Campaign(pool, replace(handle, ladders=tuple(filter(None, ladders))), effort)
        campaign.run()
    except InputError as error:  # it would end the whole run, and the other results still count
        return [unknown(str(error))] * len(headings)
    findings = campaign.findings()
    return [_if_games_finish(findings, name, heading) for name, heading in headings.items()]


def _entry(
    candidate: Candidate,
    headings: dict[str, Heading],
    run: Callable[[], Tally],
    green: Verdict,
    seconds: float,
    deep: bool = False,
) -> Entry:
    def decide() -> Sequence[Finding]:
        tally = run()
        shrink_and_confirm(candidate, tally)
        needs_floor = green is Verdict.SAMPLED
        findings = {
            c.name: judge.finding_of(tally, candidate.id_of(c), c.name, needs_floor=needs_floor)
            for c in candidate.claims.invariants
        }
        found = (_if_games_finish(findings, name, heading) for name, heading in headings.items())
        return [replace(each, verdict=green) if each.verdict.ok else each for each in found]

    return Entry(tuple(headings.values()), decide, seconds, deep)


def _headings(
    candidate: Candidate, source: str, suffix: str, method: str, trusts: Sequence[str] = ()
) -> dict[str, Heading]:
    """One for each declared invariant, by name. Each also promises that the games are finished."""
    return {
        invariant.name: replace(
            heading := judge.heading_of(candidate, invariant),
            claim=f"{heading.claim}.{suffix}",
            statement=f"the learner finishes, and {heading.statement}",
            source=source,
            subject=subject_of(candidate.factory),
            method=method,
            trusts=(*heading.trusts, *trusts),
        )
        for invariant in candidate.claims.invariants
        if invariant not in (PARTITIONS, FINISHES) and not isinstance(invariant, WorstCase)
    }


def subject_of(learner: Factory) -> Subject:
    """Whether the learner is one of the printed algorithms."""
    printed = learner.__module__.startswith(f"{published.__name__}.")
    return Subject.PRINTED if printed else Subject.CODE


def _if_games_finish(findings: dict[str, Finding], name: str, heading: Heading) -> Finding:
    """The worst of the findings for this invariant and for the two that every learner claims."""
    worst = min(
        (findings[each] for each in (name, PARTITIONS.name, FINISHES.name)),
        key=lambda each: (each.verdict.ok, each.verdict is not Verdict.REFUTED),
    )
    if (game := worst.counterexample) and game.flaw:
        game = replace(game, flaw=replace(game.flaw, claim=heading.claim))
    return replace(worst, counterexample=game)


def shrink_and_confirm(candidate: Candidate, tally: Tally, seconds: float = math.inf) -> None:
    """Replace each refutation with a small one that fresh learners repeat, or with a doubt."""
    shrunk = {name: shrink(candidate, name, game, seconds) for name, game in tally.refuting.items()}
    confirm_refutations(tally, shrunk, confirming_here(candidate))
