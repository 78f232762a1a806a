"""Intervals on a line, from a teacher whose merges are only partly true."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from clusterproof.impl.learners.boxes.axis_cuts import slab_of
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits, splits_halve
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.contract import Contract, Noisy
from clusterproof.spec.invariants import Step, invariant, potential, queries_at_most
from clusterproof.spec.problem import Problem


def most_merges(contract: Contract, size: int) -> int:
    """λ: the steps x ↦ ⌊(1 − η)x⌋ from `size` to 0, which is the merges that use up a block."""
    merges = 0
    while size:
        size, merges = size - contract.quorum(size), merges + 1
    return merges


def _bound(problem: Problem) -> int:
    splits = most_splits(problem)
    return splits + (splits + 1) * most_merges(problem.contract, problem.m) + 1


def _replies_left(learner: ClusterNoisyIntervals) -> int:
    """The most splits and merges that can still come."""
    problem = learner.problem
    # A split costs its own reply, and makes a block that may take λ more merges.
    per_split = 1 + most_merges(problem.contract, problem.m)
    return (most_splits(problem) - learner.splits) * per_split + sum(
        1 if start in learner.marked else most_merges(problem.contract, learner.size(start, stop))
        for start, stop in pairwise(learner.cuts)
    )


@invariant
def marks_are_pure(step: Step) -> bool:
    """Every marked block lies inside one target cluster."""
    learner = step.learner
    blocks = (slab_of(learner.cuts, start) for start in learner.marked)
    ends = (step.target.leaders[learner.line[[block[0], block[-1]]]] for block in blocks)
    return all(left == right for left, right in ends)


NOISY_BOUND = queries_at_most(
    _bound, text="S + (S + 1)λ + 1 (S = (k − 1)⌈log₂ m⌉, λ ≤ 1 + ln(m)/η)"
)
_INVARIANTS = (
    NOISY_BOUND,
    splits_halve,
    marks_are_pure,
    potential(_replies_left, text="(λ + 1)(S − splits) + marked blocks + Σ λ(unmarked block)"),
)


@claims(Intervals(), *_INVARIANTS, contract=Noisy("3/4"))
@claims(Intervals(), *_INVARIANTS, contract=Noisy("1/3"))
class ClusterNoisyIntervals(ClusterIntervals):
    """Learns k intervals under `Noisy(eta)`: a reconstruction after Awasthi and Zadeh.

    A merge shows only that an interval covers the facing ends of two blocks. Those ends and all
    between them become one block, marked as pure. With S = (k − 1)⌈log₂ m⌉, and λ at most
    1 + ln(m)/η, that takes at most S + (S + 1)λ + 1 queries, each O(m) after one sort.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
        #: The first rank of each block that is known to be pure.
        self.marked: frozenset[int] = frozenset()
        self.splits = 0
        self._points_before = np.bincount(self.ranks + 1).cumsum()

    def state_key(self) -> Hashable:
        return self.cuts, self.marked, self.splits

    def size(self, start: int, stop: int) -> int:
        """The number of points, repeats included, with ranks from `start` up to `stop`."""
        return int(self._points_before[stop] - self._points_before[start])

    def split(self, block: range) -> None:
        if block.start in self.marked:
            raise ValueError("a pure block was split, so the teacher is noisier than its contract")
        super().split(block)
        self.splits += 1

    def merge(self, left: range, right: range) -> None:
        # Rounding outwards to a whole rank takes in every copy of the last point vouched for.
        before = self._points_before
        start = int(before.searchsorted(before[left.stop] - self.vouched(left), "right")) - 1
        stop = int(before.searchsorted(before[right.start] + self.vouched(right)))
        self.join(start, stop)
        self.marked = self.marked.intersection(self.cuts) | {start}

    def vouched(self, block: range) -> int:
        """How many of the block's points a merge shows to be in the common target cluster."""
        size = self.size(block.start, block.stop)
        return size if block.start in self.marked else self.problem.contract.quorum(size)
