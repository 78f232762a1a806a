"""Linear functionals over finite fields."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from clusterproof.proofs.checking.engines.symbolic.class_encodings import LITTLE, Inside, encodes
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Term,
    all_of,
    any_of,
    between,
    constants,
    parity,
    total,
)
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.points import Points


# At least half the targets expose a wrong join, so sampling soon meets one.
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
