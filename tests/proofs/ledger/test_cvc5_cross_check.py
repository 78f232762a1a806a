"""What each of cvc5's answers does to a green proof."""

import importlib.util

import pytest

from clusterproof.proofs.ledger import cvc5_cross_check as cross_check
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.export_smtlib import Query
from clusterproof.proofs.workers.pool import open_pool
from clusterproof.proofs.workers.supervisor import Outcome

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("cvc5"), reason="needs the cvc5 extra")

CLAIM = "game.pure_is_not_split"
NEGATIVE_SQUARE = "(< (* x x) 0)"


def script(assertion, sort="Int", options=""):
    constants = "".join(f"(declare-const {name} {sort})" for name in "wxyz")
    logic = {"Int": "QF_NIA", "Real": "QF_NRA"}[sort]
    return f"{options}(set-logic {logic}){constants}(assert {assertion})(check-sat)"


@pytest.fixture(scope="module")
def cross_checked():
    with open_pool(1) as pool:
        report = ledger.verify(pool, CLAIM)

        def result(text):
            queries = {CLAIM: [Query("step", "unsat", "", text)]}
            return cross_check.cross_checked(pool, report, queries)[CLAIM]

        yield result


@pytest.mark.parametrize(
    ("assertion", "verdict", "says"),
    [
        ("(> x 0)", "unknown", "disagrees"),
        ("(at-most x)", "unknown", "cannot read"),
        ("(= (+ (* x x x) (* y y y) (* z z z)) 33)", "proved", "gave up on step"),
    ],
)
def test_only_agreeing_or_giving_up_leaves_a_proof_green(cross_checked, assertion, verdict, says):
    checked = cross_checked(script(assertion))
    assert checked.verdict == verdict
    assert says in checked.detail + checked.summary
    assert checked.scope["cvc5"][0]["proof"] is None and "checked" not in checked.summary


def test_a_checked_proof_is_reported(cross_checked):
    checked = cross_checked(script(NEGATIVE_SQUARE))
    (said,) = checked.scope["cvc5"]
    assert (said["opinion"], said["proof"], said["trusted_steps"]) == ("agrees", "checked", 0)
    assert checked.summary.endswith("1 of 1; it checked its own proof of 1, with no step on trust")
    assert cross_check.review_script(script(NEGATIVE_SQUARE)).opinion == "agrees"


def test_the_steps_really_meet_the_checker():
    """By cvc5's own count. With `check-proofs` alone, it is about a tenth of the steps."""
    text = script(NEGATIVE_SQUARE)
    solver, _ = cross_check._solved(text, cross_check.SOLVING | cross_check.PROVING)
    checks = solver.getStatistics()["ProofCheckerStatistics::totalRuleChecks"]["value"]
    assert checks > 0.9 * cross_check.review_script(text).steps > 20


def test_a_proof_that_fails_its_check_is_unknown(cross_checked):
    """cvc5 makes no false proof to order, so its checker is told to refuse a coarse one."""
    options = "(set-option :proof-granularity macro)(set-option :proof-pedantic 10)"
    checked = cross_checked(script(NEGATIVE_SQUARE, options=options))
    assert (checked.verdict, checked.scope["cvc5"][0]["proof"]) == ("unknown", "failed")
    assert "step: cvc5 answers unsat, but its proof did not pass its check" in checked.detail


def test_steps_on_trust_are_counted(cross_checked):
    two_roots = "(and (distinct x y) (distinct z 0.0) (= (+ w (* x z)) 0.0) (= (+ w (* y z)) 0.0))"
    checked = cross_checked(script(two_roots, "Real"))
    (said,) = checked.scope["cvc5"]
    assert (checked.verdict, said["proof"]) == ("proved", "partly checked")
    assert f"but for {said['trusted_steps']} of {said['steps']} steps" in checked.summary
    assert "no step on trust" not in checked.summary


def test_a_proof_that_overruns_is_not_called_checked(monkeypatch):
    kept = []
    monkeypatch.setattr(cross_check, "keep", kept.append)
    cross_check.review_script(script(NEGATIVE_SQUARE))
    review = cross_check._review_of(Outcome(kept[-1], "gave no answer in 20 s"))
    assert (review.opinion, review.proof) == ("agrees", "gave up")
    assert list(cross_check._notes_on_proofs([("step", review)])) == [
        "it gave up on a proof of step"
    ]
