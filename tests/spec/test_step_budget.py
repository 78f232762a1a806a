import pytest

from clusterproof.spec.errors import TooLarge
from clusterproof.spec.support import step_budget
from clusterproof.spec.support.step_budget import BudgetSpent, StepBudget


def test_it_allows_exactly_its_limit_and_does_not_count_what_it_refuses():
    budget = StepBudget(2)
    budget.spend(1.5)
    with pytest.raises(BudgetSpent) as stopped:
        budget.spend(0.75)
    budget.spend(0.5)
    assert budget.used == 2
    assert not isinstance(stopped.value, TooLarge)


def test_a_refusal_is_raised_as_too_large():
    with pytest.raises(TooLarge, match="use fewer points"):
        StepBudget(1, refusal="use fewer points").spend(2)


def test_it_stops_at_its_deadline(monkeypatch):
    monkeypatch.setattr(step_budget.time, "monotonic", iter([100, 104, 106]).__next__)
    budget = StepBudget(seconds=5)
    budget.spend(1)
    with pytest.raises(BudgetSpent):
        budget.spend(1)
    monkeypatch.undo()
