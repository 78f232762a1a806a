"""Dropping the coordinates that a set of vectors does not need."""

from __future__ import annotations

from typing import Any

from clusterproof.spec.algebra.affine_flats import Vector


def in_own_span(vectors: list[Vector]) -> list[Vector]:
    """The vectors, less each coordinate that the earlier ones determine. Dependences are kept."""
    import flint

    width = len(vectors[0])
    # Usually a few of the vectors span everything.
    for some in (vectors[:: 1 + len(vectors) // (4 * width)], vectors):
        matrix: Any = flint.fmpz_mat(some)
        if matrix.rank() == width:
            return vectors
    echelon, _, rank = matrix.rref()
    pivots = [next(j for j in range(width) if echelon[i, j]) for i in range(rank)]
    return [tuple([vector[j] for j in pivots]) for vector in vectors]
