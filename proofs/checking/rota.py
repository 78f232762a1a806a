"""The jobs of a time budget. The engines take turns, each with what the others have found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import count

from clusterproof.proofs.checking.engines.engine import Engine, Task
from clusterproof.proofs.checking.engines.exhaustive.hunt import hunted_problems
from clusterproof.proofs.checking.engines.feedback.search import feedback_games
from clusterproof.proofs.checking.engines.hindsight_games import hindsight_games
from clusterproof.proofs.checking.engines.hypothesis_games import hypothesis_games
from clusterproof.proofs.checking.engines.own_cases import own_cases
from clusterproof.proofs.checking.engines.random_games import random_games, regular_games
from clusterproof.proofs.checking.engines.size_ramp import size_ramp
from clusterproof.proofs.checking.engines.symbolic.teacher import symbolic_share
from clusterproof.proofs.checking.job_plan import JobPlan
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Tally
from clusterproof.proofs.workers.supervisor import Job

#: An engine's jobs, one for each of its turns. With None it lets a turn go.
Turns = Iterator[Job[Tally] | None]

#: How many turns each engine has in a round. One that has nothing left to do gives its turns up.
#: The `engines` benchmark says what is lost without each.
TURNS = {
    EngineName.SIZES: 14,
    EngineName.FEEDBACK: 9,
    EngineName.HINDSIGHT: 5,
    EngineName.OWN_CASES: 5,
    EngineName.FIGURES: 5,
    EngineName.EXHAUSTIVE: 3,
    EngineName.DERIVED_KEY: 2,
    EngineName.CHAINS: 2,
    EngineName.RANDOM: 2,
    EngineName.HYPOTHESIS: 1,
    EngineName.SYMBOLIC: 1,
}
_SAMPLERS: Mapping[EngineName, Engine] = {
    EngineName.FEEDBACK: feedback_games,
    EngineName.OWN_CASES: own_cases,
    EngineName.RANDOM: random_games,
    EngineName.HINDSIGHT: hindsight_games,
    EngineName.FIGURES: regular_games,
    EngineName.DERIVED_KEY: hunted_problems,
    EngineName.HYPOTHESIS: hypothesis_games,
    EngineName.SYMBOLIC: symbolic_share,
}
#: A turn takes this share of the budget, within these seconds. Short ones let later turns use the
#: sizes and the leads that have been found since.
TURN_SHARE, SHORTEST_TURN, LONGEST_TURN = 1 / 25, 0.02, 5
#: The other engines wait for the first sizes, so the first climb takes only this share.
FIRST_CLIMB_SHARE = 1 / 100
#: Sizes and chains grow until one game takes these shares of the budget.
GAME_SHARE, CHAIN_SHARE = 1 / 50, 1 / 14
#: Each job of tiny problems may take this share. Few use it all.
TINY_SHARE = 1 / 16
#: Once the author has a bug to look at, the search goes on for only this share.
AFTER_A_FAILURE = 1 / 200
#: A counterexample of more points than this is hard to read, and may not shrink far. The search
#: then goes on for that share instead, at smaller sizes.
SMALL_COUNTEREXAMPLE, FOR_A_SMALLER_GAME = 24, 1 / 12


class Rota:
    """Makes each job from `tally` as it is by then, while seconds are `left()`."""

    def __init__(self, plan: JobPlan, tally: Tally, left: Callable[[], float]) -> None:
        self._plan, self._tally, self._left = plan, tally, left
        self._budget, self._seed = plan.effort.budget, plan.effort.seed
        queues = {name: self._sampling(name) for name in _SAMPLERS}
        queues[EngineName.SIZES] = self._climbing()
        queues[EngineName.CHAINS] = self._chaining()
        queues[EngineName.EXHAUSTIVE] = plan.tiny(TINY_SHARE * self._budget)
        if not plan.handle.has_own_cases:
            del queues[EngineName.OWN_CASES]
        self._queues = {name: queues[name] for name in queues if name not in plan.effort.without}

    def opening(self) -> Iterator[Job[Tally]]:
        """The job that needs no sizes, and the one that finds the first."""
        yield from self._plan.worst_cases()
        yield self._climb(0, FIRST_CLIMB_SHARE * self._budget)

    def jobs(self) -> Iterator[Job[Tally]]:
        """Round after round. Then whatever a pass must have been through, however little time."""
        queues, tally = self._queues, self._tally
        # Each engine's turns are spread evenly through the round, and begin early in it.
        places = (((turn + 0.25) / TURNS[n], n) for n in queues for turn in range(TURNS[n]))
        one_round = [name for _, name in sorted(places)]
        while self._left() > 0 and tally.rungs:
            turns = (next(queues[name], None) for name in one_round if self._left() > 0)
            yield from filter(None, turns)
        yield from filter(None, queues.get(EngineName.EXHAUSTIVE, ()))
        for name in self._plan.promised:
            if name in queues and tally.rungs and not tally.engines[name]:
                yield from filter(None, [next(queues[name])])

    def _seconds(self) -> float:
        return max(SHORTEST_TURN, min(self._left(), TURN_SHARE * self._budget, LONGEST_TURN))

    def _sampling(self, name: EngineName) -> Turns:
        tally = self._tally
        for index in count():
            points = _large_counterexample(tally)
            smaller = [rung for rung in tally.rungs if rung.size.m < points]
            task = Task(
                (self._seed, index),
                seconds=self._seconds(),
                rungs=smaller or list(tally.rungs),
                impatient=tally.has_endless_game,
                until_refuted=bool(points) or not tally.refuting,
                own_cases=frozenset(tally.own_cases),
            )
            if name is EngineName.FEEDBACK:
                task = replace(task, leads=dict(tally.leads), tries=dict(tally.tries))
            yield self._plan.run(_SAMPLERS[name], task)

    def _climbing(self) -> Turns:
        """One climb at a time, since each goes on from the last."""
        tally = self._tally
        for done in count(1):
            while tally.counts[Count.CLIMBS] < done:
                yield None
            if tally.refuting or tally.climbed.issuperset(self._plan.handle.ladders):
                return
            yield self._climb(done, self._seconds())

    def _climb(self, index: int, seconds: float) -> Job[Tally]:
        tally, allowance = self._tally, GAME_SHARE * self._budget
        ladders = [each for each in self._plan.handle.ladders if each not in tally.climbed]
        engine = partial(size_ramp, ladders=ladders, allowance=allowance, by_clock=True)
        task = Task((self._seed, index), seconds=seconds, rungs=[*tally.rungs], until_refuted=True)
        return self._plan.run(engine, task)

    def _chaining(self) -> Turns:
        """The one job of long chains, once the learner has coped with the size of its trials."""
        while not (job := self._plan.chains(self._tally.rungs, CHAIN_SHARE * self._budget)):
            yield None
        if not self._tally.refuting:
            yield job


def share_after_failure(tally: Tally) -> float:
    """The share of the budget for which the search goes on, once a claim has failed."""
    return FOR_A_SMALLER_GAME if _large_counterexample(tally) else AFTER_A_FAILURE


def _large_counterexample(tally: Tally) -> int:
    """The points of the largest refutation, or 0 if each is small enough to take in."""
    most = max((game.problem.m for game in tally.refuting.values()), default=0)
    return most if most > SMALL_COUNTEREXAMPLE else 0
