"""Listing the ways to put points on k hyperplanes."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from clusterproof.spec.algebra.affine_flats import Flat, Vector, homogeneous
from clusterproof.spec.concepts.listing import listing_budget
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

MAX_SEARCH = 200_000
# After this many steps, the size of the whole search is estimated from a sample of each level.
_PATIENCE = 1000
_SAMPLE = 50


class _Node(NamedTuple):
    """The clusters of the first few points, and the hull of each cluster."""

    labels: tuple[int, ...]
    hulls: tuple[Flat, ...]


def placements(points: Points, k: int) -> Iterator[Partition]:
    """Place the distinct points one at a time, abandoning a branch once it leaves the class.

    Raises `TooLarge` once the search has taken, or is plainly going to take, `MAX_SEARCH` steps.
    """
    vectors = list(map(homogeneous, points))
    distinct = list(dict.fromkeys(vectors))
    pending, budget = [_Node((), ())], listing_budget("Hyperplanes()", MAX_SEARCH)
    while pending:
        node = pending.pop()
        if len(node.labels) == len(distinct):
            label_of = dict(zip(distinct, node.labels, strict=True))
            yield Partition.from_labels(map(label_of.get, vectors))
            continue
        children, steps = _expand(distinct, k, node)
        pending += children
        budget.spend(steps)
        if budget.used - steps < _PATIENCE <= budget.used and _hopeless(distinct, k):
            budget.spend(MAX_SEARCH)  # which refuses at once


def _hopeless(distinct: list[Vector], k: int) -> bool:
    """Whether a sample of the search suggests that it is well past the limit."""
    rng, level, weight, total = random.Random(0), [_Node((), ())], 1.0, 0.0
    while level := [node for node in level if len(node.labels) < len(distinct)]:
        if len(level) > _SAMPLE:
            weight *= len(level) / _SAMPLE
            level = rng.sample(level, _SAMPLE)
        expanded = [_expand(distinct, k, node) for node in level]
        total += weight * sum(steps for _, steps in expanded)
        if total > 1.5 * MAX_SEARCH:
            return True
        level = [child for children, _ in expanded for child in children]
    return False


def _expand(distinct: list[Vector], k: int, node: _Node) -> tuple[list[_Node], int]:
    """The nodes after the next choice, and the steps taken to find them."""
    labels, hulls = list(node.labels), node.hulls
    # A point that one hull holds has no choice, and a point that two hold has no place.
    while len(labels) < len(distinct):
        vector = distinct[len(labels)]
        if len(holding := [at for at, hull in enumerate(hulls) if hull.holds(vector)]) != 1:
            break
        labels += holding
    steps = 1 + len(labels) // 32
    if len(labels) == len(distinct):
        return [_Node(tuple(labels), hulls)], steps
    children = []
    options = (*hulls, Flat.hull((), len(vector) - 1)) if len(hulls) < k else hulls
    for label, hull in enumerate(() if holding else options):
        if len(hull.equations) > 1:
            grown = hull.through([vector])
            others = (v for v, at in zip(distinct, labels, strict=False) if at != label)
            if not any(map(grown.holds, others)):
                after = (*hulls[:label], grown, *hulls[label + 1 :])
                children.append(_Node((*labels, label), after))
    return children, steps
