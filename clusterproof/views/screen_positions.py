"""From exact coordinates to places on a screen."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Context
from typing import TypedDict

from clusterproof.spec.points import Number

#: Places run from 0 to this.
SPAN = 10_000
_EXACT_BELOW = 10**12


class Axis(TypedDict):
    """Each point's place, both to scale and by rank, and the values at the two ends."""

    scale: list[int]
    rank: list[int]
    low: str
    high: str


def axis_of(values: Sequence[Number]) -> Axis:
    """One coordinate of the points. It is rounded only after it has been shifted and scaled."""
    ordered = sorted(set(values))
    low, high = ordered[0], ordered[-1]
    if low == high:
        middle = [SPAN // 2] * len(values)
        return Axis(scale=middle, rank=middle, low=number_text(low), high=number_text(low))
    width = high - low
    ranks = {value: rank * SPAN // (len(ordered) - 1) for rank, value in enumerate(ordered)}
    least, most = number_text(low), number_text(high)
    if "≈" in least + most and width * 100 < max(low, -low):  # rounding would hide the difference
        most = f"{least} + {number_text(width)}"
    return Axis(
        scale=[(value - low) * SPAN // width for value in values],
        rank=[ranks[value] for value in values],
        low=least,
        high=most,
    )


def number_text(value: Number) -> str:
    """The number exactly if it is short, and otherwise to four figures, after a ≈."""
    if abs(value.numerator) * value.denominator**2 < _EXACT_BELOW:
        return f"{value.numerator:,}" if value.denominator == 1 else str(value)
    rounded = Context(prec=4).divide(value.numerator, value.denominator)
    return f"≈{rounded.normalize():g}"
