"""Clopper and Pearson's confidence bounds, which hold for any number of trials."""

from __future__ import annotations

from bisect import bisect_left
from math import exp, fsum, lgamma, log

#: Bounds are rounded outwards to multiples of 1 / GRID.
GRID = 10_000


def _at_most(hits: int, trials: int, chance: float) -> float:
    """The binomial probability of no more than so many hits."""
    return fsum(
        exp(
            lgamma(trials + 1)
            - lgamma(i + 1)
            - lgamma(trials - i + 1)
            + i * log(chance)
            + (trials - i) * log(1 - chance)
        )
        for i in range(hits + 1)
    )


def _ceiling(hits: int, trials: int, risk: float) -> int:
    """The least chance, in steps of the grid, that is too high to give so few hits."""
    steps = range(1, GRID)
    return 1 + bisect_left(steps, True, key=lambda s: _at_most(hits, trials, s / GRID) <= risk)


def difference_interval(
    first: int, second: int, trials: int, confidence: float
) -> tuple[float, float]:
    """An interval for the difference of two chances, from the hits of each in so many trials."""
    risk = (1 - confidence) / 4  # each chance may be too high or too low

    def most(ours: int, theirs: int) -> int:
        return _ceiling(ours, trials, risk) + _ceiling(trials - theirs, trials, risk) - GRID

    return -most(second, first) / GRID, most(first, second) / GRID
