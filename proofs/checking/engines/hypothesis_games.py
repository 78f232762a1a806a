"""Hypothesis as the adversary: it draws the problem, the target and each reply."""

from __future__ import annotations

from itertools import count

from clusterproof.impl.teachers.turn import Teacher
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.hypothesis_run import counted_game, run_hypothesis
from clusterproof.proofs.checking.engines.random_games import random_games
from clusterproof.proofs.checking.engines.sampler import Sampler
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.spec.claims import distinct_points
from clusterproof.spec.concepts.dice import Dice

#: Each choice costs Hypothesis as much as a round costs us, so its cases are small.
MAX_POINTS, MAX_COORDINATES = 24, 200
#: Hypothesis drops an example that makes too many choices. So that long games are not lost, it
#: makes only so many replies, and then draws a teacher for the rest.
DRAWN_REPLIES = 40
#: Hypothesis steers by its targets only after half of its examples, so it is told how many there
#: will be. Under a budget, that is guessed from this many a second.
EXAMPLES_A_SECOND = 250


def hypothesis_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play cases of the class, up to the task's smaller sizes."""
    from hypothesis.strategies import tuples  # only a worker that runs this pays for the import

    from clusterproof.proofs.checking import hypothesis_strategies as strategies

    tally.engine = EngineName.HYPOTHESIS
    sampler, claims = Sampler(candidate, task, tally, "hypothesis", task.seed), candidate.claims
    cases = strategies.extended_cases(
        claims.concepts,
        [rung.size for rung in list(filter(_is_small, task.rungs)) or task.rungs[:1]],
        sampler.domain,
        sampler.unsampled,
        distinct=distinct_points in claims.assuming,
        contract=claims.contract,
    )

    def play(drawn: tuple[Case, Teacher, int]) -> RefereedGame | None:
        case, teacher, habits = drawn
        return counted_game(sampler, case, _then(teacher, draw_teacher(Dice(habits))))

    run_hypothesis(
        sampler,
        tuples(cases, strategies.teachers(), strategies.SEEDS),
        play,
        examples=max(1, int(min(task.games, EXAMPLES_A_SECOND * task.seconds))),
        owed=1,
        source=f"sampling from {claims.concepts!r}",
    )


def hypothesis_share(candidate: Candidate, task: Task, tally: Tally) -> None:
    """A fixed number of games. Random ones make up for any that Hypothesis does not find."""
    hypothesis_games(candidate, task, tally)
    random_games(candidate, task, tally)


def _is_small(rung: Rung) -> bool:
    return rung.size.m <= MAX_POINTS and rung.size.m * rung.size.dim <= MAX_COORDINATES


def _then(early: Teacher, late: Teacher) -> Teacher:
    replies = count()
    return lambda turn: (early if next(replies) < DRAWN_REPLIES else late)(turn)
