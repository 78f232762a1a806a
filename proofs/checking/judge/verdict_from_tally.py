"""From a tally of games to what may honestly be said of each claim."""

from __future__ import annotations

from dataclasses import replace

from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import Breach
from clusterproof.proofs.checking.judge.scopes import scope_of, summary_of
from clusterproof.proofs.checking.judge.tally import PLAYED, Count, EngineName, Tally
from clusterproof.proofs.verdicts import Finding, Heading, Result, Subject, Verdict
from clusterproof.spec.invariants import FINISHES, Invariant, WorstCase
from clusterproof.spec.learner import name_of
from clusterproof.spec.transcript import Flaw

REPEATABLE = "the learner depends only on its problem and the replies (spot-checked)"
TRUE_KEY = "state_key(), on problems too large to explore without it (spot-checked)"
TRUE_ENCODING = "Z3, and that the class's formulas allow every target, for the symbolic proposals"

STATE_THE_LIMIT = (
    f"If the learner is meant for fewer than {floor.LARGE} points, say so, as in "
    "assuming=lambda problem, target: problem.m <= 8"
)
_LOOSEN = "loosen them, or give the class a sample() whose cases meet them"


def heading_of(candidate: Candidate, invariant: Invariant) -> Heading:
    """The heading of one declared claim."""
    assuming = ", ".join(map(name_of, candidate.claims.assuming))
    return Heading(
        claim=candidate.id_of(invariant),
        statement=invariant.statement + (f", assuming {assuming}" if assuming else ""),
        source="declared on the learner",
        subject=Subject.CODE,
        method="exploration" if isinstance(invariant, WorstCase) else "exploration, then sampling",
        trusts=(REPEATABLE,),
    )


def finding_of(
    tally: Tally, claim: str, name: str, *, worst_case: bool = False, needs_floor: bool = True
) -> Finding:
    """The finding for the invariant `name`.

    Unless it `needs_floor`, a pass speaks only for the very games that were played.
    """
    scope, breach = scope_of(tally, name), tally.breaches.get(name)
    if breach and breach.verdict is Verdict.REFUTED and not breach.confirmed:
        breach = _unconfirmed(breach)
    if breach and (breach.verdict is Verdict.REFUTED or not tally.doubt):
        game = replace(breach.game, flaw=replace(breach.flaw, claim=claim))
        return Finding(
            verdict=breach.verdict, detail=breach.flaw.reason, counterexample=game, scope=scope
        )
    if doubt := tally.doubt:
        stuck = doubt.game and replace(doubt.game, flaw=Flaw(claim, doubt.reason, undecided=True))
        return Finding(
            verdict=Verdict.UNKNOWN, detail=doubt.reason, counterexample=stuck, scope=scope
        )
    if worst_case:
        return _worst_case(tally, name)
    counts = tally.counts
    if any(counts[kind] for kind in (*PLAYED, Count.EXPLORED)):
        sampled = Finding(verdict=Verdict.SAMPLED, summary=summary_of(scope), scope=scope)
        return held_to_floor(sampled, tally, name) if needs_floor else sampled
    if counts[Count.UNFINISHED] or counts[Count.UNEXPLORED] or counts[Count.REFUSED]:
        why = "; ".join(tally.limits[:1]) or "see the other claims"
        return Finding(verdict=Verdict.UNKNOWN, detail=f"no game was finished: {why}", scope=scope)
    detail = f"none of {counts[Count.REJECTED]:,} cases met the assumptions; {_LOOSEN}"
    return Finding(verdict=Verdict.VACUOUS, detail=detail, scope=scope)


def _unconfirmed(breach: Breach) -> Breach:
    reason = f"interrupted before this was confirmed: {breach.flaw.reason}"
    flaw = replace(breach.flaw, reason=reason, undecided=True)
    return Breach(Verdict.UNKNOWN, replace(breach.game, flaw=flaw))


