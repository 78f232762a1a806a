"""A change to any form of the contract is refuted by its second statement."""

import math
from fractions import Fraction

import pytest

import clusterproof as cp
from clusterproof.impl.version_space import VersionSpace
from clusterproof.proofs.theorems.game import contract

ENTRIES = {entry.headings[0].claim: entry for entry in contract.ENTRIES}


def test_the_definition_itself():
    proposal, target = cp.Partition([[0, 1, 2], [3]]), cp.Partition([[0], [1, 2, 3]])
    mixed, single = proposal
    merges = {cp.Merge(mixed, single), cp.Merge(single, mixed)}
    assert contract.legal(proposal, target, Fraction(2, 3)) == {cp.Split(mixed), *merges}
    assert contract.legal(proposal, target, Fraction(67, 100)) == {cp.Split(mixed)}
    assert contract.legal(target, target, Fraction(1)) == {cp.Accept()}


@pytest.mark.parametrize(
    ("claim", "owner", "name", "broken", "form"),
    [
        ("noisy.small", cp.Noisy, "quorum", lambda self, n: round(self.eta * n) or 1, "allows"),
        ("noisy.thresholds", cp.Noisy, "quorum",
         lambda self, n: math.ceil(float(self.eta) * n), "allows"),
        ("truthful.thresholds", cp.Truthful, "quorum", lambda self, n: min(n, 1000), "allows"),
        ("truthful.small", contract, "legal_replies",
         lambda *args: cp.legal_replies(*args)[:3], "legal_replies"),
        ("truthful.small", cp.Turn, "merge", lambda self, positions: None, "Turn"),
        ("noisy.thresholds", VersionSpace, "pure", lambda self, _: 0, "VersionSpace.allowing"),
    ],
)  # fmt: skip
def test_a_broken_form_is_named(monkeypatch, claim, owner, name, broken, form):
    monkeypatch.setattr(owner, name, broken)
    (finding,) = ENTRIES[f"contract.{claim}"].decide()
    assert finding.verdict == "refuted" and f"`{form}`" in finding.detail
