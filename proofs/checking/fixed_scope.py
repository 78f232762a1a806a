"""The jobs of a fixed number of games. None depends on a clock, or on the number of workers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from clusterproof.proofs.checking.engines.engine import Engine, Task
from clusterproof.proofs.checking.engines.exhaustive.hunt import hunted_problems
from clusterproof.proofs.checking.engines.feedback.search import feedback_games
from clusterproof.proofs.checking.engines.hindsight_games import hindsight_games
from clusterproof.proofs.checking.engines.hypothesis_games import hypothesis_share
from clusterproof.proofs.checking.engines.own_cases import FEWEST_CASES, own_cases
from clusterproof.proofs.checking.engines.random_games import random_games, regular_games
from clusterproof.proofs.checking.engines.size_ramp import size_ramp
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.job_plan import JobPlan, shares
from clusterproof.proofs.checking.judge.tally import Rung, Tally
from clusterproof.proofs.workers.supervisor import Job

#: Sizes grow until one game runs so many lines of Python for each game that is asked for, within
#: these limits. A chain may run twice as many.
LINES_A_GAME, FEWEST_LINES, MOST_LINES = 1500, 100_000, 5_000_000
#: The shares of the games that go to these engines. The rest are random.
HYPOTHESIS_SHARE, FEEDBACK_SHARE, FIGURES_SHARE, HINDSIGHT_SHARE = 0.03, 0.4, 0.1, 0.2
#: What is added for each game: symbolic games, a user's own cases, and problems to hunt in.
SYMBOLIC_EXTRA, OWN_CASES_EXTRA, HUNTS_EXTRA = 0.01, 0.25, 0.005
#: The games are cut into jobs of so many.
GAMES_A_JOB, SYMBOLIC_GAMES_A_JOB, HUNTS_A_JOB = 100, 10, 5
#: Feedback needs long runs. Its games are cut into no more jobs than this, of at least so many.
FEEDBACK_JOBS, FEEDBACK_GAMES_A_JOB = 8, 500


@dataclass(frozen=True)
class FixedScope:
    """The jobs that play so many games of one candidate."""

    plan: JobPlan
    games: int

    def opening(self) -> Iterator[Job[Tally]]:
        """The tiny problems and the ladders take turns."""
        yield from self.plan.worst_cases()
        for turn in zip_longest(self.plan.tiny(math.inf), self._climbs()):
            yield from filter(None, turn)

    def jobs(self, rungs: Sequence[Rung]) -> Iterator[Job[Tally]]:
        """The games that were asked for, shared among the engines, and the few that are added."""
        games, split = self.games, partial(self._split, rungs)
        drawn = math.ceil(HYPOTHESIS_SHARE * games)
        others = FEEDBACK_SHARE, FIGURES_SHARE, HINDSIGHT_SHARE
        changed, regular, paired = (math.floor(share * games) for share in others)
        long_runs = max(FEEDBACK_GAMES_A_JOB, math.ceil(changed / FEEDBACK_JOBS))
        # A cache that an earlier job has filled would change the branches that the learner takes.
        yield from (replace(job, fresh=True) for job in split(feedback_games, changed, long_runs))
        if chains := self.plan.chains(rungs, 2 * self._lines):
            yield replace(chains, fresh=True)
        yield from split(hypothesis_share, drawn)
        if self.plan.handle.has_own_cases:
            # In one job, so that Hypothesis does not give the same cases twice.
            own = max(FEWEST_CASES, math.ceil(OWN_CASES_EXTRA * games))
            yield from split(own_cases, own, own)
        yield from split(regular_games, regular)
        yield from split(hindsight_games, paired)
        yield from split(random_games, games - drawn - changed - regular - paired)
        yield from split(hunted_problems, math.floor(HUNTS_EXTRA * games), HUNTS_A_JOB)
        yield from split(symbolic_share, math.ceil(SYMBOLIC_EXTRA * games), SYMBOLIC_GAMES_A_JOB)

    def random_jobs(self, rungs: Sequence[Rung]) -> Iterator[Job[Tally]]:
        """The games that were asked for, all of them random."""
        return self._split(rungs, random_games, self.games)

    def _split(
        self, rungs: Sequence[Rung], engine: Engine, games: int, most: int = GAMES_A_JOB
    ) -> Iterator[Job[Tally]]:
        for start, share in shares(games, most):
            seed = self.plan.effort.seed, start, engine.__name__
            yield self.plan.run(engine, Task(seed, share, rungs=rungs))

    @property
    def _lines(self) -> int:
        return min(max(LINES_A_GAME * self.games, FEWEST_LINES), MOST_LINES)

    def _climbs(self) -> Iterator[Job[Tally]]:
        for ladder in self.plan.handle.ladders:
            engine = partial(size_ramp, ladders=[ladder], allowance=self._lines, by_clock=False)
            # Lines are counted in a fresh process, where no cache can make them fewer.
            yield replace(self.plan.run(engine, Task(self.plan.effort.seed)), fresh=True)
