"""Coordinates replaced by their order, which is all that intervals and boxes depend on."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Number, Points

# Decimals have few denominators. With more than this, even their common multiple is slow to find.
_FEW_DENOMINATORS = 100


def ranks(points: Points) -> Indices:
    """Row a gives each point's position among the distinct values on axis a, exactly."""
    array = np.asarray(points)
    # NumPy makes floats of some mixtures of large integers, so only an integer array is believed.
    if array.dtype.kind in "iu":
        return np.array([np.unique(axis, return_inverse=True)[1] for axis in array.T])
    return np.array([_exact_ranks(axis) for axis in zip(*points, strict=True)], dtype=np.intp)


def _exact_ranks(axis: Sequence[Number]) -> list[int]:
    """Sorts and hashes integers in place of the fractions, which are slow at both."""
    ratios = [x.as_integer_ratio() for x in axis]
    denominators = {d for _, d in ratios}
    if len(denominators) <= _FEW_DENOMINATORS and (scale := math.lcm(*denominators)) < 2**64:
        scaled = [n * (scale // d) for n, d in ratios]
        order = {value: rank for rank, value in enumerate(sorted(set(scaled)))}
        return list(map(order.__getitem__, scaled))
    # The first 64 binary places settle all but the closest pairs.
    keys = {(n, d): ((n << 64) // d, x) for (n, d), x in zip(ratios, axis, strict=True)}
    position = {ratio: rank for rank, ratio in enumerate(sorted(keys, key=keys.__getitem__))}
    return list(map(position.__getitem__, ratios))


def extents(rows: Indices, labels: Indices) -> tuple[Indices, Indices]:
    """The least and the greatest rank of each label on each axis: its bounding box, as a column."""
    shape = len(rows), int(labels.max()) + 1
    lows, highs = np.full(shape, len(labels), dtype=np.intp), np.zeros(shape, dtype=np.intp)
    for row, low, high in zip(rows, lows, highs, strict=True):
        np.minimum.at(low, labels, row)
        np.maximum.at(high, labels, row)
    return lows, highs


def halvings(count: int) -> int:
    """⌈log₂ count⌉, in integers: how often `count` things can be halved."""
    return (count - 1).bit_length()
