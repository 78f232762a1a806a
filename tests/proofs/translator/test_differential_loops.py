"""The loop rule, with the solver: a claim that a real run refutes is never proved."""

import ast
import random
from textwrap import indent

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from clusterproof.proofs.kernel import prove
from clusterproof.proofs.translator.loops import Interpreter
from clusterproof.proofs.translator.run import Run
from clusterproof.proofs.translator.statements import Statements
from clusterproof.proofs.translator.verification import translate
from clusterproof.proofs.verdicts import Verdict
from tests.proofs.translator.random_loops import (
    START,
    M,
    counters,
    exact_invariants,
    random_invariants,
    random_method,
    real_result,
)
from tests.proofs.translator.source_files import load

#: To search for longer, raise this.
LOOPS = 16
# All but `result` is true and easy, so whether the proof goes through depends on the loops alone.
LEARNER = """\
import clusterproof as cp


@cp.invariant
def result(step):
    return step.learner.result {claim}


@cp.claims(
    cp.AllPartitions(),
    result,
    cp.pure,
    cp.potential(lambda learner: len(learner.clusters)),
    assuming=lambda problem, target: problem.m == {m},
)
class Looping:
    def __init__(self, problem):
        self.m, self.x = problem.m, {start[0]}
        returned = self.work({start[1]})
        self.result = self.x, returned
        self.clusters = cp.Partition.singletons(problem.m)

    def bump(self, step):
        self.x += step

{method}
    def propose(self):
        return self.clusters

    def observe(self, reply):
        self.clusters = self.clusters.merged(reply.first, reply.second)


proof = cp.Proof(Looping)
"""
INVARIANT = """

@proof.loop("work", {number})
def invariant_{number}(self, y, entry, {names}):
    return {text}
"""
VARIANT = """

@proof.variant("work", {number})
def variant_{number}({name}):
    return {name}
"""


@pytest.fixture(autouse=True)
def _little_effort(monkeypatch):
    """Most of these proofs must fail, and a failure uses up all the effort that it is allowed."""
    monkeypatch.setattr(prove, "_PART_EFFORTS", (60_000,))


def learner_source(method, invariants, claim):
    source = LEARNER.format(method=indent(method, "    "), claim=claim, m=M, start=START)
    loops = zip(counters(method), invariants, strict=True)
    for number, ((names, variant), text) in enumerate(loops, 1):
        names = ", ".join([*names[:-1], "done" if names[-1] == "a" else names[-1]])
        source += INVARIANT.format(number=number, names=names, text=text)
        source += VARIANT.format(number=number, name=variant) if variant else ""
    return source


def is_shown(source):
    """Whether every goal is discharged.

    A false claim must fail at a goal. If only a guard against vacuity stopped it, it would be
    proved of a learner that has other runs too.
    """
    proof = load(source)["proof"]
    verification = translate(proof, *proof.claims())
    finding = prove.prove(verification.theorem)
    return finding.verdict is Verdict.PROVED or finding.scope["obligation"] in verification.guards


def with_false_claim(method, invariants):
    return learner_source(method, invariants, f"!= {real_result(method)}")


@settings(
    max_examples=LOOPS,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.randoms(use_true_random=True))
def test_a_false_claim_about_a_loop_is_never_proved(rng):
    method = random_method(rng)
    source = with_false_claim(method, random_invariants(method, rng))
    assert not is_shown(source), source


def test_the_true_claim_is_mostly_proved_from_exact_invariants():
    """So the false ones fail for being false, and not for being beyond the solver."""
    methods = [random_method(random.Random(seed)) for seed in range(4)]
    sources = (learner_source(m, exact_invariants(m), f"== {real_result(m)}") for m in methods)
    assert sum(map(is_shown, sources)) >= 3


def forgets_what_a_turn_changes(monkeypatch):
    def at_any_turn(run, turn):
        entry = run.state
        turn()
        run.state = entry

    monkeypatch.setattr(Run, "at_any_turn", at_any_turn)


def loses_the_runs_that_jump(how):
    def plant(monkeypatch):
        real = Run.jump

        def jump(run, kind, *value):
            try:
                real(run, kind, *value)
            finally:
                if kind == how:
                    run.jumps.pop()

        monkeypatch.setattr(Run, "jump", jump)

    return plant


def trusts_invariants_on_entry(monkeypatch):
    real = Interpreter._show_invariants

    def show(run, loop, scope, **for_hints):
        if for_hints:  # only the end of a turn has any
            real(run, loop, scope, **for_hints)

    monkeypatch.setattr(Interpreter, "_show_invariants", show)


def ignores_break(monkeypatch):
    real = Statements._statement
    monkeypatch.setattr(
        Statements, "_statement", lambda run, node: isinstance(node, ast.Break) or real(run, node)
    )


def counting(jump):
    """A method that counts the turns of a loop, and does `jump` in the second."""
    return (
        "def work(self, y):\n"
        "    for i in range(self.m):\n"
        "        self.x += 1\n"
        "        if i == 1:\n"
        f"            {jump}\n"
        "    return y\n"
    )


@pytest.mark.parametrize(
    ("plant", "method", "invariant"),
    [
        (forgets_what_a_turn_changes, counting("pass"), "True"),
        (ignores_break, counting("break"), "self.x == i and y == 1"),
        (loses_the_runs_that_jump("break"), counting("break"), "self.x == i and i <= 1"),
        (loses_the_runs_that_jump("continue"), counting("continue"), "self.x == i and i <= 1"),
        (trusts_invariants_on_entry, counting("pass"), "self.x == i + 1"),
    ],
    ids=["forgets a variable", "ignores break", "loses break", "loses continue", "skips entry"],
)
def test_a_bug_in_the_loop_rule_proves_a_false_claim(plant, method, invariant, monkeypatch):
    source = with_false_claim(method, [invariant])
    assert not is_shown(source)
    plant(monkeypatch)
    assert is_shown(source)
