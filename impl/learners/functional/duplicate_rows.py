"""Finding the equal rows of an integer array, with one sort of one word a row.

`np.unique` would make a large game of `ClusterFunctional` three to five times as slow.
"""

from __future__ import annotations

import random
from functools import cache

import numpy as np

from clusterproof.spec.algebra.row_reduction import Rows
from clusterproof.spec.partition import Indices

# Up to this many rows, a dict is quicker than a sort.
_FEW = 150


def repeats(rows: Rows) -> tuple[Indices, Indices]:
    """The rows that equal an earlier row, and for each the first row that it equals."""
    if len(rows) <= _FEW or rows.dtype == object:
        return _by_dict(rows)
    copies, originals = _by_fingerprint(rows)
    # A fingerprint only suggests equality. Rows that merely share one are compared exactly.
    equal = (rows.take(copies, axis=0) == rows.take(originals, axis=0)).all(axis=1)
    if equal.all():
        return copies, originals
    rest = copies[~equal]
    later, earlier = _by_dict(rows[rest])
    return np.append(copies[equal], rest[later]), np.append(originals[equal], rest[earlier])


def _by_fingerprint(rows: Rows) -> tuple[Indices, Indices]:
    """Sorts fingerprints with the row's index in their low bits, which is quicker than argsort."""
    index_bits = np.uint64((1 << len(rows).bit_length()) - 1)
    keys = _fingerprints(rows)
    keys &= ~index_bits
    keys |= np.arange(len(rows), dtype=np.uint64)
    keys.sort()
    same_as_next = ((keys[1:] ^ keys[:-1]) <= index_bits).nonzero()[0]
    starts_a_run = np.diff(same_as_next, prepend=-2) > 1
    run_starts = np.maximum.accumulate(np.where(starts_a_run, same_as_next, 0))
    copies, originals = (keys.take(at) & index_bits for at in (same_as_next + 1, run_starts))
    return copies.astype(np.intp), originals.astype(np.intp)


def _by_dict(rows: Rows) -> tuple[Indices, Indices]:
    seen: dict[object, int] = {}
    keys = rows[:, 0].tolist() if rows.shape[1] == 1 else map(tuple, rows.tolist())
    first = np.array(list(map(seen.setdefault, keys, range(len(rows)))), dtype=np.intp)
    later = (first != np.arange(len(rows))).nonzero()[0]
    return later, first.take(later)


def _fingerprints(rows: Rows) -> Rows:
    """A multiplicative hash of each row, modulo 2^64, whose high bits are the good ones."""
    if rows.shape[1] == 1:
        return np.asarray(rows[:, 0].astype(np.uint64, copy=False) * _weights(1)[0])
    # Half words, since sums of multiples of a word's top bits would cancel.
    parts = rows.view(np.uint32) if rows.itemsize == 8 else rows
    weights = _weights(parts.shape[1])
    sums: Rows = np.einsum("ij,j->i", parts, weights, dtype=np.uint64, casting="unsafe")
    return sums


@cache
def _weights(count: int) -> Rows:
    rng = random.Random(0)
    return np.array([rng.getrandbits(64) | 1 for _ in range(count)], dtype=np.uint64)
