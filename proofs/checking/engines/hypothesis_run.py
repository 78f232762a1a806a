"""One run of Hypothesis over a strategy, for the engines that let it choose their games.

Hypothesis is imported inside the function, so that only a worker that runs it pays for that.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import keeping_breaches
from clusterproof.proofs.checking.engines.sampler import MAX_GRACE, Sampler, grace_for, leave_game
from clusterproof.proofs.checking.judge.candidate import Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Count, EngineName
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge, Undecided

#: A run that still owes games may go on for so many seconds past its deadline.
OVERTIME = 10
_SOURCE_FILTER = "hypothesis.internal.conjecture.providers.is_local_module_file"


class _Enough(BaseException):
    """Ends a run. Hypothesis would take an ordinary exception for a failure, and repeat it."""


def run_hypothesis(
    sampler: Sampler,
    strategy: Any,
    play: Callable[[Any], RefereedGame | None],
    *,
    examples: int,
    owed: int,
    source: str,
) -> None:
    """Call `play` on what the strategy gives, steering it towards a bound's last query.

    The first `owed` games are played even if the task's time is up. `source` names the strategy
    in the `Undecided` that is raised if it fails.
    """
    from unittest import mock

    import hypothesis
    from hypothesis.errors import Unsatisfiable

    tally = sampler.tally

    def is_done() -> bool:
        played = tally.engines[tally.engine]
        may_stop = (
            played >= owed or tally.refuting or time.monotonic() > sampler.deadline + OVERTIME
        )
        return played >= sampler.task.games or bool(may_stop and sampler.is_over())

    # Every setting is given, since the default profile changes when CI is set.
    @hypothesis.seed(sampler.rng.getrandbits(64))
    @hypothesis.settings(
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        max_examples=examples,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.target],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def game(drawn: object) -> None:
        try:
            played = play(drawn)
        except Exception as error:
            raise _Enough from error
        leave_game()
        if is_done():
            raise _Enough
        if played is None:
            hypothesis.reject()
        for label, score in _scores(played).items():
            hypothesis.target(score, label=label)

    try:
        # Hypothesis draws numbers that it finds in the source of loaded modules. Which those are
        # depends on the machine, and reading them all would take longer than the job.
        with mock.patch(_SOURCE_FILTER, lambda _: False, create=True):
            game()
    except Unsatisfiable:
        return
    except (_Enough, Exception) as stop:
        error = stop.__cause__ if isinstance(stop, _Enough) else stop
        if isinstance(error, Undecided | MemoryError):
            raise error from None
        # A class may refuse a size. A strategy of the user's own has no such excuse.
        is_refusal = isinstance(error, TooLarge) and tally.engine is EngineName.HYPOTHESIS
        if error and not is_refusal:
            raise Undecided(f"{source} failed: {type(error).__name__}: {error}") from error


def counted_game(sampler: Sampler, case: Case, teacher: Teacher) -> RefereedGame | None:
    """The game, unless the assumptions rule it out or it is refused as too large."""
    if not sampler.candidate.assumes(*case):
        sampler.tally.counts[Count.REJECTED] += 1
        return None
    problem = case[0]
    rung = sampler.rung_above(Size(problem.m, problem.dim, problem.k))
    journal.grace = grace_for(rung.seconds) if rung else MAX_GRACE  # nothing has timed its size
    played = None
    with keeping_breaches(sampler.tally), sampler.tally.counting_refusals():
        played = sampler.referee(case, teacher)
        sampler.count(played)
    return played


def _scores(played: RefereedGame) -> dict[str, float]:
    """What Hypothesis should make larger: the share of each bound that was used, or the length."""
    queries = len(played.rounds)
    shares = {each.name: queries / (1 + max(0, bound)) for each, bound in played.referee.bounds}
    return shares or {"queries": queries}
