"""Each class's targets as formulas. `inside[i][c]` says that point i lies in cluster c.

That each point lies in exactly one cluster is given. A cluster may be empty.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, pairwise
from typing import Any

from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Real,
    Term,
    all_of,
    any_of,
    between,
    constant,
    constants,
    implies,
    parity,
    total,
)
from clusterproof.spec.algebra.affine_flats import Vector, homogeneous
from clusterproof.spec.algebra.bitsets import literals
from clusterproof.spec.algebra.coordinate_ranks import ranks
from clusterproof.spec.algebra.finite_fields import Field
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.concepts.boxes import Boxes
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.concepts.explicit import Explicit
from clusterproof.spec.concepts.half_spaces import HalfSpaces
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.points import Points

Inside = Sequence[Sequence[Bool]]
Formulas = Callable[[Points, int, Inside], Iterable[Bool]]

#: The part of its usual effort that the symbolic teacher gets where sampling does about as well.
LITTLE = 0.1


@dataclass(frozen=True)
class Encoding:
    """`formulas` can hold just when `inside` is a target.

    `gain` scales the effort that `check` spends here, and `weight` the work of a given size.
    `ordered` says that the clusters may be taken in order of first appearance.
    """

    formulas: Formulas
    gain: float = 1
    weight: float = 1
    ordered: bool = True

    def slots(self, m: int, k: int) -> int:
        """How many clusters `inside` has. In order, m points leave all after the m-th empty."""
        return min(k, m) if self.ordered else k

    def bulk(self, size: Size) -> float:
        """Roughly how much work a problem of this size is."""
        k = self.slots(size.m, size.k)
        return self.weight * size.m * k * (size.dim + k)


def encoding_of(concepts: ConceptClass) -> Encoding | None:
    """The class's encoding. A subclass inherits it unless it has changed `contains`."""
    own: Any = concepts
    for owner in type(concepts).__mro__:
        if "symbolic_targets" in vars(owner):
            return Encoding(own.symbolic_targets, ordered=False)
        if owner in _BUILT_IN:
            return _BUILT_IN[owner](concepts)
        if "contains" in vars(owner):
            break
    return None


def _clusters(inside: Inside) -> Iterator[Sequence[Bool]]:
    return zip(*inside, strict=True)


def _boxes(points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """On each axis, whether the box starts by each value, and whether it reaches each value."""
    rows = ranks(points).tolist()
    for c, members in enumerate(_clusters(inside)):
        within: list[list[Bool]] = [[] for _ in points]
        for axis, row in enumerate(rows):
            started = constants(f"started{c}_{axis}_", Bool, max(row) + 1)
            reached = constants(f"reached{c}_{axis}_", Bool, max(row) + 1)
            yield from (implies(low, high) for low, high in pairwise(started))
            yield from (implies(high, low) for low, high in pairwise(reached))
            for conditions, rank in zip(within, row, strict=True):
                conditions += started[rank], reached[rank]
        yield from (member == all_of(each) for member, each in zip(members, within, strict=True))


def _disjunctions(points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """Whether each literal is in each cluster's disjunction."""
    satisfied = literals(points).T.tolist()
    for c, members in enumerate(_clusters(inside)):
        chosen = constants(f"literal{c}_", Bool, len(satisfied[0]))
        for member, true in zip(members, satisfied, strict=True):
            yield member == any_of(compress(chosen, true))


def _hyperplanes(points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """Each cluster's equation. The one that says 1 = 0 gives an empty cluster."""
    vectors = list(map(homogeneous, points))
    for c, members in enumerate(_clusters(inside)):
        equation = constants(f"coefficient{c}_", Real, len(vectors[0]))
        yield any_of(coefficient != 0 for coefficient in equation)
        for member, vector in zip(members, vectors, strict=True):
            yield member == (_height(equation, vector) == 0)


def _half_spaces(points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """The first cluster's inequality. On finitely many points, either side may be closed."""
    equation = constants("coefficient", Real, len(points[0]) + 1)
    for point, row in zip(points, inside, strict=True):
        yield row[0] == (_height(equation, homogeneous(point)) >= 0)


def _height(equation: Sequence[Real], vector: Vector) -> Real:
    return total(x * a for x, a in zip(vector, equation, strict=True) if x)


def _linear(gf: Field, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    """The secret and each cluster's value, as digits: a product is linear in them over GF(p)."""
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


def _explicit(concepts: Explicit, points: Points, k: int, inside: Inside) -> Iterator[Bool]:
    yield any_of(
        all_of(row[label] for row, label in zip(inside, target.labels, strict=True))
        for target in concepts.targets(points, k, 0)
    )


def in_order(inside: Inside) -> Iterator[Bool]:
    """Clusters are numbered by first appearance, which spares the solver their k! renamings."""
    yield inside[0][0]
    for c in range(1, len(inside[0]) - 1):
        opened = any_of([])
        for i, row in enumerate(inside):
            yield implies(row[c + 1], opened)
            before, opened = opened, constant(f"opened{i}_{c}", Bool)
            yield opened == before | row[c]


# At least half the targets of a linear class expose a wrong join, and a list can be sampled evenly.
_BUILT_IN: dict[type, Callable[[Any], Encoding]] = {
    AllPartitions: lambda _: Encoding(lambda *_: (), LITTLE),
    Boxes: lambda _: Encoding(_boxes),
    Disjunctions: lambda _: Encoding(_disjunctions),
    Explicit: lambda c: Encoding(partial(_explicit, c), LITTLE, 1 + len(c.partitions) / 50),
    HalfSpaces: lambda _: Encoding(_half_spaces, weight=2),
    Hyperplanes: lambda _: Encoding(_hyperplanes, weight=3),
    Linear: lambda c: Encoding(partial(_linear, c.field), LITTLE, (c.q - 1).bit_length() ** 2),
}
