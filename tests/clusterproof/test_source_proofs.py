"""A user's proof, through `verify` and `gate`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import clusterproof as cp
from clusterproof.files.lemma_files import entries_in
from clusterproof.files.user_modules import load_module
from clusterproof.proofs.checking.job_plan import Effort

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
SPANS, CUTS = ((EXAMPLES / name).read_text("utf-8") for name in ("spans.py", "cuts.py"))
UNPROVED = SPANS.partition("proof = ")[0]
TUTORIAL = (EXAMPLES.parent / "source-proofs.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def _short_searches(monkeypatch):
    monkeypatch.setattr("clusterproof.proofs.ledger.source_games.SEARCHING", Effort(30))


def saved(text, name="mine.py"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def verified(text, learner):
    return cp.verify(getattr(load_module(saved(text)), learner))


def test_the_command_proves_the_example_and_exports_it(command):
    done = command("verify", EXAMPLES / "spans.py", "--json", "--cross-check", "--export", "smt")
    results = done.document["results"]
    assert done.returncode == 0 and len(results) == 6
    for result in results:
        assert (result["verdict"], result["subject"]) == ("proved", "source code")
        assert any("axiom intervals.convex" in line for line in result["trusts"])
        assert any(each["proof"] == "checked" for each in result["scope"]["cvc5"])
    names = " ".join(path.name for path in Path("smt/Spans.intervals.pure.proof").iterdir())
    assert re.search(r"Spans\.line\d+\.smt2", names) and "Spans.reaches.line" in names


def test_the_tutorial_fails_as_it_says():
    blocks = re.findall(r"^```python\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)
    messages = re.findall(r"^```text\nspans.py, (.*)", TUTORIAL, re.MULTILINE)
    for stage, message in zip((2, 3), messages, strict=True):
        report = verified("\n".join(blocks[:stage]), "Spans")
        assert {result.verdict for result in report} == {"unknown"}
        detail = report["pure.proof"].detail
        assert message in detail and "reply = Merge({" in detail
        assert "self.clusters" in report["pure.proof"].scope["state"]["before the reply"]


def test_a_false_claim_is_refuted_by_a_game_and_so_is_a_false_loop_invariant():
    report = verified(SPANS.replace("x <= high:", "x <= high + 1:"), "Spans")
    pure, loop = report["pure.proof"], report["joins_only_what_belongs.proof"]
    assert (pure.verdict, loop.verdict) == ("refuted", "refuted")
    assert not cp.load_game(pure.saved).rounds[-1].proposal.refines(pure.counterexample.target)
    assert "of loop 1 of observe" in loop.detail
    assert not any(result.ok for result in report)


def test_a_users_class_and_a_while_loop():
    report = verified(CUTS, "Grow")
    assert {result.verdict for result in report} == {"proved"}
    assert any("Prefixes.theory" in line for line in report["pure.proof"].trusts)


def test_a_false_theory_proves_nothing():
    says_more = "return (problem.m < 9 or len(target) == 1) and all(target"
    report = verified(CUTS.replace("return all(target", says_more), "Grow")
    assert {result.verdict for result in report} == {"unknown"}
    assert "the class, on its theory refuted" in report["pure.proof"].detail


def test_assumptions_that_no_real_case_meets_are_vacuous():
    # The solver can meet this one, and no game does.
    assuming = "assuming=lambda p, t: p.k == 10**9 + 7, "
    text = SPANS.replace("merges_use_up_clusters)", f"merges_use_up_clusters, {assuming})")
    assert {result.verdict for result in verified(text, "Spans")} == {"vacuous"}


def test_a_false_axiom_that_a_hint_cites_proves_nothing():
    axiom = """
from clusterproof.logic import Function, Int, Structure, Theory
twice = Function("twice", [Int], Int)
MINE = Theory("mine", lambda: [Structure({}, {twice: lambda n: 2 * n})])

