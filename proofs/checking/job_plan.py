"""`check`, as independent seeded jobs: tiny problems and sizes first, and then samples."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import (
    exhaust,
    tiny_problems,
    worst_cases,
)
from clusterproof.proofs.checking.engines.random_games import Rung, sample
from clusterproof.proofs.checking.engines.size_ramp import survey
from clusterproof.proofs.checking.engines.small_games import top_up, warm_up
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.spec.errors import InputError, whole

TINY_JOBS = 4
GAMES_A_JOB = 100
LINES_A_GAME = 1500
#: One game in so many is added for the symbolic teacher or, under a budget, one job in so many.
GAMES_A_SYMBOLIC_GAME = 50
JOBS_A_SYMBOLIC_JOB = 5
SYMBOLIC_GAMES_A_JOB = 10
#: A process's first game may import, compile or load things, and gets this many timeouts more.
WARM_UP_TIMEOUTS = 3
#: Few enough that a slow learner's missing games are shared among the workers.
TOP_UP_GAMES_A_JOB = 5


@dataclass(frozen=True)
class Effort:
    """`games` fixes the scope. Without it, each learner gets `budget` seconds.

    `timeout` is how long one call of a learner that has been quick may take before it is a hang.
    """

    games: int | None = None
    budget: float = 10
    seed: int = 0
    timeout: float = 5

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0)
        if self.games is not None:
            whole("games", self.games)
        for name, value in (("budget", self.budget), ("timeout", self.timeout)):
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise InputError(f"{name} must be a positive number of seconds; got {value!r}")


def _exhaust_share(candidate: Candidate, share: int, seconds: float) -> Tally:
    problems = tiny_problems(candidate)[share::TINY_JOBS]
    return exhaust(candidate, problems, seconds=seconds, compare=True)


@dataclass(frozen=True)
class Schedule:
    """The jobs for one candidate."""

    handle: CandidateHandle
    effort: Effort

    def job(
        self, function: Callable[..., Any], *args: Any, fresh: bool = False, **named: Any
    ) -> Job[Any]:
        """The job `function(candidate, ...)`."""
        call, timeout = self.handle.call(function, *args, **named), self.effort.timeout
        return Job(call, timeout, fresh, warm_up=WARM_UP_TIMEOUTS * timeout)

    def warming(self, workers: int) -> Iterator[Job[Any]]:
        """A first game for each worker."""
        return (self.job(warm_up, (self.effort.seed, index)) for index in range(workers))

    def worst_cases(self) -> list[Job[Any]]:
        """The job that explores the problems of the `worst_case` claims, if there are any."""
        return [self.job(worst_cases)] if self.handle.worst_cases else []

    def opening(self, workers: int) -> Iterator[Job[Any]]:
        """The tiny problems and the ladders take turns, so that neither can starve the other."""
        effort, ladders, timed = self.effort, self.handle.ladders, self.effort.games is None
        share = effort.budget * min(workers, 2) / 2 if timed else math.inf
        lines = min(max(LINES_A_GAME * (effort.games or 0), 100_000), 5_000_000)
        yield from self.worst_cases()
        for index in range(max(TINY_JOBS, len(ladders))):
            if index < TINY_JOBS:
                yield self.job(_exhaust_share, index, share / 2 / TINY_JOBS)
            if index < len(ladders):
                # Lines are counted in a fresh process, where no cache can make them fewer.
                yield self.job(
                    survey,
                    ladders[index],
                    effort.seed,
                    effort.budget / 50 if timed else lines,
                    by_clock=timed,
                    seconds=0.8 * share / len(ladders),
                    fresh=not timed,
                )

    def sampling(self, rungs: Sequence[Rung], left: Callable[[], float]) -> Iterator[Job[Any]]:
        """The fixed number of games, or else short jobs for as long as seconds are `left()`.

        Each job takes the `rungs` that there are when it is made.
        """
        effort = self.effort
        if effort.games is not None:
            for engine, games, a_job in (
                (sample, effort.games, GAMES_A_JOB),
                (symbolic_share, effort.games // GAMES_A_SYMBOLIC_GAME, SYMBOLIC_GAMES_A_JOB),
            ):
                for start in range(0, games, a_job):
                    yield self.job(engine, rungs, (effort.seed, start), min(a_job, games - start))
            return
        for index in count():
            if left() <= 0 and index:
                return
            seconds = max(0.02, min(left(), effort.budget / 25, 5))
            engine = symbolic_share if index % JOBS_A_SYMBOLIC_JOB == 2 else sample
            yield self.job(engine, list(rungs), (effort.seed, index), seconds=seconds)

    def topping_up(
        self,
        evidence: floor.Evidence,
        rungs: Sequence[Rung],
        attempt: int,
        left: Callable[[], float],
    ) -> Iterator[Job[Any]]:
        """The games that the evidence lacks, the large ones first, while seconds are `left()`."""
        for points, games in zip(
            (evidence.large, floor.LEAST_POINTS), evidence.missing, strict=True
        ):
            for start in range(0, games, TOP_UP_GAMES_A_JOB):
                if left() > 0:
                    seed = self.effort.seed, attempt, points, start
                    share = min(TOP_UP_GAMES_A_JOB, games - start)
                    yield self.job(top_up, rungs, seed, points, share, left())
