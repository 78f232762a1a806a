"""A topic needs one file of its own, and whatever that file leaves out turns a result red."""

import importlib
import shutil
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest

import clusterproof as cp
from clusterproof.impl.learners import halving
from clusterproof.proofs import theorems
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.catalogue import declared, theorem_files
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.ledger.paper_index import Index
from clusterproof.proofs.theorems.algorithm1 import code_checks as linear
from clusterproof.proofs.theorems.earlier_learners import rectangles
from clusterproof.proofs.theorems.game.contract import legal, stated_again
from clusterproof.spec import contract

ENTRY = """
from clusterproof.proofs.ledger.entry import entry, sampled
from clusterproof.proofs.ledger.paper_index import Statement
ANY_NAME = [entry({claim!r}, "it holds", lambda: sampled("once"), method="sampling")]
"""
STATEMENT = 'MINE = Statement("Mine", "It holds.", "mine.*")'


def decide(claim):
    (entry,) = (each for each in declared(Entry) if each.headings[0].claim == claim)
    return entry.decide()[0]


def listed():
    return [heading.claim for heading, _ in ledger.claims_in(ledger.published())]


@pytest.fixture
def write(monkeypatch, tmp_path):
    """Write a file in a copy of proofs/theorems, which stands in for the real one."""
    theorem_files_before = theorem_files()
    copy = tmp_path / "theorems"
    declared(Entry)  # the real modules are loaded first, and stay loaded
    shutil.copytree(theorems.__path__[0], copy)
    monkeypatch.setattr(theorems, "__path__", [str(copy)])

    def write(name, text=""):
        Path(copy, name).parent.mkdir(exist_ok=True)
        Path(copy, name).write_text(text, encoding="utf-8")
        importlib.invalidate_caches()

    yield write
    for name in [each for each in sys.modules if each.startswith(f"{theorems.__name__}.")]:
        if name not in theorem_files_before:
            del sys.modules[name]


def test_the_ledger_is_complete_and_in_the_order_of_the_index():
    assert decide("ledger.complete").verdict == "exhaustive"
    index = Index()
    statements = [each for part in index.parts.values() for each in part]
    assert [each for each, _ in groupby(listed(), index.statement_of)] == statements


def test_a_new_file_is_picked_up_and_placed_with_no_other_edit(write):
    write("mine/__init__.py", '"""Mine."""')
    write("mine/checks.py", ENTRY.format(claim="mine.holds") + STATEMENT)
    write("mine/again.py", f"from {theorems.__name__}.mine.checks import ANY_NAME, MINE")
    ids = listed()
    assert ids.count("mine.holds") == 1
    # After the paper's parts, and before the groundwork.
    earlier, later = ids.index("ClusterHalfSpaces.branches"), ids.index("bounds.as_stated")
    assert earlier < ids.index("mine.holds") < later
    assert decide("ledger.complete").verdict == "exhaustive"


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"mine.py": "ENTRIES = []"}, "mine.py adds nothing to the ledger"),
        ({"mine/a.py": ENTRY.format(claim="mine.a") + STATEMENT}, "give it an __init__.py"),
        ({"mine.py": ENTRY.format(claim="mine.a")}, 'Statement(title, text, "mine.*")'),
        ({"mine.py": ENTRY.format(claim="counting.tie")}, "2 results are named counting.tie"),
        ({"mine.py": ENTRY.format(claim="a") + "ANY_NAME = []"}, "line 5, throws a value away"),
        ({"mine.py": ENTRY.format(claim="a").replace("ANY_NAME = [", "list([") + ")"}, "line 4, "),
    ],
)
def test_a_file_that_is_left_out_or_misplaced_is_named(write, files, says):
    for name, text in files.items():
        write(name, text)
    finding = decide("ledger.complete")
    assert finding.verdict == "unknown" and says in finding.detail


def shipped(**changes):
    return replace(rectangles.LEARNER, **changes)


@pytest.mark.parametrize(
    ("name", "value", "claim", "says"),
    [
        ("LEARNER", None, "ledger.complete", "Shipped(ClusterRectangles, cases="),
        ("ENTRIES", rectangles.ENTRIES[2:], "ledger.complete", "Specified(Rectangles(), "),
        ("STATEMENT", None, "ledger.complete", '"ClusterRectangles.*")'),
        ("LEARNER", shipped(bounds={}), "bounds.as_stated", "bounds={'S + (S + 1)^d"),
        ("LEARNER", shipped(default_on=()), "defaults.finish", "Rectangles() under Truthful()"),
    ],
)
def test_what_a_learners_file_forgets_is_named(monkeypatch, name, value, claim, says):
    monkeypatch.setattr(rectangles, name, value)
    finding = decide(claim)
    assert finding.verdict == "unknown"
    assert says in finding.detail and "file under proofs/theorems" in finding.detail


def test_a_declared_learner_that_the_registry_lacks_is_named(monkeypatch):
    monkeypatch.setattr(rectangles, "OTHER", shipped(learner=rectangles.Peeling), raising=False)
    assert "Peeling is not checked" in decide("ledger.complete").detail


def test_a_class_that_takes_arguments_is_not_skipped(monkeypatch):
    monkeypatch.delattr(linear, "SMALL_FIELDS")
    finding = decide("counting.between_the_bounds")
    assert finding.verdict == "unknown" and "WithParameters([Linear(…)])" in finding.detail


@pytest.mark.parametrize(
    ("module", "base", "says"),
    [
        (contract, cp.Noisy, "Mine is built in, so it needs a line in clusterproof/__init__.pyi"),
        (contract, cp.Noisy, "stated_again([Mine(…)], definition)"),
        (halving, cp.Halving, "Mine is built in"),
    ],
)
def test_a_contract_or_a_learner_that_is_only_defined_is_named(monkeypatch, module, base, says):
    mine = type("Mine", (base,), {"__module__": module.__name__})
    monkeypatch.setattr(module, "Mine", mine, raising=False)
    if base is cp.Halving:
        cp.claims(cp.Parity())(mine)
    assert says in decide("ledger.complete").detail


def test_a_contract_is_held_to_its_second_statement_and_to_its_parameters(monkeypatch):
    def verdict(definition):
        return stated_again([cp.Noisy("1/2")], definition).decide()[0].verdict

    assert verdict(lambda noisy, *game: legal(*game, noisy.eta)) == "exhaustive"
    assert verdict(lambda noisy, *game: legal(*game, 1)) == "refuted"
    monkeypatch.setattr(cp.Noisy, "parameters", property(lambda self: {"eta": self.eta / 2}))
    assert verdict(lambda noisy, *game: legal(*game, noisy.eta)) == "refuted"


def test_a_class_that_a_saved_game_would_lose_an_argument_of_is_named(monkeypatch):
    monkeypatch.setattr(cp.Linear, "parameters", {})
    assert "Linear(3) would not open as one" in decide("ledger.complete").detail
