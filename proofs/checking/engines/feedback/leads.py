"""The cases that are kept, and which of them to change next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import accumulate
from typing import NamedTuple

from clusterproof.proofs.checking.engines.feedback.novelty import Aim, Contest, contests, scale
from clusterproof.proofs.checking.generators.drafts import Draft, Row, rows_of
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Peaks
from clusterproof.proofs.checking.judge.tracer import Arc
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.replies import named_points

#: How the changes are shared among the aims that have a lead.
ODDS = {Aim.SLACK: 5, Aim.BRANCH: 3, Aim.LENGTH: 2}
#: A lead is chosen in proportion to the share of its bound that it used, to this power.
SLACK_POWER = 8
#: …and to its cost, to this one.
COST_POWER = -0.75
#: After so many changes that did not improve on it, a lead is chosen half as often.
PATIENCE = 20
#: Weighing the leads takes as long as a game, so this many are chosen at once.
BATCH = 16
#: A game's cost is counted in rounds, since a clock would make a fixed scope depend on the machine.
#: So many coordinates, points in a proposal, or lines of the learner count as one round more.
COORDINATES_A_ROUND, POINTS_A_ROUND, LINES_A_ROUND, ROUNDS_TO_START = 15, 50, 100, 5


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
    """The best game in each contest. The winners of this job are also put in `winners`."""

    def __init__(
        self, earlier: Mapping[Hashable, Lead], winners: Peaks[Hashable, Lead], rng: Dice
    ) -> None:
        self._best: dict[Contest, Lead] = dict(earlier)  # type: ignore[arg-type]
        self._winners, self._rng = winners, rng
        #: How many games were in each contest, and how often its lead was changed in vain.
        self._entries: Counter[Contest] = Counter()
        self._tries: Counter[Contest] = Counter()
        self._chosen: list[Contest] = []

    def __bool__(self) -> bool:
        return bool(self._best)

    def enter(
        self, played: RefereedGame, arcs: Mapping[Arc, int], habits: int, generation: int
    ) -> None:
        """Keep the game wherever it wins."""
        thrift, lead = -scale(_cost(played, arcs), 2), None
        for contest, score in contests(played, arcs):
            self._entries[contest] += 1
            best = self._best.get(contest)
            if best is None or (score, thrift, generation) > best[:3]:
                lead = lead or _lead(played, thrift, generation, habits)
                self._best[contest] = self._winners[contest] = lead._replace(score=score)
                if best is None or score > best.score:
                    self._tries[contest] = 0

    def choose(self) -> Lead:
        """The lead to change next."""
        if not self._chosen:
            aims = sorted({aim for aim, _ in self._best})
            (aim,) = self._rng.choices(aims, [ODDS[each] for each in aims])
            options = [contest for contest in self._best if contest[0] is aim]
            weights = list(accumulate(map(self._weight, options)))
            self._chosen = self._rng.choices(options, cum_weights=weights, k=BATCH)
        self._tries[contest := self._chosen.pop()] += 1
        return self._best[contest]

    def _weight(self, contest: Contest) -> float:
        lead, promise = self._best[contest], 1.0
        if contest[0] is Aim.SLACK:
            promise = max(lead.score**SLACK_POWER, 1e-30)
        elif contest[0] is Aim.BRANCH:
            promise = 1 / (1 + self._entries[contest])  # few games have gone this way
        return float(promise * (-lead.thrift) ** COST_POWER / (PATIENCE + self._tries[contest]))


def _cost(played: RefereedGame, arcs: Mapping[Arc, int]) -> int:
    m, dim, queries = played.problem.m, played.problem.dim, len(played.rounds)
    handling = m * dim // COORDINATES_A_ROUND + m * queries // POINTS_A_ROUND
    return ROUNDS_TO_START + queries + handling + sum(arcs.values()) // LINES_A_ROUND


def _lead(played: RefereedGame, thrift: int, generation: int, habits: int) -> Lead:
    problem = played.problem
    rows = tuple(rows_of(problem.points, played.target.labels))
    replies = tuple(named_points(each.reply) for each in played.rounds[:-1])
    return Lead(0, thrift, generation, rows, problem.k, problem.seed, replies, habits)
