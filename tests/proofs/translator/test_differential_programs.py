"""On random programs, the translation agrees with Python.

If every goal is true then Python does not raise, and each variable's term has Python's value.
To search for longer, raise `PROGRAMS`.
"""

import ast
import operator
import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from clusterproof.proofs.translator import containers, functions, operators, run, statements
from clusterproof.proofs.translator.values import either, point_at
from tests.proofs.translator.program_comparison import (
    RAISES,
    REFUSED,
    SAME,
    Mismatch,
    compare,
    random_inputs,
)
from tests.proofs.translator.random_programs import random_program

PROGRAMS = 120


def test_random_programs_mean_what_they_do_in_python():
    endings = Counter()

    @settings(
        max_examples=PROGRAMS,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # a smaller seed gives no smaller program
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def agree(rng):
        source = random_program(rng)
        endings.update(compare(source, random_inputs(rng)) for _ in range(2))

    agree()
    # Neither half of the property is empty.
    assert endings[SAME] > 0.55 * endings.total(), endings
    assert endings[RAISES] > 0.05 * endings.total(), endings
    assert endings[REFUSED] < 0.05 * endings.total(), endings


def max_is_min(patch):
    patch.setitem(functions.FUNCTIONS, max, functions.FUNCTIONS[min])


def less_is_at_most(patch):
    patch.setitem(operators._ORDERS, ast.Lt, operator.le)


def intersection_is_union(patch):
    patch.setitem(operators._SET_OPERATORS, ast.BitAnd, either)


def any_item_may_be_first(patch):
    patch.setattr(functions, "_is_no_later", lambda one, other: one.guard)


def an_index_is_not_checked(patch):
    for module in (containers, operators, statements):
        patch.setattr(module, "a_point", lambda _, value: point_at(value))


def branches_are_swapped(patch):
    real = run.chosen
    patch.setattr(run, "chosen", lambda condition, one, other: real(condition, other, one))


def break_is_continue(patch):
    real = run.Run.jump

    def jump(self, how, *value):
        real(self, "continue" if how == "break" else how, *value)

    patch.setattr(run.Run, "jump", jump)


@pytest.mark.parametrize(
    ("plant", "telltale"),
    [
        (max_is_min, "max("),
        (less_is_at_most, " < "),
        (intersection_is_union, " & "),
        (any_item_may_be_first, "next("),
        (an_index_is_not_checked, "self.flags[n] ="),
        (branches_are_swapped, "else"),
        (break_is_continue, "break"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_bug_in_the_translator_is_found(plant, telltale, monkeypatch):
    """To save time, only programs whose method `run` has the telltale text are tried."""
    plant(monkeypatch)
    with pytest.raises(Mismatch):
        for rng in map(random.Random, range(2000)):
            source = random_program(rng)
            if telltale in source.partition("def run")[2]:
                compare(source, random_inputs(rng))
