"""What the generators share: awkward values, cuts, axes and orders."""

from __future__ import annotations

from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.concepts.concept_class import Labelled
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.points import Number

# 2 to this power stays well inside the limit on digits.
_MAX_EXPONENT = 600


def hard_axis(rng: Dice, count: int) -> list[Number]:
    """`count` ascending numbers: uneven, exponentially spread, in tight pairs or around zero."""
    values: list[Number]
    match rng.randrange(8):
        case 0:  # halving the range, not the values, peels off one at a time
            base = rng.choice((2, 2, 3, 10))
            values = list(accumulate(base ** min(i, _MAX_EXPONENT) for i in range(count)))
            if rng.chance(0.3):
                values = [Fraction(x, values[-1]) for x in values]
        case 1:  # only exact arithmetic tells the two of a pair apart
            scale, start = rng.magnitude(), rng.randrange(2)
            values = [i // 2 * (scale + 1) + i % 2 for i in range(start, start + count)]
            if rng.chance(0.5):
                values = [Fraction(x, scale) for x in values]
        case 2:  # across the place where a machine's number wraps or starts to skip
            start = rng.magnitude() - rng.randrange(count)
            values = list(range(start, start + count))
        case 3:  # an outlier drags the mean away from the median
            values = [*range(count - 1), count + rng.magnitude()]
        case _:
            values = rng.axis(count)
    if rng.chance(0.2):
        zero = rng.choice(values)
        values = [x - zero for x in values]
    return [-x for x in reversed(values)] if rng.chance(0.25) else values


def hard_cuts(rng: Dice, count: int, wanted: int) -> list[int]:
    """Up to `wanted` places, ascending, among `count` values. Cut c comes before value c."""
    if count < 2:
        return []
    middle = count // 2
    match rng.randrange(5):
        case 0:
            places = [1, count - 1, middle - 1, middle, middle + 1, 2, count - 2]
            cuts = rng.sample(places, min(wanted, len(places)))
        case 1:  # a run of clusters with one value each
            start = rng.randrange(1, count)
            cuts = list(range(start, start + wanted))
        case 2:  # far apart and odd, so that halving finds each on its own, and last
            cuts = [(2 * i + 1) * count // (2 * wanted) | 1 for i in range(wanted)]
        case _:
            cuts = rng.sample(range(1, count), min(wanted, count - 1))
    return sorted({cut for cut in cuts if 0 < cut < count})


def hard_axes(rng: Dice, dim: int, count: int) -> list[int]:
    """Up to `count` of the axes, to be the ones that matter: the first, the last or any."""
    count = min(count, dim)
    window = rng.choice((range(count), range(dim - count, dim), range(dim), range(dim)))
    return rng.sample(window, count)


def rearranged_array(rng: Dice, rows: NDArray[Any], labels: NDArray[Any]) -> Labelled:
    """`Dice.rearranged`, for points that are the rows of an array."""
    moved, relabelled = rng.rearranged(rows.tolist(), labels.tolist())
    return np.array(moved, dtype=rows.dtype), relabelled
