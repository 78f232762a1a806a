"""What is broken turns the reduction's and the corollaries' results red."""

import pytest

from clusterproof.impl.hardness import distinguisher, translations
from clusterproof.impl.hardness.distinguisher import Ending, ending
from clusterproof.impl.learners.boolean import ClusterConjunctions, ClusterDisjunctions
from clusterproof.impl.learners.functional.learner import ClusterFunctional
from clusterproof.impl.learners.halving import Halving
from clusterproof.proofs.ledger.catalogue import declared
from clusterproof.proofs.ledger.entry import Entry
from clusterproof.proofs.theorems.hardness import corollaries, reduction
from clusterproof.proofs.theorems.hardness import statements as hardness
from clusterproof.spec.hardness import keyed_families
from clusterproof.spec.hardness.automata import Automata
from clusterproof.spec.hardness.boolean_formulas import Formulas
from clusterproof.spec.hardness.threshold_circuits import ThresholdCircuits

STEPS = declared(Entry, reduction.__name__, corollaries.__name__)
ENTRIES = {entry.headings[0].claim: entry for entry in STEPS if not entry.deep}
(CONDITIONALS,) = hardness.ENTRIES


def verdict(claim):
    return ENTRIES[claim].decide()[0].verdict


def test_the_theorem_and_corollaries_are_conditional_and_say_on_what():
    for heading, finding in zip(CONDITIONALS.headings, CONDITIONALS.decide(), strict=True):
        assert finding.verdict == "conditional"
        assert heading.trusts[0] == f"assumed: {finding.scope['assumption']}"
        assert {"counting.theorem.targets", "reduction.step.random"} <= set(finding.scope["steps"])
    assert any("not checked: it lies in TC⁰" in line for line in CONDITIONALS.headings[1].trusts)


ALL, FACTORING, LOGSPACE = [0, 1, 2], [1], [2]


@pytest.mark.parametrize(
    ("step", "owner", "name", "broken", "red"),
    [
        ("reduction.step.random", reduction, "ending", lambda *a: ending(*a[:3], a[3] + 1), ALL),
        ("reduction.step.keyed", reduction, "ending", lambda *a: ending(*a[:3], a[3] - 1), ALL),
        ("corollary.step.circuits.toy", translations, "_powers_of_a_generator",
         lambda prime: list(range(1, prime)), FACTORING),
        ("corollary.step.circuits.toy", translations, "circuits_for",
         lambda family: ThresholdCircuits(999, 2, 99), FACTORING),
        ("corollary.step.formulas.gates", translations, "_carry", lambda a, b, c: a & b, FACTORING),
        ("corollary.step.formulas.toy", translations, "formulas_for",
         lambda *_: Formulas(1000), FACTORING),
        ("corollary.step.automata.small", translations, "repeated", lambda _, x: x, LOGSPACE),
        ("corollary.step.automata.toy", translations, "automata_for",
         lambda program: Automata(len(program.configurations) + 2), LOGSPACE),
    ],
)  # fmt: skip
def test_a_broken_step_turns_just_what_rests_on_it_red(monkeypatch, step, owner, name, broken, red):
    monkeypatch.setattr(owner, name, broken)
    assert verdict(step) == "refuted"
    findings = CONDITIONALS.decide()
    assert [i for i, finding in enumerate(findings) if not finding.verdict.ok] == red
    assert all(f"{step} is refuted" in findings[i].detail for i in red)


@pytest.mark.parametrize(
    ("claim", "owner", "name", "broken"),
    [
        ("reduction.parities", ClusterFunctional, "observe", lambda self, reply: None),
        ("reduction.parities", distinguisher, "ending", lambda *_: Ending.FINISHED),
        ("reduction.short_key", Halving, "observe", lambda self, reply: None),
        (
            "reduction.short_key",
            keyed_families,
            "_every_key",
            keyed_families._every_key.__wrapped__,
        ),
        ("reduction.real_key.128", reduction, "Hmac", lambda n, bits: keyed_families.Parities(n)),
        ("reduction.real_key.128", ClusterFunctional, "propose", lambda self: 1 / 0),
        ("reduction.real_key.128", ClusterDisjunctions, "observe", lambda self, reply: None),
        ("reduction.real_key.128", ClusterConjunctions, "propose", lambda self: []),
        ("reduction.step.random", Halving, "propose", lambda self: 1 / 0),
    ],
)
def test_a_broken_experiment_is_red(monkeypatch, claim, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    assert not verdict(claim).ok
