"""Closing a partition under what a class implies: points that must then share a cluster too."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.points import Points

#: Given a partition that refines the target, a coarser one that does too. None if no target can.
Closure = Callable[[Partition], Partition | None]
#: Given points of one target cluster, all that it must hold. None if no cluster can hold them.
Hull = Callable[[list[int]], list[int] | None]


def joined(partition: Partition, groups: Iterable[Iterable[int]]) -> Partition:
    """The partition with the clusters that meet each group of points united."""
    leaders = partition.leaders.copy()
    for group in groups:
        heads = leaders.take(list(group))
        leaders[np.isin(leaders, heads)] = heads.min()
    return Partition.from_key(leaders.tobytes())


def hull_closure(points: Points, hull: Hull = lambda cluster: cluster) -> Closure:
    """Join equal points, then let each merged cluster take in its hull, until none grows."""

    def closure(merged: Partition) -> Partition | None:
        together = Partition.from_labels(points)
        pending = [cluster for cluster in merged.lists() if len(cluster) > 1]
        seen: set[Cluster] = set()
        while pending:
            hulls = list(map(hull, pending))
            if None in hulls:
                return None
            seen.update(map(frozenset, pending))
            together = joined(together, filter(None, hulls))
            grown = {together.cluster_of(cluster[0]) for cluster in pending}
            pending = list(map(sorted, grown - seen))
        return together

    return closure
