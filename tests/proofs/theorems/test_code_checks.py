"""The ledger's entries for the halving and polynomial learners notice a wrong learner."""

from dataclasses import replace

import pytest

import clusterproof as cp
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.theorems.halving import code_checks as halving
from clusterproof.proofs.theorems.halving import half_spaces
from clusterproof.proofs.theorems.polynomial import code_checks as polynomial

WITNESSES = [
    entry
    for entry in (*halving.ENTRIES, *half_spaces.ENTRIES, *polynomial.ENTRIES)
    if entry.headings[0].method == "witness"
]


@pytest.mark.parametrize("entry", WITNESSES, ids=lambda entry: entry.headings[0].claim)
def test_each_witness_shows_its_claim(entry):
    assert [finding.verdict for finding in entry.decide()] == ["witnessed"]


@pytest.mark.parametrize(
    "right, wrong, size, broken",
    [
        (halving._ANY, halving.Rash, (7, 1, 2), "halves"),
        (half_spaces._RIGHT, half_spaces.Timid, (12, 1, 2), "queries_at_most"),
        (polynomial._RIGHT, polynomial.FitsOnce, (6, 3, 2), "forms_fall"),
    ],
)
def test_both_methods_refute_a_wrong_learner(right, wrong, size, broken):
    candidate = replace(right, factory=wrong)
    small = cp.sample(right.claims.concepts, 6, *size[1:])[0]
    for entry in (fuzzed(candidate, "", [size], 40), explored(candidate, "", lambda: [small])):
        found = zip(entry.headings, entry.decide(), strict=True)
        assert [f.verdict for h, f in found if f".{broken}." in h.claim] == ["refuted"]


def test_the_comparisons_depend_on_the_code(monkeypatch):
    monkeypatch.setattr(polynomial, "ClusterPolynomial", cp.ClusterHyperplanes)
    assert polynomial._beats_the_pigeonhole_step().verdict == "unknown"
    monkeypatch.setattr(half_spaces, "cover_count", lambda m, d: m**d)
    assert half_spaces._count_is_reached().verdict == "unknown"
    monkeypatch.setattr(halving, "Halving", polynomial.Incurious)
    assert halving._bound_is_tight().verdict == "unknown"
