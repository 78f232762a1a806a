"""The ledger's entries for the combinatorial learners, and that they can go red."""

import pytest

from clusterproof.impl.learners.boxes.intervals import ClusterIntervals
from clusterproof.proofs.theorems.earlier_learners import (
    boolean,
    intervals,
    noisy_intervals,
    rectangles,
)
from clusterproof.proofs.verdicts import Verdict

ENTRIES = [
    entry for topic in (intervals, noisy_intervals, boolean, rectangles) for entry in topic.ENTRIES
]


@pytest.mark.parametrize(
    "entry", [each for each in ENTRIES if not each.deep], ids=lambda e: e.headings[0].claim
)
def test_the_entry_is_green(entry):
    findings = entry.decide()
    assert len(findings) == len(entry.headings)
    assert all(finding.verdict.ok for finding in findings), findings


def test_every_fuzzed_invariant_is_also_explored_and_shown_to_fail():
    ids = {heading.claim for entry in ENTRIES for heading in entry.headings}
    # The noisy learner's invariants are the same at each η, and are broken at one.
    stems = {each.removesuffix(".fuzzed") for each in ids if each.endswith(".fuzzed")}
    assert len(stems) == 20
    for stem in stems:
        assert f"{stem}.explored" in ids
        overrun = stem.replace("queries_at_most", "bites_at_dim_12")
        assert overrun in ids or f"{stem.replace('1_3', '3_4')}.can_fail" in ids


def test_the_circle_is_no_witness_for_a_learner_that_finishes(monkeypatch):
    monkeypatch.setattr(noisy_intervals, "ClusterIntervals", noisy_intervals.ClusterNoisyIntervals)
    assert noisy_intervals.ENTRIES[0].decide()[0].verdict is Verdict.UNKNOWN


class Deaf(ClusterIntervals):
    def observe(self, reply):
        pass

    def state_key(self):
        return self.cuts


def test_the_circle_is_no_witness_for_a_learner_that_fails_without_noise(monkeypatch):
    monkeypatch.setattr(noisy_intervals, "ClusterIntervals", Deaf)
    assert noisy_intervals.ENTRIES[0].decide()[0].verdict is Verdict.UNKNOWN


def test_tightness_is_not_witnessed_by_another_learner(monkeypatch):
    monkeypatch.setattr(intervals, "ClusterIntervals", intervals.Shattering)
    assert intervals.ENTRIES[-1].decide()[0].verdict is Verdict.UNKNOWN
