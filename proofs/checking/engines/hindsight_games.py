"""Random games, each followed by one whose target is chosen to hit at what the learner proposed."""

from __future__ import annotations

from functools import partial
from itertools import chain

from clusterproof.impl.teachers.strategies import naming
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.random_games import by_cost
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.draw import draw_teacher
from clusterproof.proofs.checking.generators.hindsight import Offers, against_a_guess, at_threshold
from clusterproof.proofs.checking.generators.rounding import rounding_sizes
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

#: So many of the learner's guesses are tried, until the class allows one to be wrong.
GUESSES = 3
#: Under another contract than the truthful one, the share of games that go for its threshold, and
#: the share of those that are sized so that floats would get a cluster's quorum wrong.
THRESHOLD_SHARE, ROUNDING_SHARE = 0.7, 0.3
#: A learner that halves its clusters meets a size if it is given these multiples of it.
HALVINGS = (2, 2, 4)


def hindsight_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Part points that the learner joined on a guess, and merge clusters with a bare quorum."""
    tally.engine = EngineName.HINDSIGHT
    sampler = Sampler(candidate, task, tally, "hindsight", task.seed)
    sampler.spend(task.rungs, by_cost, partial(_visit, sampler))


def _visit(sampler: Sampler, rung: Rung) -> None:
    rng = sampler.rng
    for_threshold = sampler.candidate.claims.contract != TRUTHFUL and rng.chance(THRESHOLD_SHARE)
    sized = _at_rounding_size(sampler) if for_threshold and rng.chance(ROUNDING_SHARE) else None
    case, rung = sized or (sampler.draw_near(rung), rung)
    if not case:
        return
    played = sampler.play(case, grace_for(rung.seconds), seconds=sampler.seconds_a_game)
    if played.finished and sampler.has_more():
        guesses = chain.from_iterable(against_a_guess(played.game, rng) for _ in range(GUESSES))
        offers = at_threshold(played.game, rng) if for_threshold else guesses
        _play_first_allowed(sampler, played.problem, offers, rung)


def _at_rounding_size(sampler: Sampler) -> tuple[Case | None, Rung] | None:
    rng, sizes = sampler.rng, rounding_sizes(sampler.candidate.claims.contract)
    m = rng.choice(sizes) * rng.choice(HALVINGS) if sizes else 0
    if not (m and (rungs := [rung for rung in sampler.task.rungs if rung.size.m >= m])):
        return None
    rung = min(rungs, key=lambda each: each.cost)
    return sampler.draw(rung.size._replace(m=m), hard=rng.chance(0.7)), rung


def _play_first_allowed(sampler: Sampler, problem: Problem, offers: Offers, rung: Rung) -> None:
    for labels, script in offers:
        target = Partition.from_labels(labels)
        if case := sampler.unsampled(problem.points, target, problem.k, problem.seed):
            journal.grace = grace_for(rung.seconds)
            teacher = naming(script, then=draw_teacher(sampler.rng))
            sampler.count(sampler.referee(case, teacher, seconds=sampler.seconds_a_game))
            return
