"""Search with feedback: play a case, keep it if it did something new, and change what was kept.

It asks a class for nothing but `contains`, so it reaches cases that `sample` never draws.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.engines.feedback.leads import ROUNDS_TO_START, Leads, cost_of
from clusterproof.proofs.checking.engines.feedback.novelty import Aim
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.domain import allows_k
from clusterproof.proofs.checking.generators.drafts import Draft, rows_of
from clusterproof.proofs.checking.generators.mutations import mutate
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.tally import EngineName, Rung, Tally
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.partition import Partition

#: A larger case is too dear to change a point at a time, and is left to random games.
MAX_POINTS, MAX_COORDINATES = 600, 3000
#: How the work is shared among the aims. With no aim, a new case is played.
SHARES = {Aim.SLACK: 10, Aim.BRANCH: 5, Aim.LENGTH: 2, None: 3}
#: The share of new cases that are regular figures.
REGULAR_SHARE = 0.4
#: A new case's size is chosen by its cost to this power, and less often below so many points.
COST_POWER, FEW_POINTS = -1.3, 8
#: A search with no leads starts with so many new cases.
FIRST_CASES = 20
#: An aim loses its turn after so many changed cases that the class or the assumptions refuse.
ATTEMPTS = 20
#: So many other labels are tried for a point that has been added or moved.
OTHER_LABELS = 3
#: The share of changed cases that keep their replies, as far as those are legal.
SAME_REPLIES_SHARE = 0.6


def feedback_games(candidate: Candidate, task: Task, tally: Tally) -> None:
    """Go on from the task's leads, at sizes up to its rungs."""
    tally.engine = EngineName.FEEDBACK
    if rungs := [rung for rung in task.rungs if _is_small(rung.size)] or task.rungs[:1]:
        with tracer.with_every_arc():
            _Search(Sampler(candidate, task, tally, "feedback", task.seed), rungs).run()


def _is_small(size: Size) -> bool:
    return size.m <= MAX_POINTS and size.m * size.dim <= MAX_COORDINATES


class _Search:
    def __init__(self, sampler: Sampler, rungs: Sequence[Rung]) -> None:
        self._sampler, self._rng, self._tally = sampler, sampler.rng, sampler.tally
        self._claims = sampler.candidate.claims
        self._rungs = rungs
        self._weights = list(
            accumulate(rung.cost**COST_POWER * min(rung.size.m, FEW_POINTS) ** 2 for rung in rungs)
        )
        self._leads = Leads(sampler.task, self._tally, self._rng)
        self._new_cases_due = 0 if self._leads.aims else FIRST_CASES
        #: The aim in hand, and the cost of the games that have been played for each.
        self._aim: Aim | None = None
        self._spent = Counter[Aim | None]()

    def run(self) -> None:
        while self._sampler.has_more():
            with keeping_breaches(self._tally), self._tally.counting_refusals():
                self._step()

    def _step(self) -> None:
        """Work for the aim that is furthest behind its share."""
        self._new_cases_due -= 1
        aims = sorted(self._leads.aims) if self._new_cases_due < 0 else []
        self._aim = aim = min([None, *aims], key=lambda each: self._spent[each] / SHARES[each])
        self._spent[aim] += ROUNDS_TO_START  # an aim that yields no game gives way too
        if aim is None:
            self._play_new()
        else:
            self._play_changed(aim)

    def _play_new(self) -> None:
        (rung,) = self._rng.choices(self._rungs, cum_weights=self._weights)
        regular = self._rng.chance(REGULAR_SHARE) and self._sampler.draw_regular(rung)
        if case := regular or self._sampler.draw_near(rung):
            problem, target = case
            rows, habits = rows_of(problem.points, target.labels), self._rng.getrandbits(31)
            self._play(case, Draft(rows, problem.k, problem.seed, (), habits), rung, 0)

    def _play_changed(self, aim: Aim) -> None:
        for _ in range(ATTEMPTS):
            lead = self._leads.choose(aim)
            draft = lead.draft(keep_replies=self._rng.chance(SAME_REPLIES_SHARE))
            mutate(draft, self._rng, self._sampler.domain)
            if allowed := self._as_case(draft):
                case, rung = allowed
                return self._play(case, draft, rung, lead.generation + 1)

    def _as_case(self, draft: Draft) -> tuple[Case, Rung] | None:
        """The draft's case, if it is in the class, and of a size that the learner copes with."""
        concepts, points = self._claims.concepts, [row.point for row in draft.rows]
        m, dim, _ = draft.size
        if dim not in concepts.dims or not _is_small(draft.size):
            return None
        for labels in draft.labellings(self._rng, OTHER_LABELS):
            k = concepts.implied_k or max(draft.k, len(set(labels)))
            if allows_k(concepts, k) and (rung := self._sampler.rung_above(Size(m, dim, k))):
                target = Partition.from_labels(labels)
                if case := self._sampler.unsampled(points, target, k, draft.seed):
                    return case, rung
        return None

    def _play(self, case: Case, draft: Draft, rung: Rung, generation: int) -> None:
        journal.grace = grace_for(rung.seconds)
        played = self._sampler.referee(case, draft.teacher(), seconds=self._sampler.seconds_a_game)
        self._spent[self._aim] += (cost := cost_of(played, tracer.latest))
        if played.finished and not played.breaches:
            self._leads.enter(played, tracer.latest, cost, draft.habits, generation)
        self._sampler.count(played)
        self._tally.keep_to_repeat(played)
