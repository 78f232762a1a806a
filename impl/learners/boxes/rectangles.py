"""Axis-parallel rectangles, on a grid that is refined where the teacher splits."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import assert_never

import numpy as np

from clusterproof.impl.learners.boxes.axis_cuts import (
    halvings_left,
    median,
    slab_of,
    uncut,
    with_cuts,
)
from clusterproof.spec.algebra.bitsets import Flags
from clusterproof.spec.algebra.coordinate_ranks import extents, halvings, ranks
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.boxes import Rectangles
from clusterproof.spec.invariants import Step, invariant, queries_at_most
from clusterproof.spec.learner import require_class
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split


def most_splits(problem: Problem) -> int:
    """S = 2kd⌈log₂ m⌉: each face of each rectangle is found after so many halvings."""
    return 2 * problem.k * problem.dim * halvings(problem.m)


RECTANGLE_BOUND = queries_at_most(
    lambda p: most_splits(p) + (most_splits(p) + 1) ** p.dim, text="S + (S + 1)^d (S = 2kd⌈log₂ m⌉)"
)


@invariant
def splits_halve(step: Step) -> bool:
    """Each split uses up one of the halvings, 2kd⌈log₂ m⌉ at most, that find the faces."""
    if not isinstance(step.reply, Split):
        return True
    learner, target = step.learner, step.target
    lows, highs = extents(learner.ranks, target.heads.searchsorted(target.leaders))
    faces = np.hstack([lows, highs + 1]).tolist()
    used = sum(
        halvings_left((0, cuts[-1]), wanted) - halvings_left(cuts, wanted)
        for cuts, wanted in zip(learner.cuts, faces, strict=True)
    )
    return bool(learner.splits <= used)


@invariant
def merges_use_up_cells(step: Step) -> bool:
    """Merges and clusters together number at most the grid's cells, and those (splits + 1)^d."""
    learner = step.learner
    cells = math.prod(len(cuts) - 1 for cuts in learner.cuts)
    most = (learner.splits + 1) ** step.problem.dim
    return bool(learner.merges + len(step.proposal) <= cells <= most)


@claims(Rectangles(), RECTANGLE_BOUND, splits_halve, merges_use_up_cells)
class ClusterRectangles:
    """Learns k rectangles in any fixed dimension: a reconstruction after Awasthi and Zadeh.

    The clusters are the cells of a grid. A split halves the cell's slab on every axis, and a merged
    cluster is pure and leaves the grid. With S = 2kd⌈log₂ m⌉, that takes at most S + (S + 1)^d
    queries. After one sort an axis, a merge costs O(m) and a halving O(md).
    """

    def __init__(self, problem: Problem) -> None:
        require_class(problem, Rectangles)
        self.ranks = ranks(problem.points)
        self.cuts = list(map(uncut, self.ranks))
        self.on_grid = np.ones(problem.m, dtype=bool)
        self.proposal = Partition.from_labels(self.on_grid)
        #: `splits` includes those that the learner did not need to ask for.
        self.splits = self.merges = 0

    def propose(self) -> Partition:
        return self.proposal

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Split(cluster):
                point = next(iter(cluster))
                # While its points stay together the cell is still impure, with no need to ask.
                while self._cluster_of(point).sum() == len(cluster):
                    self.split(point)
                    self.splits += 1
            case Merge(first, second):
                self.proposal = self.proposal.merged(first, second)
                self.on_grid &= ~self._cluster_of(next(iter(first)))
                self.merges += 1
            case _:
                assert_never(reply)

    def state_key(self) -> Hashable:
        return self.proposal, self.on_grid.tobytes(), *self.cuts, self.splits, self.merges

    def split(self, point: int) -> None:
        """Halve, on every axis, the slab that holds this point."""
        slabs = list(map(slab_of, self.cuts, self.ranks[:, point].tolist()))
        if not self.on_grid[point] or max(map(len, slabs)) == 1:
            raise ValueError(
                "a pure cluster was split, so a merge was untrue or the clusters are not rectangles"
            )
        for axis, slab in enumerate(slabs):
            if len(slab) > 1:
                self.cut(axis, slab, median(slab))

    def cut(self, axis: int, slab: range, at: int) -> None:
        """Cut every cell of a slab just below the rank `at`."""
        row = self.ranks[axis]
        upper = (at <= row) & (row < slab.stop) & self.on_grid
        self.cuts[axis] = with_cuts(self.cuts[axis], at)
        self.proposal = Partition.from_labels(2 * self.proposal.leaders + upper)

    def _cluster_of(self, point: int) -> Flags:
        together: Flags = self.proposal.leaders == self.proposal.leaders[point]
        return together
