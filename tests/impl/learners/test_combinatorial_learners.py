"""What the learners for intervals, rectangles, disjunctions and conjunctions have in common."""

from itertools import product
from operator import ne

import numpy as np
import pytest

from clusterproof.impl.game import play
from clusterproof.impl.learners.boolean import (
    ClusterConjunctions,
    ClusterDisjunctions,
)
from clusterproof.impl.learners.boxes import intervals, rectangles
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals
from clusterproof.impl.learners.boxes.noisy_intervals import ClusterNoisyIntervals
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles
from clusterproof.proofs.checking.engines.exhaustive.explore import explore
from clusterproof.proofs.checking.generators.draw import draw_case, draw_teacher
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed
from clusterproof.spec.claims import claims_of
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.linear import Parity
from clusterproof.spec.contract import Noisy
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.problem import Problem, sample
from clusterproof.spec.replies import Merge, Split

LEARNERS = [
    ClusterIntervals,
    ClusterNoisyIntervals,
    ClusterRectangles,
    ClusterDisjunctions,
    ClusterConjunctions,
]
each_learner = pytest.mark.parametrize("learner", LEARNERS)


def games(learner, count):
    rng = Dice(7)
    for candidate in candidates(learner):
        ladders = [[s for s in each if s.m <= 70] for each in candidate.claims.concepts.ladders()]
        for _ in range(count):
            case = draw_case(candidate, rng, rng.choice(rng.choice(ladders)))
            yield play_refereed(candidate, *case, draw_teacher(rng))


@each_learner
def test_claims_hold_on_hard_cases_and_no_proposal_is_made_twice_running(learner):
    for played in games(learner, 150):
        assert played.finished and not played.breaches, played.problem
        proposals = [each.proposal for each in played.rounds]
        # A noisy merge may only mark a block, and leave the proposal as it was.
        assert learner is ClusterNoisyIntervals or all(map(ne, proposals, proposals[1:]))


@pytest.mark.parametrize(
    ("learner", "most"),
    [
        (ClusterIntervals, intervals.most_splits),
        (ClusterNoisyIntervals, intervals.most_splits),
        (ClusterRectangles, rectangles.most_splits),
    ],
)
def test_splits_counted_from_outside_are_within_their_bound(learner, most):
    for played in games(learner, 60):
        replies = [each.reply for each in played.rounds[:-1]]
        splits = sum(isinstance(reply, Split) for reply in replies)
        assert splits <= most(played.problem)
        twin = learner(played.problem)
        for reply in replies:
            twin.observe(reply)
        assert getattr(twin, "splits", splits) >= splits
        assert getattr(twin, "merges", len(replies) - splits) == len(replies) - splits


@each_learner
def test_another_class_is_refused(learner):
    own = claims_of(learner)[0].concepts
    for other in {Parity(), Intervals(), Rectangles(), Disjunctions(), Conjunctions()} - {own}:
        with pytest.raises(WrongClass, match=rf"needs {type(own).__name__}\(\)"):
            play(learner, Problem([[0], [1]], other, 2), [[0], [1]])


@each_learner
def test_an_untrue_split_is_an_error_and_no_loop(learner):
    player = learner(Problem([[1], [1]], claims_of(learner)[0].concepts, 2))
    with pytest.raises(ValueError, match=r"split|not in the class"):
        player.observe(Split(frozenset({0, 1})))


@pytest.mark.parametrize("learner", [ClusterNoisyIntervals, ClusterRectangles])
def test_splitting_a_merged_cluster_is_an_error(learner):
    player = learner(Problem([[0], [1]], claims_of(learner)[0].concepts, 2))
    player.observe(Split(frozenset({0, 1})))
    player.observe(Merge(frozenset({0}), frozenset({1})))
    with pytest.raises(ValueError, match="a pure"):
        player.observe(Split(frozenset({0, 1})))


@pytest.mark.parametrize(
    ("learner", "problem"),
    [
        (ClusterIntervals, Problem([[x] for x in (4, 0, 1, 1, 6, 3, 2, 5)], Intervals(), 3)),
        (
            ClusterNoisyIntervals,
            Problem([[x] for x in (4, 0, 1, 1, 3, 2)], Intervals(), 2, contract=Noisy("1/2")),
        ),
        (ClusterRectangles, Problem(list(product(range(3), range(2))), Rectangles(), 2)),
        (ClusterDisjunctions, Problem(np.eye(5, dtype=int), Disjunctions(), 2)),
        (ClusterConjunctions, Problem(list(product((0, 1), repeat=3))[:6], Conjunctions(), 3)),
    ],
)
def test_the_state_key_changes_no_result(learner, problem):
    class Keyless:
        def __init__(self, problem):
            inner = learner(problem)
            self.propose, self.observe = inner.propose, inner.observe

    keyed, derived = explore(learner, problem), explore(Keyless, problem)
    plain = explore(Keyless, problem, derive_key=False)
    assert (derived.worst_queries, derived.games) == (plain.worst_queries, plain.games)
    assert (keyed.worst_queries, keyed.games) == (plain.worst_queries, plain.games)
    assert keyed.states < plain.states


@pytest.mark.parametrize(
    ("learner", "dim", "k"),
    [
        (ClusterIntervals, 1, 3),
        (ClusterNoisyIntervals, 1, 3),
        (ClusterRectangles, 2, 2),
        (ClusterDisjunctions, 24, 3),
        (ClusterConjunctions, 18, 3),
    ],
)
def test_a_hundred_thousand_points(learner, dim, k):
    claimed = claims_of(learner)[0]
    problem, target = sample(claimed.concepts, 100_000, dim, k, contract=claimed.contract)
    game = play(learner, problem, target)
    assert game.accepted and game.queries <= claimed.invariants[0].bound(problem) < problem.m


def test_the_bounds_are_the_formulas():
    def bound(learner, m, dim, k):
        claimed = claims_of(learner)[0]
        problem = Problem(np.zeros((m, dim), int), claimed.concepts, k, contract=claimed.contract)
        return claimed.invariants[0].bound(problem)

    assert [bound(ClusterIntervals, m, 1, 3) for m in (1, 8, 9)] == [1, 13, 17]
    assert bound(ClusterNoisyIntervals, 64, 1, 2) == 6 + 7 * 4 + 1  # 64, 16, 4, 1, 0
    assert bound(ClusterRectangles, 16, 2, 2) == 32 + 33**2
    assert bound(ClusterDisjunctions, 9, 4, 2) == 8 + 2 * 7 * 3
    assert bound(ClusterConjunctions, 9, 3, 3) == 19 + 2 * 18 * 5
