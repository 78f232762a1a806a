"""An axiom is green only if its meanings are of their sorts, and it holds beyond its own range."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from clusterproof.logic import (
    Bool,
    Function,
    Int,
    Real,
    SampleOf,
    Structure,
    Term,
    Theory,
    between,
    choose,
    constant,
    exists,
    forall,
    implies,
)
from clusterproof.proofs.kernel.pretty import readable
from clusterproof.proofs.kernel.z3_solver import solve
from clusterproof.proofs.ledger import theorem_entries
from clusterproof.spec.errors import InputError


class Node(Term):
    pass


f, g = Function("f", [Int], Int), Function("g", [Real], Real)
k = constant("k", Int)
edge = Function("edge", [Node, Node], Bool)


@pytest.fixture(autouse=True)
def _whole_climbs(monkeypatch):
    """A pause to collect garbage must not cut short the climb of a cheap meaning."""
    monkeypatch.setattr("clusterproof.proofs.axioms.testing.CLIMB_SECONDS", 60)


def finding(axiom, examples):
    theory = Theory("t", examples)
    theory.axiom(axiom)
    return theorem_entries.tested(theory, "").decide()[0]


def on_numbers(formula, meaning, sort=Int):
    """The finding for a formula in numbers, where the structure lists only 0 to 4."""

    formula.__annotations__ = dict.fromkeys(formula.__code__.co_varnames, sort)
    meanings = {f: meaning, g: meaning, k.op: 77_777}
    return finding(formula, lambda: [Structure({sort: range(5)}, meanings)])


def giving(sort, value, as_constant):
    symbol = Function("h", [] if as_constant else [Bool], sort)
    term = symbol() if as_constant else symbol(True)
    meanings = {symbol: value if as_constant else lambda _: value}
    return finding(lambda: term == term, lambda: [Structure({Node: [0, (1, 2)]}, meanings)])


@pytest.mark.parametrize("as_constant", [False, True])
@pytest.mark.parametrize(
    ("sort", "value"),
    [
        *((Int, v) for v in (0.5, 2.0, Fraction(1, 2), np.float64(2), True, None, "1", math.nan)),
        *((Real, v) for v in (1 / 3, math.sqrt(2), math.inf, math.nan, None, 1j, np.True_)),
        *((Bool, v) for v in (0, 1, None, [True], np.array([True]))),
        *((Node, v) for v in (3, None, [1, 2], math.nan)),
    ],
)
def test_a_value_of_another_sort_is_named(sort, value, as_constant):
    found = giving(sort, value, as_constant)
    assert found.verdict == "unknown"
    assert f"{'h' if as_constant else 'h(True)'} is " in found.detail


@pytest.mark.parametrize(
    ("sort", "value", "means"),
    [
        (Int, np.int8(100), 100),
        (Int, Fraction(200, 2), 100),
        (Real, 0.1, Fraction(1, 10)),
        (Real, np.float32(0.25), Fraction(1, 4)),
        (Real, np.uint8(200), 200),
    ],
)
def test_a_number_is_read_exactly_and_cannot_overflow(sort, value, means):
    c = constant("c", sort)
    assert Structure({}, {c.op: value}).value(c * c * c) == means**3


def test_numpy_truth_values_and_arrays_are_members():
    points = list(np.eye(2))
    flip = Function("flip", [Node], Node)
    meanings = {flip: lambda p: p[::-1], edge: lambda p, q: p @ q == 0}

    def turns(p: Node):
        return (flip(flip(p)) == p) & (flip(p) != p) & edge(p, flip(p))

    assert finding(turns, lambda: [Structure({Node: points}, meanings)]).verdict == "sampled"


@pytest.mark.parametrize(
    ("domain", "verdict", "says"),
    [
        (range(3), "unknown", "after(2) is 3, which is not among the values listed for Node"),
        (SampleOf(range(3), lambda n: n < 3), "unknown", "after(2) is 3, which is not a member"),
        (SampleOf(range(3), lambda n: n >= 0), "sampled", ""),
        ([], "unknown", "lists no values of Node"),
        ([math.nan], "unknown", "the values of Node include nan"),
    ],
)
def test_a_declared_sort_holds_all_that_its_meanings_give(domain, verdict, says):
    after = Function("after", [Node], Node)

    def moves(a: Node):
        return after(a) != a

    found = finding(moves, lambda: [Structure({Node: domain}, {after: lambda n: n + 1})])
    assert (found.verdict, says in found.detail) == (verdict, True)


@pytest.mark.parametrize(
    ("examples", "verdict", "says"),
    [
        (list, "vacuous", "there is no structure"),
        (lambda: [Structure({Int: [0.5]}, {})], "unknown", "the values of Int include 0.5"),
        (lambda: [Structure({int: [0]}, {})], "unknown", "int is not a sort"),
        (lambda: [{}], "unknown", "expected a Structure"),
        (lambda: 1 / 0, "unknown", "cannot be listed: ZeroDivisionError"),
        (lambda: [Structure({}, {f: abs}), Structure({}, {})], "unknown", "no meaning to f"),
        (lambda: [Structure({Bool: [True]}, {f: abs})], "sampled", ""),
        (lambda: [Structure({Int: []}, {f: int})], "refuted", "n = -1"),
        (lambda: [*[Structure({}, {f: abs})] * 3, Structure({}, {f: int})], "refuted", "n = -1"),
    ],
)
def test_no_structure_is_passed_over(examples, verdict, says):
    def natural(n: Int):
        return f(n) >= 0

    found = finding(natural, examples)
    assert (found.verdict, says in found.detail) == (verdict, True)


def test_a_domain_cannot_run_dry_or_leave_out_a_truth_value():
    nodes = Structure({Node: iter([0, 1]), Bool: [True]}, {edge: lambda a, b: a == b})
    assert not nodes.value(exists(Node, lambda a: forall(Node, lambda b: edge(a, b))))
    assert not nodes.value(forall(Bool, lambda p: p))


def test_a_meaning_may_not_change_its_argument():
    pushed, length = Function("pushed", [Node], Node), Function("length", [Node], Int)
    meanings = {pushed: lambda stack: stack.append(0) or stack, length: len}

    def same_length(a: Node):
        return length(pushed(a)) == length(a)

    found = finding(same_length, lambda: [Structure({Node: [[]]}, meanings)])
    assert (found.verdict, "pushed changed its argument" in found.detail) == ("unknown", True)


def test_a_meaning_gives_one_value_for_the_same_arguments():
    counter = iter(range(10**6))
    assert on_numbers(lambda n: f(n) < f(n), lambda _: next(counter)).verdict == "refuted"


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (lambda n: f(n) == n, abs),
        (lambda n: f(n) == 1, lambda n: int(n != 97)),
        (lambda n: implies(n >= 0, f(n) == n), lambda n: n % 2**32),
        (lambda n: implies(n <= 0, f(n) == n), lambda n: max(n, -(10**12))),
        (lambda n: implies(n % 2 == 1, f(n) == n), lambda n: min(n, 10**9)),
        (lambda n: f(n) != 123_456_789, int),
        (lambda n: n < 10**30, int),
        (lambda n: 7 * n - 1000 != 7638, int),
        (lambda n: n != k + 5, int),
        (lambda n: implies(abs(n) > 10**9, n > 0), int),
        (lambda n: n // 1000 != -55, int),
        (lambda n: n * n != 1111**2, int),
        (lambda m, n: (m != 100) | (n != 2000), int),
        (lambda a, b, c: f(100 * a + 10 * b + c) == 1, lambda n: int(n != -283)),
        (lambda m, n: implies(m == 7 * n + 3, f(m) == m), lambda n: min(n, 500)),
        (lambda m, n: implies(m == 2 * n, f(m) == m), lambda n: min(n, 10**9)),
        (lambda m, n: implies(m + n == 5000, m < n), int),
        (lambda a, b, c: implies(a <= b, a * c <= b * c), int),
        (lambda a, b, c, d: implies((a + b == c) & (c < d), f(a) <= f(d)), abs),
    ],
)
def test_an_axiom_that_holds_only_in_its_range_is_refuted(formula, meaning):
    assert on_numbers(formula, meaning).verdict == "refuted"


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        (lambda x: x * x >= x, abs),
        (lambda x: g(x) == x, math.floor),
        (lambda x: implies(x > 0, g(x) == x), lambda x: max(x, Fraction(1, 10**9))),
        (lambda x: ~between(0.12345, x, 0.12346), abs),
        (lambda x, y: implies(x < y, x + Fraction(1, 10**6) <= y), abs),
    ],
)
def test_reals_are_tried_on_fractions(formula, meaning):
    assert on_numbers(formula, meaning, Real).verdict == "refuted"


def factorial(n):
    return n * factorial(n - 1) if n else 1


@pytest.mark.parametrize(
    ("formula", "meaning", "sort", "costly"),
    [
        (lambda n: implies(n >= 0, f(n + 1) == 2 * f(n)), lambda n: 2**n, Int, True),
        (lambda n: implies(n >= 64, f(n) >= 2**64), lambda n: 2**n, Int, True),
        (lambda n: f(n) == choose(n > 0, n, 0), lambda n: len(list(range(n))), Int, True),
        (lambda n: implies(n > 0, f(n) == n * f(n - 1)), factorial, Int, True),
        (lambda n: 2 * f(n) >= n, lambda n: math.ceil(n / 2), Int, False),
        (lambda n: implies(n > 10**6, f(n) > 0), int, Int, False),
        (lambda x: 2 * g(x) == x, lambda x: x / 2, Real, False),
    ],
)
def test_a_right_axiom_passes_and_says_how_far_it_was_tried(
    monkeypatch, formula, meaning, sort, costly
):
    if costly:
        monkeypatch.setattr("clusterproof.proofs.axioms.testing.CLIMB_SECONDS", 0.05)
    found = on_numbers(formula, meaning, sort)
    assert found.verdict == "sampled"
    assert " from " in found.scope["numbers"]["t.<lambda>"]
    assert ("too_costly_at" in found.scope) == ("a costly meaning" in found.summary) == costly


def counts_down(n):
    while n:
        n -= 1
    return 1


@pytest.mark.parametrize(
    ("meaning", "says"),
    [
        (lambda n: 2**n, "f(-1) is 0.5, which is not an Int"),
        (math.factorial, "f(-1) raised ValueError"),
        (factorial, "f(-1) raised RecursionError"),
        (lambda n: ([1] * 1000)[abs(n)], "raised IndexError"),
        (counts_down, "took over 0.1 s at n = "),
        (lambda n: counts_down(-(n > 5000)), "took over"),
    ],
)
def test_a_meaning_with_no_answer_asks_for_a_guard(monkeypatch, meaning, says):
    if "took over" in says:
        monkeypatch.setattr("clusterproof.proofs.axioms.testing.INSTANCE_SECONDS", 0.1)
    found = on_numbers(lambda n: f(n) > 0, meaning)
    assert found.verdict == "unknown"
    assert says in found.detail
    assert "Guard it" in found.detail


@pytest.mark.parametrize(
    "formula",
    [
        lambda n: implies(n > 0, implies(f(n) < 0, n == 7)),
        lambda n: (f(n) >= 0) & implies(f(n) < 0, n == 7),
        lambda n: forall(Bool, lambda p: implies(p & (f(n) < 0), n == 7)),
    ],
)
def test_an_inner_condition_that_is_never_met_is_vacuous(formula):
    assert on_numbers(formula, abs).verdict == "vacuous"


def test_a_quantifier_binds_only_parameters_with_no_default():
    a = constant("a", Node)

    def to(target, source):
        return edge(source, target)

    for body in (lambda x, p=a: edge(x, p), lambda *, x: edge(x, a), partial(to, target=a)):
        assert len(exists(Node, body).args) == 2
        assert solve([exists(Node, body), forall(Node, lambda x: ~edge(x, a))]) is None
    assert readable(forall(Node, edge)) == "∀x0, x1. edge(x0, x1)"
    assert readable(forall(Node, partial(edge, a))) == "∀x1. edge(a, x1)"
    for body in (lambda *xs: edge(xs[0], a), lambda x=a: edge(x, x)):
        with pytest.raises(InputError):
            forall(Node, body)


def test_symbols_that_share_a_name_read_differently():
    def reached(y):
        return exists(Node, lambda x: edge(x, y))

    assert readable(forall(Node, lambda x: reached(x))) == "∀x. ∃x′. edge(x′, x)"
    assert readable(k > constant("k", Int)) == "k > k′"
    with pytest.raises(InputError, match="two different sorts are named Node"):
        reached(constant("y", type("Node", (Term,), {})))


def test_a_quantifier_inside_itself_keeps_the_outer_value():
    @Theory("t", list).axiom
    def loops(p: Bool):
        return forall(Node, lambda x: ~p & edge(x, x))

    structure = Structure({Node: [0, 1]}, {edge: lambda a, b: a == 0})
    formula = loops(loops(True).formula).formula
    assert not structure.value(formula)


@pytest.mark.parametrize("guard", [2, 10, 40])
def test_an_axiom_that_fails_along_a_line_past_its_guard_is_refuted(guard):
    binomial = Function("binomial", [Int, Int], Int)

    def neighbours_differ(n: Int, j: Int):  # but for n = 2j + 1
        return implies((j >= guard) & (n > j), binomial(n, j) != binomial(n, j + 1))

    found = finding(neighbours_differ, lambda: [Structure({}, {binomial: math.comb})])
    assert found.verdict == "refuted"
