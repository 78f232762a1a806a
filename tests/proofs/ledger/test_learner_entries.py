"""Each way that the ledger checks a learner can fail, and says so with a small game."""

import pytest
from hypothesis import given, seed, settings

import clusterproof as cp
from benchmarks.wrong_linear import DropsRepeats, StartsFromSingletons, Words
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_problems
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed, generated
from clusterproof.proofs.theorems import published_assumptions
from clusterproof.proofs.theorems.algorithm1 import worked_example as slides

METHODS = [
    lambda candidate: explored(candidate, "here", lambda: tiny_problems(candidate)[:110]),
    lambda candidate: fuzzed(candidate, "here", [(12, 3, 2)], 200),
    lambda candidate: generated(candidate, "here", (20, 5, 2), 200),
]


@pytest.mark.parametrize("method", METHODS)
def test_a_broken_bound_shrinks_to_three_points(method):
    pure, bound = method(*candidates(StartsFromSingletons)).decide()
    assert pure.verdict.ok and bound.verdict == "refuted"
    assert sorted(bound.counterexample.problem.points) == [(0,), (0,), (1,)]


def test_games_that_are_not_finished_fail_every_claim():
    assert [f.verdict for f in METHODS[1](*candidates(DropsRepeats)).decide()] == ["refuted"] * 2


def test_sizes_below_the_floor_are_no_pass():
    entry = fuzzed(*candidates(Words), "here", [(5, 3, 2)], 10)
    assert [finding.verdict for finding in entry.decide()] == ["unknown"] * 2


def test_exhaustive_is_not_said_of_a_problem_that_was_left_out():
    entry = explored(*candidates(Words), "here", lambda: [cp.sample(cp.Parity(), 60, 6)[0]])
    assert [finding.verdict for finding in entry.decide()] == ["unknown"] * 2


def test_witnesses_depend_on_the_learners(monkeypatch):
    entries = [*published_assumptions.ENTRIES, *slides.ENTRIES]
    assert all(finding.verdict == "witnessed" for entry in entries for finding in entry.decide())
    monkeypatch.setattr(published_assumptions, "Algorithm1", cp.ClusterFunctional)
    monkeypatch.setattr(published_assumptions, "Algorithm2", cp.ClusterHyperplanes)
    monkeypatch.setattr(slides, "ClusterFunctional", _Detour)
    failed = [e.headings[0].claim for e in entries if not e.decide()[0].verdict.ok]
    assert failed == [
        "algorithm1.repeated_points",
        "algorithm2.repeated_points",
        "slides.parity_game",
    ]


def test_a_learner_that_is_always_impure_witnesses_no_missing_assumption(monkeypatch):
    monkeypatch.setattr(cp.Algorithm2, "threshold", lambda self, i: 2)
    assert published_assumptions._repeats_crowd_a_line().verdict == "unknown"
    assert published_assumptions._point_on_two_lines().verdict == "unknown"


class _Detour(Words):
    """Reaches the slides' target in the same four queries, but not by the same proposals."""

    def labels(self):
        labels = super().labels()
        return [
            w if w in (0b0110, 0b1101) and len(self.basis) == 1 else ~x
            for w, x in zip(self.words, labels, strict=True)
        ]


@seed(0)
@settings(max_examples=40, database=None, deadline=None)
@given(cp.strategies.cases(cp.Hyperplanes(), distinct=True), cp.strategies.teachers())
def test_strategies_serve_a_users_own_property(case, teacher):
    problem, target = case
    game = cp.play(cp.Algorithm2, problem, target, teacher=teacher)
    assert cp.distinct_points(problem, target)
    assert all(each.proposal.refines(target) for each in game.rounds)
