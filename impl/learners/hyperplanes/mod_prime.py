"""Arithmetic modulo one prime, on arrays.

Reducing never raises a rank, so it can show that points are independent, and can only suggest that
they are not. Whatever joins two points is confirmed exactly.
"""

from __future__ import annotations

import random
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.partition import Indices

#: The largest prime below 2^25, so that a sum of `_MAX_TERMS` products of residues fits an int64.
PRIME = 33_554_393
_MAX_TERMS = 2**13
# So few values are inverted more quickly one at a time.
_FEW_INVERSES = 16
Residues = NDArray[np.int64]


def residues(numbers: Any) -> Residues:
    """Rows of exact integers, reduced."""
    return np.array(np.asarray(numbers, dtype=object) % PRIME, dtype=np.int64)


def times(left: Residues, right: Residues) -> Residues:
    """The matrix product."""
    product: Residues = left[..., :_MAX_TERMS] @ right[:_MAX_TERMS] % PRIME
    if len(right) > _MAX_TERMS:
        product = (product + times(left[..., _MAX_TERMS:], right[_MAX_TERMS:])) % PRIME
    return product


@lru_cache(maxsize=256)
def random_matrix(rows: int, columns: int) -> Residues:
    """A seeded matrix with no structure. Multiplying by it seldom lowers a rank needlessly."""
    entries = random.Random(columns).choices(range(1, PRIME), k=rows * columns)
    return np.array(entries, dtype=np.int64).reshape(rows, columns)


def inverses(values: Residues) -> Residues:
    """1 / x for each non-zero x, by Montgomery's trick: 1 / x = y / xy, so pairs share one."""
    if len(values) <= _FEW_INVERSES:
        return np.array([pow(x, -1, PRIME) for x in values.tolist()], dtype=np.int64)
    left, right = np.resize(values, (2, (len(values) + 1) // 2))
    both = inverses(left * right % PRIME)
    return np.concatenate([both * right, both * left])[: len(values)] % PRIME


def cancel(rows: Residues, factors: Residues, pivot_rows: Residues, pivots: Residues) -> Residues:
    """pivots · rows − factors · pivot_rows: many row operations at once, each with its own pivot.

    `Vectors.modulo` has one pivot for all its rows, and spends time on inverting it.
    """
    return (pivots * rows - factors * pivot_rows) % PRIME


def ranks(matrices: Residues) -> Indices:
    """The rank of each matrix in a stack, by Gaussian elimination on all of them at once.

    There is a small matrix for each point, so a call to FLINT for each would be too slow.
    """
    found, each = np.zeros(len(matrices), dtype=np.intp), np.arange(len(matrices))
    while matrices.shape[2]:
        column, rest = matrices[:, :, 0], matrices[:, :, 1:]
        row = column.argmax(axis=1)
        pivot = column[each, row]
        found += pivot > 0
        # Where the column is zero already, a pivot of 1 leaves the rest as it is.
        pivots = np.maximum(pivot, 1)[:, None, None]
        matrices = cancel(rest, column[:, :, None], rest[each, row][:, None, :], pivots)
    return found
