"""A few very long games, in which one cluster takes every merge.

Counters wrap and stacks overflow only after hundreds of merges into one cluster. Random games are
too short for that at the sizes where they are cheap, and too varied at the others.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from clusterproof.impl.teachers.strategies import Preference
from clusterproof.proofs.checking.engines.engine import Task
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.draw import ORDERS
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.worker_main import journal, keep
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Merge

#: The teachers are compared on so many points.
TRIAL_POINTS = 40
#: The sizes of the long games. The last is past Python's limit on recursion, with room to spare.
LONG_GAMES = (70, 135, 270, 540, 1100)
#: A stack that gets this deep in a trial grows with the chain.
GROWING_STACK = 36
#: Such a stack is sure to overflow, so its games may cost this many times the usual allowance.
SURE_BET = 10
#: Twice the points cost at least this many times as much: twice the rounds, each twice as dear.
LEAST_GROWTH = 4


class _Trial(NamedTuple):
    """How deep the stack and the chain of merges got, for a teacher and an order of the points."""

    stack: int
    chain: int
    teacher: Preference
    backwards: bool


def chains(
    candidate: Candidate,
    task: Task,
    tally: Tally,
    *,
    ladder: Sequence[Size],
    allowance: float,
    by_clock: bool,
) -> None:
    """Find the teacher that builds the deepest chain, and give it ever more points.

    The task's one rung is the `trial_rung`. Sizes stop where a game would cost more than
    `allowance`, in seconds or in lines.
    """
    tally.engine = EngineName.CHAINS
    sampler = Sampler(candidate, task, tally, "chains", task.seed)
    (rung,) = task.rungs
    with tally.counting_refusals():
        best = max(_trials(sampler, rung), key=lambda trial: trial[:2], default=None)
        if best and best.chain > TRIAL_POINTS // 2:
            allowance *= SURE_BET if best.stack >= GROWING_STACK else 1
            _lengthen(sampler, ladder, best, allowance, by_clock)


def trial_rung(ladder: Sequence[Size], rungs: Sequence[Rung]) -> Rung | None:
    """The rung for the trials, unless the learner has not coped with it or the ladder has none."""
    size = _first_with(ladder, TRIAL_POINTS)
    return next((rung for rung in rungs if rung.size == size), None)


def _first_with(ladder: Sequence[Size], m: int) -> Size | None:
    return next((size for size in ladder if size.m >= m), None)


def _one_cluster(sampler: Sampler, size: Size, backwards: bool) -> Case | None:
    """Sorted points that are all in one cluster or, if the claims rule that out, a sample."""
    if not (case := sampler.draw(size, hard=False)):
        return None
    problem, _ = case
    points = sorted(problem.points, reverse=backwards)
    return sampler.unsampled(points, Partition.whole(problem.m), problem.k, problem.seed) or case


def _trials(sampler: Sampler, rung: Rung) -> Iterator[_Trial]:
    for backwards in (False, True):
        case = _one_cluster(sampler, rung.size._replace(m=TRIAL_POINTS), backwards)
        for order, swap in product(ORDERS, (False, True)):
            if not case or sampler.is_over():
                break
            teacher = Preference(order, splits_first=False, swap=swap)
            journal.grace = grace_for(rung.seconds)
            played, stack = _with_deepest_stack(sampler, case, teacher)
            sampler.count(played, Count.PROBES)
            if not played.finished or len(played.rounds) <= TRIAL_POINTS // 2:
                return  # the learner fails, or does not go a merge at a time
            yield _Trial(stack, _longest_chain(played), teacher, backwards)


def _with_deepest_stack(
    sampler: Sampler, case: Case, teacher: Preference
) -> tuple[RefereedGame, int]:
    depth = deepest = 0

    def on_event(frame: object, event: str, argument: object) -> None:
        nonlocal depth, deepest
        depth += (event == "call") - (event == "return")
        deepest = max(deepest, depth)

    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        return sampler.referee(case, teacher), deepest
    finally:
        sys.setprofile(before)


def _longest_chain(played: RefereedGame) -> int:
    """The height of the tree of merges."""
    heights: dict[int, int] = {}
    for each in played.rounds:
        if isinstance(merge := each.reply, Merge):
            heads = min(merge.first), min(merge.second)
            heights[min(heads)] = 1 + max(heights.get(head, 0) for head in heads)
    return max(heights.values(), default=0)


def _lengthen(
    sampler: Sampler, ladder: Sequence[Size], best: _Trial, allowance: float, by_clock: bool
) -> None:
    cost = seconds = math.inf
    for m in LONG_GAMES:
        size = _first_with(ladder, m)
        if not (case := size and _one_cluster(sampler, size._replace(m=m), best.backwards)):
            return
        journal.grace, start = grace_for(seconds), time.monotonic()
        is_last = m == LONG_GAMES[-1]
        with tracer.counting_lines(0 if by_clock or is_last else allowance) as lines:
            played = sampler.referee(case, best.teacher)
        sampler.count(played, Count.PROBES)
        keep(sampler.tally)
        before, seconds = cost, time.monotonic() - start
        cost = seconds if by_clock else lines()
        expected = cost * max(LEAST_GROWTH, cost / before)
        if not played.finished or expected > allowance:
            return
