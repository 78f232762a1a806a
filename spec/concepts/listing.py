"""Listing a class's targets by a search that gives up after a stated effort."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.errors import TooLarge

State = TypeVar("State")

MAX_STEPS = 500_000


def leaves(
    concepts: ConceptClass,
    root: State,
    branches: Callable[[State], Iterable[State] | None],
    cost: int,
) -> Iterator[State]:
    """The states whose `branches` are None, depth first. Each state counts as `cost` steps."""
    pending, steps = [root], 0
    while pending:
        state, steps = pending.pop(), steps + cost
        if steps > MAX_STEPS:
            raise TooLarge(
                f"listing the targets of {concepts!r} on these points takes more than "
                f"{MAX_STEPS:,} steps, the limit; use fewer points or a smaller k"
            )
        if (children := branches(state)) is None:
            yield state
        else:
            pending += children
