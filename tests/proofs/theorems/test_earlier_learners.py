"""The ledger's entries for the combinatorial learners, and that they can go red."""

from dataclasses import replace

import pytest

from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.mistake_entries import at_scale, bites, can_fail
from clusterproof.proofs.theorems.earlier_learners import (
    boolean,
    intervals,
    noisy_intervals,
    rectangles,
)
from clusterproof.proofs.theorems.earlier_learners.intervals import Peeling, last_apart
from clusterproof.proofs.verdicts import Verdict

ENTRIES = [
    entry for topic in (intervals, noisy_intervals, boolean, rectangles) for entry in topic.ENTRIES
]
(RIGHT,) = candidates(ClusterIntervals)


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


def verdict(entry, *arguments):
    return entry(*arguments).decide()[0].verdict


def test_a_mistake_is_no_witness_unless_only_the_wrong_learner_fails():
    case = lambda: last_apart(8)  # noqa: E731
    assert verdict(can_fail, RIGHT, "splits_halve", Peeling, case) is Verdict.WITNESSED
    assert verdict(can_fail, RIGHT, "splits_halve", ClusterIntervals, case) is Verdict.UNKNOWN
    broken = replace(RIGHT, factory=Peeling)
    assert verdict(can_fail, broken, "splits_halve", Peeling, case) is Verdict.UNKNOWN


def test_large_games_refute_too_many_queries_or_splits():
    size = 500, 1, 3
    assert verdict(at_scale, RIGHT, size, most_splits) is Verdict.SAMPLED
    assert verdict(at_scale, replace(RIGHT, factory=Peeling), size) is Verdict.REFUTED
    assert verdict(at_scale, RIGHT, size, lambda problem: 3) is Verdict.REFUTED


def test_a_bound_that_is_not_below_m_shows_nothing():
    (right,) = candidates(ClusterRectangles)
    assert verdict(at_scale, right, (200, 2, 2)) is Verdict.VACUOUS
    assert verdict(bites, right, (200, 2, 2)) is Verdict.UNKNOWN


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


def test_a_learner_that_never_finishes_neither_keeps_its_bound_nor_shows_that_it_bites():
    size, deaf = (500, 1, 3), replace(RIGHT, factory=Deaf)
    assert verdict(at_scale, deaf, size) is Verdict.REFUTED
    assert verdict(bites, RIGHT, size) is Verdict.WITNESSED
    assert verdict(bites, deaf, size) is Verdict.UNKNOWN


def test_tightness_is_not_witnessed_by_another_learner(monkeypatch):
    monkeypatch.setattr(intervals, "ClusterIntervals", intervals.Shattering)
    assert intervals.ENTRIES[-1].decide()[0].verdict is Verdict.UNKNOWN
