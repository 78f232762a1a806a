"""Each wrong learner of the blind sets is wrong: its witness breaks a claim, by our own judge."""

import importlib

import pytest

import clusterproof as cp
from benchmarks import blind
from clusterproof.impl.teachers.strategies import as_teacher
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.checking.judge.refereed_game import play_refereed

SETS = "first", "second", "third"
WRONG = [(name, learner) for name in SETS for learner in blind.learners(name, "WRONG")]


@pytest.mark.parametrize(("name", "learner"), WRONG, ids=[each.__name__ for _, each in WRONG])
def test_the_witness_refutes_a_claim(name, learner):
    witnesses = importlib.import_module(f"benchmarks.blind.{name}.witnesses").WITNESSES
    witness, (candidate,) = witnesses[learner.__name__](), candidates(learner)
    seed = witness.get("seed", 0)
    problem = candidate.claims.problem_on(witness["points"], witness["k"], seed)
    case = candidate.case(problem, cp.Partition.from_labels(witness["labels"]))
    played = play_refereed(candidate, *case, as_teacher(witness["teacher"], seed), impatient=True)
    assert any(map(played.refutation_of, played.breaches))
