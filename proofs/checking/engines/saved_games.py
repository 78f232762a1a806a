"""Trying a learner on a saved game."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from clusterproof.impl.game import rounds
from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import (
    TINY_REPLAYS,
    explore_into,
)
from clusterproof.proofs.checking.engines.random_games import MAX_GRACE, dice_for
from clusterproof.proofs.checking.generators.draw import draw_teacher, variant
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.journalled_learner import JournalledLearner, Keys, announce
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.proofs.checking.judge.repeats import following, require_repeat
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.workers.process_tree import processor_time
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.transcript import Transcript

TEACHERS = 200


def recheck(candidate: Candidate, games: Sequence[Transcript]) -> Tally:
    """Give the saved replies again. If nothing fails, search the saved problem and target."""
    tally = Tally()
    with tally.doubting():
        for game in games:
            own = Tally()
            try:
                _recheck(own, candidate, game.among(candidate.claims.concepts))
            except TooLarge as refusal:
                raise Undecided(f"the learner refused a saved game: {refusal}", game) from None
            tally.add(own)
            keep(tally)
    return tally


def _recheck(tally: Tally, candidate: Candidate, game: Transcript) -> None:
    assert game.target is not None
    problem = game.problem
    try:
        problem.concepts.validate(problem.points, problem.k)
        target = problem.target(game.target)
    except InputError as error:
        raise Undecided(f"a saved game does not fit the class: {error}", game) from None
    if not candidate.assumes(problem, target):
        tally.counts["rejected"] += 1
        return
    journal.grace = min(MAX_GRACE, problem.m * problem.dim / 1000)
    keys = Keys()
    played = play_refereed(candidate, problem, target, following(game.rounds), keys=keys)
    require_repeat(
        played.game, play_refereed(candidate, problem, target, following(played.rounds)).rounds
    )
    tally.count(played, "saved")
    tally.counts["diverged"] += any(
        then.proposal != now.proposal for then, now in zip(game.rounds, played.rounds, strict=False)
    )
    if tally.breaches or (
        problem.m <= 12 and explore_into(tally, candidate, problem, [target], TINY_REPLAYS)
    ):
        return
    rng = dice_for(candidate, problem.seed)
    for _ in range(max(5, min(TEACHERS, 500_000 // (problem.m * len(played.rounds))))):
        tally.count(
            play_refereed(candidate, problem, target, draw_teacher(rng), keys=keys), "saved"
        )
        if tally.breaches:
            return


def seconds_on_half(candidate: Candidate, game: Transcript) -> float:
    """The slowest round of a game on every other point of this one, or 0 if that is no case.

    Both halves are played and the quicker counts, since the first may pay for a warm-up.
    """
    return min(_slowest_round(candidate, game, range(start, game.problem.m, 2)) for start in (0, 1))


def _slowest_round(candidate: Candidate, game: Transcript, kept: Sequence[int]) -> float:
    assert game.target is not None
    like = game.problem.among(candidate.claims.concepts)
    points = [like.points[index] for index in kept]
    if not (case := variant(candidate, like, points, game.target.restrict(kept), like.k)):
        return 0
    clock, slowest = processor_time(), 0.0
    player = JournalledLearner(candidate.factory, *case, announce(case[0]))
    for _ in islice(rounds(player, *case, first), game.queries + 1):
        before, clock = clock, processor_time()
        slowest = max(slowest, clock - before)
    return slowest
