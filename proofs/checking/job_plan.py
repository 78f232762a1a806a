"""`check`, as independent seeded jobs: those that a budget and a fixed scope have in common."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.engines.chains import chains, trial_rung
from clusterproof.proofs.checking.engines.engine import Engine, Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_games, worst_cases
from clusterproof.proofs.checking.engines.small_games import top_up, warm_up
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.spec.errors import InputError, whole

T = TypeVar("T")

#: The tiny problems are dealt out to so many jobs.
TINY_JOBS = 4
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
    #: Engines that a budget leaves out, to measure what each is worth.
    without: frozenset[EngineName] = frozenset()

    def __post_init__(self) -> None:
        whole("seed", self.seed, 0)
        if self.games is not None:
            whole("games", self.games)
        for name, value in (("budget", self.budget), ("timeout", self.timeout)):
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise InputError(f"{name} must be a positive number of seconds; got {value!r}")


@dataclass(frozen=True)
class JobPlan:
    """The jobs for one candidate."""

    handle: CandidateHandle
    effort: Effort

    def job(self, function: Callable[..., T], *args: Any, at_home: bool = False) -> Job[T]:
        """The job `function(candidate, *args)`."""
        handle = self.handle.at_home if at_home else self.handle.anywhere
        timeout = self.effort.timeout
        return Job(handle.call(function, *args), timeout, warm_up=WARM_UP_TIMEOUTS * timeout)

    def run(self, engine: Engine, task: Task | None = None) -> Job[Tally]:
        """The job that runs an engine on the candidate."""
        return self.job(run_engine, engine, task)

    def warming(self, workers: int) -> Iterator[Job[Tally]]:
        """A first game for each worker."""
        return (self.run(warm_up, Task((self.effort.seed, index))) for index in range(workers))

    def worst_cases(self) -> list[Job[Tally]]:
        """The job that explores the problems of the `worst_case` claims, if there are any."""
        return [self.run(worst_cases)] if self.handle.worst_cases else []

    @property
    def promised(self) -> list[EngineName]:
        """The engines that get a turn before any pass, however little effort is asked for."""
        return [EngineName.HYPOTHESIS, *[EngineName.OWN_CASES] * self.handle.has_own_cases]

    def tiny(self, seconds: float) -> Iterator[Job[Tally]]:
        """The jobs that explore the tiny problems, each for at most so long."""
        for index in range(TINY_JOBS):
            engine = partial(tiny_games, share=slice(index, None, TINY_JOBS))
            yield self.run(engine, Task(seconds=seconds))

    def chains(self, rungs: Sequence[Rung], allowance: float) -> Job[Tally] | None:
        """The job of long chains on the longest ladder, if the rungs have got far enough."""
        ladder = max(self.handle.ladders, key=lambda each: each[-1].m, default=())
        if not (rung := trial_rung(ladder, rungs)):
            return None
        timed = self.effort.games is None
        engine = partial(chains, ladder=ladder, allowance=allowance, by_clock=timed)
        seconds = allowance if timed else math.inf
        return self.run(engine, Task(self.effort.seed, seconds=seconds, rungs=[rung]))

    def topping_up(
        self,
        evidence: floor.Evidence,
        tally: Tally,
        attempt: int,
        left: Callable[[], float],
    ) -> Iterator[Job[Tally]]:
        """The games that the evidence lacks, the large ones first, while seconds are `left()`."""
        large_games, other_games = evidence.missing
        rungs, is_impatient = tally.rungs, tally.has_endless_game
        for points, games in ((evidence.large, large_games), (floor.LEAST_POINTS, other_games)):
            for start, share in shares(games, TOP_UP_GAMES_A_JOB):
                if left() > 0:
                    seed = self.effort.seed, attempt, points, start
                    task = Task(seed, share, left(), rungs, is_impatient)
                    yield self.run(partial(top_up, points=points), task)


def shares(games: int, most: int) -> Iterator[tuple[int, int]]:
    """The first game and the number of games of each job."""
    return ((start, min(most, games - start)) for start in range(0, games, most))
