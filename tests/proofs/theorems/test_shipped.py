"""The ledger leaves no shipped learner out, and small edits to one turn it red."""

import importlib
import pkgutil
from dataclasses import replace

import pytest

import clusterproof as cp
from benchmarks.wrong_linear import DropsRepeats, StartsFromSingletons
from clusterproof.impl import learners
from clusterproof.impl.learners.registry import LEARNERS, learner_named
from clusterproof.proofs.checking.job_plan import Effort
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger import run as ledger
from clusterproof.proofs.ledger.learner_entries import checked
from clusterproof.proofs.theorems.shipped import all_engines, declared_bounds
from clusterproof.proofs.verdicts import Finding, Verdict
from clusterproof.proofs.workers.pool import open_pool
from clusterproof.spec import published
from clusterproof.spec.claims import claims_of
from clusterproof.spec.invariants import FINISHES, PARTITIONS


def test_the_list_of_learners_has_every_class_that_makes_claims():
    modules = (
        importlib.import_module(module.name)
        for package in (learners, published)
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    )
    found = {name for each in modules for name, value in vars(each).items() if claims_of(value)}
    assert found == set(LEARNERS)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_declared_claim_is_checked_and_every_learner_measured(name):
    deep = {
        heading.claim: entry.deep for entry in all_engines.ENTRIES for heading in entry.headings
    }
    assert deep[f"{name}.branches"] is False
    for candidate in candidates(learner_named(name)):
        declared = set(candidate.claims.invariants) - {FINISHES, PARTITIONS}
        assert declared
        for claim in map(candidate.id_of, declared):
            assert (deep[f"{claim}.checked"], deep[f"{claim}.checked.deep"]) == (False, True)


def test_the_ledger_runs_every_engine_of_check():
    with open_pool(2) as pool:
        report = ledger.verify(pool, "ClusterIntervals.intervals.queries_at_most.checked")
    (result,) = report
    assert result.verdict == "sampled"
    assert result.scope["exhausted"]["problems"] and result.scope["symbolic"]["games"]
    assert result.scope["probes"] and result.scope["games"] >= all_engines.QUICK.games


def test_a_campaign_shrinks_a_broken_bound():
    (entry,) = checked(StartsFromSingletons, "here", Effort(games=5))
    pure, bound = entry.decide()
    assert pure.verdict.ok and bound.verdict == "refuted"
    assert bound.counterexample.problem.m == 3
    assert bound.counterexample.flaw.claim == entry.headings[1].claim


def test_a_learner_that_does_not_finish_keeps_none_of_its_claims():
    (entry,) = checked(DropsRepeats, "here", Effort(games=5))
    assert [finding.verdict for finding in entry.decide()] == ["refuted"] * 2


def test_after_a_hang_the_other_entries_get_less_time(monkeypatch):
    campaign, *_ = ledger.select(ledger.published(), "ClusterIntervals*checked")
    (other,) = ledger.select(ledger.published(), "slides.")
    game = cp.play(cp.Halving, cp.Problem([[0]], cp.Parity()), [[0]])

    def patience(finding):
        first = replace(campaign, on_pool=lambda _: [finding] * len(campaign.headings))
        with open_pool(1) as pool:
            jobs, submit = [], pool.submit
            monkeypatch.setattr(pool, "submit", lambda job: jobs.append(job) or submit(job))
            assert ledger.decide(pool, [other, first], "", lambda *_: None)["parity_game"]
        return jobs[0].patience

    hung = Finding(verdict=Verdict.UNKNOWN, counterexample=game)
    assert patience(hung) < 5 < patience(Finding(verdict=Verdict.SAMPLED))


def test_a_bound_that_is_looser_than_its_words_is_refuted(monkeypatch):
    monkeypatch.setattr("clusterproof.impl.learners.boolean.halvings", lambda n: n.bit_length())
    (finding,) = declared_bounds.ENTRIES[0].decide()
    assert finding.verdict == "refuted" and "ClusterDisjunctions" in finding.detail
