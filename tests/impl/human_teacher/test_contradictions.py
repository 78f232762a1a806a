import random

import pytest

from clusterproof.impl.human_teacher import contradictions, minimal_conflict
from clusterproof.impl.human_teacher.contradictions import Consistency
from clusterproof.impl.human_teacher.minimal_conflict import points_outside
from clusterproof.impl.human_teacher.session import Session
from clusterproof.impl.learners.registry import best_learner
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.contract import TRUTHFUL, Noisy
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, sample
from clusterproof.spec.replies import Merge, Split, reply_naming
from clusterproof.spec.transcript import Round

CLASSES = [Parity(), Linear(3), Hyperplanes(), Intervals(), Rectangles(), Conjunctions()]
CLASSES += [Disjunctions(), HalfSpaces(), AllPartitions()]


def small_problem(concepts, rng, contract=TRUTHFUL):
    k, dim = concepts.implied_k or rng.randint(2, 3), rng.choice(concepts.dims[:3])
    points, _ = concepts.hard_case(Dice(rng.getrandbits(32)), 7, dim, k)
    return Problem(points, concepts, k, contract=contract)


def any_round(problem, rng):
    """A reply that names clusters of a random proposal, true or not."""
    proposal = Partition.from_labels(rng.choices(range(rng.randint(2, 9)), k=problem.m))
    count = min(len(proposal), rng.choices([0, 1, 2], [1, 8, 5])[0])
    return Round(proposal, reply_naming(proposal, rng.sample(proposal.heads.tolist(), count)))


def possible(problem, rounds):
    allows = problem.contract.allows
    return any(all(allows(r.reply, r.proposal, t) for r in rounds) for t in problem.targets())


@pytest.mark.parametrize("contract", [TRUTHFUL, Noisy("1/2")], ids=["truthful", "noisy"])
@pytest.mark.parametrize("listing", [True, False], ids=["listing", "closure"])
@pytest.mark.parametrize("concepts", CLASSES, ids=str)
def test_conflicts_agree_with_trying_every_target(concepts, listing, contract, monkeypatch):
    monkeypatch.setattr(type(concepts), "quick_to_list", lambda *_: listing)
    rng, found = random.Random(0), 0
    for _ in range(40):
        problem, rounds = small_problem(concepts, rng, contract), []
        checker = Consistency(problem)
        for _ in range(8):
            rounds.append(any_round(problem, rng))
            conflict, accepts = (
                checker.conflict(rounds),
                type(rounds[-1].reply) not in (Split, Merge),
            )
            splits = sum(isinstance(each.reply, Split) for each in rounds)
            exact = concepts == Intervals() or (isinstance(concepts, Linear) and splits <= 1)
            if conflict:
                found += 1
                named = [rounds[i] for i in conflict.rounds]
                assert not possible(problem, named)
                for i in range(0 if accepts else len(named)):
                    others = checker.conflict(named[:i] + named[i + 1 :])
                    assert others is None or others.with_class
            elif listing or accepts or (exact and contract == TRUTHFUL):
                assert possible(problem, rounds)
            if conflict or accepts:
                rounds.pop()
    assert found > 20


@pytest.mark.parametrize(
    ("concepts", "points"),
    [
        (Parity(), [(0, 0), (0, 1), (1, 0), (1, 1)]),
        (Hyperplanes(), [(0, 0), (1, 1), (2, 2), (5, 5)]),
        (Intervals(), [(0,), (9,), (2,), (3,)]),
        (Rectangles(), [(0, 0), (9, 9), (2, 7), (3, 1)]),
    ],
    ids=str,
)
def test_the_closure_alone_names_the_merge_that_forbids_a_split(concepts, points, monkeypatch):
    monkeypatch.setattr(type(concepts), "quick_to_list", lambda *_: False)
    proposal = Partition([[0], [1], [2, 3]])
    merge, split = (Round(proposal, reply_naming(proposal, named)) for named in ([0, 1], [2]))
    checker = Consistency(Problem(points, concepts, 2))
    assert checker.conflict([merge]) is checker.conflict([split]) is None
    conflict = checker.conflict([merge, merge, split])
    assert (conflict.rounds, conflict.with_class) == ([0, 2], True)


def test_a_subclass_with_other_targets_inherits_no_deduction():
    class Anything(Intervals):
        def contains(self, points, k, target):
            return len(target) <= k

    proposal = Partition([[0], [1], [2, 3]])
    rounds = [Round(proposal, reply_naming(proposal, named)) for named in ([0, 1], [2])]
    assert Consistency(Problem([(0,), (9,), (2,), (3,)], Anything(), 2)).conflict(rounds) is None


def test_a_class_with_no_target_on_the_points_is_a_conflict_of_no_rounds():
    problem = Problem([(0,), (1,), (2,)], Hyperplanes(), 2)
    assert Consistency(problem).conflict([]) == contradictions.Conflict([], with_class=True)
    apart = Partition.singletons(3)
    assert Consistency(problem).conflict([Round(apart, reply_naming(apart, [0, 1]))]).with_class


def test_splitting_what_a_pure_learner_deduced_is_a_conflict():
    problem, _ = sample(Hyperplanes(), m=60, dim=4, k=3)
    session = Session(best_learner(problem.concepts), problem)
    assert session.conflict(Split(max(session.proposal, key=len))).with_class


@pytest.mark.parametrize("concepts", CLASSES, ids=str)
def test_the_points_shown_are_outside_the_class_and_all_needed(concepts):
    rng, shown = random.Random(1), 0
    for _ in range(60):
        problem = small_problem(concepts, rng)
        target = Partition.from_labels(rng.choices(range(rng.randint(2, 4)), k=problem.m))

        def inside(some, problem=problem, target=target):
            kept = [problem.points[i] for i in some]
            return not some or concepts.contains(kept, problem.k, target.restrict(some))

        points = points_outside(problem, target)
        assert (not points) == (target in problem.targets())
        if points:
            shown += 1
            assert not inside(points)
            if len(target) > problem.k:
                assert len(target.restrict(points)) == len(points) == problem.k + 1
            else:
                assert all(inside([p for p in points if p != left]) for left in points)
    assert shown > 10


def test_narrowing_takes_few_calls_and_still_fails_past_its_limit():
    needed, calls = {3, 70_000, 99_999}, []

    def fails(some):
        calls.append(len(some))
        return needed <= set(some)

    assert minimal_conflict.minimal_conflict(100_000, fails) == sorted(needed)
    assert len(calls) < 100
    needed = set(range(0, 300, 2))
    assert needed <= set(minimal_conflict.minimal_conflict(300, fails))


@pytest.mark.parametrize("stray", [2, 499, 500, 4500, 5999])
def test_a_stray_label_is_found_among_many_points(stray):
    problem = Problem([(x % 2 * 10**6 + x,) for x in range(6000)], Intervals(), 2)
    labels = [x % 2 for x in range(6000)]
    assert points_outside(problem, Partition.from_labels(labels)) == []
    labels[stray] ^= 1
    points = points_outside(problem, Partition.from_labels(labels))
    assert (stray in points, len(points)) == (True, 3)
