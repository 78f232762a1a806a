"""What it means when a worker hangs or dies: a doubt, unless the learner is not to blame."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from clusterproof.impl.game import rounds
from clusterproof.impl.teachers.strategies import first
from clusterproof.proofs.checking.engines.sampler import ASKING_THE_CLASS
from clusterproof.proofs.checking.engines.symbolic.version_space import SOLVING
from clusterproof.proofs.checking.job_plan import JobPlan
from clusterproof.proofs.checking.judge.candidate import Candidate
from clusterproof.proofs.checking.judge.journalled_learner import (
    JournalledLearner,
    announce,
    recover,
    reference_in,
)
from clusterproof.proofs.checking.judge.tally import Count, Doubt, Tally
from clusterproof.proofs.checking.judge.verdict_from_tally import STATE_THE_LIMIT
from clusterproof.proofs.workers.pool import Pool
from clusterproof.proofs.workers.process_tree import processor_time
from clusterproof.proofs.workers.supervisor import Outcome
from clusterproof.spec.invariants import SameAs
from clusterproof.spec.learner import Factory
from clusterproof.spec.transcript import Transcript

#: Doubling the points may make a polynomial learner this many times slower.
SLOWER_ON_DOUBLING = 32
#: Half of fewer points than this says nothing about how a learner's time grows.
LEAST_POINTS_TO_HALVE = 8


def tally_of_lost_job(
    outcome: Outcome[Tally], pool: Pool, plan: JobPlan, *, sampling: bool, topping_up: bool
) -> Tally:
    """What the job had kept, with the doubt or the limit that its end calls for.

    A slow game may be dropped while `sampling`, since other sizes will do. One that the floor
    needs may not.
    """
    tally = outcome.value or Tally()
    if outcome.notes == (SOLVING,):
        tally.counts[Count.SOLVER_GAVE_UP] += 1
        tally.limits.append(f"the solver {outcome.failure}")
        return tally
    if outcome.notes == (ASKING_THE_CLASS,):
        tally.limits.append(
            f"a search was cut short: asked about points that sample() did not draw, the class or "
            f"an assumption {outcome.failure}; refuse such points in validate()"
        )
        return tally
    game = recover(outcome.notes, plan.handle.concepts, plan.handle.contract)
    same_as, waited = reference_in(outcome.notes) if game else None, outcome.waited
    if game and waited and sampling and _is_merely_slow(game, same_as, waited, pool, plan):
        tally.counts[Count.UNFINISHED] += 1
        tally.limits.append(f"a game on {game.problem.m:,} points was too slow to finish")
        return tally
    others = "a claim's function" + ("" if plan.handle.contract.built_in else " or the contract")
    who = f"the learner, or {others}," if game else "the check"
    who = f"the reference of {same_as}" if same_as else who
    hint = "; if it is only slow, raise the timeout" if outcome.waited else ""
    hint += f". {STATE_THE_LIMIT}" if hint and topping_up else ""
    tally.doubt = Doubt(f"{who} {outcome.failure}{hint}", game)
    return tally


def _is_merely_slow(
    game: Transcript, same_as: str | None, waited: float, pool: Pool, plan: JobPlan
) -> bool:
    """Whether half of these points are slow already, so that the silence is no sudden jump."""
    if game.problem.m < LEAST_POINTS_TO_HALVE:
        return False
    half = pool.submit(plan.job(_seconds_on_half, game, same_as)).result()
    return half.failure is None and (half.value or 0) > waited / SLOWER_ON_DOUBLING


def _seconds_on_half(candidate: Candidate, game: Transcript, same_as: str | None) -> float:
    """The slowest round of a game on every other point of this one, or 0 if that is no case.

    Both halves are played and the quicker counts, since the first may pay for a warm-up.
    If `same_as` names a claim, it is that claim's reference that is timed.
    """
    factory = candidate.factory
    for claim in candidate.claims.invariants:
        if isinstance(claim, SameAs) and claim.name == same_as:
            factory = claim.reference
    halves = (range(start, game.problem.m, 2) for start in (0, 1))
    return min(_slowest_round(candidate, factory, candidate.adopt(game), half) for half in halves)


def _slowest_round(
    candidate: Candidate, factory: Factory, game: Transcript, kept: Sequence[int]
) -> float:
    assert game.target is not None
    points = [game.problem.points[index] for index in kept]
    if not (case := candidate.case(game.problem, game.target.restrict(kept), points=points)):
        return 0
    clock, slowest = processor_time(), 0.0
    player = JournalledLearner(factory, *case, announce(case[0]))
    for _ in islice(rounds(player, *case, first), game.queries + 1):
        before, clock = clock, processor_time()
        slowest = max(slowest, clock - before)
    return slowest
