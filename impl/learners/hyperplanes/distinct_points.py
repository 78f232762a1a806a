"""The distinct points of a problem, in coordinates that suit exact geometry on many at once."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

import flint
import numpy as np
from numpy.typing import NDArray

from clusterproof.impl.learners.hyperplanes.mod_prime import random_matrix, residues, times
from clusterproof.spec.algebra.affine_flats import (
    Flat,
    Vector,
    all_homogeneous,
    homogeneous,
    in_own_span,
)
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points

# Coordinates that do not fit a machine word are worth trying to shorten.
_WORD_BITS = 64


class DistinctPoints:
    """Distinct homogeneous `vectors` that span Q^(dim + 1), with every incidence of the points.

    Point i is `vectors[index[i]]`. `dim` is below the problem's if its points lie in a proper flat.
    """

    def __init__(self, points: Points) -> None:
        vectors = all_homogeneous(points)
        equal = Partition.from_labels(vectors)
        self.index: Indices = equal.heads.searchsorted(equal.leaders)
        self.vectors = _shortest(list(map(vectors.__getitem__, equal.heads.tolist())))
        self.dim = len(self.vectors[0]) - 1
        self.bits = _bits(self.vectors)
        self.exact: NDArray[Any] = np.array(self.vectors, dtype=object)
        self.residues = residues(self.exact)
        for shared in (self.index, self.exact, self.residues):
            shared.flags.writeable = False

    def __len__(self) -> int:
        return len(self.vectors)

    def on(self, flat: Flat, among: Indices) -> Indices:
        """Those of these points that lie in the flat. One equation modulo the prime sifts them."""
        if not flat.equations:
            return among
        equations = np.array(flat.equations, dtype=object)
        mixed = times(random_matrix(1, len(equations))[0], residues(equations))
        near = among[times(self.residues.take(among, axis=0), mixed) == 0]
        found: Indices = near[(self.exact.take(near, axis=0) @ equations.T == 0).all(axis=1)]
        return found


def _bits(vectors: Sequence[Vector]) -> int:
    return max(map(abs, chain.from_iterable(vectors))).bit_length()


def _shortest(vectors: list[Vector]) -> list[Vector]:
    """The vectors in coordinates of their own span: some of the given ones, or barycentric ones."""
    plain = in_own_span(vectors)
    if _bits(plain) <= _WORD_BITS:
        return plain
    # Barycentric coordinates forget the origin and the units, which is where length often lies.
    # They cost more than they save on points that are long for another reason, so try a few first.
    few = 2 * len(plain[0])
    if _bits(_barycentric(vectors[:few])) >= _bits(plain[:few]):
        return plain
    return min(plain, _barycentric(vectors), key=_bits)


def _barycentric(vectors: list[Vector]) -> list[Vector]:
    """Each point as an affine combination of the first independent ones."""
    affine: Any = flint.fmpq_mat([[flint.fmpq(x, v[-1]) for x in v] for v in vectors])
    echelon, rank = affine.transpose().rref()
    return [
        homogeneous(tuple([Fraction(int(x.p), int(x.q)) for x in weights[1:rank]]))
        for weights in echelon.transpose().tolist()
    ]
