"""Trying a learner on games that were played before: saved ones, and those of other workers."""

from __future__ import annotations

from collections.abc import Sequence

from clusterproof.impl.game import why_illegal
from clusterproof.impl.teachers.strategies import following
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import explore_into
from clusterproof.proofs.checking.engines.sampler import MAX_GRACE
from clusterproof.proofs.checking.generators.draw import dice_for, draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import play_again, play_refereed
from clusterproof.proofs.checking.judge.repeats import Keys
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Tally
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.errors import InputError, TooLarge, Undecided
from clusterproof.spec.legal_replies import is_legal
from clusterproof.spec.transcript import Transcript

#: On a saved problem of up to this many points, every teacher is tried, if that is quick.
POINTS_TO_EXPLORE = 12
#: Otherwise random teachers are, as many as play this many rounds × points, within these limits.
CELLS_TO_SEARCH = 500_000
FEWEST_TEACHERS, MOST_TEACHERS = 5, 200
#: Nothing has timed a saved game's size, so it gets a second of silence for so many coordinates.
COORDINATES_A_SECOND = 1000


def saved_games(
    candidate: Candidate, task: Task, tally: Tally, *, games: Sequence[Transcript]
) -> None:
    """Give the saved replies again. If nothing fails, search the saved problem and target."""
    for game in map(candidate.adopt, games):
        # A tally of its own, so that what one game broke does not cut short the next's search.
        own = Tally(engine=EngineName.SAVED)
        try:
            _try_saved(candidate, game, own)
        except TooLarge as refusal:
            raise Undecided(f"the learner refused a saved game: {refusal}", game) from None
        tally.add(own)
        keep(tally)


def _try_saved(candidate: Candidate, game: Transcript, tally: Tally) -> None:
    problem, target = _validated(game)
    if not candidate.assumes(problem, target):
        tally.counts[Count.REJECTED] += 1
        return
    journal.grace = min(MAX_GRACE, problem.m * problem.dim / COORDINATES_A_SECOND)
    keys = Keys()
    played = play_refereed(candidate, problem, target, following(game.rounds), keys=keys)
    play_again(candidate, played.game)
    tally.count(played, Count.SAVED)
    both = zip(game.rounds, played.rounds, strict=False)
    tally.counts[Count.DIVERGED] += any(then.proposal != now.proposal for then, now in both)
    if tally.breaches:
        return
    if problem.m <= POINTS_TO_EXPLORE and explore_into(tally, candidate, problem, [target]):
        return
    rng, affordable = dice_for(candidate, problem.seed), CELLS_TO_SEARCH // problem.m
    for _ in range(max(FEWEST_TEACHERS, min(MOST_TEACHERS, affordable // len(played.rounds)))):
        other = play_refereed(candidate, problem, target, draw_teacher(rng), keys=keys)
        tally.count(other, Count.SAVED)
        if tally.breaches:
            return


def _validated(game: Transcript) -> Case:
    """The game's case. A user's class and contract could not be asked when the file was read."""
    assert game.target is not None
    problem, contract = game.problem, game.problem.contract
    try:
        problem.concepts.validate(problem.points, problem.k)
        target = problem.target(game.target)
    except InputError as error:
        raise Undecided(f"a saved game does not fit the class: {error}", game) from None
    for number, each in enumerate(game.rounds, 1):
        if not is_legal(contract, each.reply, each.proposal, target):
            fault = why_illegal(each.reply, each.proposal, contract)
            raise Undecided(f"in round {number} of a saved game, the teacher {fault}", game)
    return problem, target


def repeated_games(
    candidate: Candidate, task: Task, tally: Tally, *, games: Sequence[Transcript]
) -> None:
    """Play games from other processes again. A learner that leaks state plays them differently."""
    for game in games:
        play_again(candidate, candidate.adopt(game))
