"""The test cases on Boolean points: conjunctions, disjunctions and bounded devices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from clusterproof.proofs.checking.generators.classes.axes import hard_axes, rearranged_array
from clusterproof.proofs.checking.generators.classes.box_figures import hard_figure
from clusterproof.proofs.checking.generators.classes.boxes import BoxCases
from clusterproof.spec.algebra.bitsets import Flags, literals
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.concepts.concept_class import RUNGS, Labelled, Size
from clusterproof.spec.concepts.dice import Dice, below
from clusterproof.spec.concepts.disjunctions import Disjunctions, private_literals, with_literals
from clusterproof.spec.concepts.with_generator import Generator
from clusterproof.spec.hardness.bounded_devices import Devices
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.points import Points


class ConjunctionCases(BoxCases, of=Conjunctions):
    """Boxes of the cube that no single variable parts, or only just."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        points, labels = hard_figure(rng, m, dim, k, 2)
        return rearranged_array(rng, points.astype(np.uint8), labels)

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return _tiny_cubes()

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Learners take time n^k, so many variables go with a small k, and a larger k with few."""
        yield [Size(m, 12, 2) for m in RUNGS]
        yield [Size(m, 6, 3) for m in RUNGS if m <= 257]
        yield [Size(8 + dim // 8, dim, 2) for dim in RUNGS if dim in self.concepts.dims]
        yield [Size(4 * dim, dim, 3) for dim in RUNGS if dim <= 33]
        # The longest terms are needed only when all k clusters are present.
        for dim, k in ((6, 5), (4, 8)):
            yield [Size(m, dim, k) for m in RUNGS if k < m <= 129]

    def box_situations(self, rows: Indices, lows: Indices, highs: Indices) -> Iterator[str]:
        yield from super().box_situations(rows, lows, highs)
        varying, fixed_in_each = rows.any(axis=1), (lows == highs).all(axis=1)
        if lows.shape[1] > 1 and not (varying & fixed_in_each).any():
            yield "clusters that no single variable parts"
        if not varying.all():
            yield "a constant variable"


class DisjunctionCases(Generator[Disjunctions], of=Disjunctions):
    """Clusters that need negated literals or several, among decoy variables."""

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return rearranged_array(rng, *_hard_disjunctions(rng, m, dim, k))

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return _tiny_cubes()

    def ladders(self) -> Iterator[Sequence[Size]]:
        """Many points on few variables, where bounds bite; then many variables, and clusters."""
        yield [Size(m, 12, 2) for m in RUNGS]
        yield [Size(m, 8, 3) for m in RUNGS if m <= 257]
        yield [Size(6, dim, 3) for dim in RUNGS[8:] if dim in self.concepts.dims]
        yield [Size(8 + dim, dim, 3) for dim in RUNGS if dim in self.concepts.dims]
        yield [Size(2 + 4 * k, 2 * k, k) for k in self.concepts.ks]

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        table, n = literals(points), len(points[0])
        private = private_literals(table, target) & table.any(axis=1)
        if len(target) > 1:
            if not table[:n][private[:n]].any(axis=0).all():
                yield "a cluster that needs a negated literal"
            if (private[:n] & private[n:]).any():
                yield "a variable against its negation"
            if table[private].sum(axis=1).max() < np.bincount(target.leaders).max():
                yield "a cluster that needs several literals"
        if not table.any(axis=1).all():
            yield "a constant variable"


class DeviceCases(Generator[Devices[Any]], of=Devices):
    """Few variables only, since membership is decided by search."""

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return ((list(product((0, 1), repeat=dim)), 2) for dim in (1, 2))

    def ladders(self) -> Iterator[Sequence[Size]]:
        return ([Size(m, dim, 2) for m in range(1, 2**dim + 3)] for dim in self.concepts.dims)


def _tiny_cubes() -> Iterator[tuple[Points, int]]:
    """Short sequences on one and two variables, the square, and parts of larger cubes."""
    for m, dim in product((1, 2, 3), (1, 2)):
        for points in product(product((0, 1), repeat=dim), repeat=m):
            if m < 3 or not any(points[0]):
                yield points, min(m, 2)
    for words in ("00 01 10 11", "100 010 001", "011 101 110 111", "110 000 011 100 001"):
        yield from (([tuple(map(int, word)) for word in words.split()], k) for k in (1, 2, 3))
    yield [tuple(map(int, word)) for word in ("1000", "1100", "0110", "0010", "0001")], 3


def _hard_disjunctions(rng: Dice, m: int, dim: int, k: int) -> tuple[Flags, Indices]:
    """Sparse or dense points, with variables that all but decide a cluster."""
    count = k if rng.chance(0.8) else rng.randint(1, k)
    rarity = rng.choice((2, 2, 4, max(2, dim // 2), dim + 1, 4 * dim))
    points = below(rng, rarity, m, dim) == 0
    if rng.chance(0.35):  # copies of a few points, so that only the deciding variables part them
        points = points[below(rng, rng.choice((1, rng.skewed(1, m))), m)]
        if rng.chance(0.4):
            points ^= below(rng, 2 * dim, m, dim) == 0
    if count == 1:
        labels = np.zeros(m, dtype=np.intp)
    elif count > dim or rng.chance(0.12):  # a variable against its negation
        labels = np.array(rng.shares(m, min(2, m)))
        points[:, hard_axes(rng, dim, 1)[0]] = labels
    else:
        labels = np.array(rng.shares(m, min(count, m)))
        axes = hard_axes(rng, dim, rng.choice((count, dim, rng.randint(count, dim))))
        points = with_literals(rng, points, labels, axes, count)
        if rng.chance(0.6):
            _add_decoys(rng, points, labels, sorted(set(range(dim)) - set(axes)))
    return points ^ (below(rng, 2, dim) < rng.randrange(3)), labels


def _add_decoys(rng: Dice, points: Flags, labels: Indices, axes: list[int]) -> None:
    """Make these variables true within one cluster only, but for a single point."""
    for axis in axes:
        points[:, axis] &= labels == labels[rng.randrange(len(labels))]
        points[rng.randrange(len(labels)), axis] = True
