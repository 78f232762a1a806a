"""Affine flats in any dimension, over any field. The empty flat has dimension −1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any

import flint

from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Term, implies
from clusterproof.proofs.kernel.values import SampleOf
from clusterproof.spec.algebra.affine_flats import Vector, primitive
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.problem import Problem
from clusterproof.spec.values import flats as sample


class Flat(Term):
    """A flat."""


inside = Function("inside", [Flat, Flat], Bool)
meet = Function("meet", [Flat, Flat], Flat)
dim = Function("dim", [Flat], Int)

#: A rational flat, as the reduced echelon basis of its homogeneous vectors. This is worked out
#: with FLINT, and shares nothing with the flats that the learners compute with.
Span = tuple[Vector, ...]


def span(vectors: Iterable[Vector]) -> Span:
    """The flat that these homogeneous vectors span."""
    if not (rows := list(map(list, vectors))):
        return ()
    reduced, _, rank = flint.fmpz_mat(rows).rref()
    return tuple(primitive(list(map(int, row))) for row in reduced.tolist()[:rank])


def is_span(value: Any) -> bool:
    """Whether it is a flat in its one form, so that equal flats compare equal."""
    return isinstance(value, tuple) and span(value) == value


def spanned_by(vectors: Sequence[Vector], most: int) -> SampleOf:
    """The flats that are spanned by at most so many of these vectors."""
    subsets = (some for count in range(most + 1) for some in combinations(vectors, count))
    return SampleOf(dict.fromkeys(map(span, subsets)), is_span)


def orthogonal_to(vectors: Iterable[Vector], length: int) -> Span:
    """The equations of a flat from its vectors, or its vectors from its equations."""
    kernel, nullity = flint.fmpz_mat([*map(list, vectors), [0] * length]).nullspace()
    return span(tuple(map(int, row)) for row in kernel.transpose().tolist()[:nullity])


@lru_cache(1 << 16)
def includes(F: Span, vectors: tuple[Vector, ...]) -> bool:
    """Whether the vectors all lie in F."""
    return span([*F, *vectors]) == F


def _meet(F: Span, G: Span) -> Span:
    if not F or not G:
        return ()
    length = len(F[0])
    common = orthogonal_to([*orthogonal_to(F, length), *orthogonal_to(G, length)], length)
    # Parallel flats meet only at infinity, where the last coordinate is zero.
    return common if any(vector[-1] for vector in common) else ()


MEANINGS: dict[Any, Any] = {
    inside: lambda F, G: includes(G, F),
    meet: lru_cache(1 << 16)(_meet),
    dim: lambda F: len(F) - 1,
}


def sample_meanings(problem: Problem) -> dict[Any, Any]:
    """The meanings among the flats that a problem's points span, which keep the same laws."""
    return {
        inside: lambda F, G: G.includes(F),
        meet: lambda F, G: sample.Flat.through(problem, F.points & G.points),
        dim: lambda F: F.dim,
    }


def small_flats() -> Iterator[Structure]:
    """The flats that are spanned by points of a 3 × 2 grid, and by five corners of a cube."""
    for points in (list(product(range(3), (0, 1))), list(product((0, 1), repeat=3))[:5]):
        yield Structure({Flat: spanned_by([(*point, 1) for point in points], 4)}, MEANINGS)
        problem = Problem(points, AllPartitions(), 1)
        yield Structure({Flat: sample.Flat.every(problem)}, sample_meanings(problem))


FLATS = Theory("flats", small_flats)


@FLATS.axiom
def reflexive(F: Flat) -> Bool:
    """F ⊆ F."""
    return inside(F, F)


@FLATS.axiom
def transitive(E: Flat, F: Flat, G: Flat) -> Bool:
    """If E ⊆ F and F ⊆ G, then E ⊆ G."""
    return implies(inside(E, F) & inside(F, G), inside(E, G))


@FLATS.axiom
def proper_subflat(F: Flat, G: Flat) -> Bool:
    """If F ⊆ G, then F = G or dim F < dim G."""
    return implies(inside(F, G), (F == G) | (dim(F) < dim(G)))


@FLATS.axiom
def meet_means(E: Flat, F: Flat, G: Flat) -> Bool:
    """The intersection of two flats is a flat: E ⊆ meet(F, G) exactly when E ⊆ F and E ⊆ G."""
    return inside(E, meet(F, G)) == (inside(E, F) & inside(E, G))
