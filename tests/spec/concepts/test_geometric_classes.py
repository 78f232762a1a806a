"""Hyperplanes and half-spaces, against definitions that share no code with them."""

from itertools import product

import pytest

import clusterproof as cp
from clusterproof.proofs.theorems.algorithm2.code_checks import (
    hyperplanes as hyperplanes_by_definition,
)
from clusterproof.proofs.theorems.groundwork.classes import exact_rows
from clusterproof.proofs.theorems.halving.half_spaces import (
    half_spaces as half_spaces_by_definition,
)
from clusterproof.spec.concepts import hyperplanes
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.concepts.half_spaces import HalfSpaces, cover_count


def hard_problem(concepts, seed, m, d, k):
    points, labels = concepts.hard_case(cp.Dice(seed), m, d, k)
    return cp.Problem(points, concepts, k), cp.Partition.from_labels(labels)


@pytest.mark.parametrize("m, d, k", [(5, 1, 3), (6, 2, 2), (6, 2, 3), (7, 3, 2), (6, 4, 2)])
def test_hyperplanes_against_brute_force(m, d, k):
    for seed in range(12):
        problem, target = hard_problem(cp.Hyperplanes(), seed, m, d, k)
        is_target = hyperplanes_by_definition(exact_rows(problem.points))
        expected = {each for each in partitions(m, k) if is_target(each)}
        members = {t for t in partitions(m, k) if problem.concepts.contains(problem.points, k, t)}
        assert set(problem.targets()) == members == expected
        assert target in expected


def test_hyperplanes_lists_the_one_target_of_many_points():
    problem, target = cp.sample(cp.Hyperplanes(), 5000, 3, 2)
    assert problem.targets() == (target,)


@pytest.mark.parametrize("m, d, k", [(80, 10, 2), (300, 2, 20)])
def test_a_hopeless_listing_is_refused_long_before_its_limit(m, d, k, monkeypatch):
    calls, expand = [], hyperplanes._expand
    monkeypatch.setattr(hyperplanes, "_expand", lambda *a: calls.append(0) or expand(*a))
    with pytest.raises(cp.TooLarge, match="200,000 steps"):
        cp.sample(cp.Hyperplanes(), m, d, k)[0].targets()
    assert len(calls) < 3000


@pytest.mark.parametrize("m, d", [(4, 1), (6, 2), (6, 3)])
def test_half_space_membership_against_a_solver(m, d):
    for seed in range(5):
        points = hard_problem(HalfSpaces(), seed, m, d, 2)[0].points
        is_target = half_spaces_by_definition(exact_rows(points))
        for each in partitions(m, 2):
            assert HalfSpaces().contains(points, 2, each) == is_target(each)
    assert not HalfSpaces().contains([(0,), (1,), (2,)], 3, cp.Partition.singletons(3))


@pytest.mark.parametrize("m, d", [(1, 2), (7, 1), (8, 2), (8, 3), (8, 4), (4, 9)])
def test_half_space_targets_are_the_members(m, d):
    for seed in range(10):
        problem, target = hard_problem(HalfSpaces(), seed, m, d, 2)
        members = {t for t in partitions(m, 2) if HalfSpaces().contains(problem.points, 2, t)}
        assert set(problem.targets()) == members
        assert target in members and len(members) <= cover_count(m, d)


@pytest.mark.parametrize("n, functions", [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_a_cube_has_a_target_for_each_pair_of_threshold_functions(n, functions):
    cube = cp.Problem(list(product((0, 1), repeat=n)), HalfSpaces())
    assert 2 * len(cube.targets()) == functions


def test_points_in_general_position_reach_covers_count():
    curve = cp.Problem([(t, t**2, t**3) for t in range(20)], HalfSpaces())
    assert len(curve.targets()) == cover_count(20, 3) == 1160


def test_the_limit_counts_distinct_points_and_the_dimensions_that_they_span():
    line = cp.Problem([(t, 2 * t, -t, 5) for t in range(300)] * 3, HalfSpaces())
    assert len(line.targets()) == 300


def test_large_samples_are_members_and_one_stray_point_is_not():
    problem, target = cp.sample(HalfSpaces(), 2000, 5)
    assert problem.target(target) == target
    ends = [problem.points[i] for i in max(target.lists(), key=len)[:2]]
    between = tuple(
        cp.Problem([[(a + b) / 2 for a, b in zip(*ends, strict=True)]], HalfSpaces()).points
    )
    label = 1 - target.labels[problem.points.index(ends[0])]
    spoilt = cp.Partition.from_labels([*target.labels, label])
    assert not HalfSpaces().contains(problem.points + between, 2, spoilt)
