"""What a teacher can say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from clusterproof.spec.partition import Cluster, Partition


@dataclass(frozen=True, slots=True)
class Accept:
    """The proposal is the target."""


@dataclass(frozen=True, slots=True)
class Split:
    """`cluster` holds points of more than one target cluster."""

    cluster: Cluster


@dataclass(frozen=True, slots=True)
class Merge:
    """`first` and `second` belong together. The teacher may name them in either order."""

    first: Cluster
    second: Cluster


#: What a learner can hear. Code that tells the kinds apart ends in `assert_never`, so that mypy
#: lists every place that a new kind has to be taught to.
Rejection = Split | Merge
Reply = Accept | Rejection


def named_clusters(reply: Reply) -> tuple[Cluster, ...]:
    """The clusters that the reply speaks of, in its order."""
    match reply:
        case Merge(first, second):
            return first, second
        case Split(cluster):
            return (cluster,)
        case Accept():
            return ()
        case _:
            assert_never(reply)


def is_well_formed(reply: Reply, proposal: Partition) -> bool:
    """Whether the reply names distinct clusters of the proposal. It may still be untrue."""
    if isinstance(reply, Merge):
        return reply.first != reply.second and reply.first in proposal and reply.second in proposal
    return all(map(proposal.__contains__, named_clusters(reply)))


def named_points(reply: Reply) -> tuple[int, ...]:
    """One point of each cluster that the reply names, which with the proposal identifies it."""
    return tuple([next(iter(cluster)) for cluster in named_clusters(reply)])


def reply_naming(proposal: Partition, points: Sequence[int]) -> Reply:
    """The inverse of `named_points`: no point accepts, one splits and two merge."""
    if len(points) == 2:
        return Merge(proposal.cluster_of(points[0]), proposal.cluster_of(points[1]))
    return Split(proposal.cluster_of(points[0])) if points else Accept()
