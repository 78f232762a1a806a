"""What each of cvc5's answers does to a green proof."""

import importlib.util

import pytest

from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.cvc5_cross_check import cross_checked
from clusterproof.proofs.ledger.export_smtlib import Query
from clusterproof.proofs.workers.pool import open_pool


@pytest.mark.skipif(not importlib.util.find_spec("cvc5"), reason="needs the cvc5 extra")
@pytest.mark.parametrize(
    ("assertion", "verdict", "says"),
    [
        ("(> x 0)", "unknown", "disagrees"),
        ("(at-most x)", "unknown", "cannot read"),
        ("(= (+ (* x x x) (* y y y) (* z z z)) 33)", "proved", "gave up on step"),
    ],
)
def test_only_agreeing_or_giving_up_leaves_a_proof_green(assertion, verdict, says):
    constants = "".join(f"(declare-const {name} Int)" for name in "xyz")
    script = f"(set-logic QF_NIA){constants}(assert {assertion})(check-sat)"
    with open_pool(1) as pool:
        report = ledger.verify(pool, claim := "game.pure_is_not_split")
        checked = cross_checked(pool, report, {claim: [Query("step", "unsat", "", script)]})[claim]
    assert checked.verdict == verdict
    assert says in checked.detail + checked.summary
