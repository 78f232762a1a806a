"""The rule for a legal reply is written once. Each faster form of it must agree."""

import random
from itertools import combinations, permutations

import pytest

import clusterproof as cp
from clusterproof.impl.teachers import strategies as teachers
from clusterproof.impl.version_space import VersionSpace
from clusterproof.spec.concepts.concept_class import partitions

CONTRACTS = [cp.Truthful(), cp.Noisy(1), cp.Noisy("2/3"), cp.Noisy("1/2"), cp.Noisy("1/4")]
ALL = list(partitions(5, 5))


def unordered(replies):
    return {frozenset((r.first, r.second)) if isinstance(r, cp.Merge) else r for r in replies}


def test_the_rule_itself():
    target, cluster = [[0, 1, 2], [3]], frozenset
    assert cp.legal_replies(target, target) == [cp.Accept()]
    assert cp.legal_replies([[0], [1], [2, 3]], target) == [
        cp.Split(cluster({2, 3})),
        cp.Merge(cluster({0}), cluster({1})),
    ]
    noisy = cp.legal_replies([[0], [1], [2, 3]], target, cp.Noisy(0.5))
    assert cp.Merge(cluster({0}), cluster({2, 3})) in noisy


@pytest.mark.parametrize("contract", CONTRACTS)
def test_turns_offer_exactly_the_legal_replies(contract):
    problem = cp.Problem([[0]] * 5, cp.AllPartitions(), 5, contract=contract)
    for proposal, target in permutations(ALL, 2):
        turn = cp.Turn(problem, proposal, target)
        offered = [turn.split(i) for i in range(len(turn.impure))]
        offered += filter(None, map(turn.merge, combinations(range(len(turn.held)), 2)))
        assert unordered(offered) == unordered(turn.replies())
        for teacher in (teachers.first, teachers.stalling):
            assert contract.allows(teacher(turn), proposal, target)


@pytest.mark.parametrize("contract", CONTRACTS)
def test_bitsets_give_exactly_the_legal_replies(contract):
    space = VersionSpace(ALL, contract)
    for proposal in ALL:
        found = list(space.rejections(proposal, space.everything))
        assert all(space.allowing(reply, proposal) == alive for reply, alive in found)
        found.append((cp.Accept(), space.allowing(cp.Accept(), proposal)))
        for bit, target in enumerate(ALL):
            allowed = [reply for reply, alive in found if alive >> bit & 1]
            assert set(allowed) == set(cp.legal_replies(proposal, target, contract))


def test_the_random_teacher_can_give_every_legal_reply_in_both_orders():
    problem = cp.Problem([[0]] * 7, cp.AllPartitions(), 2)
    proposal = cp.Partition([[0], [1], [2], [3], [4], [5, 6]])
    turn = cp.Turn(problem, proposal, cp.Partition.from_labels([0, 0, 0, 1, 1, 0, 1]))
    teacher = teachers.random_teacher(random.Random(0))
    swapped = [cp.Merge(r.second, r.first) for r in turn.replies() if isinstance(r, cp.Merge)]
    assert {teacher(turn) for _ in range(500)} == {*turn.replies(), *swapped}
