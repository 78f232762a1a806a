"""What could not be judged as it is meant is refused when it is claimed."""

from dataclasses import dataclass

import pytest

import clusterproof as cp
from clusterproof.spec.invariants import Invariant, Pure

LINE = [[0], [1], [2], [3]]


@dataclass(frozen=True)
class Impossible(Invariant):
    pass


class Stricter(Pure):
    pass


@pytest.mark.parametrize("kind", [Invariant, Impossible, Stricter])
def test_an_invariant_without_a_rule_is_refused(kind):
    with pytest.raises(cp.InputError, match="not an invariant that can be judged"):
        cp.claims(cp.Parity(), kind("mine", "2 + 2 = 5"))
    with pytest.raises(cp.InputError, match="not an invariant that can be judged"):
        cp.Claims(cp.Parity(), (kind("mine", "2 + 2 = 5"), *cp.claims(cp.Parity()).invariants))


def test_claims_that_would_hide_a_crash_are_refused():
    with pytest.raises(cp.InputError, match="always claimed"):
        cp.Claims(cp.Parity(), (cp.pure,))


def test_every_invariant_gets_a_name_of_its_own():
    bounds = [cp.queries_at_most(len, name=name) for name in ("a", "a", "a_2")]
    names = [each.name for each in cp.claims(cp.Parity(), *bounds).invariants]
    assert names == ["a", "a_2", "a_2_2", "proposes_partitions", "finishes"]


def test_a_noisy_worst_case_is_not_judged_as_a_truthful_one():
    noisy = cp.Noisy("1/2")
    claim = cp.worst_case(cp.Problem(LINE, cp.Intervals(), 2, contract=noisy), at_most=3)
    assert claim in cp.claims(cp.Intervals(), claim, contract=noisy).invariants
    with pytest.raises(cp.InputError, match=r"pass contract=Noisy\('1/2'\)"):
        cp.claims(cp.Intervals(), claim)


@pytest.mark.parametrize(("rule", "count"), [(lambda t: True, 8), (lambda t: len(t) == 1, 1)])
def test_a_subclass_that_changes_membership_does_not_inherit_the_list_of_targets(rule, count):
    class Changed(cp.Intervals):
        def contains(self, points, k, target):
            return rule(target)

    assert len(cp.Problem(LINE, Changed(), 2).targets()) == count
