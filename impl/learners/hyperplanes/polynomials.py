"""Homogeneous polynomials of one degree, as vectors of coefficients."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterproof.impl.learners.hyperplanes.mod_prime import PRIME, Residues, times
from clusterproof.spec.partition import Indices

# So many residues fit in a processor's cache.
_CHUNK = 2**18


@cache
def _monomials(variables: int, degree: int) -> dict[tuple[int, ...], int]:
    """The position of each monomial, written as its variables in ascending order."""
    listed = combinations_with_replacement(range(variables), degree)
    return {monomial: position for position, monomial in enumerate(listed)}


@cache
def exponents(variables: int, degree: int) -> NDArray[Any]:
    """One row for each monomial. As points, they determine a form of that degree."""
    rows = [list(map(each.count, range(variables))) for each in _monomials(variables, degree)]
    return np.array(rows, dtype=object)


@cache
def _factors(variables: int, degree: int) -> tuple[Indices, Indices]:
    """Each monomial as one of the degree below, times a variable."""
    lower, monomials = _monomials(variables, degree - 1), _monomials(variables, degree)
    return np.array([lower[m[:-1]] for m in monomials]), np.array([m[-1] for m in monomials])


@cache
def derivatives(variables: int, degree: int) -> tuple[Indices, Residues]:
    """(at, factors): monomial μ of ∂f/∂x_j has the coefficient factors[j, μ] · f[at[j, μ]]."""
    lower, monomials = _monomials(variables, degree - 1), _monomials(variables, degree)
    at = [[monomials[tuple(sorted((*m, j)))] for m in lower] for j in range(variables)]
    return np.array(at), exponents(variables, degree - 1).T.astype(np.int64) + 1


def veronese(vectors: NDArray[Any], degree: int) -> NDArray[Any]:
    """Every monomial's value at each vector: exact for objects, and otherwise modulo `PRIME`."""
    values = np.ones((len(vectors), 1), dtype=vectors.dtype)
    for step in range(1, degree + 1):
        lower, variable = _factors(vectors.shape[1], step)
        values = values.take(lower, axis=1) * vectors.take(variable, axis=1)
        if values.dtype != object:
            values %= PRIME
    return values


def gradients(points: Residues, forms: Residues, degree: int) -> Iterator[Residues]:
    """∂f/∂x_j at each point, indexed [point, j, f], for one chunk of the points at a time."""
    at, factors = derivatives(points.shape[1], degree)
    partials = (forms[at] * factors[:, :, None] % PRIME).transpose(1, 0, 2).reshape(at.shape[1], -1)
    chunk = 1 + _CHUNK // sum(partials.shape)
    for start in range(0, len(points), chunk):
        values = veronese(points[start : start + chunk], degree - 1)
        yield times(values, partials).reshape(len(values), points.shape[1], -1)
