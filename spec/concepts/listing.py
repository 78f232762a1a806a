"""Listing a class's targets by a search that gives up after a stated effort."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.support.step_budget import StepBudget

State = TypeVar("State")

MAX_STEPS = 500_000


def listing_budget(concepts: str, limit: int) -> StepBudget:
    """So many steps for listing the targets of the class with this name."""
    refusal = (
        f"listing the targets of {concepts} on these points takes more than {limit:,} steps, the "
        "limit; use fewer points or a smaller k"
    )
    return StepBudget(limit, refusal=refusal)


def leaves(
    concepts: ConceptClass,
    root: State,
    branches: Callable[[State], Iterable[State] | None],
    cost: int,
) -> Iterator[State]:
    """The states whose `branches` are None, depth first. Each state counts as `cost` steps."""
    pending, budget = [root], listing_budget(repr(concepts), MAX_STEPS)
    while pending:
        budget.spend(cost)
        state = pending.pop()
        if (children := branches(state)) is None:
            yield state
        else:
            pending += children
