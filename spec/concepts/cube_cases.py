"""Boolean points: the small problems on them, and figures for disjunctions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.concepts.box_cases import below, hard_axes
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Indices
from clusterproof.spec.points import Points

CUBE_DIMS = range(1, 258)

Figure = tuple[Flags, Indices]


def tiny_cubes() -> Iterator[tuple[Points, int]]:
    """Short sequences on one and two variables, the square, and parts of larger cubes."""
    for m, dim in product((1, 2, 3), (1, 2)):
        for points in product(product((0, 1), repeat=dim), repeat=m):
            if m < 3 or not any(points[0]):
                yield points, min(m, 2)
    for words in ("00 01 10 11", "100 010 001", "011 101 110 111", "110 000 011 100 001"):
        yield from (([tuple(map(int, word)) for word in words.split()], k) for k in (1, 2, 3))
    yield [tuple(map(int, word)) for word in ("1000", "1100", "0110", "0010", "0001")], 3


def plain_disjunctions(rng: Dice, m: int, dim: int, k: int) -> Figure:
    """Half the variables are dealt to the clusters, and the rest are noise."""
    count = min(k, m, dim)
    labels = np.array(rng.sample(range(m), m)) % count
    axes = rng.sample(range(dim), max(count, dim // 2))
    points = _with_literals(rng, below(rng, 2, m, dim) == 0, labels, axes, count)
    return points ^ (below(rng, 2, dim) == 0), labels


def hard_disjunctions(rng: Dice, m: int, dim: int, k: int) -> Figure:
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
        points = _with_literals(rng, points, labels, axes, count)
        if rng.chance(0.6):
            _add_decoys(rng, points, labels, sorted(set(range(dim)) - set(axes)))
    return points ^ (below(rng, 2, dim) < rng.randrange(3)), labels


def _with_literals(rng: Dice, points: Flags, labels: Indices, axes: list[int], k: int) -> Flags:
    """Deal `axes` to k clusters. Each point gets one of its own cluster's, and none of another."""
    points[:, axes] &= labels[:, None] == np.arange(len(axes)) % k
    owned = (len(axes) - labels + k - 1) // k
    witnesses = np.take(axes, labels + k * below(rng, owned, len(labels)))
    points[np.arange(len(labels)), witnesses] = True
    return points


def _add_decoys(rng: Dice, points: Flags, labels: Indices, axes: list[int]) -> None:
    """Make these variables true within one cluster only, but for a single point."""
    for axis in axes:
        points[:, axis] &= labels == labels[rng.randrange(len(labels))]
        points[rng.randrange(len(labels)), axis] = True
