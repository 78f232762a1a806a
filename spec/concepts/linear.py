"""Linear functionals over finite fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterproof.spec.algebra.closures import Closure
from clusterproof.spec.algebra.finite_fields import Field, field
from clusterproof.spec.algebra.row_reduction import Rows, vectors
from clusterproof.spec.concepts.concept_class import ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.with_generator import WithGenerator
from clusterproof.spec.errors import InputError, WrongClass, whole
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import PointArray, Points
from clusterproof.spec.support.step_budget import StepBudget

MAX_SEARCH = 200_000
# On this many points, trying every partition is quick: there are 877.
_FEW_POINTS = 7
# Listing more functionals than this would keep a person waiting.
_QUICK_FUNCTIONALS = 2**12


@dataclass(frozen=True, repr=False, eq=False)
class Linear(WithGenerator):
    """Points lie in GF(q)^n, and the clusters are the level sets of v ↦ x·v for a secret x."""

    name = "linear"
    meaning = "the clusters are the level sets of one linear functional"
    dims = range(1, 4401)
    points_are_words = True

    q: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "q", field(whole("q", self.q, 2)).q)

    @property
    def field(self) -> Field:
        """GF(q)."""
        return field(self.q)

    @property
    def parameters(self) -> Mapping[str, Any]:
        return {"q": self.q}

    @property
    def slug(self) -> str:
        return "parity" if self.q == 2 else f"linear_{self.q}"

    @property
    def implied_k(self) -> int:
        return self.q

    @property
    def coordinates_below(self) -> int:
        return self.q

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Linear) and other.q == self.q

    def __hash__(self) -> int:
        return hash(self.q)

    def __repr__(self) -> str:
        return "Parity()" if self.q == 2 else f"Linear({self.q})"

    def validate(self, points: Points, k: int) -> None:
        if isinstance(points, PointArray):
            array = np.asarray(points)
            values: Iterable[Any] = (array.min().item(), array.max().item())
        else:
            values = set().union(*points)
        for value in values:
            if not isinstance(value, int) or not 0 <= value < self.q:
                index = next(i for i, point in enumerate(points) if value in point)
                raise InputError(
                    f"point {index} has the coordinate {value}, which is not in GF({self.q}); "
                    f"use whole numbers from 0 to {self.q - 1}"
                )

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        if len(target) > self.q:
            return False
        # The secret vanishes on differences within a cluster, and must tell the clusters apart.
        space = vectors(self.field)
        rows = space.pack(points)
        within = space.sub(rows, rows.take(target.leaders, axis=0))
        heads, _ = space.eliminate(np.concatenate([within, rows[target.heads]]), len(rows))
        return _separable(self.field, space.unpack(heads, len(points[0])))

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        # Functionals that differ by a scalar have the same level sets. Other coincidences are
        # common only for large q, where a few points leave few partitions.
        columns = _column_basis(self.field, self.field.array(points))
        functionals = (self.q ** len(columns) - 1) // (self.q - 1) + 1
        if functionals > limit:
            if len(points) <= _FEW_POINTS:
                return super().targets(points, k, limit)
            raise self.too_many(limit)
        return map(Partition.from_labels, _projective_span(self.field, columns, len(points)))

    def quick_to_list(self, size: Size) -> bool:
        # Even at q = 2, an exponent past the limit's bit length is past the limit.
        exponent = min(size.dim, size.m - 1, _QUICK_FUNCTIONALS.bit_length())
        if self.q**exponent > _QUICK_FUNCTIONALS:
            return size.m <= _FEW_POINTS
        return super().quick_to_list(size)

    def forced_merges(self, points: Points) -> Closure:
        space = vectors(self.field)
        rows = space.pack(points)

        def cosets(together: Partition) -> Partition:
            within = space.sub(rows, rows.take(together.leaders, axis=0))
            remainders, _ = space.eliminate(np.concatenate([within, rows]), len(rows))
            return Partition.from_labels(map(tuple, remainders.tolist()))

        return cosets

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        rows = random_elements(rng, self.field, m, dim)
        return rows, self.field.dot(rows, random_elements(rng, self.field, 1, dim)[0])


class Parity(Linear):
    """Points are bit vectors, and the clusters are the two values of a secret parity."""

    def __init__(self) -> None:
        super().__init__(2)


def field_of(concepts: ConceptClass) -> Field:
    """The field of a linear class, for a learner that works on no other."""
    if not isinstance(concepts, Linear):
        raise WrongClass(f"this learner needs Parity() or Linear(q), not {concepts!r}")
    return concepts.field


def rank(gf: Field, points: Points) -> int:
    """The dimension spanned by the differences of the points."""
    space = vectors(gf)
    rows = space.pack(points)
    return space.eliminate(space.sub(rows, rows[0]), len(rows))[1]


def random_elements(rng: Dice, gf: Field, m: int, dim: int) -> Rows:
    """An m × dim array of uniform elements."""
    count = m * dim
    if gf.q == 2:
        octets = np.frombuffer(rng.randbytes(-(-count // 8)), dtype=np.uint8)
        return np.unpackbits(octets, count=count).view(np.int8).reshape(m, dim)
    if gf.q > 2**16:
        return gf.array([rng.randrange(gf.q) for _ in range(count)]).reshape(m, dim)
    blocks = [min(2**22, count - start) for start in range(0, count, 2**22)]
    words = (np.frombuffer(rng.randbytes(4 * size), dtype="<u4") for size in blocks)
    return np.concatenate([gf.array(block % gf.q) for block in words]).reshape(m, dim)


def _column_basis(gf: Field, rows: Rows) -> list[Rows]:
    """A basis of the value vectors (x·v − x·v₀ for each point v) of all functionals x."""
    space = vectors(gf)
    columns = space.pack(gf.sub(rows, rows[0]).T)
    basis = []
    while (columns := columns[columns.any(axis=1)]).size:
        basis.append(space.unpack(np.ascontiguousarray(columns[:1]), len(rows))[0])
        columns = space.modulo(columns, columns[0])
    return basis


def _projective_span(gf: Field, basis: list[Rows], m: int) -> Iterator[Rows]:
    """Zero, and one vector from each line of the span."""
    span = np.zeros((1, m), dtype=gf.dtype)
    yield span[0]
    for count, vector in enumerate(basis, 1):
        yield from gf.add(span, vector)
        if count < len(basis):
            span = np.concatenate([gf.add(span, gf.mul(vector, c)) for c in range(gf.q)])


def _separable(gf: Field, rows: Rows) -> bool:
    """Whether some functional takes a different value on each row."""
    count = len(rows)
    if len(set(map(tuple, rows.tolist()))) < count:
        return False
    # Each pair rules out one hyperplane of functionals, and q hyperplanes never cover the space.
    if count * (count - 1) // 2 <= gf.q:
        return True
    basis = _column_basis(gf, rows)
    if len(basis) == count - 1:
        return True
    # Choose the basis vectors' coefficients in turn. Rows that the remaining vectors treat alike
    # keep their difference, so they must differ already.
    alike = [np.zeros(count, dtype=np.intp)]
    for vector in reversed(basis[1:]):
        alike.append(Partition.from_labels(zip(alike[-1], vector, strict=True)).leaders)
    pending = [(0, np.zeros(count, dtype=gf.dtype), 0)]
    refusal = (
        f"could not tell in {MAX_SEARCH:,} steps whether one functional separates {count} clusters"
    )
    budget = StepBudget(MAX_SEARCH, refusal=refusal)
    while pending:
        budget.spend(1)
        level, before, c = pending.pop()
        if c + 1 < (gf.q if before.any() else 2):
            pending.append((level, before, c + 1))
        values = gf.add(before, gf.mul(basis[level], c))
        if len(set(zip(alike[-1 - level].tolist(), values.tolist(), strict=True))) == count:
            if level + 1 == len(basis):
                return True
            pending.append((level + 1, values, 0))
    return False
