"""Gaussian elimination over a finite field, one pivot at a time on all rows at once.

FLINT reduces only whole matrices, over prime fields only, and copying many rows into it takes
longer than reducing them here.
"""

from __future__ import annotations

from bisect import insort
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.algebra.bitsets import rows_to_words
from clusterproof.spec.algebra.finite_fields import Field
from clusterproof.spec.points import Points

Rows = NDArray[Any]


class Vectors:
    """Arrays with a vector in each row. A pivot costs O(mn) operations on m rows of length n."""

    def __init__(self, field: Field) -> None:
        self.field = field

    def pack(self, points: Points) -> Rows:
        """One row a point."""
        return self.field.array(points)

    def unpack(self, rows: Rows, dim: int) -> Rows:
        """The rows as field elements, one a coordinate."""
        return rows

    def sub(self, rows: Rows, other: Rows) -> Rows:
        """The differences."""
        difference: Rows = self.field.sub(rows, other)
        return difference

    def modulo(self, rows: Rows, vector: Rows) -> Rows:
        """The rows less the multiple of a non-zero `vector` that clears its first coordinate."""
        field, pivot = self.field, vector.nonzero()[0][0]
        unit = field.mul(vector, field.inverse(vector[pivot]))
        remainders: Rows = field.sub_mul(rows, rows[:, pivot, None], unit)
        return remainders

    def eliminate(self, rows: Rows, count: int) -> tuple[Rows, int]:
        """The rows after the first `count`, modulo the span of those, and the span's dimension."""
        rank = 0
        while count:
            if rows[0].any():
                rows, count, rank = self.modulo(rows[1:], rows[0]), count - 1, rank + 1
            else:
                nonzero = np.flatnonzero(rows[:count].any(axis=1))
                rows, count = np.concatenate([rows[nonzero], rows[count:]]), len(nonzero)
        return rows, rank


class BitVectors(Vectors):
    """GF(2), with 64 coordinates to a word."""

    def pack(self, points: Points) -> Rows:
        return rows_to_words(np.asarray(points, dtype=np.uint8))

    def unpack(self, rows: Rows, dim: int) -> Rows:
        bits = np.unpackbits(rows.view(np.uint8), axis=1, count=dim, bitorder="little")
        return self.field.array(bits)

    def sub(self, rows: Rows, other: Rows) -> Rows:
        return rows ^ other

    def modulo(self, rows: Rows, vector: Rows) -> Rows:
        word = vector.nonzero()[0][0]
        bits = vector.item(word)
        pivot = np.uint64(bits & -bits)  # the lowest bit that is set
        change: Rows = ((rows[:, word, None] & pivot) != 0) * vector
        change ^= rows
        return change


def vectors(field: Field) -> Vectors:
    """The fastest representation for this field."""
    return BitVectors(field) if field.q == 2 else Vectors(field)


def with_bit_vector(basis: tuple[int, ...], new: int) -> tuple[int, ...]:
    """The reduced echelon basis over GF(2), ascending, of the span of such a basis and `new`.

    Each vector is an int whose highest bit is its pivot. This is for callers that cannot afford
    even one call into NumPy.
    """
    for old in basis:
        if new ^ old < new:  # it has the pivot of `old`
            new ^= old
    if not new:
        return basis
    reduced = [old ^ new if old ^ new < old else old for old in basis]
    insort(reduced, new)
    return tuple(reduced)
