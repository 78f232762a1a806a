"""Growing flats along the tangents of the degree-k forms that vanish on all that is known.

Let V be those forms. It holds P, the product of the hyperplanes' own forms, and at a point p of the
sample ∇P(p) is a non-zero multiple of the form of p's hyperplane. So the tangent flat
{q : ∇f(p)·q = 0 for every f in V} lies inside that hyperplane, and V may be made to vanish on it.

Once no tangent flat is larger than its point's element, the elements are components of the zero set
of V. By Bézout's inequality an i-flat then holds at most k^i of them: the pigeonhole step, with no
search. A merge gives a flat on which V did not vanish, so it lowers dim V.
"""

from __future__ import annotations

import math
from functools import cached_property, reduce
from typing import Any

import flint
import numpy as np
from numpy.typing import NDArray

from clusterproof.impl.learners.hyperplanes.known_flats import KnownFlats
from clusterproof.impl.learners.hyperplanes.mod_prime import (
    PRIME,
    Residues,
    random_matrix,
    ranks,
    residues,
    times,
)
from clusterproof.impl.learners.hyperplanes.polynomials import (
    derivatives,
    exponents,
    gradients,
    veronese,
)
from clusterproof.spec.algebra.affine_flats import Flat, Vector
from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.partition import Indices

#: The limits on N, the number of monomials, and on the work: N³ × the bits of a monomial's value.
#: Work past the usual is done only when nothing else would keep the bounds.
MAX_MONOMIALS = 1000
USUAL_WORK, MAX_WORK = 10**10, 10**12
#: With fewer forms than dimensions, every point has a tangent flat, and its numbers are very long.
#: Past this N, such a flat is followed only if it leads to another element.
THOROUGH_MONOMIALS = 100
# N points in general position determine V, and a few more make up for those that are not.
_SPARE_POINTS = 8


def affordable(known: KnownFlats, work: int) -> bool:
    """Whether exact linear algebra on the forms is within the limits."""
    degree = _remaining(known)[0]
    count = math.comb(degree + known.distinct.dim, degree)
    return count <= MAX_MONOMIALS and count**3 * degree * known.distinct.bits <= work


