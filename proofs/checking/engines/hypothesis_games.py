"""Hypothesis as the adversary: it draws the problem, the target and each reply.

Hypothesis is imported inside the functions, so that only a worker that runs it pays for that.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from itertools import count
from typing import Any

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.sampler import MAX_GRACE, Sampler, grace_for, leave_game
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.claims import Claims, distinct_points
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.problem import Problem

#: Each choice costs Hypothesis as much as a round costs us, so its own cases are small.
MAX_POINTS, MAX_COORDINATES = 24, 200
#: Hypothesis drops an example that makes too many choices. So that long games are not lost, it
#: makes only so many replies, and then draws a teacher for the rest.
DRAWN_REPLIES = 40
#: Hypothesis steers by its targets only after half of its examples, so it is told how many there
#: will be. Under a budget, that is guessed from this many a second.
EXAMPLES_A_SECOND = 250


class _Enough(BaseException):
    """Ends a run. Hypothesis would take an ordinary exception for a failure, and repeat it."""


def hypothesis_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play cases of the class, up to the task's smaller sizes."""
    from clusterproof.proofs.checking import hypothesis_strategies as strategies

    tally.engine = EngineName.HYPOTHESIS
    sampler, claims = Sampler(candidate, task, tally, "hypothesis", task.seed), candidate.claims
    if not (rungs := list(filter(_is_small, task.rungs)) or list(task.rungs[:1])):
        return
    cases = strategies.extended_cases(
        claims.concepts,
        [rung.size for rung in rungs],
        sampler.domain,
        sampler.unsampled,
        distinct=distinct_points in claims.assuming,
        contract=claims.contract,
    )
    _play(sampler, cases, lambda case: case, f"sampling from {claims.concepts!r}")


def hypothesis_share(candidate: Candidate, task: Task, tally: Tally) -> None:
    """A fixed number of games. Random ones make up for any that Hypothesis does not find."""
    hypothesis_games(candidate, task, tally)
    random_games(candidate, task, tally)


def own_cases(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play the cases of the user's strategy."""
    tally.engine = EngineName.OWN_CASES
    sampler, claims = Sampler(candidate, task, tally, "own cases", task.seed), candidate.claims
    _play(sampler, claims.cases, lambda drawn: _as_case(drawn, claims), "the strategy in cases=")


def _is_small(rung: Rung) -> bool:
    return rung.size.m <= MAX_POINTS and rung.size.m * rung.size.dim <= MAX_COORDINATES


def _as_case(drawn: Any, claims: Claims) -> Case:
    """What a user's strategy gave, under the claims' own class and contract."""
    match drawn:
        case (Problem() as given, target):
            if given.concepts.slug != claims.concepts.slug:
                raise InputError(
                    f"it gave a problem of {given.concepts!r}, not {claims.concepts!r}"
                )
            problem = claims.problem_on(given.points, given.k, given.seed)
            return problem, problem.target(target)
    raise InputError(f"it gave {reprlib.repr(drawn)}, not a pair of a Problem and its target")


def _play(sampler: Sampler, strategy: Any, as_case: Callable[[Any], Case], source: str) -> None:
    """Have Hypothesis play the strategy's cases, steering it towards a bound's last query."""
    from unittest import mock

    import hypothesis
    from hypothesis.errors import Unsatisfiable

    from clusterproof.proofs.checking import hypothesis_strategies as strategies

    task, tally = sampler.task, sampler.tally

    # Every setting is given, since the default profile changes when CI is set.
    @hypothesis.seed(sampler.rng.getrandbits(64))
    @hypothesis.settings(
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=max(1, int(min(task.games, EXAMPLES_A_SECOND * task.seconds))),
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy, strategies.teachers(), strategies.SEEDS)
    def game(drawn: object, teacher: Teacher, habits: int) -> None:
        try:
            played = _game(sampler, as_case(drawn), _then(teacher, draw_teacher(Dice(habits))))
        except Exception as error:
            raise _Enough from error
        leave_game()
        has_begun = tally.engines[tally.engine] > 0
        if tally.engines[tally.engine] >= task.games or (has_begun and sampler.is_over()):
            raise _Enough
        if played is None:
            hypothesis.reject()
        for label, score in _scores(played).items():
            hypothesis.target(score, label=label)

    # Hypothesis draws numbers that it finds in the source of loaded modules. Which those are
    # depends on the machine, and reading them all would take longer than the job.
    no_source = mock.patch(
        "hypothesis.internal.conjecture.providers.is_local_module_file",
        lambda _: False,
        create=True,
    )
    try:
        with no_source:
            game()
    except Unsatisfiable:
        return
    except (_Enough, Exception) as stop:
        error = stop.__cause__ if isinstance(stop, _Enough) else stop
        if isinstance(error, Undecided | MemoryError):
            raise error from None
        if error:
            raise Undecided(f"{source} failed: {type(error).__name__}: {error}") from error


def _game(sampler: Sampler, case: Case, teacher: Teacher) -> RefereedGame | None:
    """The game, unless the assumptions rule it out or it is refused as too large."""
    if not sampler.candidate.assumes(*case):
        sampler.tally.counts[Count.REJECTED] += 1
        return None
    problem = case[0]
    rung = sampler.rung_above(Size(problem.m, problem.dim, problem.k))
    journal.grace = grace_for(rung.seconds) if rung else MAX_GRACE  # nothing has timed its size
    with keeping_breaches(sampler.tally):
        try:
            played = sampler.referee(case, teacher)
        except TooLarge:
            sampler.tally.counts[Count.REFUSED] += 1
            return None
        sampler.count(played)
    return played


def _then(early: Teacher, late: Teacher) -> Teacher:
    replies = count()
    return lambda turn: (early if next(replies) < DRAWN_REPLIES else late)(turn)


def _scores(played: RefereedGame) -> dict[str, float]:
    """What Hypothesis should make larger: the share of each bound that was used, or the length."""
    queries = len(played.rounds)
    shares = {each.name: queries / (1 + max(0, bound)) for each, bound in played.referee.bounds}
    return shares or {"queries": queries}
