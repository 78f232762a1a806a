"""Games drawn at random, at every size that the learner copes with."""

from __future__ import annotations

from functools import partial

from clusterproof.impl.teachers.strategies import following
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.repeats import Keys, require_repeat
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.spec.transcript import Transcript

#: A size is chosen in proportion to its cost to this power. At −1 each would get the same time;
#: so cheap sizes get more games, and dear ones a little more time.
COST_POWER = -0.9
#: Where m + dim is below this, sizes get fewer games: exploration and feedback live there.
SMALL_SIZE = 32
#: The share of cases that are played twice, to catch nondeterminism and a false `state_key()`.
REMATCH_SHARE = 0.3


def random_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play random cases at the task's sizes."""
    tally.engine = EngineName.RANDOM
    sampler = Sampler(candidate, task, tally, task.seed)
    sampler.spend(task.rungs, by_cost, partial(_visit, sampler))


def regular_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Play regular figures at the task's sizes, or random cases where the class takes none."""
    tally.engine = EngineName.FIGURES
    sampler = Sampler(candidate, task, tally, "figures", task.seed)

    def visit(rung: Rung) -> None:
        if case := sampler.draw_regular(rung) or sampler.draw_near(rung):
            sampler.play(case, grace_for(rung.seconds), seconds=sampler.seconds_a_game)

    sampler.spend(task.rungs, by_cost, visit)


def by_cost(rung: Rung) -> float:
    """How often a size is drawn."""
    return float(rung.cost**COST_POWER * min(rung.size.m + rung.size.dim, SMALL_SIZE) ** 2)


def _visit(sampler: Sampler, rung: Rung) -> None:
    if case := sampler.draw_near(rung):
        keys = Keys() if sampler.rng.chance(REMATCH_SHARE) else None
        grace = grace_for(rung.seconds)
        played = sampler.play(case, grace, keys=keys, seconds=sampler.seconds_a_game)
        if keys is not None and played.finished and sampler.has_more():
            _rematch(sampler, played, keys)


def _rematch(sampler: Sampler, played: RefereedGame, keys: Keys) -> None:
    """The same case again, with the same replies up to a point and then another teacher."""
    rng, case, queries = sampler.rng, (played.problem, played.target), len(played.rounds)
    shared = rng.choice((1, queries, rng.randint(1, queries)))
    teacher = following(played.rounds[: shared - 1], draw_teacher(rng))
    other = sampler.referee(case, teacher, keys)
    require_repeat(Transcript(*case, played.rounds[:shared]), other.rounds)
    sampler.count(other)
