"""The noisy teacher: trusting its merges fails, and the learner that does not keeps its bound."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from clusterproof.impl.game import rounds
from clusterproof.impl.guarded_learner import GuardedLearner, borrowed_randomness
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits
from clusterproof.impl.learners.boxes.noisy_intervals import ClusterNoisyIntervals
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.earlier_learners.intervals import Peeling, last_apart
from clusterproof.proofs.theorems.shipped.declaration import Shipped, ceil_log
from clusterproof.proofs.theorems.small_problems import LINE, line
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.contract import Contract, Noisy
from clusterproof.spec.learner import Factory
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

STATEMENT = Statement(
    "A noisy teacher",
    "Learning is possible when a merge holds of only a fraction of each cluster (Awasthi and "
    "Zadeh).",
    "noisy_intervals.theorem.* noisy_intervals.tie noisy.* ClusterNoisyIntervals.*",
    Part.EARLIER,
)
ENTRIES = Topic()

_SOURCE = f"after Awasthi and Zadeh; the learner is reconstructed, and its bound {DERIVED}"
_MILD, _HARSH = candidates(ClusterNoisyIntervals)


def _bound(p: Problem) -> int:
    assert isinstance(p.contract, Noisy)
    splits, bites, left = (p.k - 1) * ceil_log(p.m), 0, p.m
    while left:
        bites, left = bites + 1, math.floor((1 - p.contract.eta) * left)
    return splits + (splits + 1) * bites + 1


def _cases() -> Iterator[Case]:
    for eta, size in product(("1/20", "1/2", "2/3", "99/100", "1"), ((30, 1, 4), (400, 1, 3))):
        yield from drawn(Intervals(), size, 4, Noisy(eta))
    yield from drawn(Intervals(), (20_000, 1, 2), 2, Noisy("1/2"))
    pair = Problem([[0], [1]], Intervals(), 2, contract=Noisy("1/2"))
    yield Refusal(pair, ValueError, "noisier than its contract", [(0,), (0, 1), (0,)])


LEARNER = Shipped(
    ClusterNoisyIntervals,
    cases=_cases,
    bounds={"S + (S + 1)λ + 1 (S = (k − 1)⌈log₂ m⌉, λ ≤ 1 + ln(m)/η)": _bound},
    default_on=[Problem(LINE, Intervals(), 2, contract=Noisy("1/2"))],
)


def _until_repeat(learner: Factory, eta: Fraction) -> Transcript:
    """The stalling teacher's game, until it ends or the learner is back in an earlier state."""
    problem, clusters = last_apart(2 * eta.denominator)
    problem, target = problem.under(Noisy(eta)), problem.target(clusters)
    played, seen = [], set()
    with borrowed_randomness():
        player = GuardedLearner(learner, problem)
        for each in rounds(player, problem, target, stalling):
            played.append(each)
            if (key := player.learner.state_key()) in seen:
                break
            seen.add(key)
    return Transcript(problem, target, tuple(played))


@ENTRIES.claim(
    "noisy.trusting_merges_fails",
    "a noisy teacher can lead a learner that trusts merges round in a circle for ever",
    source=f"the model is Awasthi and Zadeh's; the witness is {DERIVED}",
    method="witness",
    trusts=["the state_key() of ClusterIntervals, which is its cuts"],
)
def _trust_is_fatal() -> Finding:
    etas = [Fraction(1, 3), Fraction(1, 2), Fraction(3, 4), Fraction(99, 100)]
    trusting = [_until_repeat(ClusterIntervals, eta) for eta in etas]
    wary = [_until_repeat(ClusterNoisyIntervals, eta) for eta in etas]
    # The noise is the cause only if the same learner finishes without it.
    controls = [*wary, _until_repeat(ClusterIntervals, Fraction(1))]
    shows = not any(game.accepted for game in trusting) and all(game.accepted for game in controls)
    summary = (
        f"at η = {', '.join(map(str, etas))}, ClusterIntervals merges the halves that it has just "
        "split, and ClusterNoisyIntervals finishes"
    )
    return witnessed(shows, summary, trusting[1], etas=list(map(str, etas)))


class Nibbling(ClusterNoisyIntervals):
    """Takes one point from each side of a merge, not a fraction η."""

    def vouched(self, block: range) -> int:
        return super().vouched(block) if block.start in self.marked else 1


class Gulping(ClusterNoisyIntervals):
    """Takes one point too many from each side of a merge."""

    def vouched(self, block: range) -> int:
        return min(super().vouched(block) + 1, self.size(block.start, block.stop))


class NoisyPeeling(ClusterNoisyIntervals, Peeling):
    """Splits off one value, not half."""


def _small(contract: Contract) -> list[Problem]:
    problems = [line(Intervals(), m, k) for m, k in (*product(range(1, 6), (1, 2, 3)), (7, 2))]
    for repeats in ((0, 1, 1, 2), (1, 0, 1, 1, 0), (2, 0, 2, 1, 2)):
        problems.append(Problem([[x] for x in repeats], Intervals(), 3))
    return [problem.under(contract) for problem in problems]


for _each in (_MILD, _HARSH):
    ENTRIES += [
        explored(_each, _SOURCE, partial(_small, _each.claims.contract)),
        fuzzed(_each, _SOURCE, [(20, 1, 4), (1000, 1, 2)], 40, seconds=0.3),
    ]
ENTRIES += [
    at_scale(_HARSH, (10_000, 1, 2), most_splits),
    can_fail(_MILD, "queries_at_most", Nibbling, lambda: last_apart(128), stalling),
    can_fail(_MILD, "potential", Nibbling, lambda: last_apart(16), stalling),
    can_fail(_MILD, "marks_are_pure", Gulping, lambda: last_apart(8), stalling),
    can_fail(_MILD, "splits_halve", NoisyPeeling, lambda: last_apart(4)),
]
