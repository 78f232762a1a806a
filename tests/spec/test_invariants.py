"""A new invariant needs only its own meaning: every engine judges it, with no other change."""

from dataclasses import dataclass

import pytest

import clusterproof as cp
from clusterproof.spec.invariants import QueryLimit, StepInvariant, Violation


@dataclass(frozen=True)
class NeverCoarser(StepInvariant):
    def violation(self, step):
        if step.previous is not None and len(step.proposal) < len(step.previous):
            return Violation("the proposal lost a cluster")
        return None


@dataclass(frozen=True)
class OneRoundAPoint(QueryLimit):
    spare: int

    def limit(self, problem):
        return problem.m - self.spare


def test_a_subclass_is_judged_by_its_own_meaning():
    claims = NeverCoarser("coarser", ""), OneRoundAPoint("m", "", 0), OneRoundAPoint("less", "", 1)
    report = cp.check(cp.ClusterFunctional, cp.Parity(), *claims, games=20)
    assert report["coarser"].verdict == "refuted"
    assert report["coarser"].detail == "the proposal lost a cluster"
    assert (report["m"].verdict, report["less"].verdict) == ("sampled", "refuted")


@pytest.mark.parametrize("kind", [StepInvariant, QueryLimit])
def test_a_subclass_without_a_meaning_cannot_be_made(kind):
    with pytest.raises(TypeError, match="abstract"):
        type("Mine", (kind,), {})("mine", "2 + 2 = 5")
