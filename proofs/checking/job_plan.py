"""`check`, as independent seeded jobs: tiny problems and sizes first, and then samples."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, zip_longest
from typing import Any, TypeVar

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.engines.engine import Engine, Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_games, worst_cases
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.size_ramp import size_ramp
from clusterproof.proofs.checking.engines.small_games import top_up, warm_up
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.tally import Rung, Tally
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.spec.errors import InputError, whole

T = TypeVar("T")

#: The tiny problems are dealt out to so many jobs.
TINY_JOBS = 4
#: Under a budget, the opening gets half of it on each of up to two workers. Of that time, these
#: shares are for the tiny problems and for the ladders; few problems or ladders use all of theirs.
TINY_SHARE, LADDER_SHARE = 0.5, 0.8
#: Under a budget, sizes grow until one game takes this share of it.
GAME_SHARE = 1 / 50
#: A sampling job takes this share of the budget, within these seconds. Short jobs let a refutation
#: end the run early, and let later jobs use the sizes that have been reached since.
JOB_SHARE, SHORTEST_JOB, LONGEST_JOB = 1 / 25, 0.02, 5
#: For a fixed scope, sizes grow until one game runs so many lines of Python for each game that is
#: asked for, within these limits.
LINES_A_GAME, FEWEST_LINES, MOST_LINES = 1500, 100_000, 5_000_000
#: A fixed scope is cut into jobs of so many games, whatever the number of workers.
GAMES_A_JOB, SYMBOLIC_GAMES_A_JOB = 100, 10
#: For a fixed scope, the symbolic teacher adds one game for so many random ones.
GAMES_A_SYMBOLIC_GAME = 50
#: Under a budget, the engines take their turns in this order, over and over.
ROTA: Sequence[Engine] = (random_games, random_games, symbolic_share, random_games, random_games)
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

    def opening(self, workers: int) -> Iterator[Job[Tally]]:
        """The tiny problems and the ladders take turns, so that neither can starve the other."""
        timed = self.effort.games is None
        seconds = self.effort.budget / 2 * min(workers, 2) if timed else math.inf
        yield from self.worst_cases()
        tiny, ramps = self._tiny(TINY_SHARE * seconds), self._ramps(LADDER_SHARE * seconds)
        for turn in zip_longest(tiny, ramps):
            yield from filter(None, turn)

    def _tiny(self, seconds: float) -> Iterator[Job[Tally]]:
        for index in range(TINY_JOBS):
            engine = partial(tiny_games, share=slice(index, None, TINY_JOBS))
            yield self.run(engine, Task(seconds=seconds / TINY_JOBS))

    def _ramps(self, seconds: float) -> Iterator[Job[Tally]]:
        effort, ladders, timed = self.effort, self.handle.ladders, self.effort.games is None
        lines = min(max(LINES_A_GAME * (effort.games or 0), FEWEST_LINES), MOST_LINES)
        allowance = GAME_SHARE * effort.budget if timed else lines
        for ladder in ladders:
            engine = partial(size_ramp, ladder=ladder, allowance=allowance, by_clock=timed)
            job = self.run(engine, Task(effort.seed, seconds=seconds / len(ladders)))
            # Lines are counted in a fresh process, where no cache can make them fewer.
            yield replace(job, fresh=not timed)

    def sampling(self, rungs: Sequence[Rung], left: Callable[[], float]) -> Iterator[Job[Tally]]:
        """The fixed number of games, or else short jobs for as long as seconds are `left()`.

        Each job takes the `rungs` that there are when it is made.
        """
        seed, games = self.effort.seed, self.effort.games
        if games is not None:
            for start, share in _shares(games, GAMES_A_JOB):
                yield self.run(random_games, Task((seed, start), share, rungs=rungs))
            for start, share in _shares(games // GAMES_A_SYMBOLIC_GAME, SYMBOLIC_GAMES_A_JOB):
                yield self.run(symbolic_share, Task((seed, start), share, rungs=rungs))
            return
        for index, engine in enumerate(cycle(ROTA)):
            if index and left() <= 0:
                return
            seconds = max(SHORTEST_JOB, min(left(), JOB_SHARE * self.effort.budget, LONGEST_JOB))
            yield self.run(engine, Task((seed, index), seconds=seconds, rungs=list(rungs)))

    def topping_up(
        self,
        evidence: floor.Evidence,
        rungs: Sequence[Rung],
        attempt: int,
        left: Callable[[], float],
    ) -> Iterator[Job[Tally]]:
        """The games that the evidence lacks, the large ones first, while seconds are `left()`."""
        large_games, other_games = evidence.missing
        for points, games in ((evidence.large, large_games), (floor.LEAST_POINTS, other_games)):
            for start, share in _shares(games, TOP_UP_GAMES_A_JOB):
                if left() > 0:
                    task = Task((self.effort.seed, attempt, points, start), share, left(), rungs)
                    yield self.run(partial(top_up, points=points), task)


def _shares(games: int, most: int) -> Iterator[tuple[int, int]]:
    """The first game and the number of games of each job."""
    return ((start, min(most, games - start)) for start in range(0, games, most))
