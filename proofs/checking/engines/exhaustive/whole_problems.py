"""Checking claims on whole problems, by exploring them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.engines.exhaustive.explore import (
    MAX_REPLAYS,
    Exploration,
    conclude,
)
from clusterproof.proofs.checking.engines.exhaustive.state_search import Endless, Search, Unfinished
from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import ENDLESS, play_refereed
from clusterproof.proofs.checking.judge.repeats import following, require_repeat
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.optimum.minimax import optimal
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.errors import LearnerError, TooLarge, Undecided, WrongClass
from clusterproof.spec.invariants import WorstCase
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

TINY_REPLAYS = 5000
OPTIMUM_WORK = 200_000


def tiny_problems(candidate: Candidate) -> list[Problem]:
    """The class's tiny problems, each once."""
    concepts, contract = candidate.claims.concepts, candidate.claims.contract
    problems = (
        Problem(points, concepts, k, contract=contract)
        for points, k in generator_for(concepts).tiny()
    )
    return list({(problem.points, problem.k): problem for problem in problems}.values())


def exhaust(
    candidate: Candidate,
    problems: Iterable[Problem],
    *,
    max_replays: int = TINY_REPLAYS,
    seconds: float = math.inf,
    compare: bool = False,
) -> Tally:
    """Explore each problem. One that cannot be finished is counted as `unexplored`.

    With `compare`, the worst case on the one with the most targets is set beside the optimum.
    """
    richest: tuple[int, int, Problem, Sequence[Partition]] | None = None
    tally, deadline = Tally(), time.monotonic() + seconds
    with tally.doubting():
        for problem in problems:
            journal.rewind()
            before = len(tally.breaches)
            try:
                if time.monotonic() > deadline or ENDLESS in tally.settled:
                    raise TooLarge
                targets = [each for each in problem.targets() if candidate.assumes(problem, each)]
                found = targets and explore_into(
                    tally, candidate, problem, targets, max_replays, deadline
                )
                if found and (not richest or (len(targets), found.worst_queries) > richest[:2]):
                    richest = len(targets), found.worst_queries, problem, targets
            except TooLarge:
                tally.counts["unexplored"] += 1
            if len(tally.breaches) > before:
                keep(tally)
    if compare and richest and candidate.claims.contract == TRUTHFUL:
        _compare(tally, *richest[1:])
    return tally


def _compare(tally: Tally, worst: int, problem: Problem, targets: Sequence[Partition]) -> None:
    journal.rewind()
    with suppress(TooLarge):
        # The learner may rely on its assumptions, so the best learner may too.
        best = optimal(problem.among(Explicit(targets)), work=OPTIMUM_WORK)
        if best.exact:
            shape = len(targets), problem.m, problem.dim, problem.k
            tally.peak(("optimum", *shape), (worst - best.queries, best.queries))


def worst_cases(candidate: Candidate) -> Tally:
    """Explore the problem of each `worst_case` claim. Its peak is recorded under its name."""
    tally = Tally()
    with tally.doubting():
        for claim in candidate.claims.invariants:
            if isinstance(claim, WorstCase):
                problem = claim.problem.under(candidate.claims.contract)
                own = Tally()
                try:
                    targets = [t for t in problem.targets() if candidate.assumes(problem, t)]
                    found = targets and explore_into(
                        own, candidate, problem, targets, MAX_REPLAYS, max_rounds=claim.at_most
                    )
                except TooLarge:
                    found = None
                tally.add(Tally(breaches=own.breaches))
                if isinstance(found, Exploration):
                    figures = found.worst_queries, found.targets, found.games, found.trusts_key
                    tally.peak(("worst_case", claim.name), (*figures, problem.seed))
                elif found is not None:
                    tally.counts[f"{claim.name} is vacuous"] += 1
    return tally


def explore_into(
    tally: Tally,
    candidate: Candidate,
    problem: Problem,
    targets: Sequence[Partition],
    max_replays: int,
    deadline: float = math.inf,
    max_rounds: int | None = None,
) -> Exploration | None:
    """Judge every game for these targets. Returns None if not all of them could be played."""
    space, referee = (
        VersionSpace(targets, problem.contract),
        Referee(candidate, problem, tally.settled),
    )
    rounds = referee.round_limit if max_rounds is None else max_rounds
    search = Search(candidate.factory, problem, space, referee, max_replays, rounds, deadline)
    found = None
    try:
        found = conclude(candidate, search, space.everything)
    except (Unfinished, WrongClass):  # sampling will meet the refusal too, and word it
        pass
    except (LearnerError, Endless) as error:
        _rejudge(tally, candidate, error.transcript, must_fail=True)
    for game in search.suspects.values():
        _rejudge(tally, candidate, game, must_fail=True)
    if found is None:
        tally.counts["unexplored"] += 1
        return None
    _rejudge(tally, candidate, found.worst_game, must_fail=False)
    tally.measure(problem, referee, found.worst_queries, "explored")
    tally.counts.update(
        explored=1,
        explored_targets=found.targets,
        explored_games=found.games,
        keyed=found.trusts_key,
    )
    return found


def _rejudge(tally: Tally, candidate: Candidate, game: Transcript | None, must_fail: bool) -> None:
    """Play a game from the search on its own, so that one routine words every breach."""
    assert game is not None and game.target is not None
    again = play_refereed(candidate, game.problem, game.target, following(game.rounds))
    require_repeat(game, again.rounds)
    if must_fail and not again.breaches:
        raise Undecided(
            "a game that failed during exploration did not fail when played again: the learner is "
            "nondeterministic, keeps state between games or has a false state_key()",
            again.game,
        )
    tally.note_breaches(again)
