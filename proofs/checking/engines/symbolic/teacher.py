"""Checking claims against a teacher that has every possible target in mind at once.

An ordinary game is played first. Z3 is then asked, round by round, whether any target that fits the
earlier replies makes the proposal impure, or refuses the proposal that was accepted. If one does,
the game is played again for that target, so every breach comes from the ordinary referee.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from itertools import accumulate

from clusterproof.proofs.checking.engines.random_games import MAX_GRACE, Rung, dice_for, grace_for
from clusterproof.proofs.checking.engines.symbolic.class_encodings import Encoding, encoding_of
from clusterproof.proofs.checking.engines.symbolic.version_space import Possible
from clusterproof.proofs.checking.generators.draw import (
    ATTEMPTS,
    draw_case,
    draw_size,
    draw_teacher,
)
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame, play_refereed
from clusterproof.proofs.checking.judge.repeats import following, require_repeat
from clusterproof.proofs.checking.judge.tally import Tally
from clusterproof.proofs.kernel.incremental import GaveUp
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import TooLarge, Undecided
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Accept
from clusterproof.spec.transcript import Round, Transcript

#: The largest `Encoding.bulk` that is tried.
MAX_BULK = 2000
#: A game is left after this many proposals, or this many that the solver gave up on.
MAX_ROUNDS = 200
MAX_OPEN = 2
#: Under a time budget, the most seconds that one question may take.
QUESTION_SECONDS = 0.5


def symbolic(
    candidate: Candidate,
    rungs: Sequence[Rung],
    seed: object,
    games: float = math.inf,
    seconds: float = math.inf,
) -> Tally:
    """Play `games` symbolic games, or for `seconds`. A class with no encoding gets none."""
    tally, rng = Tally(), dice_for(candidate, "symbolic", seed)
    if not (encoding := encoding_of(candidate.claims.concepts)):
        return tally
    rungs = [rung for rung in rungs if rung.size.k > 1 and encoding.bulk(rung.size) <= MAX_BULK]
    # The smallest sizes have so few targets that sampling meets them all.
    sizes = [rung.size for rung in rungs]
    weights = list(accumulate(min(s.m * s.k, 64) ** 2 / encoding.bulk(s) for s in sizes))
    deadline, played, draws = time.monotonic() + seconds, 0, 0
    with tally.doubting():
        while rungs and played < games and draws < ATTEMPTS * games and time.monotonic() < deadline:
            (rung,) = rng.choices(rungs, cum_weights=weights)
            known, draws = len(tally.breaches), draws + 1
            played += _game(tally, candidate, encoding, rng, rung, deadline)
            if len(tally.breaches) > known:
                keep(tally)
    return tally


def symbolic_share(
    candidate: Candidate,
    rungs: Sequence[Rung],
    seed: object,
    games: float = math.inf,
    seconds: float = math.inf,
) -> Tally:
    """`symbolic`, with only as much of the effort as this class repays."""
    if not (encoding := encoding_of(candidate.claims.concepts)):
        return Tally()
    games = math.ceil(games * encoding.gain) if games < math.inf else games
    return symbolic(candidate, rungs, seed, games, seconds * encoding.gain)


def _game(
    tally: Tally, candidate: Candidate, encoding: Encoding, rng: Dice, rung: Rung, deadline: float
) -> bool:
    """Draw a case, play it and judge it. False if the assumptions or the learner ruled it out."""
    journal.grace = MAX_GRACE
    journal.rewind()
    size = draw_size(candidate, rng, rung.size)
    size = size if size.k > 1 else rung.size  # one cluster leaves nothing to ask
    if not (case := draw_case(candidate, rng, size, hard=rng.chance(0.8))):
        return False
    problem, teacher = case[0], draw_teacher(rng)

    def play(target: Partition, shared: Sequence[Round] = ()) -> RefereedGame:
        """A game for this target that follows `shared` up to its last proposal."""
        journal.grace = grace_for(rung.seconds)
        game = play_refereed(candidate, problem, target, following(shared[:-1], teacher), skip=skip)
        journal.grace = MAX_GRACE
        journal.rewind()
        tally.note_breaches(game)
        require_repeat(Transcript(problem, target, tuple(shared)), game.rounds)
        return game

    skip = tally.settled
    try:
        if (game := play(case[1])).finished:
            patience = QUESTION_SECONDS if deadline < math.inf else math.inf
            possible = Possible(candidate, problem, encoding, seconds=patience)
            _judge(tally, game, possible, play, deadline)
    except TooLarge:
        return False
    return True


def _judge(
    tally: Tally,
    game: RefereedGame,
    possible: Possible,
    play: Callable[[Partition, Sequence[Round]], RefereedGame],
    deadline: float,
) -> None:
    """Go through the rounds, changing to any target that breaks purity or prolongs the game."""
    problem, judged, left_open = game.problem, 0, 0
    if not problem.concepts.built_in:
        _require_admitted(game, possible)
    for index in range(MAX_ROUNDS):
        if not game.finished or game.breaches or left_open >= MAX_OPEN:
            break
        if index >= len(game.rounds) or time.monotonic() > deadline:
            break
        current = game.rounds[index]
        try:
            other = possible.parting(current.proposal) if game.referee.pure else None
            if other is None and isinstance(current.reply, Accept):
                other = possible.other_than(current.proposal)
        except GaveUp:
            left_open += 1
        else:
            judged += 1
            if other is not None:
                game = play(other, game.rounds[: index + 1])
        possible.hear(game.rounds[index])
    tally.counts["symbolic_games"] += 1
    tally.counts["symbolic_gave_up"] += left_open
    if game.finished:
        tally.measure(problem, game.referee, len(game.rounds), "symbolic")
    # A user's own invariants are Python, which the solver cannot judge for all targets.
    for invariant in (*game.referee.pure, *(each for each, _ in game.referee.bounds)):
        tally.counts[f"{invariant.name} judged symbolically"] += judged
    if judged:
        tally.peak(("symbolic", "m"), problem.m)


def _require_admitted(game: RefereedGame, possible: Possible) -> None:
    """Formulas that leave a real target out would make every answer hollow."""
    try:
        admitted = possible.admits(game.target)
    except GaveUp:
        return
    if not admitted:
        raise Undecided(
            f"symbolic_targets() of {game.problem.concepts!r} rules out this game's target, which "
            "contains() accepts. Its formulas must allow every target, and clusters that are empty",
            game.game,
        )
