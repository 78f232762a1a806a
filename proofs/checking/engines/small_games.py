"""Small games that count towards the floor: to warm a worker up, and to make up a shortfall."""

from __future__ import annotations

import time
from collections.abc import Iterator

from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import MAX_GRACE, Sampler
from clusterproof.proofs.checking.generators.draw import draw_size
from clusterproof.proofs.checking.judge import floor
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Tally
from clusterproof.proofs.workers.worker_main import keep
from clusterproof.spec.concepts.concept_class import Size

#: Cases are drawn this many times before it is concluded that a size has no informative one.
DRAWS = 150
#: Larger cases take too long to draw only to be ruled out.
MAX_POINTS = 300
#: A learner may be right at once a few times before it has to hear a reply.
WARM_UP_GAMES = 3


def warm_up(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play until the learner has heard a reply, so that what it does only once is not timed."""
    tally.engine = EngineName.FLOOR
    sampler = Sampler(candidate, task, tally, "warm up", task.seed)
    sizes = _sizes_near(sampler, floor.LEAST_POINTS)
    for number, played in enumerate(_informative_games(sampler, sizes, grace=0), 1):
        if len(played.rounds) > 1 or number == WARM_UP_GAMES:
            break


def top_up(candidate: Candidate, task: Task, tally: Tally, *, points: int) -> None:
    """Play informative games on at least this many points, however slow they are."""
    tally.engine = EngineName.FLOOR
    sampler = Sampler(candidate, task, tally, "top up", task.seed)

    def sizes() -> Iterator[Size]:
        yield from _sizes_near(sampler, points)
        # The assumptions may be met only further up a ladder.
        reached = [rung.size for rung in task.rungs if points <= rung.size.m <= MAX_POINTS]
        yield from sampler.rng.choices(reached, k=DRAWS) if reached else ()

    number, games = 0, _informative_games(sampler, sizes(), min(MAX_GRACE, task.seconds), points)
    for number, _ in enumerate(games, 1):
        if number == task.games or time.monotonic() > sampler.deadline:
            break
    if not number:
        tally.ruled_out.add(points)


def _sizes_near(sampler: Sampler, points: int) -> Iterator[Size]:
    """Sizes of this many points or a few more, with the dim and k that the ladders have there."""
    candidate, rng = sampler.candidate, sampler.rng
    ladders = [
        [Size(*size) for size in ladder if Size(*size).k > 1]
        for ladder in candidate.claims.concepts.ladders()
    ]
    firsts = (next((size for size in ladder if size.m >= points), None) for ladder in ladders)
    rungs = [size for size in firsts if size]
    if not rungs and points <= floor.LARGE_IF_LIMITED:
        rungs = [ladder[-1] for ladder in ladders if ladder]
    for _ in range(DRAWS if rungs else 0):
        rung = rng.choice(rungs)
        yield draw_size(candidate, rng, rung)._replace(m=points + rng.choice((0, 0, 1, 2)))


def _informative_games(
    sampler: Sampler, sizes: Iterator[Size], grace: float, least: int = 0
) -> Iterator[RefereedGame]:
    """A counted game for each size that gives an informative case of at `least` so many points."""
    for size in sizes:
        with sampler.tally.counting_refusals():
            case = sampler.draw(size, hard=sampler.rng.chance(0.5))
            if not (case and floor.is_informative(*case)):
                continue
            if case[0].m < least and not floor.is_listed_whole(case[0]):
                continue
            played = sampler.play(case, grace, Count.PROBES)
            keep(sampler.tally)
            yield played
