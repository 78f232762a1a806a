"""The classes whose formulas are linear equations, over the reals or a finite field."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from clusterproof.proofs.checking.engines.symbolic.class_encodings import LITTLE, Inside, encodes
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Real,
    Term,
    all_of,
    any_of,
    between,
    constants,
    parity,
    total,
)
from clusterproof.spec.algebra.affine_flats import Vector, homogeneous
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.points import Points

# At least half the targets expose a wrong join, so sampling soon meets one.


@encodes(Hyperplanes, weight=lambda _: 3)
def _hyperplanes(_: Hyperplanes, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """Each cluster's equation. The one that says 1 = 0 gives an empty cluster."""
    vectors = list(map(homogeneous, points))
    for c, members in enumerate(zip(*inside, strict=True)):
        equation = constants(f"coefficient{c}_", Real, len(vectors[0]))
        yield any_of(coefficient != 0 for coefficient in equation)
        for member, vector in zip(members, vectors, strict=True):
            yield member == (_height(equation, vector) == 0)


@encodes(HalfSpaces, weight=lambda _: 2)
def _half_spaces(_: HalfSpaces, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """The first cluster's inequality. On finitely many points, either side may be closed."""
    equation = constants("coefficient", Real, len(points[0]) + 1)
    for point, row in zip(points, inside, strict=True):
        yield row[0] == (_height(equation, homogeneous(point)) >= 0)


def _height(equation: Sequence[Real], vector: Vector) -> Real:
    return total(x * a for x, a in zip(vector, equation, strict=True) if x)


@encodes(Linear, gain=LITTLE, weight=lambda concepts: (concepts.q - 1).bit_length() ** 2)
def _linear(concepts: Linear, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """The secret and each cluster's value, as digits: a product is linear in them over GF(p)."""
    gf = concepts.field
    places, digits = [gf.p**i for i in range(gf.e)], list[Any]()

    def element(name: str) -> list[Any]:
        digits.extend(constants(name, Bool if gf.p == 2 else Int, gf.e))
        return digits[-gf.e :]

    def combination(terms: list[tuple[int, Any]]) -> Term:
        if gf.p == 2:
            return parity([any_of([]), *(digit for factor, digit in terms if factor)])
        summed: Int = total(factor * digit for factor, digit in terms)
        return summed % gf.p

    secret = [digit for axis in range(len(points[0])) for digit in element(f"secret{axis}_")]
    levels = [element(f"level{c}_") for c in range(len(inside[0]))]
    for i, (point, row) in enumerate(zip(points, inside, strict=True)):
        images = [int(gf.mul(x, place)) for x in point for place in places]
        value = element(f"value{i}_")
        for digit, place in zip(value, places, strict=True):
            factors = (image // place % gf.p for image in images)
            yield digit == combination(list(zip(factors, secret, strict=True)))
        for member, level in zip(row, levels, strict=True):
            yield member == all_of(a == b for a, b in zip(value, level, strict=True))
    if gf.p > 2:
        yield from (between(0, digit, gf.p) for digit in digits)
