"""Ruling out crowded flats, modulo a prime and for many points at once.

Deal the vectors into so few hands that a subspace which holds many of them must hold more than its
dimension from some one hand. Those are dependent, so only the subspaces through a dependent set
within a hand need be counted, and points in general position have no such sets.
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
    mixer,
    times,
)
from clusterproof.spec.partition import Indices
from clusterproof.spec.step_budget import StepBudget

# The steps that a call into NumPy is worth, and the most vectors to hold at once.
_CALL = 300
_CHUNK = 2**16


def suspects(vectors: Residues, room: int, wanted: int, budget: StepBudget) -> list[Indices]:
    """Sets of rows, one of which includes any `wanted` rows that span at most `room` dimensions."""
    found: dict[bytes, Indices] = {}
    seen: set[bytes] = set()

    def search(rest: Residues, room: int) -> None:
        # `rest` is every vector modulo a subspace, which may still gain `room` dimensions.
        outside = rest.any(axis=1)
        missing = wanted - len(rest) + int(outside.sum())
        if not room or missing <= room:
            if room or missing <= 0:
                rows = np.arange(len(rest)) if room else np.flatnonzero(~outside)
                found[rows.tobytes()] = rows
            return
        for seeds in _seeds(rest, np.flatnonzero(outside), room, missing, budget):
            while len(seeds):
                budget.spend((_CALL + rest.size // 8 + len(seeds) // 4) * seeds.shape[1])
                less = _modulo(rest, seeds[0])
                inside, left = ~less.any(axis=1), room - seeds.shape[1]
                seeds = seeds[~inside.take(seeds).all(axis=1)]
                if (key := np.packbits(inside).tobytes()) not in seen:
                    seen.add(key)
                    search(less, left)

    search(vectors, room)
    return list(found.values())


def _modulo(vectors: Residues, rows: Indices) -> Residues:
    for row in rows.tolist():
        by = vectors[row]
        lead = by.argmax()
        vectors = cancel(vectors, vectors[:, lead, None], by, by[lead])
    return vectors


def _seeds(
    vectors: Residues, rows: Indices, room: int, wanted: int, budget: StepBudget
) -> Iterator[Indices]:
    """Independent sets of rows, such that a subspace with `wanted` of the rows includes one."""
    hands = (wanted - 1) // room
    size = -(-len(rows) // hands)
    budget.spend(room * _CALL + hands * sum(math.comb(size, r + 1) for r in range(room)))
    hand = np.arange(len(rows)) % hands
    order = hand.argsort(kind="stable")
    rows = rows.take(order)
    mixed = times(vectors.take(rows, axis=0), mixer(vectors.shape[1], room + 1))
    return _dependent(np.empty((hands, 0), dtype=np.intp), hand.take(order), rows, mixed.T)


def _dependent(
    chosen: Indices, group: Indices, rows: Indices, vectors: Residues
) -> Iterator[Indices]:
    """Each column of `vectors` is one of `rows`, modulo the rows `chosen` for its group."""
    if len(vectors) == 2:
        x, y = vectors
        keys = group * (PRIME + 1) + np.where(x, y * inverses(np.maximum(x, 1)) % PRIME, PRIME)
        # A vector that the mixing has lost could be parallel to any other.
        ordered, doubtful = np.sort(keys), (x | y) == 0
        if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
            doubtful |= np.isin(keys, repeated)
        yield np.column_stack([chosen[group[doubtful]], rows[doubtful]])
        return
    later = group.searchsorted(group, side="right") - np.arange(len(group)) - 1
    cuts = np.flatnonzero(np.diff(later.cumsum() // _CHUNK)) + 1
    for firsts in np.split(np.arange(len(group)), cuts):
        counts = later.take(firsts)
        owner = np.arange(len(firsts)).repeat(counts)
        second = np.arange(len(owner)) + (firsts + 1 - counts.cumsum() + counts).take(owner)
        a, b = vectors.take(firsts.take(owner), axis=1), vectors.take(second, axis=1)
        less = cancel(b[1:], b[0], a[1:], a[0])
        longer = np.column_stack([chosen[group.take(firsts)], rows.take(firsts)])
        if (zero := ~less.any(axis=0)).any():
            done = np.unique(owner[zero])
            yield longer[done]
            kept = ~np.isin(owner, done)
            owner, second, less = owner[kept], second[kept], less[:, kept]
        yield from _dependent(longer, owner, rows.take(second), less)
