"""Points with exact coordinates."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from itertools import chain
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.algebra.exact_numbers import TOO_BIG, exact
from clusterproof.spec.errors import InputError

Number = int | Fraction
Point = tuple[Number, ...]
Points = Sequence[Point]

# Past this many coordinates, an integer array is not turned into tuples until they are read.
_EAGER_CELLS = 200_000


class PointArray(Sequence[Point]):
    """Many integer points, kept as one array and read as tuples."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array.astype(np.uint8) if array.dtype == bool else array.copy(order="C")
        self._array.flags.writeable = False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._array, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self._array)

    @overload
    def __getitem__(self, index: int) -> Point: ...
    @overload
    def __getitem__(self, index: slice) -> Points: ...
    def __getitem__(self, index: int | slice) -> Point | Points:
        rows = self._array[index].tolist()
        return tuple(map(tuple, rows)) if isinstance(index, slice) else tuple(rows)

    def __iter__(self) -> Iterator[Point]:
        return chain.from_iterable(self[i : i + 1024] for i in range(0, len(self), 1024))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PointArray):
            return np.array_equal(self._array, other._array)
        return isinstance(other, tuple) and tuple(self) == other

    def __hash__(self) -> int:
        return hash(tuple(self))


def as_points(rows: Any) -> Points:
    """Copy rows of numbers (lists or a NumPy array) into exact points of one dimension."""
    if isinstance(rows, PointArray):
        return rows
    if hasattr(rows, "__array__"):
        rows = np.asarray(rows)
        if rows.ndim == 2 and rows.size and rows.dtype.kind in "iub":
            packed = PointArray(rows)
            return packed if rows.size > _EAGER_CELLS else packed[:]
    if not _is_row(rows):
        raise InputError(f"points must be a list of rows of numbers; got {reprlib.repr(rows)}")
    points = tuple(_as_point(index, row) for index, row in enumerate(rows))
    if not points or not points[0]:
        raise InputError("give at least one point, with at least one coordinate")
    for index, point in enumerate(points):
        if len(point) != len(points[0]):
            raise InputError(
                f"the points are ragged: point {index} has {len(point)} coordinates and point 0 "
                f"has {len(points[0])}; give every point the same number"
            )
    return points


def _is_row(row: object) -> bool:
    return isinstance(row, Iterable) and not isinstance(row, str | bytes | Mapping | Set)


def _as_point(index: int, row: Any) -> Point:
    if type(row) not in (tuple, list) and not _is_row(row):
        raise InputError(
            f"point {index} is {reprlib.repr(row)}, not a row of coordinates; "
            "write points as [[0, 1], [1, 1]], or [[3], [5]] on a line"
        )
    try:
        return tuple([x if type(x) is int and abs(x) < TOO_BIG else exact(x) for x in row])
    except InputError as error:
        raise type(error)(f"point {index}: {error}") from None
