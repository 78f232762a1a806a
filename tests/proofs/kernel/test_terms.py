from fractions import Fraction

import pytest

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.pretty import readable
from clusterproof.proofs.kernel.smtlib import Script
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Real,
    Term,
    choose,
    constant,
    exists,
    forall,
    implies,
    total,
)
from clusterproof.proofs.kernel.z3_solver import solve
from clusterproof.spec.errors import InputError, Undecided

n, m, r, p, q = map(constant, "nmrpq", (Int, Int, Real, Bool, Bool))


class Node(Term):
    pass


@pytest.mark.parametrize(
    "trap",
    [
        lambda: 1 if n > 0 else 2,
        lambda: (n > 0) and (m > 0),
        lambda: not p,
        lambda: 0 < n < 3,
        lambda: n in [m, 1],
        lambda: max(n, m),
        lambda: n == m & p,
        lambda: p & n,
        lambda: n == "1",
        lambda: n // m,
        lambda: r / n,
        lambda: r / 0,
        lambda: n % -3,
        lambda: n**m,
        lambda: forall(Int, lambda i: i > 0),
        lambda: Function("f", [Int], Int)(2.7),
        lambda: Function("f", [Int], Int)(1, 2),
    ],
)
def test_what_python_would_get_silently_wrong_is_refused(trap):
    with pytest.raises(InputError):
        trap()


def test_a_float_is_the_decimal_that_it_prints_as():
    assert solve([n == 2.7]) is None
    assert solve([r == 0.1]).value(r) == Fraction(1, 10)


@pytest.mark.parametrize("a", [-7, 0, 5])
@pytest.mark.parametrize(
    "build",
    [
        lambda x: x // 3,
        lambda x: x % 3,
        lambda x: 2 - x - (x - 1),
        lambda x: -(x**3),
        lambda x: abs(x - 1) / Fraction(-2, 3),
        lambda x: x * Fraction(-1, 3) + 1,
    ],
)
def test_the_solver_the_evaluator_and_python_agree(build, a):
    assert solve([n == a, build(n) != build(a)]) is None
    assert Structure({}, {n.op: a}).value(build(n)) == build(a)


def test_symbols_are_distinct_whatever_their_names():
    twins = [constant(name, Int) for name in ("x", "x", "and", "x_1", "η |", "1")]
    assert solve([twin == i for i, twin in enumerate(twins)]).value(total(twins)) == 15


def test_a_model_of_quantified_formulas_is_a_finite_structure():
    edge = Function("edge", [Node, Node], Bool)
    loopless = forall(Node, lambda a: ~edge(a, a))
    model = solve([loopless, exists(Node, lambda a, b: edge(a, b))])
    assert len(model.domains[Node]) >= 2
    assert solve([loopless, exists(Node, lambda a: edge(a, a))]) is None


def test_giving_up_is_neither_yes_nor_no():
    k = constant("k", Int)
    with pytest.raises(Undecided, match="gave up"):
        solve([n**3 + m**3 + k**3 == 33], effort=10_000)


def test_a_model_that_python_cannot_confirm_is_not_believed(monkeypatch):
    with pytest.raises(Undecided, match="cannot check exactly"):
        solve([r * r == 2])
    monkeypatch.setattr("clusterproof.proofs.kernel.z3_solver._Reader._lower", lambda *_: 0)
    with pytest.raises(Undecided, match="does not confirm"):
        solve([n == 1])


def test_notation():
    formula = implies(p & ~q, choose(p, n - (m - 1), 2) * n != -1)
    assert readable(formula) == "p ∧ ¬q ⇒ (if p then n − (m − 1) else 2)·n ≠ -1"
    assert Script([n**2 < -1]).text == (
        "(set-logic QF_UFNIA)\n(declare-fun n () Int)\n(assert (< (* n n) (- 1)))\n(check-sat)\n"
    )
