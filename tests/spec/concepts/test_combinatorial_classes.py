"""Intervals, rectangles, disjunctions and conjunctions. The ledger has their definitions."""

import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.theorems.groundwork import classes
from clusterproof.spec.concepts.boxes import Conjunctions, Intervals, Rectangles
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.registry import built_in_classes
from clusterproof.spec.errors import InputError, TooLarge
from clusterproof.spec.problem import Problem, sample

CLASSES = [Intervals(), Rectangles(), Disjunctions(), Conjunctions()]
each_class = pytest.mark.parametrize("concepts", CLASSES, ids=repr)


@each_class
def test_no_target_is_listed_twice(concepts):
    (specified,) = (each for each in declared(classes.Specified) if each.concepts == concepts)
    for rows, k in classes.chosen_problems(specified):
        listed = list(concepts.targets(Problem(rows, concepts, k).points, k, 10_000))
        assert len(listed) == len(set(listed)) > 0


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
