"""Corners of Python that the random programs do not reach. Each is refused, or means the same."""

import random
from textwrap import dedent, indent

import pytest

from tests.proofs.translator.program_comparison import REFUSED, SAME, compare, random_inputs

PROGRAM = """\
class Program:
    def __init__(self, problem, target):
        self.n, self.xs = 0, [0] * problem.m

    def count(self):
        self.n += 1
        return self.n

    def own_list(self):
        return self.xs

    def run(self, problem, reply, n, q, b, S, P):
{body}
"""
CORNERS = {
    "a comprehension keeps its variable to itself": """
        total = sum(n for n in range(problem.m))
        return total, n
    """,
    "a loop leaves its variable behind": """
        for n in range(2):
            n += 5
        return n
    """,
    "a range is fixed before its loop": """
        n = 2
        for i in range(n):
            n += i + 1
        return n
    """,
    "the right side comes before the index": """
        self.xs[self.n % problem.m] = self.count()
        return self.n
    """,
    "a call changes what its expression has read": """
        return self.n + self.count() + self.n
    """,
    "a method returns the learner's own list": """
        ys = self.own_list()
        ys[0] = 1
        return self.xs[0]
    """,
    "a pattern binds its name even if its guard fails": """
        match n:
            case first if False:
                return 0
            case _:
                return first
    """,
    "two patterns name one list": """
        match [0] * problem.m:
            case xs if False:
                return 0
            case ys:
                ys[0] = 1
                return xs[0]
    """,
}


@pytest.mark.parametrize("corner", CORNERS)
def test_a_corner_is_refused_or_means_what_it_does_in_python(corner):
    source = PROGRAM.format(body=indent(dedent(CORNERS[corner]), " " * 8))
    rng = random.Random(0)
    assert {compare(source, random_inputs(rng)) for _ in range(4)} in ({SAME}, {REFUSED})
