"""The span of some differences of points, in a form that is equal exactly when the spans are."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Protocol

import numpy as np

from clusterproof.spec.algebra.row_reduction import BitVectors, Rows, Vectors


class Span(Protocol):
    """An immutable subspace. `basis` is its reduced echelon basis."""

    @property
    def basis(self) -> tuple[Hashable, ...]: ...

    def extended(self, a: int, b: int) -> Span:
        """The span with point a − point b added."""


class _Words(dict[int, int]):
    """Packed points as ints, each converted when it is first needed."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def __missing__(self, index: int) -> int:
        return self.setdefault(index, int.from_bytes(self._rows[index].tobytes()))


class _BitSpan:
    """Over GF(2), with each vector an int."""

    __slots__ = ("_words", "basis")

    def __init__(self, words: _Words, basis: tuple[int, ...]) -> None:
        self._words, self.basis = words, basis

    def extended(self, a: int, b: int) -> Span:
        new = self._words[a] ^ self._words[b]
        for old in self.basis:
            if new ^ old < new:
                new ^= old
        if not new:
            return self
        basis = [old ^ new if old ^ new < old else old for old in self.basis]
        basis.append(new)
        basis.sort()
        return _BitSpan(self._words, tuple(basis))


class _FieldSpan:
    """Over any field. The basis is worked out only if it is asked for."""

    def __init__(self, space: Vectors, rows: Rows, pairs: tuple[tuple[int, int], ...]) -> None:
        self._space, self._rows, self._pairs = space, rows, pairs

    def extended(self, a: int, b: int) -> Span:
        return _FieldSpan(self._space, self._rows, (*self._pairs, (a, b)))

    @property
    def basis(self) -> tuple[Hashable, ...]:
        ends = np.array(self._pairs, dtype=np.intp).reshape(-1, 2)
        field = self._space.field
        rows = field.sub(self._rows[ends[:, 0]], self._rows[ends[:, 1]])
        for index in range(len(rows)):
            if (row := rows[index]).any():
                rows = self._space.modulo(rows, row)
                rows[index] = field.mul(row, field.inverse(row[row.nonzero()[0][0]]))
        return tuple(sorted(filter(any, map(tuple, rows.tolist()))))


def zero_span(space: Vectors, rows: Rows) -> Span:
    """The span of no differences of these packed points."""
    if isinstance(space, BitVectors):
        return _BitSpan(_Words(rows), ())
    return _FieldSpan(space, rows, ())
