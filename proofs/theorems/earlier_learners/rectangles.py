"""The rectangle learner's bound, its splits and its merges, and that each check can fail."""

from __future__ import annotations

import numpy as np

from clusterproof.impl.learners.boxes.axis_cuts import slab_numbers
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles, most_splits
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import add_large_games, add_mistake, add_overrun
from clusterproof.spec.concepts.boxes import Rectangles
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem

ENTRIES = Topic(48)

_SOURCE = f"after Awasthi and Zadeh; the learner is reconstructed, and its bound {DERIVED}"
(_RIGHT,) = candidates(ClusterRectangles)


class Peeling(ClusterRectangles):
    """Cuts one value off a slab, not half."""

    def cut(self, axis: int, slab: range, at: int) -> None:
        super().cut(axis, slab, slab.start + 1)


class Forgetful(ClusterRectangles):
    """Undoes its merges at each split."""

    def split(self, point: int) -> None:
        super().split(point)
        self.on_grid = np.ones_like(self.on_grid)
        slabs = map(slab_numbers, self.cuts, self.ranks)
        self.proposal = Partition.from_labels(zip(*slabs, strict=True))


def _diagonal(m: int, dim: int) -> tuple[Problem, Proposal]:
    """The last point is a cluster of its own."""
    return Problem([[x] * dim for x in range(m)], Rectangles(), 2), [range(m - 1), [m - 1]]


ENTRIES += [
    explored(_RIGHT, _SOURCE, seconds=1),
    fuzzed(_RIGHT, _SOURCE, [(30, 2, 5), (24, 4, 3), (200, 2, 3), (400, 1, 2)], 60),
]
add_large_games(ENTRIES, _RIGHT, (20_000, 2, 2), most_splits, seconds=1)
add_overrun(ENTRIES, _RIGHT, (16_384, 2, 2), deep=True)
add_mistake(ENTRIES, _RIGHT, "queries_at_most", Peeling, lambda: _diagonal(64, 1))
add_mistake(ENTRIES, _RIGHT, "splits_halve", Peeling, lambda: _diagonal(8, 2))
add_mistake(ENTRIES, _RIGHT, "merges_use_up_cells", Forgetful, lambda: _diagonal(32, 1), stalling)
