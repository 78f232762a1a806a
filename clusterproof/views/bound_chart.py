"""The layout of the plot of queries against size."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 52, 424, 24, 226
# Past this count, the small sizes would crowd into one corner of a linear scale.
_LINEAR_UP_TO = 24


@dataclass(frozen=True)
class Scale:
    """Counts up to `top`, laid out from `start` to `end`."""

    top: int
    start: int
    end: int
    logarithmic: bool

    def place(self, count: int) -> float:
        """Where the count goes. One below the scale goes at its start."""
        if self.logarithmic:
            part = math.log(max(count, 1)) / math.log(self.top)
        else:
            part = max(count, 0) / self.top
        return round(self.start + part * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """The places and the labels of a few round counts."""
        if not self.logarithmic:
            step = 1 if self.top <= 8 else 2 if self.top <= 14 else 5
            return [(self.place(n), str(n)) for n in range(0, self.top + 1, step)]
        decades = int(math.log10(self.top))
        leads = (1, 2, 5) if decades < 2 else (1, 3) if decades < 3 else (1,)
        return [
            (self.place(count), f"{count:,}" if power < 5 else f"1e{power}")
            for power in range(0, decades + 1, decades // 7 + 1)
            for lead in leads
            if (count := lead * 10**power) <= self.top
        ]


class Mark(NamedTuple):
    """The longest game found at about this m, and the bound that was claimed for that game."""

    m: int
    queries: int
    bound: int


class Chart(NamedTuple):
    """The games to plot, and the two scales."""

    sizes: list[Mark]
    x: Scale
    y: Scale

    def diagonal(self) -> list[tuple[float, float]]:
        """The ends of the line queries = m, which a learner gets by only following merges."""
        return [(self.x.place(n), self.y.place(n)) for n in (1, min(self.x.top, self.y.top))]


def bound_chart(scope: Mapping[str, Any]) -> Chart | None:
    """The chart of a result's scope, if it measured a bound."""
    bound = scope.get("bound")
    if not isinstance(bound, Mapping) or not bound.get("by_size"):
        return None
    sizes = [Mark(row["m"], row["queries"], row["bound"]) for row in bound["by_size"]]
    widest = max(size.m for size in sizes)
    highest = max(max(size.queries, size.bound, 1) for size in sizes)
    logarithmic = max(widest, highest) > _LINEAR_UP_TO
    x = Scale(widest + 1 + widest // 8, LEFT, RIGHT, logarithmic)
    return Chart(sizes, x, Scale(highest + 1 + highest // 8, BOTTOM, TOP, logarithmic))
