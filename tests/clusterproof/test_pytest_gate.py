"""`gate`, under a real pytest."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import clusterproof as cp

SUITE = """
import clusterproof as cp
from mine import Mine

class Tiny(cp.Parity):
    def tiny(self):
        yield [[0], [0], [1]], 2
    def ladders(self):
        yield [cp.Size(4, 2, 2)]

def gate(*invariants, **options):
    return cp.gate(Mine, Tiny(), *invariants, games=10, jobs=1, **options)

false, broken = cp.queries_at_most(lambda p: 1), cp.queries_at_most(lambda p: None)
"""


def run_pytest(tests, *options):
    Path("test_mine.py").write_text(SUITE + tests)
    line = [sys.executable, "-m", "pytest", "test_mine.py", "--junitxml=out.xml", *options]
    subprocess.run(line, capture_output=True, timeout=300)
    cases = ElementTree.parse("out.xml").iter("testcase")
    return {case.get("name"): case[0] if len(case) else None for case in cases}


def test_one_test_a_claim_with_a_strict_xfail(learner_file):
    learner_file()
    tests = """
class TestInAClass:
    test_right = gate(cp.pure)
test_wrong = gate(false)
test_excused = gate(false, xfail={"queries_at_most": "known"})
test_stale = gate(cp.pure, xfail={"Mine.parity.pure": "mended since"})
test_unknown = gate(broken, xfail={"queries_at_most": "no excuse"})
test_vacuous = gate(cp.pure, assuming=lambda p, t: False)
"""
    cases = run_pytest(tests, "-n", "2", "-k", "pure or queries")
    assert {name: None if case is None else case.tag for name, case in cases.items()} == {
        "test_right[Mine.parity.pure]": None,
        "test_wrong[Mine.parity.queries_at_most]": "failure",
        "test_excused[Mine.parity.queries_at_most]": "skipped",
        "test_stale[Mine.parity.pure]": "failure",
        "test_unknown[Mine.parity.queries_at_most]": "failure",
        "test_vacuous[Mine.parity.pure]": "failure",
    }
    assert "round 2" in cases["test_wrong[Mine.parity.queries_at_most]"].text


def test_the_corpus_finds_what_the_scope_would_miss(learner_file):
    learner_file("""
        def propose(self):
            return [range(9)] if len(self.remainders) == 9 else super().propose()
    """)
    cp.save_game(
        cp.play(cp.ClusterFunctional, *cp.sample(cp.Parity(), 9, 3, seed=1)), "corpus/a.json"
    )
    tests = "test_without = gate(cp.pure)\ntest_with = gate(cp.pure, corpus='corpus')"
    without, with_corpus = run_pytest(tests, "-x", "-k", "pure").values()
    assert without is None and "refuted" in with_corpus.text


def test_an_xfail_for_no_claim_is_refused():
    with pytest.raises(cp.InputError, match="matches 0 claims"):
        cp.gate(cp.ClusterHyperplanes, xfail={"pur": "typo"})


def test_a_fixture_that_changes_the_learner_gets_a_campaign_of_its_own(learner_file):
    learner_file(
        "def propose(self): return [range(len(self.remainders))] if LUMP else super().propose()",
        "LUMP = False",
    )
    tests = """
import mine, pytest

@pytest.fixture(autouse=True, params=[False, True])
def lump(request, monkeypatch):
    monkeypatch.setattr(mine, "LUMP", request.param)

test_modes = gate(cp.pure)
"""
    right, wrong = run_pytest(tests, "-k", "pure").values()
    assert right is None and "refuted" in wrong.text


def test_a_gate_that_would_never_run_is_refused():
    with pytest.raises(cp.InputError, match="would never run"):
        cp.gate(cp.ClusterIntervals)
    with pytest.raises(cp.InputError, match="would never run"):
        assert cp.gate(cp.ClusterIntervals)
    assert callable(cp.gate(cp.ClusterIntervals))
