"""Along real games, the translation of each proved learner does what the learner does."""

import random
from fractions import Fraction

import pytest

import clusterproof as cp
from clusterproof.proofs.kernel.terms import Int
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.theorems.algorithm1.proof import PROOF as ALGORITHM_1
from clusterproof.proofs.theorems.algorithm2.proof import PROOF as ALGORITHM_2
from clusterproof.proofs.theorems.earlier_learners.intervals_proof import PROOF as INTERVALS
from clusterproof.proofs.theorems.halving.proof import PROOF as HALVING
from clusterproof.proofs.translator import functions
from clusterproof.proofs.translator.values import LEARNER, NONE, Record
from clusterproof.spec.invariants import Potential, Predicate, QueryBound, Step
from clusterproof.spec.legal_replies import legal_replies
from clusterproof.spec.transcript import Round
from tests.proofs.translator.unrolling import Unrolling

LINE = cp.Problem([[3], [Fraction(-1, 2)], [3], [0], [7]], cp.Intervals(), 3)
PLANE = [[0, 0], [1, 1], [2, 2], [0, 2], [3, 1]]  # the first three crowd a line
CASES = {
    "Algorithm1 on bits": (
        ALGORITHM_1,
        cp.Problem([[0, 0, 1], [1, 0, 1], [0, 1, 0], [1, 1, 0], [1, 1, 1]], cp.Parity(), 2),
    ),
    "Algorithm1 modulo 3": (
        ALGORITHM_1,
        cp.Problem([[0, 1], [2, 1], [1, 1], [2, 2]], cp.Linear(3), 3),
    ),
    "Algorithm2": (ALGORITHM_2, cp.Problem(PLANE, cp.Hyperplanes(), 2)),
    "Algorithm2 with k = 3": (ALGORITHM_2, cp.Problem(PLANE, cp.Hyperplanes(), 3)),
    "PlainHalving": (HALVING, cp.Problem([[0], [1], [2], [3]], cp.AllPartitions(), 3)),
    "PlainIntervals": (INTERVALS, LINE),
}
GAMES = 4


def rounds_of(proof, problem, target, rng):
    """Play a game. For each round, what the learner and its translation say, side by side."""
    learner, run = proof.learner(problem), Unrolling(proof.learner, problem, target)
    run.call("__init__", s.problem)
    history, previous, reply = [], None, None
    while True:
        proposal, term = learner.propose(), run.call("propose")
        real = {"proposal": proposal, "attributes": dict(vars(learner)), "false goals": []}
        translated = {"proposal": run.values.of(term), "attributes": run.attribute_values()}
        translated["false goals"] = run.false_goals()
        # Against its own target each invariant is true, so each is also asked of another.
        for which, goal in (("own", target), ("other", rng.choice(problem.targets()))):
            step = Step(problem, goal, learner, proposal, previous, reply, tuple(history))
            for name, value, translation in claims_at(proof, step, run):
                real[name, which], translated[name, which] = value, translation
        yield real, translated
        if proposal == target:
            return
        previous, reply = proposal, rng.choice(legal_replies(proposal, target))
        history.append(Round(previous, reply))
        learner.observe(reply)
        run.call("observe", run.record_of(reply))


def claims_at(proof, step, run):
    """The name, the real value and the translated value of each function among the claims."""
    for claim in proof.claims()[0].invariants:
        match claim:
            case Predicate(holds=function):
                argument, term = step, step_record(step, run)
            case Potential(measure=function):
                argument, term = step.learner, LEARNER
            case QueryBound(bound=function):
                argument, term = step.problem, s.problem
            case _:
                continue
        with run.setting(is_pure=True, is_checking=False):
            yield claim.name, function(argument), run.values.of(run.invoke(function, term))


def step_record(step, run):
    def clustering(partition):
        return NONE if partition is None else run.values.term_for(partition, s.Clustering)

    fields = {name: clustering(getattr(step, name)) for name in ("target", "proposal", "previous")}
    fields |= {"problem": s.problem, "learner": LEARNER, "reply": run.record_of(step.reply)}
    return Record(Step, fields | {"queries": run.values.term_for(step.queries, Int)})


def rounds_of_games(proof, problem):
    rng, targets = random.Random(0), problem.targets()
    for target in rng.sample(targets, min(GAMES, len(targets))):
        yield from rounds_of(proof, problem, target, rng)


@pytest.mark.parametrize("case", CASES)
def test_the_translation_has_the_learners_proposals_attributes_and_claims(case):
    proof, problem = CASES[case]
    rounds = 0
    for real, translated in rounds_of_games(proof, problem):
        assert translated == real
        rounds += 1
    assert rounds > min(GAMES, len(problem.targets())), "no game had a reply"


def test_the_games_have_invariants_that_are_false():
    """Otherwise a translation that made every invariant true would pass."""
    rounds = rounds_of_games(*CASES["Algorithm1 on bits"])
    assert {real["equations_are_true", "other"] for real, _ in rounds} == {False, True}


def test_a_bug_in_the_translator_shows_in_a_game(monkeypatch):
    monkeypatch.setitem(functions.FUNCTIONS, max, functions.FUNCTIONS[min])
    rounds = rounds_of_games(*CASES["PlainIntervals"])
    assert any(real["proposal"] != translated["proposal"] for real, translated in rounds)