def close(known: KnownFlats) -> int:
    """Grow the elements until each is the tangent flat at all of its points. Returns dim V.

    Each pass finds the kernel of a matrix with N columns, in O(N³) operations. It reads only a
    sample of the single points, which is doubled whenever it shows nothing new.
    """
    doublings = 0
    while True:
        if len(known.basis(known.head_of.item(0))) > known.distinct.dim:
            return 0  # one element spans all the points
        degree, flats = _remaining(known)
        monomials, singles = math.comb(degree + known.distinct.dim, degree), known.singles
        if not flats and not len(singles):
            return monomials
        enough = (monomials + _SPARE_POINTS) << doublings
        sample = singles[:: 1 + len(singles) // (2 * enough)]
        forms = _VanishingForms(known, degree, flats, sample)
        if not forms.grow_elements():
            if len(sample) == len(singles):
                return forms.dim
            doublings += 1


def _remaining(known: KnownFlats) -> tuple[int, dict[int, Flat]]:
    """The degree and the flats left, when the hyperplanes found in full are divided out of V."""
    flats = {head: flat for head, flat in known.flats.items() if flat.dim < known.d - 1}
    found = len(known.flats) - len(flats)
    return (known.k - found, flats) if found <= known.k else (0, known.flats)


class _VanishingForms:
    """The forms of one degree that vanish on these flats and these single points."""

    def __init__(
        self, known: KnownFlats, degree: int, flats: dict[int, Flat], singles: Indices
    ) -> None:
        self._known, self._degree, self._flats, self._singles = known, degree, flats, singles
        # A form vanishes on a flat just if it does on this grid of the flat's points.
        grids = [
            exponents(len(flat.basis), degree) @ np.array(flat.basis, dtype=object)
            for flat in flats.values()
        ]
        self._zeros = np.concatenate([known.distinct.exact.take(singles, axis=0), *grids])
        self.dim, self._some_forms = self._modulo_prime()

    @cached_property
    def _basis(self) -> Any:
        """One exact form in each column."""
        return _kernel(flint.fmpz_mat(veronese(self._zeros, self._degree).tolist()))

    def _modulo_prime(self) -> tuple[int, Residues]:
        """dim V, and the residues of enough random forms of V to cut out a point."""
        conditions, dim = len(self._zeros), self._known.distinct.dim
        monomials = math.comb(self._degree + dim, dim)
        if independent := conditions <= monomials:
            values = veronese(residues(self._zeros), self._degree).tolist()
            basis, size = flint.nmod_mat(flint.fmpz_mat(values), PRIME).nullspace()
            independent = size == monomials - conditions
        # Whether to follow tangents sparingly: see `THOROUGH_MONOMIALS`.
        self._sparing = independent and size > 1 and monomials > THOROUGH_MONOMIALS
        # With conditions that are independent modulo the prime, every solution there is the residue
        # of an exact one. The exact ones are long, and are then wanted only if an element can grow.
        if not independent:
            basis, size = flint.nmod_mat(self._basis, PRIME), self._basis.ncols()
        if not (width := min(size, dim)):
            return size, np.zeros((monomials, 0), dtype=np.int64)
        mixed = basis * flint.nmod_mat(random_matrix(basis.ncols(), width).tolist(), PRIME)
        return size, np.array(list(map(int, mixed.entries()))).reshape(monomials, width)

    def grow_elements(self) -> bool:
        """Grow some elements to their tangent flats. False if none of them can grow."""
        known, distinct = self._known, self._known.distinct
        if not self.dim:  # with no forms, a tangent flat is the whole space
            known.grow(0, Flat.hull((), distinct.dim).equations)
            return True
        grown: list[int] = []
        for point in self._promising().tolist():
            head = known.head_of.item(point)
            if head not in known.head_of.take(grown):
                tangent = self._tangent(distinct.exact[point : point + 1])
                if len(tangent) > len(known.basis(head)):
                    known.grow(point, tangent)
                    grown.append(point)
                    if len(grown) >= self.dim * known.k:  # V has surely changed by now
                        break
        return bool(grown)

    def _promising(self) -> Indices:
        """The points whose tangent flat may be larger than their element, modulo the prime."""
        distinct, head_of = self._known.distinct, self._known.head_of
        codimension = np.zeros(len(distinct), dtype=np.intp)
        codimension[self._singles] = distinct.dim
        for head, flat in self._flats.items():
            codimension[head] = len(flat.equations)
        points = codimension.take(head_of).nonzero()[0]
        vectors, heads = distinct.residues.take(points, axis=0), head_of.take(points)
        normals = gradients(vectors, self._some_forms, self._degree)
        normal_ranks = np.concatenate(list(map(ranks, normals)))
        promising = normal_ranks < codimension.take(heads)
        # This compares every pair of points, so it is only for about as many as determine V.
        if promising.any() and self._sparing and len(points) <= 2 * MAX_MONOMIALS:
            dependent = normal_ranks < self.dim  # so there is more to it than too few forms
            promising &= dependent | self._may_reach_others(vectors, heads)
        chosen: Indices = points[promising]
        return chosen

    def _may_reach_others(self, vectors: Residues, heads: Indices) -> Flags:
        """For each point, whether two of its gradients vanish at a point of another element."""
        normals = np.concatenate(list(gradients(vectors, self._some_forms[:, :2], self._degree)))
        meets = heads[:, None] != heads
        for normal in normals.transpose(2, 0, 1):
            meets &= times(normal, vectors.T) == 0
        return np.asarray(meets.any(axis=1))

    def _tangent(self, point: NDArray[Any]) -> list[Vector]:
        """A basis of the tangent flat, exactly: the kernel of the gradients of V at the point."""
        at, factors = derivatives(point.shape[1], self._degree)
        partials = np.zeros((len(at), self._basis.nrows()), dtype=object)
        np.put_along_axis(partials, at, veronese(point, self._degree - 1) * factors, axis=1)
        normals = (flint.fmpz_mat(partials.tolist()) * self._basis).transpose()
        return [tuple(map(int, vector)) for vector in _kernel(normals).transpose().tolist()]


def _kernel(matrix: Any) -> Any:
    """A basis of the vectors that the matrix sends to zero, one in each column, in lowest terms."""
    basis, size = matrix.nullspace()
    if not size:
        return flint.fmpz_mat(basis.nrows(), 0)
    vectors = basis.transpose().tolist()[:size]
    divisors = [reduce(flint.fmpz.gcd, vector) for vector in vectors]
    lowest = [[x // by for x in vector] for vector, by in zip(vectors, divisors, strict=True)]
    return flint.fmpz_mat(lowest).transpose()
