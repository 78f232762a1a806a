"""A limit on a search, in counted steps, so that it stops at the same place on every machine."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from clusterproof.spec.errors import TooLarge

#: The share of its steps that a search gets under `quick_refusals`.
QUICK_SHARE = 0.002
_patience = ContextVar("patience", default=1.0)


@contextmanager
def quick_refusals() -> Iterator[None]:
    """Make searches give up early, for a caller with many questions and no need of any one."""
    token = _patience.set(QUICK_SHARE)
    try:
        yield
    finally:
        _patience.reset(token)


class BudgetSpent(Exception):
    """Stops a search whose caller keeps the best result so far. It is no `TooLarge`."""


class StepBudget:
    """Allows `limit` steps, of whatever size the search likes, for at most `seconds` from now.

    A search that has no result until it ends gives a `refusal`, the message of the `TooLarge` that
    is raised when the budget runs out. Without one, `BudgetSpent` is raised.
    """

    def __init__(
        self, limit: float = math.inf, *, seconds: float = math.inf, refusal: str = ""
    ) -> None:
        self.limit, self.used = limit * (_patience.get() if refusal else 1), 0.0
        self.deadline = time.monotonic() + seconds
        self._refusal = refusal

    def spend(self, steps: float) -> None:
        """Count steps that are about to be taken, or raise if they are more than is left."""
        used = self.used + steps
        if used > self.limit or time.monotonic() > self.deadline:
            raise TooLarge(self._refusal) if self._refusal else BudgetSpent
        self.used = used
