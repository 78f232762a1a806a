"""Checking claims on games drawn at random."""

from __future__ import annotations

import math
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from clusterproof.proofs.checking.generators.coverage_labels import situations
from clusterproof.proofs.checking.generators.draw import (
    ATTEMPTS,
    constants_in,
    draw_case,
    draw_size,
    draw_teacher,
    variant,
)
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.journalled_learner import Keys
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame, play_refereed
from clusterproof.proofs.checking.judge.repeats import following, require_repeat
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.transcript import Transcript

# A game may take this many times as long as its size has taken before, until it counts as a hang.
SLOWDOWN = 100
MAX_GRACE = 60
PRESSES = 40


@dataclass(frozen=True)
class Rung:
    """A size that the learner copes with, and what a game there costs, in any one unit."""

    size: Size
    cost: float = 1
    seconds: float = 0


def grace_for(usual_seconds: float) -> float:
    """The extra silence allowed in a game of a size that usually takes this long."""
    return min(MAX_GRACE, SLOWDOWN * usual_seconds)


def dice_for(candidate: Candidate, *seed: object) -> Dice:
    """Dice that depend on nothing but `seed` and the learner's code."""
    rng = Dice(repr(seed))
    rng.constants = constants_in(candidate.factory)
    return rng


def sample(
    candidate: Candidate,
    rungs: Sequence[Rung],
    seed: object,
    games: float = math.inf,
    seconds: float = math.inf,
) -> Tally:
    """Play `games` games, or for `seconds`. Cheap sizes get more games, and dear ones more time."""
    tally, rng = Tally(), dice_for(candidate, seed)
    # The very smallest sizes are cheap, but have few cases and are explored in full anyway.
    weights = list(accumulate(rung.cost**-0.8 * min(rung.size.m, 8) ** 2 for rung in rungs))
    deadline, counts = time.monotonic() + seconds, tally.counts
    nearest = 0.5

    def left() -> float:
        out_of_luck = counts["rejected"] + counts["refused"] >= ATTEMPTS * games
        if out_of_luck or time.monotonic() > deadline:
            return 0
        return games - counts["games"] - counts["unfinished"]

    with tally.doubting():
        while left():
            (rung,) = rng.choices(rungs, cum_weights=weights)
            known, keys = len(tally.breaches), Keys() if rng.chance(0.15) else None
            try:
                size = draw_size(candidate, rng, rung.size)
                best = play_one(
                    tally,
                    candidate,
                    rng,
                    size,
                    rung.seconds,
                    rng.chance(0.9),
                    keys,
                    seconds=1 + 2 * seconds,
                )
                # The teacher now searches for a longer game, as long as it keeps finding one.
                tries = 3 if keys is not None else 0
                while best and best.finished and tries and left():
                    other = _vary(tally, best, rng, keys)
                    longer = len(other.rounds) > len(best.rounds)
                    best, tries = (other, 6) if longer else (best, tries - 1)
                # A game that comes nearer to a bound than any before is worth pressing.
                tries = PRESSES if best and _nearness(best) > nearest else 0
                while best and tries and left() and 3 * counts["pressed"] <= counts["games"] + 30:
                    nearest, other = _nearness(best), _press(tally, best, rng)
                    nearer = _nearness(other) > nearest
                    best, tries = (other, PRESSES) if nearer else (best, tries - 1)
            except TooLarge:
                counts["refused"] += 1
            if len(tally.breaches) > known:
                keep(tally)
    return tally


def play_one(
    tally: Tally,
    candidate: Candidate,
    rng: Dice,
    size: Size,
    usual_seconds: float,
    hard: bool,
    keys: Keys | None = None,
    kind: str = "games",
    seconds: float = math.inf,
) -> RefereedGame | None:
    """Draw a case and a teacher, play and count the game. None if the assumptions ruled it out."""
    journal.grace = MAX_GRACE
    journal.rewind()
    if not (case := draw_case(candidate, rng, size, hard=hard)):
        tally.counts["rejected"] += 1
        return None
    journal.grace = grace_for(usual_seconds)
    played = play_refereed(
        candidate, *case, draw_teacher(rng), skip=tally.settled, keys=keys, seconds=seconds
    )
    tally.count(played, kind)
    if played.finished:
        tally.situations.update(situations(played))
    tally.keep_to_repeat(played)
    return played


def _vary(tally: Tally, played: RefereedGame, rng: Dice, keys: Keys | None) -> RefereedGame:
    """The same case again, with the same replies up to a point and then another teacher."""
    problem, target = played.problem, played.target
    shared = rng.choice((1, len(played.rounds), rng.randint(1, len(played.rounds))))
    teacher = following(played.rounds[: shared - 1], draw_teacher(rng))
    other = play_refereed(played.candidate, problem, target, teacher, skip=tally.settled, keys=keys)
    require_repeat(Transcript(problem, target, played.rounds[:shared]), other.rounds)
    tally.count(other)
    if other.finished:
        tally.situations.update([*situations(other), "a teacher searching for a longer game"])
    return other


def _nearness(played: RefereedGame) -> float:
    """The share of its tightest bound that a game used, if that is worth trying to raise."""
    queries, bounds = len(played.rounds), [bound for _, bound in played.referee.bounds]
    worth_it = played.finished and not played.breaches and queries >= 5 and played.problem.m <= 500
    # Following merges never takes more than m queries, and a bound that is met is no near miss.
    return (
        max((queries / b for b in bounds if queries < b < played.problem.m), default=0) * worth_it
    )


def _press(tally: Tally, played: RefereedGame, rng: Dice) -> RefereedGame:
    """The same points and target with another seed and teacher, and perhaps in another order."""
    problem, target, candidate = played.problem, played.target, played.candidate
    points, labels = list(problem.points), list[Hashable](target.labels)
    if rng.chance(0.3):
        points, labels = rng.rearranged(points, labels)
    journal.rewind()
    case = variant(
        candidate, problem, points, Partition.from_labels(labels), problem.k, rng.getrandbits(31)
    )
    tally.counts["pressed"] += 1
    if not case:
        return played
    other = play_refereed(candidate, *case, draw_teacher(rng), skip=tally.settled)
    tally.count(other)
    if other.finished:
        tally.situations.update([*situations(other), "a near miss tried with another seed"])
    return other


def repeat(candidate: Candidate, games: Sequence[Transcript]) -> Tally:
    """Play games from other processes again. A learner that leaks state plays them differently."""
    tally = Tally()
    with tally.doubting():
        for game in games:
            assert game.target is not None
            problem = game.problem.among(candidate.claims.concepts)
            require_repeat(
                game, play_refereed(candidate, problem, game.target, following(game.rounds)).rounds
            )
    return tally
