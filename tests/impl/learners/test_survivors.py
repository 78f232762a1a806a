"""Tests that kill the wrong mutants in benchmarks/survivors.toml that no other test does."""

import copy

import pytest

import clusterproof as cp


@pytest.mark.parametrize("dim", [1, 3])
def test_many_points_in_a_field_too_large_for_machine_words(dim):
    q = 2**89 - 1
    rows = [[q - 1 - i % 100] * dim for i in range(200)]
    learner = cp.ClusterFunctional(cp.Problem(rows, cp.Linear(q)))
    assert learner.propose() == cp.Partition.from_labels(i % 100 for i in range(200))


def test_a_copy_of_the_functional_learner_plays_on_by_itself():
    learner = cp.ClusterFunctional(cp.Problem([[0, 0], [0, 1], [1, 0], [1, 1]], cp.Parity()))
    twin = copy.deepcopy(learner)
    twin.observe(cp.Merge(frozenset({0}), frozenset({1})))
    assert twin.propose() == cp.Partition([[0, 1], [2, 3]])
    assert learner.propose() == cp.Partition.singletons(4)


def test_algorithm_2_keeps_a_collapsed_flat_as_an_element():
    problem = cp.Problem([[0, 0], [1, 0], [2, 0], [0, 1]], cp.Hyperplanes(), 2)
    assert sorted(flat.dim for flat in cp.Algorithm2(problem).H.values()) == [0, 1]
