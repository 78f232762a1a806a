import pickle
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import clusterproof as cp


def test_a_float_means_the_decimal_that_it_prints_as():
    row = [0.1, np.float32(0.1), Decimal("0.1"), "1/10", "1e-1", 2.0]
    problem = cp.Problem([row], cp.Hyperplanes(), k=1)
    assert problem.points == ((*[Fraction(1, 10)] * 5, 2),)
    assert type(problem.points[0][-1]) is int


@pytest.mark.parametrize("m", [3, 30_000])
def test_arrays_are_copied_and_read_as_tuples_of_ints(m):
    array = np.ones((m, 8), dtype=np.uint8)
    problem = cp.Problem(array, cp.Parity())
    array[:] = 0
    assert problem.points == ((1,) * 8,) * m
    assert type(problem.points[-1][0]) is int
    assert (problem.m, problem.dim, problem.k) == (m, 8, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cp.Problem([[0, 1], [1]], cp.Parity()), "ragged: point 1"),
        (lambda: cp.Problem([], cp.Parity()), "at least one point"),
        (lambda: cp.Problem([1, 2], cp.Parity()), "not a row"),
        (lambda: cp.Problem(["01"], cp.Parity()), "not a row"),
        (lambda: cp.Problem([[0], [2]], cp.Parity()), r"point 1 .* not in GF\(2\)"),
        (lambda: cp.Problem([[float("nan")]], cp.Hyperplanes(), 1), "not a finite number"),
        (lambda: cp.Problem([["1e999999999"]], cp.Hyperplanes(), 1), "digits"),
        (lambda: cp.Problem([[0]], cp.Hyperplanes()), "needs k"),
        (lambda: cp.Problem([[0]], cp.Hyperplanes(), 0), "at least 1"),
        (lambda: cp.Problem([[0]], cp.Parity(), 3), "implies k = 2"),
        (lambda: cp.Problem([[0]], cp.Parity), "parentheses"),
        (lambda: cp.Linear(6), "prime power"),
        (lambda: cp.Linear(1), "at least 2"),
        (lambda: cp.sample(cp.Parity(), 5), "needs dim"),
        (lambda: cp.Problem([[0], [0]], cp.Parity()).target([[0], [1]]), "not in the class"),
        (lambda: cp.Problem([[0], [1]], cp.Parity()).target([0, 1]), "from_labels"),
        (lambda: cp.sample(cp.Parity(), 60, 40)[0].targets(), "more than 100,000"),
        (lambda: cp.sample(cp.AllPartitions(), 60, k=3)[0].targets(), "more than 100,000"),
        (lambda: cp.claims(cp.Parity(), lambda step: True), "not an invariant"),
        (lambda: cp.queries_at_most(5), "takes a function"),
    ],
)
def test_bad_calls_name_the_cause(call, message):
    with pytest.raises(cp.InputError, match=message):
        call()


def test_sampling_is_seeded():
    assert cp.sample(cp.Parity(), 50, 9, seed=1) == cp.sample(cp.Parity(), 50, 9, seed=1)
    assert cp.sample(cp.Parity(), 50, 9, seed=1)[1] != cp.sample(cp.Parity(), 50, 9, seed=2)[1]


def test_no_field_of_a_problem_is_lost_on_the_way():
    problem = cp.Problem([[0], [1]], cp.Intervals(), 2, seed=7, contract=cp.Noisy("1/2"))
    plain = cp.Problem([[5]], cp.AllPartitions(), 1)
    # A new field fails here, until this problem sets it and every copy below keeps it.
    assert all(value != getattr(plain, name) for name, value in problem.field_values().items())
    cp.save_game(cp.Transcript(problem, cp.Partition([[0], [1]]), ()), "game.json")
    assert cp.load_game("game.json").problem == problem
    assert eval(repr(problem), {name: getattr(cp, name) for name in dir(cp)}) == problem
    assert replace(problem) == pickle.loads(pickle.dumps(problem)) == problem
