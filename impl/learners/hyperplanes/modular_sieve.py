"""Ruling out crowded flats, modulo a prime and for many points at once.

Divide the vectors into so few blocks that a subspace which holds many of them must hold more than
its dimension from some one block. Those are dependent, so only the subspaces through a dependent
set within a block need be counted, and points in general position have no such sets. With b blocks
and n vectors, finding those in subspaces of dimension r takes O(b · (n/b)^r) steps, and not O(n^r).
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from clusterproof.impl.learners.hyperplanes.mod_prime import (
    PRIME,
    Residues,
    cancel,
    inverses,
    random_matrix,
    times,
)
from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.partition import Indices
from clusterproof.spec.support.step_budget import StepBudget

_STEPS_PER_NUMPY_CALL = 300
# About the most pairs of vectors to hold in memory at once.
_CHUNK = 2**16


def candidate_sets(vectors: Residues, dim: int, wanted: int, budget: StepBudget) -> list[Indices]:
    """Sets of rows, one of which includes any `wanted` rows that span at most `dim` dimensions."""
    found: dict[bytes, Indices] = {}
    seen: set[bytes] = set()

    def search(remainders: Residues, dim_left: int) -> None:
        # These are all the vectors modulo a subspace, which may gain `dim_left` more dimensions.
        outside = remainders.any(axis=1)
        missing = wanted - len(vectors) + int(outside.sum())
        if missing > 0 and not dim_left:
            return
        if missing <= dim_left:
            # With a dimension left for each vector that is missing, any would do.
            rows = np.arange(len(vectors)) if dim_left else np.flatnonzero(~outside)
            found[rows.tobytes()] = rows
            return
        for seeds in _seeds(remainders, np.flatnonzero(outside), dim_left, missing, budget):
            size = seeds.shape[1]
            while len(seeds):
                # A step is about 8 entries of the vectors, or 4 of the seeds.
                budget.spend((_STEPS_PER_NUMPY_CALL + vectors.size // 8 + len(seeds) // 4) * size)
                reduced = _modulo(remainders, seeds[0])
                inside = ~reduced.any(axis=1)
                seeds = seeds[~inside.take(seeds).all(axis=1)]  # the others span the same
                if (key := np.packbits(inside).tobytes()) not in seen:
                    seen.add(key)
                    search(reduced, dim_left - size)

    search(vectors, dim)
    return list(found.values())


def _modulo(vectors: Residues, rows: Indices) -> Residues:
    """The vectors modulo the span of these rows of theirs."""
    for row in rows.tolist():
        by = vectors[row]
        column = by.argmax()
        vectors = cancel(vectors, vectors[:, column, None], by, by[column])
    return vectors


def _seeds(
    vectors: Residues, rows: Indices, dim: int, wanted: int, budget: StepBudget
) -> Iterator[Indices]:
    """Arrays of independent sets of rows. A subspace with `wanted` of the rows includes one set."""
    blocks = (wanted - 1) // dim
    block_size = -(-len(rows) // blocks)
    subsets = blocks * sum(math.comb(block_size, size + 1) for size in range(dim))
    budget.spend(dim * _STEPS_PER_NUMPY_CALL + subsets)
    block_of = np.arange(len(rows)) % blocks
    order = block_of.argsort(kind="stable")
    rows = rows.take(order)
    # A projection keeps every dependence, and dim + 1 coordinates seldom add one.
    projected = times(vectors.take(rows, axis=0), random_matrix(vectors.shape[1], dim + 1))
    return _dependent(np.empty((blocks, 0), dtype=np.intp), block_of.take(order), rows, projected.T)


def _dependent(
    chosen: Indices, group: Indices, rows: Indices, vectors: Residues
) -> Iterator[Indices]:
    """The ways to extend each group's `chosen` rows so that their span takes in another of its own.

    Column j of `vectors` is row `rows[j]`, modulo the rows `chosen[group[j]]`. `group` ascends.
    """
    if len(vectors) == 2:
        parallel = _maybe_parallel(group, *vectors)
        yield np.column_stack([chosen[group[parallel]], rows[parallel]])
        return
    # Each column in turn is chosen too, and the later ones of its group become a new group.
    later = group.searchsorted(group, side="right") - np.arange(len(group)) - 1
    chunk_starts = np.flatnonzero(np.diff(later.cumsum() // _CHUNK)) + 1
    for firsts in np.split(np.arange(len(group)), chunk_starts):
        sizes = later.take(firsts)
        new_group = np.arange(len(firsts)).repeat(sizes)
        group_starts = sizes.cumsum() - sizes
        seconds = np.arange(len(new_group)) + (firsts + 1 - group_starts).take(new_group)
        a, b = vectors.take(firsts.take(new_group), axis=1), vectors.take(seconds, axis=1)
        reduced = cancel(b[1:], b[0], a[1:], a[0])
        extended = np.column_stack([chosen[group.take(firsts)], rows.take(firsts)])
        if (zero := ~reduced.any(axis=0)).any():
            done = np.unique(new_group[zero])
            yield extended[done]
            kept = ~np.isin(new_group, done)
            new_group, seconds, reduced = new_group[kept], seconds[kept], reduced[:, kept]
        yield from _dependent(extended, new_group, rows.take(seconds), reduced)


def _maybe_parallel(group: Indices, x: Residues, y: Residues) -> Flags:
    """Which vectors (x, y) have the slope of another in their group, by one sort."""
    slopes = np.where(x, y * inverses(np.maximum(x, 1)) % PRIME, PRIME)
    keys = group * (PRIME + 1) + slopes
    ordered = np.sort(keys)
    # A vector that the projection has sent to zero could be parallel to any other.
    flags: Flags = (x | y) == 0
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        flags |= np.isin(keys, repeated)
    return flags