@MINE.axiom
def grows(n: Int):
    return twice(n) > n

@proof.hint("pure")
def hint(step):
    grows(step.queries)
"""
    report = verified(SPANS + axiom, "Spans")
    assert (report["axioms.mine"].verdict, report["pure.proof"].verdict) == ("refuted", "unknown")


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("def main():\n    cp.Proof(Other)", "is never made"),
        ("class Spans:\n    pass", "is of another Spans"),
        ("from clusterproof import Proof as P\nif False:\n    P(Spans)", "is never made"),
    ],
)
def test_a_proof_that_would_be_passed_over_is_refused(more, words):
    with pytest.raises(cp.InputError, match=words):
        entries_in(saved(f"{SPANS}\n{more}\n"))


def test_gate_proves_what_is_in_memory():
    saved(SPANS, "spans.py")
    tests = """
import clusterproof as cp
import pytest
import spans

test_right = cp.gate(spans.Spans, games=30)

class TestPatched:
    @pytest.fixture(autouse=True)
    def patched(self, monkeypatch):
        monkeypatch.setattr(spans, "min", max, raising=False)

    test_wrong = cp.gate(spans.Spans, games=30)
"""
    line = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-rA",
        "-k",
        "pure.proof",
        saved(tests, "test_it.py"),
    ]
    printed = subprocess.run(line, capture_output=True, text=True, timeout=300).stdout
    assert "PASSED test_it.py::test_right[Spans.intervals.pure.proof]" in printed
    assert "FAILED test_it.py::TestPatched::test_wrong[Spans.intervals.pure.proof]" in printed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SPANS.replace("proof = ", "test = cp.gate(Spans)\nproof = "), "move gate"),
        (UNPROVED + "test = cp.gate(Spans)\nif False:\n    cp.Proof(Spans)", "is never made"),
    ],
    ids=["made later", "never made"],
)
def test_a_gate_that_would_miss_its_proof_fails(text, words):
    with pytest.raises(cp.InputError, match=words):
        load_module(saved(text)).test(claim="Spans.intervals.pure")


def test_a_gate_with_other_claims_has_no_cases_for_the_proof():
    spans = load_module(saved(SPANS)).Spans
    own, other = cp.gate(spans), cp.gate(spans, cp.Intervals(), cp.queries_at_most(lambda p: 500))
    own, other = ([case.id for case in test.pytestmark[0].args[1]] for test in (own, other))
    assert "Spans.intervals.queries_at_most.proof" in own
    assert not any(name.endswith(".proof") for name in other)


def test_a_claim_that_is_left_out_is_named_and_keeps_its_name():
    leaving = UNPROVED.replace("p: p.m)", "p: 2)").partition("        named =")[0]
    leaving += "        self.clusters = self.clusters.merged(reply.first, reply.second)\n"
    leaving += "bound = cp.queries_at_most(lambda p: p.m NAME)\n"
    leaving += "cp.Proof(Spans, bound, leaving_out=['queries_at_most'])"
    with pytest.raises(cp.InputError, match="two invariants of Spans are named queries_at_most"):
        verified(leaving.replace(" NAME", ""), "Spans")
    report = verified(leaving.replace(" NAME", ", name='loose'"), "Spans")
    assert report.ok and "leaving queries_at_most to `check`" in report["loose.proof"].summary
    assert not any("queries_at_most" in result.claim for result in report)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cp.Proof(Spans)", "has a Proof already"),
        ("cp.Proof(int)", "claims of its own"),
        ("proof.loop(1)(len)", "method and number"),
        ("proof.hint('puer')(len); proof.claims()", "Did you mean 'pure'"),
        ("cp.Proof(Spans, leaving_out=['finishes'])", "leaving_out names 'finishes'"),
    ],
)
def test_a_bad_call_names_its_cause(line, words):
    with pytest.raises(cp.InputError, match=words):
        load_module(saved(f"{SPANS}\n{line}\n"))
