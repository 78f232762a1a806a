"""An axis cut into slabs, and the halvings that it takes to find a boundary on it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

import numpy as np

from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.partition import Indices

#: Ascending ranks, from 0 to the number of distinct values. A slab runs from one up to the next.
Cuts = tuple[int, ...]


def uncut(row: Indices) -> Cuts:
    """One slab for all these ranks."""
    return 0, int(row.max()) + 1


def slab_of(cuts: Cuts, rank: int) -> range:
    """The ranks in the slab that holds this one."""
    at = bisect_right(cuts, rank)
    return range(cuts[at - 1], cuts[at])


def median(slab: range) -> int:
    """Where to cut a slab so that neither side has more than half its ranks, rounded up."""
    return slab[len(slab) // 2]


def with_cuts(cuts: Iterable[int], *more: int) -> Cuts:
    """These cuts too."""
    return tuple(sorted({*cuts, *more}))


def slab_numbers(cuts: Cuts, row: Indices) -> Indices:
    """The slab of each of these ranks."""
    edges = np.array(cuts)
    return np.arange(len(cuts) - 1).repeat(edges[1:] - edges[:-1]).take(row)


def halvings_left(cuts: Cuts, wanted: Iterable[int]) -> int:
    """The most halvings that it can take until each of the `wanted` cuts is made."""
    return sum(halvings(len(slab_of(cuts, cut))) for cut in set(wanted).difference(cuts))
