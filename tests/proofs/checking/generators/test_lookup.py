"""Whose hooks make a class's test cases: the user's, a built-in generator's, or the defaults."""

import pytest

import clusterproof as cp
from clusterproof.proofs.checking.generators.classes.boxes import IntervalCases
from clusterproof.proofs.checking.generators.classes.linear import LinearCases
from clusterproof.spec.concepts.with_generator import Generator, WithGenerator

LINE = [(0,), (1,), (1,), (2,)]


def answers(source):
    return {
        "hard_case": [source.hard_case(cp.Dice(seed), 9, 1, 3) for seed in range(5)],
        "tiny": list(source.tiny()),
        "ladders": list(source.ladders()),
        "situations": list(source.situations(LINE, 2, cp.Partition([[0], [1, 2, 3]]))),
    }


BUILT_IN = answers(IntervalCases(cp.Intervals()))


class Plain(cp.ConceptClass):
    dims = (1,)
    contains, sample = cp.Intervals.contains, cp.Intervals.sample


class Unchanged(cp.Intervals):
    pass


class OwnSample(cp.Intervals):
    def sample(self, rng, m, dim, k):
        return [(x,) for x in range(m)], [0] * m


class OwnContains(cp.Intervals):
    def contains(self, points, k, target):
        return len(target) <= k


class CallsSuper(cp.Intervals):
    def hard_case(self, rng, m, dim, k):
        return super().hard_case(rng, m, dim, k)

    def tiny(self):
        yield from super().tiny()


@pytest.mark.parametrize("kind", [cp.Intervals, Unchanged, OwnSample, OwnContains, CallsSuper])
def test_a_subclass_keeps_the_built_in_cases(kind):
    assert answers(kind()) == BUILT_IN


@pytest.mark.parametrize("hook", BUILT_IN)
def test_an_overridden_hook_wins_and_leaves_the_others(hook):
    default = answers(Plain())[hook]
    mine = type("Mine", (cp.Intervals,), {hook: getattr(cp.ConceptClass, hook)})
    assert default != BUILT_IN[hook]
    assert answers(mine()) == BUILT_IN | {hook: default}


def test_a_special_case_has_the_generator_of_its_class():
    rows, labels = cp.Parity().hard_case(cp.Dice(1), 9, 5, 2)
    expected_rows, expected_labels = LinearCases(cp.Linear(2)).hard_case(cp.Dice(1), 9, 5, 2)
    assert (rows.tolist(), labels) == (expected_rows.tolist(), expected_labels)


def test_the_default_ladders_take_any_dimension():
    class Eleven(Plain):
        dims = (11,)

    assert {size.dim for ladder in Eleven().ladders() for size in ladder} == {11}


def test_a_generator_that_is_missing_unused_or_doubled_is_an_error():
    class Forgotten(WithGenerator, Plain):
        pass

    with pytest.raises(TypeError, match="Forgotten has no Generator"):
        Forgotten().tiny()
    with pytest.raises(TypeError, match="Plain must subclass WithGenerator"):
        type("Unused", (Generator,), {}, of=Plain)
    with pytest.raises(TypeError, match="IntervalCases and Second are both"):
        type("Second", (Generator,), {}, of=cp.Intervals)
