"""The cases that are kept, and which of them to change next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.feedback.novelty import Aim, Contest, contests
from clusterproof.proofs.checking.generators.drafts import Draft, Row, rows_of
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Tally, top_bits
from clusterproof.proofs.checking.judge.tracer import Arc
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.replies import named_points

#: A lead is chosen in proportion to the share of its bound that it used, to this power, and to its
#: cost, to that one. At −1 each would get the same time.
SLACK_POWER, COST_POWER = 6, -1.1
#: After so many changes that did not improve on it, a lead is chosen half as often.
PATIENCE = 20
#: Weighing the leads takes as long as a game, so this many are chosen at once.
BATCH = 16
#: A game's cost is counted in rounds, since a clock would make a fixed scope depend on the machine.
#: So many coordinates, points in a proposal, or lines of the learner count as one round more.
COORDINATES_A_ROUND, POINTS_A_ROUND, LINES_A_ROUND, ROUNDS_TO_START = 15, 50, 100, 5
#: A fraction or a number past this size is as much work as so many plain coordinates.
PLAIN_SIZE, AWKWARD_NUMBER = 1000, 6


class Lead(NamedTuple):
    """A game that won a contest. Of two, the greater is the better."""

    score: float
    #: Minus its rough cost.
    thrift: int
    #: Between equals the later one wins, so that the search can cross a plateau.
    generation: int
    rows: tuple[Row, ...]
    k: int
    seed: int
    replies: tuple[tuple[int, ...], ...]
    habits: int

    def draft(self, keep_replies: bool) -> Draft:
        """The case, to be changed. Its habits may suit a changed case better than its replies."""
        script = self.replies if keep_replies else ()
        return Draft(list(self.rows), self.k, self.seed, script, self.habits)


class Leads:
    """The best game in each contest, from the task on. What is new also goes in the tally."""

    def __init__(self, task: Task, tally: Tally, rng: Dice) -> None:
        self._best: dict[Contest, Lead] = dict(task.leads)
        self._tally, self._rng = tally, rng
        #: By contest and score, how often its lead has been changed without a better score.
        self._tries = Counter(task.tries)
        #: How many of this job's games were in each contest.
        self._entries: Counter[Contest] = Counter()
        self._chosen: defaultdict[Aim, list[Contest]] = defaultdict(list)
        #: The aims that have a lead.
        self.aims = {aim for aim, _ in self._best}

    def enter(
        self, played: RefereedGame, arcs: Mapping[Arc, int], cost: int, habits: int, generation: int
    ) -> None:
        """Keep the game wherever it wins."""
        thrift, lead = -top_bits(cost, 2), None
        for contest, score in contests(played, arcs):
            self._entries[contest] += 1
            best = self._best.get(contest)
            if best is None or (score, thrift, generation) > best[:3]:
                lead = lead or _lead(played, thrift, generation, habits)
                self._best[contest] = self._tally.leads[contest] = lead._replace(score=score)
                self.aims.add(contest[0])

    def choose(self, aim: Aim) -> Lead:
        """The lead to change next, for one of the `aims`."""
        if not (chosen := self._chosen[aim]):
            options = [contest for contest in self._best if contest[0] is aim]
            weights = list(accumulate(map(self._weight, options)))
            chosen += self._rng.choices(options, cum_weights=weights, k=BATCH)
        lead = self._best[contest := chosen.pop()]
        for tries in (self._tries, self._tally.tries):
            tries[contest, lead.score] += 1
        return lead

    def _weight(self, contest: Contest) -> float:
        lead, promise = self._best[contest], 1.0
        if contest[0] is Aim.SLACK:
            promise = max(lead.score**SLACK_POWER, 1e-30)
        elif contest[0] is Aim.BRANCH:
            promise = 1 / (1 + self._entries[contest])  # few games have gone this way
        staleness = PATIENCE + self._tries.get((contest, lead.score), 0)
        return float(promise * (-lead.thrift) ** COST_POWER / staleness)


def cost_of(played: RefereedGame, arcs: Mapping[Arc, int]) -> int:
    """Roughly how much work the game was, in rounds."""
    problem, queries = played.problem, len(played.rounds)
    numbers = [x for point in problem.points for x in point]
    awkward = sum(type(x) is not int or abs(x) > PLAIN_SIZE for x in numbers)
    reading = (len(numbers) + AWKWARD_NUMBER * awkward) // COORDINATES_A_ROUND
    playing = queries + problem.m * queries // POINTS_A_ROUND + sum(arcs.values()) // LINES_A_ROUND
    return ROUNDS_TO_START + reading + playing


def _lead(played: RefereedGame, thrift: int, generation: int, habits: int) -> Lead:
    problem = played.problem
    rows = tuple(rows_of(problem.points, played.target.labels))
    replies = tuple(named_points(each.reply) for each in played.rounds[:-1])
    return Lead(0, thrift, generation, rows, problem.k, problem.seed, replies, habits)
