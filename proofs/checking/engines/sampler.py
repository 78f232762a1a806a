"""What the engines that draw their games at random have in common."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.generators.domain import Domain, domain_of
from clusterproof.proofs.checking.generators.draw import (
    dice_for,
    draw_case,
    draw_size,
    draw_teacher,
)
from clusterproof.proofs.checking.generators.figures import regular_case, regular_size
from clusterproof.proofs.checking.generators.situations import situations
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame, play_refereed
from clusterproof.proofs.checking.judge.repeats import Keys
from clusterproof.proofs.checking.judge.tally import Count, Rung, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points
from clusterproof.spec.support.step_budget import quick_refusals

#: A game may take this many times as long as its size has taken before, until it counts as a hang.
SLOWDOWN = 100
#: The most seconds of silence that are allowed beyond the timeout. Our own work gets all of them.
MAX_GRACE = 60
#: A task is given up once this many cases have been ruled out for each game that it asks for.
ATTEMPTS = 20
#: The share of cases that are awkward on purpose. The rest are the class's plain samples.
HARD_SHARE = 0.9
#: On no more points than this, a `state_key()` is read in each round, to catch a false one.
POINTS_WITH_KEYS = 40
#: A class's domain is told from so many samples, of up to so many points.
DOMAIN_SAMPLES, DOMAIN_POINTS = 8, 50
#: The journal's note while `contains` is asked about points that it may not have been written for.
ASKING_THE_CLASS = "asking the class"


def grace_for(usual_seconds: float) -> float:
    """The extra silence allowed in a game of a size that usually takes this long."""
    return min(MAX_GRACE, SLOWDOWN * usual_seconds)


def leave_game() -> None:
    """Clear the journal, so that the learner is not blamed for the time of our own work."""
    journal.grace = MAX_GRACE
    journal.rewind()


class Sampler:
    """Draws cases and teachers for one task, and has them played. `seed` starts its dice."""

    def __init__(self, candidate: Candidate, task: Task, tally: Tally, *seed: object) -> None:
        self.candidate, self.task, self.tally = candidate, task, tally
        self.rng = dice_for(candidate, *seed)
        self._by_cost = sorted(task.rungs, key=lambda rung: rung.cost)
        #: One game may run over the task's time, but not by so much that the budget means nothing.
        self.seconds_a_game = 1 + 2 * task.seconds
        self.deadline = time.monotonic() + task.seconds

    def has_more(self) -> bool:
        """Whether the task has time left, games left, and hope of a case that can be played."""
        counts, games = self.tally.counts, self.task.games
        played = counts[Count.GAMES] + counts[Count.SYMBOLIC] + counts[Count.UNFINISHED]
        ruled_out = counts[Count.REJECTED] + counts[Count.REFUSED]
        return played < games and ruled_out < ATTEMPTS * games and not self.is_over()

    def is_over(self) -> bool:
        """Whether time is up, or the task has found what it was after."""
        has_found = self.task.until_refuted and bool(self.tally.refuting)
        return has_found or time.monotonic() > self.deadline

    def spend(
        self, rungs: Sequence[Rung], weight: Callable[[Rung], float], visit: Callable[[Rung], None]
    ) -> None:
        """Visit one rung after another, chosen by weight, until the task is done."""
        weights = list(accumulate(map(weight, rungs)))
        while rungs and self.has_more():
            (rung,) = self.rng.choices(rungs, cum_weights=weights)
            with keeping_breaches(self.tally), self.tally.counting_refusals():
                visit(rung)

    def rung_above(self, size: Size) -> Rung | None:
        """The cheapest rung that is no smaller in any way, if the learner has coped with one."""
        m, dim, k = size
        above = (r for r in self._by_cost if r.size.m >= m and r.size.dim >= dim and r.size.k >= k)
        return next(above, None)

    def draw_near(self, rung: Rung) -> Case | None:
        """A case of the rung's size or less, most likely an awkward one."""
        size = draw_size(self.candidate, self.rng, rung.size)
        return self.draw(size, hard=self.rng.chance(HARD_SHARE))

    def draw_regular(self, rung: Rung) -> Case | None:
        """A case on a regular figure, of the rung's size or less."""
        size = regular_size(self.candidate.claims.concepts, self.rng, rung.size)
        return regular_case(size, self.domain, self.rng, self.unsampled)

    def draw(self, size: Size, hard: bool) -> Case | None:
        """A case of about this size, or None if the assumptions rule out the one that came."""
        leave_game()
        if not (case := draw_case(self.candidate, self.rng, size, hard=hard)):
            self.tally.counts[Count.REJECTED] += 1
        return case

    def unsampled(self, points: Points, target: Partition, k: int, seed: int) -> Case | None:
        """A case that the class did not draw, if the class and the assumptions allow it."""
        claims = self.candidate.claims
        fields = {"concepts": claims.concepts, "contract": claims.contract, "k": k, "seed": seed}
        journal.grace = 0
        journal.rewind()
        journal.note(ASKING_THE_CLASS)
        with quick_refusals():
            return self.candidate.case_of(target, points=points, **fields)

    @cached_property
    def domain(self) -> Domain:
        """The kind of point that the class's samples have."""
        reached = sorted({rung.size for rung in self.task.rungs})
        sizes = [size for size in reached if size.m <= DOMAIN_POINTS] or reached[:1]
        samples = []
        for size in sizes[-DOMAIN_SAMPLES:]:
            with suppress(TooLarge):
                samples += [case[0].points] if (case := self.draw(size, hard=False)) else []
        return domain_of(self.candidate.claims.concepts, samples, self.rng.constants)

    def referee(
        self, case: Case, teacher: Teacher, keys: Keys | None = None, seconds: float = math.inf
    ) -> RefereedGame:
        """Play a game, judging only the claims that are still open. It is not counted."""
        if keys is None and case[0].m <= POINTS_WITH_KEYS:
            keys = Keys()
        return play_refereed(
            self.candidate,
            *case,
            teacher,
            skip=self.tally.refuting,
            keys=keys,
            seconds=seconds,
            impatient=self.task.impatient or self.tally.has_endless_game,
        )

    def play(
        self,
        case: Case,
        grace: float,
        kind: Count = Count.GAMES,
        keys: Keys | None = None,
        seconds: float = math.inf,
    ) -> RefereedGame:
        """Play a new case against a random teacher, and count the game."""
        journal.grace = grace
        played = self.referee(case, draw_teacher(self.rng), keys, seconds)
        self.count(played, kind)
        self.tally.keep_to_repeat(played)
        return played

    def count(self, played: RefereedGame, kind: Count = Count.GAMES) -> None:
        """Count a game, with the situations that it met."""
        self.tally.count(played, kind)
        if played.finished:
            self.tally.situations.update(situations(played))
