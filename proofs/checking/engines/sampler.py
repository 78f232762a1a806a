"""What the engines that draw their games at random have in common."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from itertools import accumulate

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.generators.draw import dice_for, draw_case, draw_teacher
from clusterproof.proofs.checking.generators.situations import situations
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame, play_refereed
from clusterproof.proofs.checking.judge.repeats import Keys
from clusterproof.proofs.checking.judge.tally import Count, Rung, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.errors import TooLarge

#: A game may take this many times as long as its size has taken before, until it counts as a hang.
SLOWDOWN = 100
#: The most seconds of silence that are allowed beyond the timeout. Our own work gets all of them.
MAX_GRACE = 60
#: A task is given up once this many cases have been ruled out for each game that it asks for.
ATTEMPTS = 20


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
        self.deadline = time.monotonic() + task.seconds

    def has_more(self) -> bool:
        """Whether the task has time left, games left, and hope of a case that can be played."""
        counts, games = self.tally.counts, self.task.games
        played = counts[Count.GAMES] + counts[Count.SYMBOLIC] + counts[Count.UNFINISHED]
        ruled_out = counts[Count.REJECTED] + counts[Count.REFUSED]
        return played < games and ruled_out < ATTEMPTS * games and time.monotonic() < self.deadline

    def spend(
        self, rungs: Sequence[Rung], weight: Callable[[Rung], float], visit: Callable[[Rung], None]
    ) -> None:
        """Visit one rung after another, chosen by weight, until the task is done."""
        weights = list(accumulate(map(weight, rungs)))
        while rungs and self.has_more():
            (rung,) = self.rng.choices(rungs, cum_weights=weights)
            with keeping_breaches(self.tally):
                try:
                    visit(rung)
                except TooLarge:
                    self.tally.counts[Count.REFUSED] += 1

    def draw(self, size: Size, hard: bool) -> Case | None:
        """A case of about this size, or None if the assumptions rule out the one that came."""
        leave_game()
        if not (case := draw_case(self.candidate, self.rng, size, hard=hard)):
            self.tally.counts[Count.REJECTED] += 1
        return case

    def referee(
        self, case: Case, teacher: Teacher, keys: Keys | None = None, seconds: float = math.inf
    ) -> RefereedGame:
        """Play a game, judging only the claims that are still open. It is not counted."""
        return play_refereed(
            self.candidate,
            *case,
            teacher,
            skip=self.tally.refuting,
            keys=keys,
            seconds=seconds,
            impatient=self.tally.has_endless_game,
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

    def count(self, played: RefereedGame, kind: Count = Count.GAMES, *also: str) -> None:
        """Count a game, with the situations that it met and `also` these."""
        self.tally.count(played, kind)
        if played.finished:
            self.tally.situations.update(situations(played) | dict.fromkeys(also, 1))