def held_to_floor(finding: Finding, tally: Tally, name: str) -> Finding:
    """The `sampled` finding, unless there were too few games in which it could have failed."""
    evidence = tally.evidence(name)
    figures = {
        "games": evidence.games,
        "games_needed": floor.GAMES,
        "large_games": evidence.large_games,
        "large_games_needed": floor.LARGE_GAMES,
        "large_m": evidence.large,
    }
    finding = replace(finding, scope={**finding.scope, "floor": figures})
    if evidence.enough:
        return finding
    if evidence.games >= floor.GAMES and not evidence.varied:
        detail = "every game that counted was on one case: make the class's sample() use its rng"
        return replace(finding, verdict=Verdict.UNKNOWN, detail=detail)
    verdict, advice = _why_short(tally, name)
    detail = (
        f"it could have failed in {evidence.games:,} of the games played, {evidence.large_games:,} "
        f"of them on {evidence.large} or more points, and a pass takes {floor.GAMES} and "
        f"{floor.LARGE_GAMES}.\n{advice}"
    )
    return replace(finding, verdict=Verdict.UNKNOWN if evidence.games else verdict, detail=detail)


def _why_short(tally: Tally, name: str) -> tuple[Verdict, str]:
    """What to change to reach the floor, and the verdict if no game at all counted towards it."""
    counts = tally.counts
    if counts[Count.UNFINISHED] and tally.breaches:
        return Verdict.UNKNOWN, "Games were not finished: mend the other claims first."
    if counts[Count.OUT_OF_TIME]:
        return Verdict.UNKNOWN, f"Time ran out: raise the budget. {STATE_THE_LIMIT}."
    if tally.evidence(FINISHES.name).enough:
        if name in tally.closest:
            return Verdict.VACUOUS, "No game may last as long as this bound: claim a lower one."
        return Verdict.VACUOUS, (
            "The first proposal was nearly always accepted, so this was never tested: "
            "drop the claim, or sample harder cases."
        )
    if counts[Count.REFUSED]:
        return Verdict.UNKNOWN, (
            f"The learner refused {counts[Count.REFUSED]:,} problems as too large: it must take "
            f"some of {floor.LARGE_IF_LIMITED} points."
        )
    counting = (
        f"A game counts if it has {floor.LEAST_POINTS} distinct points, and its target is neither "
        "one cluster nor all singletons"
    )
    if counts[Count.REJECTED]:
        return Verdict.VACUOUS, (
            f"{counting}. {counts[Count.REJECTED]:,} cases broke the assumptions: {_LOOSEN}. "
            "If they are only rare, raise the budget or the games."
        )
    return Verdict.VACUOUS, f"{counting}: make the class's sample() and ladders() give such cases."


def _worst_case(tally: Tally, name: str) -> Finding:
    if (found := tally.worst_cases.get(name)) is None:
        detail = "not every game could be played; use a smaller problem, or add a state_key()"
        return Finding(verdict=Verdict.UNKNOWN, detail=detail)
    if not found.targets:
        return Finding(verdict=Verdict.VACUOUS, detail="no target met the assumptions")
    summary = (
        f"all {found.games:,} games for {found.targets:,} targets, with seed {found.seed} alone; "
        f"the worst takes {found.worst_queries} queries"
    )
    scope = {**found._asdict(), "engines": {EngineName.EXHAUSTIVE.value: found.games}}
    return Finding(verdict=Verdict.EXHAUSTIVE, summary=summary, scope=scope)


def result_of(heading: Heading, finding: Finding) -> Result:
    """The result, trusting whatever more the finding's scope rests on."""
    scope, trusts = finding.scope, heading.trusts
    if scope.get("exhausted", scope).get("trusts_key"):
        trusts = (*trusts, TRUE_KEY)
    if scope.get("symbolic", {}).get("proposals"):
        trusts = (*trusts, TRUE_ENCODING)
    return Result.of(replace(heading, trusts=trusts), finding)
