"""The library's `check`, `replay` and `verify`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from clusterproof.files.corpus import load_corpus, with_games_saved
from clusterproof.files.saved_games import load_game
from clusterproof.proofs.checking.candidate_handle import CandidateHandle, handles
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import Candidate, candidates
from clusterproof.proofs.checking.run_checks import Replay, check_all, replay_on
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.verdicts import Interrupted, Report, Result
from clusterproof.proofs.workers.pickled_code import PickledCode, by_value
from clusterproof.proofs.workers.pool import Pool, open_pool
from clusterproof.spec.claims import Assumption, Claims, claims
from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.contract import TRUTHFUL, Contract
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import Judgeable
from clusterproof.spec.learner import Factory, as_factory, maker_of, name_of
from clusterproof.spec.proof import proof_of
from clusterproof.spec.transcript import Transcript

Claimed = Claims | ConceptClass | Judgeable


def candidates_for(
    learner: Factory,
    claimed: Sequence[Claimed],
    assuming: Assumption | Sequence[Assumption] = (),
    contract: Contract | None = None,
    cases: Any = None,
) -> list[Candidate]:
    """The learner under the claims given in a call, or else under its own."""
    sets = [each for each in claimed if isinstance(each, Claims)]
    if len(sets) < len(claimed):
        rule = TRUTHFUL if contract is None else contract
        sets = [claims(*claimed, contract=rule)]  # type: ignore[arg-type]
    found = []
    for candidate in candidates(as_factory(learner), *sets):
        own = candidate.claims
        rule = own.contract if contract is None else contract
        extra = claims(own.concepts, assuming=assuming).assuming
        strategy = own.cases if cases is None else cases
        own = replace(own, assuming=own.assuming + extra, contract=rule, cases=strategy)
        found.append(replace(candidate, claims=own))
    if len({candidate.claims.slug for candidate in found}) < len(found):
        raise InputError("two sets of claims have the same class and contract; combine them")
    return found


def check(
    learner: Factory,
    *claimed: Claimed,
    assuming: Assumption | Sequence[Assumption] = (),
    contract: Contract | None = None,
    cases: Any = None,
    budget: float | None = None,
    games: int | None = None,
    seed: int = 0,
    timeout: float = Effort.timeout,
    corpus: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Try to break the learner's claims, in worker processes, and save what breaks them.

    Claims given here, as `claims(...)` values or as the arguments of one, replace the declared
    ones. It spends `budget` seconds (10 by default), or covers the fixed scope of `games` games.
    `cases` is a Hypothesis strategy for further pairs of a problem and a target to try.
    """
    if budget is not None and games is not None:
        raise InputError("give budget or games, not both: games fixes the scope, whatever it takes")
    effort = Effort(games, Effort.budget if budget is None else budget, seed, timeout)
    found, saved = candidates_for(learner, claimed, assuming, contract, cases), load_corpus(corpus)
    with open_pool(jobs, scheduler) as pool:
        report = check_all(pool, _handles(pool, found), effort, saved)
    return _finish(_with_classes(report, found))


def replay(
    game: Transcript | str | os.PathLike[str],
    learner: Factory | None = None,
    *claimed: Claimed,
    contract: Contract | None = None,
    timeout: float = Effort.timeout,
) -> Replay:
    """Open and validate a saved game. Given a learner, say whether it still fails there."""
    game = game if isinstance(game, Transcript) else load_game(game, contract=contract)
    if learner is None:
        return Replay(game)
    found = candidates_for(learner, claimed, contract=contract)
    with open_pool() as pool:
        outcome = replay_on(pool, _handles(pool, found), game, Effort(timeout=timeout))
    assert outcome.report is not None
    return Replay(game, _with_classes(outcome.report, found))


def verify(
    pattern: str | Factory = "",
    *,
    deep: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Check the ledger's claims whose ids hold `pattern`. Given a learner, check its `Proof`."""
    if not isinstance(pattern, str):
        return _verify_learner(pattern, jobs, scheduler)
    with open_pool(jobs, scheduler) as pool:
        report = ledger.verify(pool, pattern, deep=deep)
    return _finish(report)


def _verify_learner(learner: object, jobs: int | None, scheduler: str | None) -> Report:
    """The source is read here, where the code in memory is. Only the solving goes to workers."""
    from clusterproof.proofs.ledger.source_entries import proof_entries  # `check` needs no solver
    from clusterproof.proofs.ledger.theorem_entries import tested_own

    name = name_of(learner)
    if (proof := proof_of(learner)) is None:
        raise InputError(
            f"{name} carries no proof (a subclass inherits none); write cp.Proof({name}) below it. "
            'For a shipped learner, give a pattern, as in verify("algorithm1")'
        )
    entries, theories = proof_entries(proof, "declared on the learner")
    entries += tested_own(theories, "the learner's proof", name)
    with open_pool(jobs, scheduler) as pool:
        listings = ledger.unpacked(pool, by_value(entries, _packages_of([learner])))
        report = ledger.decide(pool, listings, "", lambda *_: None)
    return _finish(report)


def _finish(report: Report) -> Report:
    report = with_games_saved(report)
    if report.interrupted:
        raise Interrupted(report)
    return report


def copy_of(found: Sequence[Candidate]) -> PickledCode[Sequence[Candidate]]:
    """A copy of the candidates, with the learner's own package even if that is installed."""
    return by_value(found, _packages_of(each.factory for each in found))


def _packages_of(learners: Iterable[object]) -> set[str]:
    makers = map(maker_of, learners)
    return {str(getattr(maker, "__module__", "")).partition(".")[0] for maker in makers}


def _handles(pool: Pool, found: Sequence[Candidate]) -> list[CandidateHandle]:
    copies = handles(pool, copy_of(found))
    return [replace(each, original=found[each.at_home.position]) for each in copies]


def _with_classes(report: Report, found: Sequence[Candidate]) -> Report:
    """Put the caller's own classes and contracts back in the games that came from workers."""
    owners = {c.id_of(each): c for c in found for each in c.claims.invariants}

    def restored(result: Result) -> Result:
        game = result.counterexample
        return replace(result, counterexample=game and owners[result.claim].adopt(game))

    return replace(report, results=tuple(map(restored, report.results)))
