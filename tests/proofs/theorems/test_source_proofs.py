"""An edit to a proved learner disturbs its proof, with no game played."""

import pytest

from benchmarks.topics.source_mutants import PROOFS, edited, is_proved, source_of
from clusterproof.proofs.kernel import prove as kernel
from clusterproof.proofs.translator.verification import translate

#: Each edit breaks a claim. The last item is the invariant at which the proof must stop.
EDITS = [
    ("Algorithm1", "problem.dim + 1", "problem.dim", "queries_at_most"),
    ("Algorithm1", "self.V[b] in self.Q", "self.V[b] not in self.Q", "adds_what_follows"),
    ("Algorithm2", "self.k**i + 1", "self.k * i + 1", "is_sound"),
    ("Algorithm2", "range(1, problem.dim)", "range(1, min(problem.dim, 3))", "few_merges"),
    ("PlainIntervals", "low <= rank <= high", "low <= rank < high", "assertion"),
]


@pytest.mark.parametrize(("name", "old", "new", "stop"), EDITS)
def test_an_edit_breaks_the_proof_where_it_should(monkeypatch, name, old, new, stop):
    monkeypatch.setattr(kernel, "_PART_EFFORTS", kernel._PART_EFFORTS[:2])
    text = source_of(PROOFS[name])
    assert old in text
    proof = edited(PROOFS[name], text.replace(old, new))
    verification = translate(proof, proof.claims()[-1])
    finding = kernel.prove(verification.theorem)
    assert finding.verdict == "unknown"
    assert stop in verification.goals[finding.scope["obligation"]].says


def test_an_edit_that_changes_nothing_is_still_proved():
    text = source_of(PROOFS["Algorithm2"]).replace(
        ">= self.threshold(i)", "> self.threshold(i) - 1"
    )
    assert is_proved(edited(PROOFS["Algorithm2"], text))


def test_algorithm_1_has_the_same_goals_on_each_field():
    proof = PROOFS["Algorithm1"]
    theorems = (translate(proof, claims).theorem for claims in proof.claims()[1:])
    three, four = ([kernel.Script(o.proof).text for o in each.obligations] for each in theorems)
    assert three == four
