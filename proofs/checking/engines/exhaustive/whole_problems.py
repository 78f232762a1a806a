"""Checking claims on whole problems, by exploring them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.engines.exhaustive.explore import (
    MAX_REPLAYS,
    Exploration,
    conclude,
)
from clusterproof.proofs.checking.engines.exhaustive.hunt import hunt
from clusterproof.proofs.checking.engines.exhaustive.reference_search import ReferenceSearch
from clusterproof.proofs.checking.engines.exhaustive.state_search import Endless, Search, Unfinished
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.referee import Referee
from clusterproof.proofs.checking.judge.refereed_game import play_again
from clusterproof.proofs.checking.judge.repeats import has_key
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Explored, Tally
from clusterproof.proofs.optimum.minimax import optimal
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.errors import LearnerError, TooLarge, Undecided, WrongClass
from clusterproof.spec.invariants import SameAs, WorstCase
from clusterproof.spec.learner import maker_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

#: A problem that takes more replays than this is left out, unless its caller says otherwise.
TINY_REPLAYS = 5000
#: On fewer points than this, playing every game is as quick as a search with a derived key.
POINTS_TO_HUNT = 5
#: A replay leads to one game or, where a proposal on the way is accepted, to a few.
GAMES_A_REPLAY = 2
#: The steps that are spent on finding the optimum, to set the learner's worst case beside.
OPTIMUM_WORK = 200_000


class _Outcome(NamedTuple):
    """An explored problem, the targets that met the assumptions, and the longest game's length."""

    problem: Problem
    targets: Sequence[Partition]
    worst_queries: int


def tiny_problems(candidate: Candidate) -> list[Problem]:
    """The class's tiny problems, each once."""
    claims = candidate.claims
    problems = starmap(claims.problem_on, claims.concepts.tiny())
    return list({(problem.points, problem.k): problem for problem in problems}.values())


def tiny_games(candidate: Candidate, task: Task, tally: Tally, *, share: slice) -> None:
    """Explore a share of the tiny problems, and set the one with most targets by the optimum."""
    problems = tiny_problems(candidate)[share]
    outcomes = list(_explored(candidate, task, tally, problems, TINY_REPLAYS))
    if outcomes and candidate.claims.contract == TRUTHFUL:
        _compare(tally, max(outcomes, key=lambda each: (len(each.targets), each.worst_queries)))


def every_game(
    candidate: Candidate,
    task: Task,
    tally: Tally,
    *,
    problems: Iterable[Problem],
    max_replays: int = TINY_REPLAYS,
) -> None:
    """Explore each of these problems."""
    list(_explored(candidate, task, tally, problems, max_replays))


def _explored(
    candidate: Candidate, task: Task, tally: Tally, problems: Iterable[Problem], max_replays: int
) -> Iterator[_Outcome]:
    """Explore each problem. One that cannot be finished is counted as unexplored."""
    tally.engine, deadline = EngineName.EXHAUSTIVE, time.monotonic() + task.seconds
    for problem in problems:
        journal.rewind()
        with keeping_breaches(tally):
            try:
                if time.monotonic() > deadline or tally.has_endless_game:
                    raise TooLarge
                targets = _assumed_targets(candidate, problem)
                if targets and (
                    found := explore_into(tally, candidate, problem, targets, max_replays, deadline)
                ):
                    yield _Outcome(problem, targets, found.worst_queries)
            except TooLarge:
                tally.counts[Count.UNEXPLORED] += 1


def _assumed_targets(candidate: Candidate, problem: Problem) -> list[Partition]:
    return [target for target in problem.targets() if candidate.assumes(problem, target)]


def _compare(tally: Tally, outcome: _Outcome) -> None:
    problem, targets, worst = outcome
    journal.rewind()
    with suppress(TooLarge):
        # The learner may rely on its assumptions, so the best learner may too.
        best = optimal(problem.among(Explicit(targets)), work=OPTIMUM_WORK)
        if best.exact:
            size = Size(problem.m, problem.dim, problem.k)
            tally.optima.offer((len(targets), size), (worst - best.queries, best.queries))


