"""Boolean points, and sets of indices as the bits of an integer or of an array of words."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.errors import InputError
from clusterproof.spec.points import Points

Flags = NDArray[np.bool_]
Words = NDArray[np.uint64]


def require_boolean(points: Points, needed_by: object) -> None:
    """Raise `InputError` unless every coordinate is 0 or 1."""
    array = np.asarray(points)
    if len(strays := np.argwhere((array != 0) & (array != 1))):
        index, axis = strays[0].tolist()
        raise InputError(
            f"point {index} has the coordinate {points[index][axis]!s:.40}, and {needed_by!r} "
            "takes only 0 and 1; encode each feature as bits"
        )


def literals(points: Points) -> Flags:
    """Whether each point (a column) satisfies x₁ … xₙ, and then ¬x₁ … ¬xₙ (the rows)."""
    true = np.asarray(points, dtype=bool).T
    return np.concatenate([true, ~true])


def to_bitset(flags: Flags) -> int:
    """The integer whose bit i is `flags[i]`."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def to_flags(bitset: int, count: int) -> Flags:
    """The lowest `count` bits."""
    octets = np.frombuffer(bitset.to_bytes(-(-count // 8), "little"), dtype=np.uint8)
    return np.unpackbits(octets, count=count, bitorder="little").view(bool)


def to_words(bitset: int, count: int) -> Words:
    """The bitset as `count` words of 64 bits, lowest first."""
    return np.frombuffer(bitset.to_bytes(8 * count, "little"), dtype="<u8")


def rows_to_words(flags: NDArray[np.bool_ | np.integer]) -> Words:
    """Each row of zeros and ones as the words of a bitset."""
    octets = np.packbits(flags, axis=1, bitorder="little")
    words = np.zeros((len(octets), -(-octets.shape[1] // 8)), dtype="<u8")
    words.view(np.uint8)[:, : octets.shape[1]] = octets
    return words
