"""The classes whose formulas are linear in a real equation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from clusterproof.proofs.checking.engines.symbolic.class_encodings import Inside, encodes
from clusterproof.proofs.kernel.terms import (
    Bool,
    Real,
    any_of,
    constants,
    total,
)
from clusterproof.spec.algebra.affine_flats import Vector, homogeneous
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.points import Points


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
