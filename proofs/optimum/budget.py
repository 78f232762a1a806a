"""The limits on a search for the optimum."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass


class Spent(Exception):
    """The budget ran out. All that was settled before still stands."""


@dataclass(slots=True)
class Budget:
    """Counted steps, each of about a microsecond, and a time by `time.monotonic`.

    A step counts `weight` times, since it takes longer and keeps more on wider bitsets.
    """

    weight: int = 1
    limit: float = math.inf
    deadline: float = math.inf
    used: int = 0

    def spend(self, steps: int) -> None:
        """Count the steps that are about to be taken, or raise `Spent`."""
        used = self.used + steps * self.weight
        if used > self.limit or time.monotonic() > self.deadline:
            raise Spent
        self.used = used
