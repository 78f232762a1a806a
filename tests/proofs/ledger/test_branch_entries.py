"""Directed cases can fail, and a branch that none of them reaches is named."""

import inspect

import pytest

import clusterproof as cp
from clusterproof.impl.learners.registry import learner_named
from clusterproof.proofs.ledger.branch_entries import (
    Assertion,
    Game,
    Refusal,
    branch_entries,
    modules_of,
)
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.theorems.shipped.declaration import Shipped

CASES = {each.learner.__name__: each.cases for each in declared(Shipped)}


PAIR = cp.Problem([[0], [1]], cp.Parity())


def branches(*names, cases=CASES):
    (entry,) = branch_entries({learner_named(name): cases[name] for name in names})
    return entry.decide()


def edit(monkeypatch, old, new):
    """Change the text from which the probed copies are made."""
    read = inspect.getsource
    monkeypatch.setattr(inspect, "getsource", lambda item: read(item).replace(old, new))


def test_a_learners_helpers_are_found_however_it_imports_them():
    names = {module.rpartition(".")[2] for module in modules_of(cp.ClusterPolynomial)}
    assert {"polynomial_learner", "tangent_flats", "modular_sieve", "mod_prime"} <= names


@pytest.mark.parametrize(
    ("threshold", "says"),
    [
        ("self.k ** min(i, 2) + 1", "share a cluster"),
        ("self.k**i + 1 + (i == 2)", "its method takes at most 1 here"),
    ],
)
def test_a_wrong_threshold_is_refuted_with_a_game(monkeypatch, threshold, says):
    monkeypatch.setattr(cp.Algorithm2, "threshold", eval(f"lambda self, i: {threshold}"))
    edit(monkeypatch, "self.k**i + 1", threshold)
    (finding,) = branches("Algorithm2")
    assert finding.verdict == "refuted" and says in finding.detail
    assert finding.counterexample.flaw.claim == "Algorithm2.branches"


def test_a_path_that_no_case_takes_is_named_with_its_line(monkeypatch):
    line = "return count // 2 + 1"
    edit(monkeypatch, line, f"{line} if count < 10**9 else 1")
    number = inspect.getsourcelines(cp.Halving.majority)[1] + 2
    for finding in branches("Halving", "ClusterHalfSpaces"):
        assert finding.verdict == "unknown"
        assert finding.scope["unreached"] == [
            f"clusterproof/impl/learners/halving.py:{number} `count < 10 ** 9` was never False"
        ]


def test_a_learner_with_no_cases_is_not_green():
    (finding,) = branches("Algorithm1", cases={"Algorithm1": tuple})
    assert finding.verdict == "unknown" and "was never run" in finding.detail


@pytest.mark.parametrize(
    ("case", "verdict", "says"),
    [
        (Refusal(PAIR, ValueError, "split"), "refuted", "did not raise"),
        (Refusal(PAIR, ValueError, "other words", [(0,)]), "refuted", "raised ValueError"),
        (Refusal(PAIR, cp.TooLarge, "split", [(0,)]), "refuted", "raised ValueError"),
        (Assertion(lambda module: False), "refuted", "does not hold"),
        (Game(PAIR, [[0, 1]], at_most=1), "refuted", "it took 2 queries"),
        (Game(cp.Problem([[0], [0]], cp.Parity()), [[0, 1]]), "vacuous", "assumptions"),
    ],
)
def test_each_kind_of_case_can_fail(case, verdict, says):
    (finding,) = branches("Algorithm1", cases={"Algorithm1": lambda: [case]})
    assert finding.verdict == verdict and says in finding.detail
