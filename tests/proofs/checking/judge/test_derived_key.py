"""A derived key sees state wherever a learner keeps it, and never earns `exhaustive`."""

import functools
import os
import random
import sys
from itertools import product

import numpy as np
import pytest

import clusterproof as cp
from benchmarks.topics.explorer import Cosets
from clusterproof.proofs.checking.judge.derived_key import NoKey, derived_key
from clusterproof.proofs.checking.judge.learner_code import code_of

HEARD = []


def cube(n):
    return cp.Problem(list(product((0, 1), repeat=n)), cp.Parity())


class InAGlobal(Cosets):
    def note(self):
        HEARD.append(1)


class OnItsClass(Cosets):
    heard = 0

    def note(self):
        OnItsClass.heard += 1


class InADefault(Cosets):
    def note(self, heard=[]):  # noqa: B006
        heard.append(1)


class InRandom(Cosets):
    def note(self):
        random.random()


class InNumpy(Cosets):
    def note(self):
        np.random.random()


def logged(method):
    return lambda self: method(self)


class BehindADecorator(InAGlobal):
    @logged
    def note(self):
        super().note()


def in_a_closure(problem):
    heard = []

    class Local(Cosets):
        def note(self):
            heard.append(1)

    return Local(problem)


@pytest.mark.parametrize(
    "factory",
    [InAGlobal, OnItsClass, InADefault, InRandom, InNumpy, BehindADecorator, in_a_closure],
)
def test_the_key_changes_just_when_the_state_does(factory):
    problem, code = cube(2), code_of(factory)
    one, two = factory(problem), factory(problem)
    before = derived_key(one, code, problem)
    assert derived_key(two, code, problem) == before
    one.note()
    assert derived_key(one, code, problem) != before


def test_a_state_that_cannot_be_read_is_explored_without_a_key():
    class Lazy(Cosets):
        def __init__(self, problem):
            super().__init__(problem)
            self.numbers = (n for n in range(9))

    with pytest.raises(NoKey):
        derived_key(Lazy(cube(2)), code_of(Lazy), cube(2))
    assert cp.explore(Lazy, cube(3)) == cp.explore(Cosets, cube(3), derive_key=False)


class Forgetful(Cosets):
    def __getstate__(self):
        return {}


def nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(depth), [])


@pytest.mark.parametrize(
    ("kind", "held"),
    [
        (Forgetful, lambda: None),
        (Cosets, lambda: np.broadcast_to(0, 10**10)),
        (Cosets, lambda: list(range(10**5))),
        (Cosets, lambda: nested(10**5)),
    ],
)
def test_there_is_no_key_for_a_state_that_is_hidden_huge_or_deep(kind, held):
    learner, limit = kind(cube(1)), sys.getrecursionlimit()
    learner.held = held()
    sys.setrecursionlimit(10**6)
    try:
        with pytest.raises(NoKey):
            derived_key(learner, code_of(kind), cube(1))
    finally:
        sys.setrecursionlimit(limit)


def test_a_large_exploration_says_that_it_rests_on_a_derived_key():
    small, large = cp.explore(Cosets, cube(2)), cp.explore(Cosets, cube(4))
    assert (small.trusts_key, small.derived_key) == (False, False)
    assert (large.worst_queries, large.trusts_key, large.derived_key) == (5, True, True)
    assert large.states < 100


class Hides(Cosets):
    """After one first reply in particular it wastes its last merge, and keeps that out of sight."""

    def __init__(self, problem):
        super().__init__(problem)
        os.environ["GRUDGE"] = ""

    def observe(self, reply):
        if len(set(self.words)) == 8 and (min(reply.first), min(reply.second)) == (7, 6):
            os.environ["GRUDGE"] = "yes"
        if os.environ["GRUDGE"] and len(set(self.words)) == 2:
            os.environ["GRUDGE"] = ""
        else:
            super().observe(reply)


class Brief(cp.Parity):
    slug = "parity"

    def tiny(self):
        return ()

    def ladders(self):
        yield [cp.Size(10, 2, 2)]


def test_a_bug_that_the_derived_key_hides_does_not_pass_as_exhaustive(monkeypatch):
    monkeypatch.setenv("GRUDGE", "")
    result = cp.check(Hides, Brief(), cp.worst_case(cube(3), at_most=4), games=1)["worst_case"]
    assert result.verdict == "refuted" and result.scope["found_by"] == "exhaustive"


def test_a_derived_key_refutes_a_worst_case_and_never_passes_one():
    claims = cp.worst_case(cube(5), at_most=5), cp.worst_case(cube(5), at_most=6)
    false, true, *_ = cp.check(Cosets, Brief(), *claims, games=1)
    assert false.verdict == "refuted" and false.scope["found_by"] == "derived_key"
    assert true.verdict == "unknown" and "state_key()" in true.detail
