"""`check`, as independent seeded jobs, and how the effort is shared among the engines."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, cycle, zip_longest
from typing import Any, TypeVar

from clusterproof.proofs.checking.candidate_handle import CandidateHandle
from clusterproof.proofs.checking.engines.chains import chains
from clusterproof.proofs.checking.engines.engine import Engine, Task, run_engine
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_games, worst_cases
from clusterproof.proofs.checking.engines.feedback.search import feedback_games
from clusterproof.proofs.checking.engines.hypothesis_games import (
    hypothesis_games,
    hypothesis_share,
    own_cases,
)
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.size_ramp import first_rungs, size_ramp
from clusterproof.proofs.checking.engines.small_games import top_up, warm_up
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.spec.errors import InputError, whole

T = TypeVar("T")

#: The tiny problems are dealt out to so many jobs.
TINY_JOBS = 4
#: Under a budget, the most of two workers' time that the tiny problems, and the ladders, may take.
#: Few problems or ladders use all of theirs.
TINY_SHARE, LADDER_SHARE = 0.1, 0.4
#: Under a budget, sizes and chains grow until one game takes these shares of it.
GAME_SHARE, CHAIN_SHARE = 1 / 50, 1 / 14
#: So that the search can begin at once, the ladders are first climbed for this share of the budget,
#: while a game takes no more than that share.
SCOUTING_SHARE, SCOUTED_GAME_SHARE = 1 / 80, 1 / 5000
#: A sampling job takes this share of the budget, within these seconds. Short jobs let later ones
#: use the sizes and the leads that have been found since.
JOB_SHARE, SHORTEST_JOB, LONGEST_JOB = 1 / 25, 0.02, 5
#: Under a budget, these engines take their turns over and over. The `engines` benchmark says what
#: is lost without each.
ROTA: Mapping[EngineName, tuple[Engine, int]] = {
    EngineName.FEEDBACK: (feedback_games, 12),
    EngineName.RANDOM: (random_games, 6),
    EngineName.HYPOTHESIS: (hypothesis_games, 1),
    EngineName.SYMBOLIC: (symbolic_share, 1),
    EngineName.OWN_CASES: (own_cases, 5),
}
#: For a fixed scope, sizes grow until one game runs so many lines of Python for each game that is
#: asked for, within these limits. A chain may run twice as many.
LINES_A_GAME, FEWEST_LINES, MOST_LINES = 1500, 100_000, 5_000_000
#: The shares of a fixed scope's games that go to Hypothesis and to the search with feedback. The
#: rest are random.
HYPOTHESIS_SHARE, FEEDBACK_SHARE = 0.03, 0.5
#: The games that the symbolic teacher, and a user's own strategy, add for each that is asked for.
SYMBOLIC_EXTRA, OWN_CASES_EXTRA = 0.01, 0.25
#: A fixed scope is cut into jobs of so many games, whatever the number of workers.
GAMES_A_JOB, SYMBOLIC_GAMES_A_JOB = 100, 10
#: Feedback needs long runs. Its games are cut into no more jobs than this, of at least so many.
FEEDBACK_JOBS, FEEDBACK_GAMES_A_JOB = 8, 500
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

    def scouting(self) -> Iterator[Job[Tally]]:
        """Under a budget, a quick climb of every ladder, which gives the first sizes to search."""
        budget, ladders = self.effort.budget, self.handle.ladders
        for half in filter(None, (ladders[::2], ladders[1::2])):
            engine = partial(first_rungs, ladders=half, allowance=SCOUTED_GAME_SHARE * budget)
            yield self.run(
                engine, Task((self.effort.seed, "scout"), seconds=SCOUTING_SHARE * budget)
            )

    def within_budget(
        self, tally: Tally, workers: int, left: Callable[[], float]
    ) -> Iterator[Job[Tally]]:
        """Short sampling jobs while seconds are `left()`, in turn with those that are done once.

        Each job takes the sizes and the leads that the tally has when it is made.
        """
        once = self._once(tally, self.effort.budget * min(workers, 2))
        skipped = self.effort.without | ({EngineName.OWN_CASES} - self.engines)
        for index, name in enumerate(cycle(_turns(skipped))):
            if left() <= 0:
                break
            if tally.rungs:
                yield self._turn(name, tally, index, left())
            if job := next(once, None):
                yield job
            elif not tally.rungs:
                return
        yield from once
        # However short the budget, a pass has been through each engine that its scope names.
        for name in sorted(self.engines - {EngineName.SYMBOLIC} - skipped):
            if name in ROTA and tally.rungs and not tally.engines[name]:
                yield self._turn(name, tally, -1, 0)

    @property
    def engines(self) -> frozenset[EngineName]:
        """The engines that a scope names even if they played no game."""
        optional = {EngineName.SYMBOLIC} | (
            set() if self.handle.has_own_cases else {EngineName.OWN_CASES}
        )
        return frozenset(ROTA) - optional

    def _turn(self, name: EngineName, tally: Tally, index: int, left: float) -> Job[Tally]:
        seconds = max(SHORTEST_JOB, min(left, JOB_SHARE * self.effort.budget, LONGEST_JOB))
        leads = dict(tally.leads) if name is EngineName.FEEDBACK else {}
        # A size that was climbed twice has the later, better measure of its cost.
        rungs = list({rung.size: rung for rung in tally.rungs}.values())
        return self.run(
            ROTA[name][0], Task((self.effort.seed, index), math.inf, seconds, rungs, leads)
        )

    def _once(self, tally: Tally, seconds: float) -> Iterator[Job[Tally]]:
        without = self.effort.without
        tiny = () if EngineName.EXHAUSTIVE in without else self._tiny(TINY_SHARE * seconds)
        ramps = () if EngineName.SIZES in without else self._ramps(LADDER_SHARE * seconds)
        yield from self.worst_cases()
        yield from _in_turn(ramps, tiny)
        if EngineName.CHAINS not in without:
            yield from self._chains(tally.rungs, CHAIN_SHARE * self.effort.budget)

    def opening(self) -> Iterator[Job[Tally]]:
        """For a fixed scope, the tiny problems and the ladders."""
        yield from self.worst_cases()
        yield from _in_turn(self._tiny(math.inf), self._ramps(math.inf))

    def fixed_scope(self, rungs: Sequence[Rung]) -> Iterator[Job[Tally]]:
        """The games that were asked for, shared among the engines, and the few that are added."""
        games = self.effort.games or 0
        drawn = math.ceil(HYPOTHESIS_SHARE * games)
        changed = math.floor(FEEDBACK_SHARE * games)
        long_runs = max(FEEDBACK_GAMES_A_JOB, math.ceil(changed / FEEDBACK_JOBS))
        # A cache that an earlier job has filled would change the branches that the learner takes.
        for job in self._split(feedback_games, changed, long_runs, rungs):
            yield replace(job, fresh=True)
        yield from self._chains(rungs, 2 * self._lines)
        yield from self._split(hypothesis_share, drawn, GAMES_A_JOB, rungs)
        if self.handle.has_own_cases:
            own = math.ceil(OWN_CASES_EXTRA * games)
            yield from self._split(own_cases, own, max(own, GAMES_A_JOB), rungs)
        yield from self.random(games - drawn - changed, rungs)
        symbolic = round(SYMBOLIC_EXTRA * games)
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
            yield self.run(engine, Task(seconds=seconds / TINY_JOBS))

    def _ramps(self, seconds: float) -> Iterator[Job[Tally]]:
        effort, ladders, timed = self.effort, self.handle.ladders, self.effort.games is None
        allowance = GAME_SHARE * effort.budget if timed else self._lines
        for ladder in ladders:
            engine = partial(size_ramp, ladder=ladder, allowance=allowance, by_clock=timed)
            job = self.run(engine, Task(effort.seed, seconds=seconds / len(ladders)))
            # Lines are counted in a fresh process, where no cache can make them fewer.
            yield replace(job, fresh=not timed)

    def _chains(self, rungs: Sequence[Rung], allowance: float) -> Iterator[Job[Tally]]:
        timed = self.effort.games is None
        if ladder := max(self.handle.ladders, key=lambda each: each[-1].m, default=None):
            engine = partial(chains, ladder=ladder, allowance=allowance, by_clock=timed)
            task = Task(self.effort.seed, seconds=allowance if timed else math.inf, rungs=[*rungs])
            yield replace(self.run(engine, task), fresh=not timed)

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


def _turns(skipped: Collection[EngineName]) -> list[EngineName]:
    """One round of the rota, with each engine's turns spread evenly through it."""
    names = [name for name in ROTA if name not in skipped]
    turns = [
        ((turn + 0.25) / ROTA[name][1], name) for name in names for turn in range(ROTA[name][1])
    ]
    return [name for _, name in sorted(turns)]


def _in_turn(*queues: Iterable[T]) -> Iterator[T]:
    """One from each, so that none can starve the others."""
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _shares(games: int, most: int) -> Iterator[tuple[int, int]]:
    """The first game and the number of games of each job."""
    return ((start, min(most, games - start)) for start in range(0, games, most))
