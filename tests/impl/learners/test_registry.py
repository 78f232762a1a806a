import re
import subprocess
import sys
from dataclasses import dataclass

import pytest

import clusterproof as cp
from clusterproof.impl.learners.registry import LEARNERS, best_learner, learner_named
from clusterproof.spec.claims import claims_of
from clusterproof.spec.errors import WrongClass

NOT_DEFAULTS = {
    "Algorithm1",
    "Algorithm2",
    "ClusterHyperplanes",
    "Halving",
    "PlainHalving",
    "PlainIntervals",
}


def test_each_shipped_learner_is_found_by_its_name():
    assert all(learner_named(name).__name__ == name for name in LEARNERS)
    with pytest.raises(cp.InputError, match="Did you mean 'Halving'"):
        learner_named("halving")


@pytest.mark.parametrize("name", sorted(set(LEARNERS) - NOT_DEFAULTS))
def test_each_default_is_chosen_for_the_class_that_it_has_claims_on(name):
    chosen = {best_learner(own.concepts, own.contract) for own in claims_of(learner_named(name))}
    assert chosen == {learner_named(name)}


def test_other_classes_get_halving_or_a_refusal():
    class Hyperplanes(cp.Hyperplanes):
        pass

    assert best_learner(cp.AllPartitions()) is best_learner(Hyperplanes()) is cp.Halving
    assert best_learner(cp.Linear(2)) is best_learner(cp.Linear(49)) is cp.ClusterFunctional
    assert best_learner(cp.Parity(), cp.Noisy("1/2")) is cp.ClusterFunctional
    assert best_learner(cp.HalfSpaces(), cp.Noisy(1)) is cp.ClusterHalfSpaces
    with pytest.raises(WrongClass, match="handles HalfSpaces") as refusal:
        best_learner(cp.HalfSpaces(), cp.Noisy("1/2"))
    served = set(str(refusal.value).partition("one of the classes ")[2].split(", "))
    assert served >= {"hyperplanes", "intervals", "linear", "parity"} and "rectangles" not in served


def test_two_defaults_for_one_class_are_an_error(monkeypatch):
    monkeypatch.delattr(cp.ClusterHyperplanes, "is_default")
    with pytest.raises(TypeError, match="ClusterHyperplanes and ClusterPolynomial each claim"):
        best_learner(cp.Hyperplanes())


@dataclass(frozen=True)
class Lenient(cp.Contract):
    def quorum(self, size):
        return 1


class Noisier(cp.Noisy):
    def quorum(self, size):
        return max(1, super().quorum(size) - 1)


@pytest.mark.parametrize("contract", [Lenient(), Noisier(1), Noisier("3/4")])
@pytest.mark.parametrize("concepts", [cp.Parity(), cp.Intervals(), cp.AllPartitions()])
def test_another_kind_of_contract_is_refused_by_name(concepts, contract):
    with pytest.raises(
        WrongClass, match=re.escape(f"under {contract!r}; use the truthful contract") + "$"
    ):
        best_learner(concepts, contract)


def test_another_kind_of_contract_gets_the_learner_with_claims_under_it(monkeypatch):
    declared = cp.claims(cp.Intervals(), contract=Lenient())
    monkeypatch.setattr(cp.ClusterNoisyIntervals, "__clusterproof_claims__", (declared,))
    assert best_learner(cp.Intervals(), Lenient()) is cp.ClusterNoisyIntervals


def test_claims_under_one_parameter_make_no_default_for_another(monkeypatch):
    declared = cp.claims(cp.Intervals(), contract=Noisier("3/4"))
    monkeypatch.setattr(cp.ClusterNoisyIntervals, "__clusterproof_claims__", (declared,))
    with pytest.raises(WrongClass):
        best_learner(cp.Intervals(), Noisier("1/2"))


def test_choosing_a_learner_loads_no_library_that_only_others_need():
    script = (
        "import sys, clusterproof as cp; cp.best_learner(cp.Intervals()); "
        "sys.exit(bool({'networkx', 'flint', 'clusterproof.proofs'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
