"""Intervals on a line, by binary search for their boundaries."""

from __future__ import annotations

from collections.abc import Hashable
from typing import assert_never

import numpy as np

from clusterproof.impl.learners.boxes.axis_cuts import (
    median,
    slab_numbers,
    slab_of,
    uncut,
    with_cuts,
)
from clusterproof.spec.algebra.coordinate_ranks import halvings, ranks
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.invariants import Step, invariant, queries_at_most
from clusterproof.spec.learner import require_class
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split


def most_splits(problem: Problem) -> int:
    """S = (k − 1)⌈log₂ m⌉: each boundary is found after so many halvings."""
    return (problem.k - 1) * halvings(problem.m)


INTERVAL_BOUND = queries_at_most(lambda p: 2 * most_splits(p) + 1, text="2(k − 1)⌈log₂ m⌉ + 1")


@invariant
def splits_halve(step: Step) -> bool:
    """The halvings left to find the boundaries fall at each split, and never rise.

    They start at no more than (k − 1)⌈log₂ m⌉, which therefore bounds the splits.
    """
    if step.previous is None:
        return True
    line = step.learner.line
    labels = step.target.leaders.take(line)
    boundaries = (labels[1:] != labels[:-1]).nonzero()[0]

    def halvings_left(proposal: Partition) -> int:
        clusters = proposal.leaders.take(line)
        below, above = clusters[boundaries], clusters[boundaries + 1]
        # A boundary that is not yet found costs the halvings of the cluster around it.
        return sum(map(halvings, np.bincount(clusters).take(below[below == above]).tolist()))

    fall = halvings_left(step.previous) - halvings_left(step.proposal)
    return fall >= (1 if isinstance(step.reply, Split) else 0)


@invariant
def merges_undo_splits(step: Step) -> bool:
    """From one cluster, a split adds one at most and a merge removes one at least.

    So there are no more merges than splits.
    """
    if step.previous is None:
        return len(step.proposal) == 1
    return len(step.proposal) <= len(step.previous) + (1 if isinstance(step.reply, Split) else -1)


@claims(Intervals(), INTERVAL_BOUND, splits_halve, merges_undo_splits)
class ClusterIntervals:
    """Learns k intervals: a reconstruction of the learner credited to Balcan and Blum.

    It starts with one block, splits a block at the median of its distinct values, and at a merge
    joins the two blocks and all between them. That takes at most 2(k − 1)⌈log₂ m⌉ + 1 queries,
    each O(m) after one sort. It trusts merges: for a noisy teacher, use `ClusterNoisyIntervals`.
    """

    def __init__(self, problem: Problem) -> None:
        require_class(problem, Intervals)
        (self.ranks,) = ranks(problem.points)
        self.cuts = uncut(self.ranks)
        #: One point at each distinct value, from left to right.
        self.line = np.empty(self.cuts[-1], dtype=np.intp)
        self.line[self.ranks] = np.arange(problem.m)

    def propose(self) -> Partition:
        return Partition.from_labels(slab_numbers(self.cuts, self.ranks))

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Split(cluster):
                self.split(self._block(cluster))
            case Merge(first, second):
                self.merge(*sorted(map(self._block, (first, second)), key=lambda b: b.start))
            case _:
                assert_never(reply)

    def state_key(self) -> Hashable:
        return self.cuts

    def split(self, block: range) -> None:
        """Halve the block with these ranks."""
        if len(block) == 1:
            raise ValueError("equal points were split, so the clusters are not intervals")
        self.cuts = with_cuts(self.cuts, median(block))

    def merge(self, left: range, right: range) -> None:
        """Join the blocks with these ranks."""
        self.join(left.start, right.stop)

    def join(self, start: int, stop: int) -> None:
        """Make one block of the ranks from `start` up to `stop`."""
        self.cuts = with_cuts((cut for cut in self.cuts if not start < cut < stop), start, stop)

    def _block(self, cluster: Cluster) -> range:
        return slab_of(self.cuts, self.ranks.item(next(iter(cluster))))
