"""Small, informative games: to warm a worker up, and to reach the floor when sampling has not."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence

from clusterproof.proofs.checking.engines.random_games import MAX_GRACE, Rung, dice_for
from clusterproof.proofs.checking.generators.draw import draw_case, draw_size, draw_teacher
from clusterproof.proofs.checking.generators.lookup import generator_for
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame, play_refereed
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import TooLarge

#: Cases are drawn this many times before it is concluded that a size has no informative one.
DRAWS = 150
#: Larger cases take too long to draw only to be ruled out.
MAX_POINTS = 300
#: A learner may be right at once a few times before it has to hear a reply.
WARM_UP_GAMES = 3


def warm_up(candidate: Candidate, seed: object) -> Tally:
    """Play until the learner has heard a reply, so that what it does only once is not timed."""
    tally, rng = Tally(), dice_for(candidate, "warm up", seed)
    with tally.doubting():
        sizes = _sizes_near(candidate, rng, floor.LEAST_POINTS)
        for number, played in enumerate(_games(tally, candidate, rng, sizes, grace=0), 1):
            if len(played.rounds) > 1 or number == WARM_UP_GAMES:
                break
    return tally


def top_up(
    candidate: Candidate,
    rungs: Sequence[Rung],
    seed: object,
    points: int,
    games: int,
    seconds: float = math.inf,
) -> Tally:
    """Play informative games on at least this many points, however slow, for at most `seconds`."""
    tally, rng = Tally(), dice_for(candidate, "top up", seed)
    deadline, number = time.monotonic() + seconds, 0

    def sizes() -> Iterator[Size]:
        yield from _sizes_near(candidate, rng, points)
        # The assumptions may be met only further up a ladder.
        reached = [rung.size for rung in rungs if points <= rung.size.m <= MAX_POINTS]
        yield from rng.choices(reached, k=DRAWS) if reached else ()

    with tally.doubting():
        grace = min(MAX_GRACE, seconds)
        for number, _ in enumerate(_games(tally, candidate, rng, sizes(), grace, points), 1):
            if number == games or time.monotonic() > deadline:
                break
        if not number:
            tally.ruled_out.add(points)
    return tally


def _sizes_near(candidate: Candidate, rng: Dice, points: int) -> Iterator[Size]:
    """Sizes of this many points or a few more, with the dim and k that the ladders have there."""
    ladders = [
        [Size(*size) for size in ladder if Size(*size).k > 1]
        for ladder in generator_for(candidate.claims.concepts).ladders()
    ]
    firsts = (next((size for size in ladder if size.m >= points), None) for ladder in ladders)
    rungs = [size for size in firsts if size]
    if not rungs and points <= floor.LARGE_IF_LIMITED:
        rungs = [ladder[-1] for ladder in ladders if ladder]
    for _ in range(DRAWS if rungs else 0):
        rung = rng.choice(rungs)
        yield draw_size(candidate, rng, rung)._replace(m=points + rng.choice((0, 0, 1, 2)))


def _games(
    tally: Tally,
    candidate: Candidate,
    rng: Dice,
    sizes: Iterator[Size],
    grace: float,
    least: int = 0,
) -> Iterator[RefereedGame]:
    """A counted game for each size that gives an informative case of at `least` so many points."""
    for size in sizes:
        journal.grace = MAX_GRACE
        journal.rewind()
        if not (case := draw_case(candidate, rng, size, hard=rng.chance(0.5))):
            tally.counts["rejected"] += 1
        elif floor.is_informative(*case) and (case[0].m >= least or floor.is_listed_whole(case[0])):
            journal.grace = grace
            try:
                played = play_refereed(candidate, *case, draw_teacher(rng), skip=tally.settled)
            except TooLarge:
                tally.counts["refused"] += 1
                continue
            tally.count(played, "probes")
            tally.keep_to_repeat(played)
            keep(tally)
            yield played
