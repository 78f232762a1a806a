"""Intervals, rectangles, disjunctions and conjunctions. The ledger has their definitions."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from clusterproof.proofs.theorems.groundwork import classes
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.errors import InputError, TooLarge
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem, sample

CLASSES = [Intervals(), Rectangles(), Disjunctions(), Conjunctions()]
each_class = pytest.mark.parametrize("concepts", CLASSES, ids=repr)


@each_class
def test_no_target_is_listed_twice(concepts):
    (specified,) = (each for each in classes.CLASSES if each.concepts == concepts)
    for rows, k in classes.chosen_problems(specified):
        listed = list(concepts.targets(Problem(rows, concepts, k).points, k, 10_000))
        assert len(listed) == len(set(listed)) > 0


def cases(concepts, count):
    rng = Dice(2)
    ladders = [[size for size in ladder if size.m <= 140] for ladder in concepts.ladders()]
    for _ in range(count):
        size = rng.choice(rng.choice(ladders))
        rows, labels = (concepts.hard_case if rng.chance(0.85) else concepts.sample)(rng, *size)
        yield size, Problem(rows, concepts, size.k), Partition.from_labels(labels)


@each_class
def test_samplers_give_members_of_the_size_asked_for(concepts):
    for size, problem, target in cases(concepts, 600):
        assert (problem.m, problem.dim, target.m) == (size.m, size.dim, size.m)
        assert problem.target(target) == target


@each_class
def test_samplers_cope_with_every_small_size(concepts):
    rng = Dice(3)
    for size in product((1, 2, 3, 7), concepts.dims[:4], (1, 2, 3, 5, 20)):
        for draw in (concepts.sample, concepts.hard_case, concepts.hard_case):
            rows, labels = draw(rng, *size)
            assert (
                Problem(rows, concepts, size[2]).target(Partition.from_labels(labels)).m == size[0]
            )


BOXES = {"a cluster at a single point", "clusters whose boxes overlap"}
SITUATIONS = {
    "intervals": {
        "a cluster at a single point",
        "one value for most of the points",
        "a repeated point beside a boundary",
    },
    "rectangles": {
        *BOXES,
        "a flat box",
        "two boxes with a face at one coordinate",
        "boxes that no single cut parts",
    },
    "conjunctions": {*BOXES, "clusters that no single variable parts", "a constant variable"},
    "disjunctions": {
        "a cluster that needs a negated literal",
        "a variable against its negation",
        "a cluster that needs several literals",
        "a constant variable",
    },
}


@each_class
def test_hard_cases_reach_every_situation_but_not_always(concepts):
    seen = Counter()
    for _, problem, target in cases(concepts, 300):
        seen.update(set(concepts.situations(problem.points, problem.k, target)))
    assert set(seen) == SITUATIONS[concepts.name]
    assert all(3 <= count <= 270 for count in seen.values()), seen


def test_a_pinwheel_is_a_target_that_no_cut_parts():
    points = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)]
    problem = Problem(points, Rectangles(), 4)
    pinwheel = problem.target([[0, 1], [2, 3], [4, 5], [6, 7]])
    rows = problem.target([[0, 1, 2], [3, 7], [4, 5, 6]])
    assert "boxes that no single cut parts" in set(Rectangles().situations(points, 4, pinwheel))
    assert "boxes that no single cut parts" not in set(Rectangles().situations(points, 4, rows))


@each_class
def test_tiny_problems_are_valid_and_include_repeats(concepts):
    problems = [Problem(points, concepts, k) for points, k in concepts.tiny()]
    assert all(1 <= len(problem.targets()) <= 40 for problem in problems)
    assert any(len(set(problem.points)) < problem.m for problem in problems)


@each_class
def test_a_plain_sample_is_repeatable_and_has_k_clusters(concepts):
    dim = 1 if concepts == Intervals() else 6
    problem, target = sample(concepts, 500, dim, 4, seed=5)
    assert (problem, target) == sample(concepts, 500, dim, 4, seed=5)
    assert len(problem.target(target)) == 4


@each_class
def test_the_class_is_registered_and_can_be_pickled(concepts):
    assert built_in_classes()[concepts.name]() == concepts == pickle.loads(pickle.dumps(concepts))


@each_class
def test_one_cluster_is_listed_however_many_points(concepts):
    problem, target = sample(concepts, 20_000, concepts.dims[:20][-1], 1)
    assert list(problem.targets()) == [target]


def test_six_points_have_sixteen_targets_of_three_intervals():
    assert len(Problem([[x] for x in range(6)], Intervals(), 3).targets()) == 16


@pytest.mark.parametrize(
    "problem",
    [
        Problem([[x] for x in range(2000)], Intervals(), 1000),
        Problem([[x, -x] for x in range(2000)], Rectangles(), 3),
        Problem(np.eye(300, dtype=int), Disjunctions(), 3),
        Problem(np.eye(300, dtype=int), Conjunctions(), 3),
    ],
    ids=lambda problem: problem.concepts.name,
)
def test_listing_refuses_past_the_limit(problem):
    with pytest.raises(TooLarge, match="fewer points"):
        problem.targets()


@pytest.mark.parametrize(
    "near", [2**53, 2**63 - 1, 2**64 - 1, 10**400, Fraction(1, 3)], ids=lambda x: str(x)[:20]
)
def test_order_is_exact(near):
    step = Fraction(1, 10**30) if near < 1 else 1
    problem = Problem([[near + step], [-1], [near + 2 * step], [near]], Intervals(), 2)
    assert problem.target([[1, 3], [0, 2]])
    with pytest.raises(InputError, match="not in the class"):
        problem.target([[1, 0], [2, 3]])


def test_bad_points_are_refused_with_the_fix():
    with pytest.raises(InputError, match=r"2 coordinates.*Rectangles"):
        Problem([[0, 1]], Intervals(), 2)
    for concepts, bad in product((Disjunctions(), Conjunctions()), (2, -1, "1/2", 10**400)):
        with pytest.raises(InputError, match=r"point 1 .* only 0 and 1"):
            Problem([[0, 1], [1, bad]], concepts, 2)
