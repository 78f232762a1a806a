"""What the built-in classes' generators draw."""

from collections import Counter
from itertools import product

import pytest

import clusterproof as cp
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

CLASSES = [Intervals(), Rectangles(), Disjunctions(), Conjunctions()]
each_class = pytest.mark.parametrize("concepts", CLASSES, ids=repr)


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


@pytest.mark.parametrize(
    "concepts", [cp.Parity(), cp.Linear(9), cp.Linear(251), cp.Hyperplanes(), cp.AllPartitions()]
)
def test_samplers_stay_in_the_class(concepts):
    for seed in range(150):
        rng = cp.Dice(seed)
        m, k = rng.skewed(1, 60), rng.choice(concepts.k_values)
        size = m, rng.choice(concepts.dims[:70]), k
        rows, labels = (concepts.hard_case if seed % 4 else concepts.sample)(rng, *size)
        problem = cp.Problem(rows, concepts, k)
        assert (problem.m, problem.dim) == size[:2]
        assert concepts.contains(problem.points, k, cp.Partition.from_labels(labels))