def worst_cases(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Explore the problem of each `worst_case` claim."""
    for claim in candidate.claims.invariants:
        if isinstance(claim, WorstCase):
            own = Tally(engine=EngineName.EXHAUSTIVE)  # its games are not in the others' scope
            with suppress(TooLarge):
                if found := _worst_case(candidate, claim, own):
                    tally.worst_cases[claim.name] = found
            tally.note_breaches(own.breaches)


def _worst_case(candidate: Candidate, claim: WorstCase, tally: Tally) -> Explored | None:
    problem = claim.problem.under(candidate.claims.contract)
    if not (targets := _assumed_targets(candidate, problem)):
        return Explored(worst_queries=0, targets=0, games=0, trusts_key=False, seed=problem.seed)
    # The worst case is the learner's own, and must not wait for a reference to play every game.
    own = tuple(each for each in candidate.claims.invariants if not isinstance(each, SameAs))
    alone = replace(candidate, claims=replace(candidate.claims, invariants=own))
    found = explore_into(tally, alone, problem, targets, MAX_REPLAYS, max_rounds=claim.at_most)
    if found is None:
        return None
    return Explored(found.worst_queries, found.targets, found.games, found.trusts_key, problem.seed)


def explore_into(
    tally: Tally,
    candidate: Candidate,
    problem: Problem,
    targets: Sequence[Partition],
    max_replays: int = TINY_REPLAYS,
    deadline: float = math.inf,
    max_rounds: int | None = None,
) -> Exploration | None:
    """Judge every game for these targets. Returns None if not all of them could be played."""
    space = VersionSpace(targets, problem.contract)
    referee = Referee(candidate, problem, skip=tally.refuting)
    rounds = referee.round_limit if max_rounds is None else max_rounds
    search = Search(candidate.factory, problem, space, referee, max_replays, rounds, deadline)
    found = None
    try:
        if not _is_worth_playing_out(tally, candidate, search):
            raise Unfinished("it has too many games")
        found = conclude(candidate, search, space.everything)
    except (Unfinished, WrongClass):  # sampling will meet the refusal too, and word it
        pass
    except (LearnerError, Endless) as error:
        assert error.transcript is not None
        _judge_suspect(tally, candidate, error.transcript)
    for game in search.suspects.values():
        _judge_suspect(tally, candidate, game)
    if found is not None:
        # Where states were merged, no one path of the search need have been as long as this game.
        tally.note_breaches(play_again(candidate, found.worst_game).breaches)
        found = _with_references(tally, candidate, search, found)
    if found is None:
        tally.counts[Count.UNEXPLORED] += 1
        return None
    tally.measure(problem, referee, found.worst_queries, Count.EXPLORED)
    tally.engines[EngineName.EXHAUSTIVE] += found.games
    tally.counts[Count.EXPLORED] += 1
    tally.counts[Count.EXPLORED_TARGETS] += found.targets
    tally.counts[Count.EXPLORED_GAMES] += found.games
    tally.counts[Count.EXPLORED_ON_TRUST] += found.trusts_key
    return found


def _is_worth_playing_out(tally: Tally, candidate: Candidate, search: Search) -> bool:
    """Hunt first, which soon finds a bug or shows that there are too many games to play."""
    is_keyed = has_key(maker_of(candidate.factory))
    if is_keyed or search.problem.m < POINTS_TO_HUNT:
        return True
    known = len(tally.refuting)
    games = hunt(tally, candidate, search)
    if len(tally.refuting) > known and search.max_replays > TINY_REPLAYS:
        return False  # a `worst_case` is broken, and a far longer search would only say so again
    is_hopeless = games is not None and games > GAMES_A_REPLAY * search.max_replays
    tally.counts[Count.HUNTED] += is_hopeless
    return not is_hopeless


def _with_references(
    tally: Tally, candidate: Candidate, search: Search, found: Exploration
) -> Exploration | None:
    """Judge each `same_as` in all the search's games. Returns None if that cannot be finished."""
    for claim in search.referee.comparisons:
        following = ReferenceSearch(claim, search)
        try:
            if game := following.suspect():
                _judge_suspect(tally, candidate, game, claim)
        except Unfinished:
            return None
        found = replace(found, trusts_key=found.trusts_key or following.merges > 0)
    return found


def _judge_suspect(
    tally: Tally, candidate: Candidate, game: Transcript, claim: SameAs | None = None
) -> None:
    """Play a game that failed in the search on its own, so that the judge words every breach."""
    again = play_again(candidate, game)
    if not again.breaches or (claim and claim.name not in again.breaches):
        who = f"the reference of {claim.name}" if claim else "the learner"
        raise Undecided(
            f"a game that failed during exploration did not fail when played again: {who} is "
            "nondeterministic, keeps state between games or has a false state_key()",
            again.game,
        )
    tally.note_breaches(again.breaches)
