"""Each result on optima goes red when what it checks is broken."""

import pytest

import clusterproof as cp
from benchmarks.wrong_linear import StartsFromSingletons
from clusterproof.proofs.optimum import proposal_search
from clusterproof.proofs.theorems.lower_bounds import adversary_checks, exact_optima


def decide(topic, claim):
    (entry,) = (entry for entry in topic.ENTRIES if entry.headings[0].claim == claim)
    return entry.decide()[0]


@pytest.mark.parametrize(
    ("bound", "false"),
    [("counting_bound", lambda m, targets: targets), ("halving_bound", lambda targets: 2)],
)
def test_a_false_bound_is_refuted(bound, false, monkeypatch):
    monkeypatch.setattr(exact_optima, bound, false)
    assert decide(exact_optima, "counting.between_the_bounds").verdict == "refuted"


def test_a_search_that_overlooks_proposals_is_caught_by_its_certificates(monkeypatch):
    problem = cp.Problem([[i] for i in range(6)], cp.Intervals(), 3)
    assert exact_optima.certified(problem) == 4
    monkeypatch.setattr(proposal_search.Proposals, "any", lambda self: None)
    greedy = proposal_search.Proposals.greedy
    monkeypatch.setattr(
        proposal_search.Proposals,
        "greedy",
        lambda self: None if self._budget.limit < 1e99 else greedy(self),
    )
    assert cp.optimal(problem).queries == 5
    with pytest.raises(cp.Undecided, match="certificates"):
        exact_optima.certified(problem)


def test_a_slower_learner_is_not_optimal(monkeypatch):
    class Dawdling(StartsFromSingletons):
        def observe(self, reply):
            if self.heard:
                super().observe(reply)
            self.heard = True

    monkeypatch.setattr(exact_optima, "ClusterFunctional", Dawdling)
    problem = cp.Problem([[0], [1]], cp.Parity())
    assert exact_optima._algorithm1_is_optimal([problem], "").verdict == "refuted"


def test_a_teacher_that_keeps_the_smallest_version_space_is_refuted(monkeypatch):
    def generous(problem):
        return cp.Adversary(problem, lambda alive: -alive.bit_count())

    monkeypatch.setattr(adversary_checks, "Adversary", generous)
    assert decide(adversary_checks, "counting.teacher").verdict == "refuted"
