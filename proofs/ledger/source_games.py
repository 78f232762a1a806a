"""Real games, beside a proof of source. Only a game can refute a claim, or test a user's class."""

from __future__ import annotations

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace

from clusterproof.proofs.checking.campaign import Campaign
from clusterproof.proofs.checking.candidate_handle import handles
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.ledger.entry import Entry, unknown
from clusterproof.proofs.ledger.watched_learners import LISTED, THEORY
from clusterproof.proofs.verdicts import Finding, Heading, Verdict
from clusterproof.proofs.workers.handle import Handle
from clusterproof.proofs.workers.pickled_code import PickledCode
from clusterproof.proofs.workers.pool import Pool
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import FINISHES
from clusterproof.spec.support.stand_ins import ClassStandIn

#: Loop invariants are costly to evaluate, so they are tried in few games, of few points.
WATCHING, WATCHED_POINTS = Effort(games=40), 7
#: What `check` is given to refute an unproved claim, or else to test a class and its assumptions.
SEARCHING, TESTING = Effort(games=300), Effort(games=60)


def with_games(
    pool: Pool,
    handle: Handle[Entry],
    headings: Mapping[str, Heading],
    findings: Sequence[Finding],
) -> list[Finding]:
    """The solver's findings, in the light of games. `headings` go by the invariants' names."""
    try:
        played = _played(pool, handle, is_proved=all(each.verdict.ok for each in findings))
    except InputError as error:  # it would end the whole run, and the other results still count
        played = {FINISHES.name: unknown(str(error))}
    pairs = zip(headings.items(), findings, strict=True)
    return [_of(heading, _judged(name, solved, played)) for (name, heading), solved in pairs]


def _played(pool: Pool, handle: Handle[Entry], *, is_proved: bool) -> dict[str, Finding]:
    """What games say of each invariant, by name."""
    pickled = PickledCode[Sequence[Candidate]](pickle.dumps(handle.call(_candidates)))
    plain, watched = handles(pool, pickled)
    small = (
        max((s for s in each if s.m <= WATCHED_POINTS), default=each[0]) for each in plain.ladders
    )
    watching = Campaign(pool, watched, WATCHING)
    watching.sample(list(small))
    played = watching.findings()
    is_built_in = not isinstance(plain.concepts, ClassStandIn)
    if is_proved and is_built_in and played[FINISHES.name].verdict.ok:
        return played
    checking = Campaign(pool, plain, TESTING if is_proved else SEARCHING)
    checking.run()
    for name, finding in checking.findings().items():
        if finding.verdict is Verdict.REFUTED or played[name].verdict is not Verdict.REFUTED:
            played[name] = finding
    return played


def _candidates(entry: Entry) -> Sequence[Candidate]:
    assert entry.games is not None
    return entry.games.candidates()


def _judged(name: str, solved: Finding, played: Mapping[str, Finding]) -> Finding:
    if name in played and played[name].verdict is Verdict.REFUTED:
        return played[name]
    if not solved.verdict.ok:
        return solved
    for other, finding in played.items():
        is_needed = other in (THEORY, LISTED, FINISHES.name)
        if not finding.verdict.ok and (is_needed or finding.counterexample):
            what = f"the class, on {other}" if other in (THEORY, LISTED) else other
            lead = f"the proof goes through, but real games leave {what} {finding.verdict}"
            verdict = Verdict.VACUOUS if finding.verdict is Verdict.VACUOUS else Verdict.UNKNOWN
            return replace(finding, verdict=verdict, detail=f"{lead}: {finding.detail}")
    games = played[FINISHES.name].scope["games"]
    summary = f"{solved.summary}; also held in {games:,} games"
    return replace(solved, summary=summary, scope={**solved.scope, "games": games})


def _of(heading: Heading, finding: Finding) -> Finding:
    """The finding, with its game saved under this claim."""
    if not (game := finding.counterexample) or not game.flaw:
        return finding
    return replace(
        finding, counterexample=replace(game, flaw=replace(game.flaw, claim=heading.claim))
    )
