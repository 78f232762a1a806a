"""`Halving`, and the half-space learner built on it."""

from itertools import combinations, product

import pytest

import clusterproof as cp
from clusterproof.impl.learners.halving import ClusterHalfSpaces, Halving
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.errors import WrongClass

CLASSES = [(cp.AllPartitions(), 7, 1, 3), (cp.Linear(3), 20, 3, 3), (HalfSpaces(), 12, 2, 2)]


@pytest.mark.parametrize("concepts, m, dim, k", CLASSES)
def test_every_legal_reply_would_remove_half(concepts, m, dim, k):
    problem, target = cp.sample(concepts, m, dim, k)
    alive, allows = problem.targets(), problem.contract.allows
    for played in cp.play(Halving, problem, target, teacher="stalling").rounds:
        offer = played.proposal
        for reply in [*map(cp.Split, offer), *(cp.Merge(*two) for two in combinations(offer, 2))]:
            assert 2 * sum(allows(reply, offer, each) for each in alive) <= len(alive)
        alive = [each for each in alive if allows(played.reply, offer, each)]
    assert alive == [target]


def test_it_is_optimal_on_all_of_a_cube():
    cube = cp.Problem(list(product((0, 1), repeat=3)), cp.Parity())
    assert cp.explore(Halving, cube).worst_queries == 4


def test_it_refuses_noise_that_matters():
    problem, target = cp.sample(cp.Parity(), 8, 3)
    with pytest.raises(WrongClass, match="needs merges to be true"):
        cp.play(Halving, problem, target, contract=cp.Noisy("1/2"))
    assert cp.play(Halving, problem, target, contract=cp.Noisy(1)).accepted


def test_it_refuses_what_it_cannot_list():
    with pytest.raises(cp.TooLarge, match=r"Halving has to list every target.*100,000"):
        Halving(cp.sample(cp.AllPartitions(), 40, k=3)[0])
    with pytest.raises(cp.TooLarge, match=r"ClusterHalfSpaces has to list.*fewer points"):
        ClusterHalfSpaces(cp.sample(HalfSpaces(), 86, 3)[0])
    with pytest.raises(WrongClass, match="no target on these points"):
        Halving(cp.Problem([[0], [1]], cp.Hyperplanes(), 1))


def test_replies_that_contradict_each_other_are_reported():
    learner = Halving(cp.Problem([[0], [1]], cp.AllPartitions(), 1))
    with pytest.raises(ValueError, match="no target in the class"):
        learner.observe(cp.Split(*learner.propose()))
