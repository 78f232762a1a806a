"""Search with feedback: play a case, keep it if it did something new, and change what was kept.

It asks a class for nothing but `contains`, so it reaches cases that `sample` never draws.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from clusterproof.proofs.checking.engines.engine import Task, keeping_breaches
from clusterproof.proofs.checking.engines.feedback.leads import ROUNDS_TO_START, Leads, cost_of
from clusterproof.proofs.checking.engines.feedback.novelty import Aim
from clusterproof.proofs.checking.engines.random_games import by_cost
from clusterproof.proofs.checking.engines.sampler import Sampler, grace_for
from clusterproof.proofs.checking.generators.domain import allows_k
from clusterproof.proofs.checking.generators.drafts import Draft, rows_of
from clusterproof.proofs.checking.generators.hindsight import Offers, against_a_guess, at_threshold
from clusterproof.proofs.checking.generators.mutations import mutate
from clusterproof.proofs.checking.generators.rounding import rounding_sizes
from clusterproof.proofs.checking.judge.candidate import Candidate, Case
from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import Count, EngineName, Rung, Tally
from clusterproof.proofs.checking.judge.tracer import tracer
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.concepts.concept_class import Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.invariants import Pure
from clusterproof.spec.partition import Partition
from clusterproof.spec.transcript import Transcript

#: A larger case is too dear to change a point at a time, and is left to random games.
MAX_POINTS, MAX_COORDINATES = 600, 3000
#: How the work is shared among changes for each aim, new cases, and targets chosen in hindsight.
NEW_CASES, GUESSES, THRESHOLDS = "new cases", "guesses", "thresholds"
SHARES: Mapping[str, int] = {
    Aim.SLACK: 10,
    Aim.BRANCH: 5,
    Aim.LENGTH: 2,
    NEW_CASES: 3,
    GUESSES: 3,
    THRESHOLDS: 5,
}
#: The share of new cases that are regular figures.
REGULAR_SHARE = 0.4
#: A learner that halves its clusters meets a size if it is given these multiples of it.
HALVINGS = (2, 2, 4)
#: Random games have the large sizes, so new cases here prefer cheap ones by this power more.
THRIFT = 0.5
#: A search with no leads starts with so many new cases.
FIRST_CASES = 20
#: A new case is drawn after so many changed ones that the class or the assumptions refuse.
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
        self._weights = list(accumulate(by_cost(rung) * rung.cost**-THRIFT for rung in rungs))
        self._leads = Leads(sampler.task.leads, self._tally.leads, self._rng)
        self._new_cases_due = 0 if self._leads.aims else FIRST_CASES
        self._work: dict[str, Callable[[], object]] = {NEW_CASES: self._play_new}
        if any(isinstance(each, Pure) for each in self._claims.invariants):
            self._work[GUESSES] = self._play_against_a_guess
        if self._claims.contract != TRUTHFUL:
            self._work[THRESHOLDS] = self._play_at_threshold
        #: The kind of work in hand, and the cost of the games of each kind so far.
        self._kind, self._spent = NEW_CASES, Counter[str]()

    def run(self) -> None:
        while self._sampler.has_more():
            with keeping_breaches(self._tally):
                try:
                    self._step()
                except TooLarge:
                    self._tally.counts[Count.REFUSED] += 1

    def _step(self) -> None:
        """Do the kind of work that is furthest behind its share."""
        self._new_cases_due -= 1
        kinds = [*self._work, *sorted(self._leads.aims)] if self._new_cases_due < 0 else [NEW_CASES]
        self._kind = kind = min(kinds, key=lambda each: self._spent[each] / SHARES[each])
        self._spent[kind] += ROUNDS_TO_START  # work that yields no game gives way too
        if isinstance(kind, Aim):
            self._play_changed(kind)
        else:
            self._work[kind]()

    def _play_new(self) -> RefereedGame | None:
        (rung,) = self._rng.choices(self._rungs, cum_weights=self._weights)
        regular = self._rng.chance(REGULAR_SHARE) and self._sampler.draw_regular(rung)
        return self._play_drawn(regular or self._sampler.draw_near(rung), rung)

    def _play_drawn(self, case: Case | None, rung: Rung) -> RefereedGame | None:
        if not case:
            return None
        problem, target = case
        rows, habits = rows_of(problem.points, target.labels), self._rng.getrandbits(31)
        return self._play(case, Draft(rows, problem.k, problem.seed, (), habits), rung, 0)

    def _play_changed(self, aim: Aim) -> RefereedGame | None:
        for _ in range(ATTEMPTS):
            lead = self._leads.choose(aim)
            draft = lead.draft(keep_replies=self._rng.chance(SAME_REPLIES_SHARE))
            mutate(draft, self._rng, self._sampler.domain)
            if played := self._try(draft, lead.generation + 1):
                return played
        return None

    def _play_against_a_guess(self) -> None:
        is_kept = Aim.BRANCH in self._leads.aims and self._rng.chance(0.5)
        played = self._play_changed(Aim.BRANCH) if is_kept else self._play_new()
        self._play_in_hindsight(played, against_a_guess)

    def _play_at_threshold(self) -> None:
        """Often on as many points as lead to a cluster whose quorum floats would get wrong."""
        rng, sizes = self._rng, rounding_sizes(self._claims.contract)
        m = rng.choice(sizes) * rng.choice(HALVINGS) if sizes and rng.chance(0.5) else 0
        if m and (rungs := [each for each in self._rungs if each.size.m >= m]):
            rung = min(rungs, key=lambda each: each.cost)
            case = self._sampler.draw(rung.size._replace(m=m), hard=rng.chance(0.7))
            self._play_in_hindsight(self._play_drawn(case, rung), at_threshold)
        else:
            self._play_in_hindsight(self._play_new(), at_threshold)

    def _play_in_hindsight(
        self, played: RefereedGame | None, offers: Callable[[Transcript, Dice], Offers]
    ) -> None:
        if not (played and played.finished):
            return
        problem, habits = played.problem, self._rng.getrandbits(31)
        for labels, script in offers(played.game, self._rng):
            draft = Draft(rows_of(problem.points, labels), problem.k, problem.seed, script, habits)
            if not self._sampler.has_more() or self._try(draft, 0):
                return

    def _try(self, draft: Draft, generation: int) -> RefereedGame | None:
        """The draft's game, if it is a case of the class, of a size that the learner copes with."""
        concepts, points = self._claims.concepts, [row.point for row in draft.rows]
        m, dim, _ = draft.size
        if dim not in concepts.dims or not _is_small(draft.size):
            return None
        for labels in draft.labellings(self._rng, OTHER_LABELS):
            k = concepts.implied_k or max(draft.k, len(set(labels)))
            if allows_k(concepts, k) and (rung := self._sampler.rung_above(Size(m, dim, k))):
                target = Partition.from_labels(labels)
                if case := self._sampler.unsampled(points, target, k, draft.seed):
                    return self._play(case, draft, rung, generation)
        return None

    def _play(self, case: Case, draft: Draft, rung: Rung, generation: int) -> RefereedGame:
        journal.grace = grace_for(rung.seconds)
        played = self._sampler.referee(case, draft.teacher(), seconds=self._sampler.seconds_a_game)
        self._spent[self._kind] += (cost := cost_of(played, tracer.latest))
        if played.finished and not played.breaches:
            self._leads.enter(played, tracer.latest, cost, draft.habits, generation)
        self._sampler.count(played)
        self._tally.keep_to_repeat(played)
        return played
