"""`check`, as independent seeded jobs, and how the effort is shared among the engines."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, zip_longest
from typing import Any, TypeVar

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.engines.chains import chains, trial_rung
from clusterproof.proofs.checking.engines.engine import Engine, Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.hunt import hunted_problems
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_games, worst_cases
from clusterproof.proofs.checking.engines.feedback.search import feedback_games
from clusterproof.proofs.checking.engines.hindsight_games import hindsight_games
from clusterproof.proofs.checking.engines.hypothesis_games import (
    hypothesis_games,
    hypothesis_share,
    own_cases,
)
from clusterproof.proofs.checking.engines.random_games import random_games, regular_games
from clusterproof.proofs.checking.engines.size_ramp import size_ramp
from clusterproof.proofs.checking.engines.small_games import top_up, warm_up
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.spec.errors import InputError, whole

T = TypeVar("T")
#: An engine's jobs, one for each of its turns. With None it lets a turn go.
Turns = Iterator[Job[Tally] | None]

#: The tiny problems are dealt out to so many jobs.
TINY_JOBS = 4
#: Under a budget, each of them may take this share of it. Few use it all.
TINY_SHARE = 1 / 16
#: Under a budget, sizes and chains grow until one game takes these shares of it.
GAME_SHARE, CHAIN_SHARE = 1 / 50, 1 / 14
#: A job takes this share of the budget, within these seconds. Short jobs let later ones use the
#: sizes and the leads that have been found since.
JOB_SHARE, SHORTEST_JOB, LONGEST_JOB = 1 / 25, 0.02, 5
#: The other engines wait for the first sizes, so the first climb takes only this share.
FIRST_CLIMB_SHARE = 1 / 100
#: Under a budget, the engines take so many turns in each round of the rota. One that has nothing
#: left to do gives its turns up. The `engines` benchmark says what is lost without each.
ROTA = {
    EngineName.FEEDBACK: 11,
    EngineName.SIZES: 7,
    EngineName.RANDOM: 3,
    EngineName.HINDSIGHT: 3,
    EngineName.FIGURES: 3,
    EngineName.OWN_CASES: 5,
    EngineName.EXHAUSTIVE: 3,
    EngineName.CHAINS: 2,
    EngineName.DERIVED_KEY: 2,
    EngineName.HYPOTHESIS: 1,
    EngineName.SYMBOLIC: 1,
}
_SAMPLERS: Mapping[EngineName, Engine] = {
    EngineName.FEEDBACK: feedback_games,
    EngineName.RANDOM: random_games,
    EngineName.FIGURES: regular_games,
    EngineName.DERIVED_KEY: hunted_problems,
    EngineName.HINDSIGHT: hindsight_games,
    EngineName.OWN_CASES: own_cases,
    EngineName.HYPOTHESIS: hypothesis_games,
    EngineName.SYMBOLIC: symbolic_share,
}
#: For a fixed scope, sizes grow until one game runs so many lines of Python for each game that is
#: asked for, within these limits. A chain may run twice as many.
LINES_A_GAME, FEWEST_LINES, MOST_LINES = 1500, 100_000, 5_000_000
#: The shares of a fixed scope's games that go to these engines. The rest are random.
HYPOTHESIS_SHARE, FEEDBACK_SHARE, FIGURES_SHARE, HINDSIGHT_SHARE = 0.03, 0.4, 0.1, 0.2
#: The games that the symbolic teacher, and a user's own strategy, add for each that is asked for.
SYMBOLIC_EXTRA, OWN_CASES_EXTRA = 0.01, 0.25
#: A fixed scope is cut into jobs of so many games, whatever the number of workers.
GAMES_A_JOB, SYMBOLIC_GAMES_A_JOB = 100, 10
#: One small problem is searched with a derived key for so many games, and so many in a job.
GAMES_A_HUNT, HUNTS_A_JOB = 200, 5
#: Feedback needs long runs. Its games are cut into no more jobs than this, of at least so many.
FEEDBACK_JOBS, FEEDBACK_GAMES_A_JOB = 8, 500
#: A counterexample of more points than this is hard to read, and may not shrink far.
SMALL_COUNTEREXAMPLE = 24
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
        """The engines that every pass has been through, however short its budget."""
        own = [EngineName.OWN_CASES] * self.handle.has_own_cases
        names = [EngineName.RANDOM, EngineName.FEEDBACK, EngineName.HYPOTHESIS, *own]
        return [name for name in names if name not in self.effort.without]

    def first_sizes(self, tally: Tally) -> Iterator[Job[Tally]]:
        """Under a budget, the jobs that need no sizes, and the one that finds the first."""
        yield self._climb(tally, 0, FIRST_CLIMB_SHARE * self.effort.budget)
        yield from self.worst_cases()

    def within_budget(self, tally: Tally, left: Callable[[], float]) -> Iterator[Job[Tally]]:
        """Short jobs while seconds are `left()`, each made from the tally as it is by then."""
        queues = {name: self._sampling(name, tally, left) for name in _SAMPLERS}
        queues[EngineName.SIZES] = self._climbing(tally, left)
        queues[EngineName.EXHAUSTIVE] = self._tiny(TINY_SHARE * self.effort.budget)
        queues[EngineName.CHAINS] = self._chaining(tally)
        skipped = self.effort.without | {EngineName.OWN_CASES} - {*self.promised}
        while left() > 0 and tally.rungs:
            jobs = (next(queues[name], None) for name in _turns(skipped) if left() > 0)
            yield from filter(None, jobs)
        if EngineName.EXHAUSTIVE not in skipped:
            yield from filter(None, queues[EngineName.EXHAUSTIVE])
        missing = [name for name in self.promised if tally.rungs and not tally.engines[name]]
        yield from filter(None, (next(queues[name]) for name in missing))

    def _seconds(self, left: float) -> float:
        return max(SHORTEST_JOB, min(left, JOB_SHARE * self.effort.budget, LONGEST_JOB))

    def _sampling(self, name: EngineName, tally: Tally, left: Callable[[], float]) -> Turns:
        for index in count():
            task = Task(
                (self.effort.seed, index),
                seconds=self._seconds(left()),
                rungs=list(tally.rungs),
                impatient=tally.has_endless_game,
                until_refuted=not tally.refuting,
            )
            if points := large_counterexample(tally):  # look for a smaller one
                smaller = [rung for rung in tally.rungs if rung.size.m < points] or task.rungs
                task = replace(task, rungs=smaller, until_refuted=True)
            if name is EngineName.FEEDBACK:
                task = replace(task, leads=dict(tally.leads), tries=dict(tally.tries))
            yield self.run(_SAMPLERS[name], task)

    def _climbing(self, tally: Tally, left: Callable[[], float]) -> Turns:
        """One climb at a time, since each goes on from the last."""
        for done in count(1):
            while tally.counts[Count.CLIMBS] < done:
                yield None
            if tally.refuting or tally.climbed.issuperset(self.handle.ladders):
                return
            yield self._climb(tally, done, self._seconds(left()))

    def _climb(self, tally: Tally, index: int, seconds: float) -> Job[Tally]:
        ladders = [ladder for ladder in self.handle.ladders if ladder not in tally.climbed]
        allowance = GAME_SHARE * self.effort.budget
        engine = partial(size_ramp, ladders=ladders, allowance=allowance, by_clock=True)
        task = Task((self.effort.seed, index), seconds=seconds, rungs=list(tally.rungs))
        return self.run(engine, replace(task, until_refuted=True))

    def _chaining(self, tally: Tally) -> Turns:
        """The one job of long chains, once the learner has coped with the size of its trials."""
        while not (job := self._chains(tally.rungs, CHAIN_SHARE * self.effort.budget)):
            yield None
        if not tally.refuting:
            yield job

    def opening(self) -> Iterator[Job[Tally]]:
        """For a fixed scope, the tiny problems and the ladders."""
        yield from self.worst_cases()
        for turn in zip_longest(self._tiny(math.inf), self._ramps()):
            yield from filter(None, turn)

    def fixed_scope(self, rungs: Sequence[Rung]) -> Iterator[Job[Tally]]:
        """The games that were asked for, shared among the engines, and the few that are added."""
        games = self.effort.games or 0
        drawn = math.ceil(HYPOTHESIS_SHARE * games)
        shares = FEEDBACK_SHARE, FIGURES_SHARE, HINDSIGHT_SHARE
        changed, regular, paired = (math.floor(share * games) for share in shares)
        long_runs = max(FEEDBACK_GAMES_A_JOB, math.ceil(changed / FEEDBACK_JOBS))
        # A cache that an earlier job has filled would change the branches that the learner takes.
        for job in self._split(feedback_games, changed, long_runs, rungs):
            yield replace(job, fresh=True)
        yield from filter(None, [self._chains(rungs, 2 * self._lines)])
        yield from self._split(hypothesis_share, drawn, GAMES_A_JOB, rungs)
        if self.handle.has_own_cases:
            own = math.ceil(OWN_CASES_EXTRA * games)
            yield from self._split(own_cases, own, max(own, GAMES_A_JOB), rungs)
        yield from self._split(regular_games, regular, GAMES_A_JOB, rungs)
        yield from self._split(hindsight_games, paired, GAMES_A_JOB, rungs)
        yield from self.random(games - drawn - changed - regular - paired, rungs)
        yield from self._split(hunted_problems, games // GAMES_A_HUNT, HUNTS_A_JOB, rungs)
        symbolic = math.ceil(SYMBOLIC_EXTRA * games)
        yield from self._split(symbolic_share, symbolic, SYMBOLIC_GAMES_A_JOB, rungs)

    def random(self, games: int, rungs: Sequence[Rung]) -> Iterator[Job[Tally]]:
        """So many random games."""
        return self._split(random_games, games, GAMES_A_JOB, rungs)

    def _split(
        self, engine: Engine, games: int, most: int, rungs: Sequence[Rung]
    ) -> Iterator[Job[Tally]]:
        for start, share in _shares(games, most):
            seed = self.effort.seed, start, engine.__name__
            yield self.run(engine, Task(seed, share, rungs=rungs))

    @property
    def _lines(self) -> int:
        return min(max(LINES_A_GAME * (self.effort.games or 0), FEWEST_LINES), MOST_LINES)

    def _tiny(self, seconds: float) -> Iterator[Job[Tally]]:
        for index in range(TINY_JOBS):
            engine = partial(tiny_games, share=slice(index, None, TINY_JOBS))
            yield self.run(engine, Task(seconds=seconds))

    def _ramps(self) -> Iterator[Job[Tally]]:
        for ladder in self.handle.ladders:
            engine = partial(size_ramp, ladders=[ladder], allowance=self._lines, by_clock=False)
            # Lines are counted in a fresh process, where no cache can make them fewer.
            yield replace(self.run(engine, Task(self.effort.seed)), fresh=True)

    def _chains(self, rungs: Sequence[Rung], allowance: float) -> Job[Tally] | None:
        ladder = max(self.handle.ladders, key=lambda each: each[-1].m, default=())
        if not (rung := trial_rung(ladder, rungs)):
            return None
        timed = self.effort.games is None
        engine = partial(chains, ladder=ladder, allowance=allowance, by_clock=timed)
        task = Task(self.effort.seed, seconds=allowance if timed else math.inf, rungs=[rung])
        return replace(self.run(engine, task), fresh=not timed)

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
            for start, share in _shares(games, TOP_UP_GAMES_A_JOB):
                if left() > 0:
                    seed = self.effort.seed, attempt, points, start
                    task = Task(seed, share, left(), rungs, is_impatient)
                    yield self.run(partial(top_up, points=points), task)


def large_counterexample(tally: Tally) -> int:
    """The points of the largest refutation, or 0 if each is small enough to take in."""
    most = max((game.problem.m for game in tally.refuting.values()), default=0)
    return most if most > SMALL_COUNTEREXAMPLE else 0


def _turns(skipped: Collection[EngineName]) -> list[EngineName]:
    """One round of the rota, with each engine's turns spread evenly through it."""
    names = [name for name in ROTA if name not in skipped]
    turns = [((turn + 0.25) / ROTA[name], name) for name in names for turn in range(ROTA[name])]
    return [name for _, name in sorted(turns)]


def _shares(games: int, most: int) -> Iterator[tuple[int, int]]:
    """The first game and the number of games of each job."""
    return ((start, min(most, games - start)) for start in range(0, games, most))
