"""Rectangles and their learner: its bound, splits and merges, and that each check can fail."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clusterproof.impl.learners.boxes.axis_cuts import slab_numbers
from clusterproof.impl.learners.boxes.rectangles import ClusterRectangles, most_splits
from clusterproof.impl.teachers.strategies import stalling
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, bites, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.earlier_learners.intervals import boxes
from clusterproof.proofs.theorems.groundwork.classes import Specified
from clusterproof.proofs.theorems.shipped.declaration import Shipped, ceil_log
from clusterproof.proofs.theorems.small_problems import OTHER_CLASS, SPLIT, SQUARE, padded
from clusterproof.spec.concepts.boxes import Rectangles
from clusterproof.spec.partition import Partition, Proposal
from clusterproof.spec.problem import Problem

STATEMENT = Statement(
    "Rectangles",
    "They have an efficient learner (Awasthi and Zadeh).",
    "rectangles.theorem.* rectangles.tie ClusterRectangles.*",
    Part.EARLIER,
)

_SOURCE = f"after Awasthi and Zadeh; the learner is reconstructed, and its bound {DERIVED}"
(_RIGHT,) = candidates(ClusterRectangles)


def _bound(p: Problem) -> int:
    splits = 2 * p.k * p.dim * ceil_log(p.m)
    return int(splits + (splits + 1) ** p.dim)


def _cases() -> Iterator[Case]:
    for size in ((40, 2, 6), (30, 7, 3), (5000, 2, 2)):
        yield from drawn(Rectangles(), size, 3)
    yield from (padded(game, 70) for game in drawn(Rectangles(), (12, 2, 3), 1))
    yield OTHER_CLASS
    yield Refusal(Problem([[0], [0]], Rectangles(), 2), ValueError, "pure cluster", SPLIT)
    pair = Problem([[0], [1]], Rectangles(), 2)
    yield Refusal(pair, ValueError, "a merge was untrue", [(0,), (0, 1), (0,)])


CLASS = Specified(Rectangles(), boxes, dims=(2, 3, 1), ks=(2, 3, 2, 4, 1))
LEARNER = Shipped(
    ClusterRectangles,
    cases=_cases,
    bounds={"S + (S + 1)^d (S = 2kd⌈log₂ m⌉)": _bound},
    default_on=[Problem(SQUARE, Rectangles(), 3)],
)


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


ENTRIES = [
    *CLASS.entries(),
    explored(_RIGHT, _SOURCE, seconds=1),
    fuzzed(_RIGHT, _SOURCE, [(30, 2, 5), (24, 4, 3), (200, 2, 3), (400, 1, 2)], 60),
    at_scale(_RIGHT, (20_000, 2, 2), most_splits, seconds=1),
    bites(_RIGHT, (16_384, 2, 2), deep=True),
    can_fail(_RIGHT, "queries_at_most", Peeling, lambda: _diagonal(64, 1)),
    can_fail(_RIGHT, "splits_halve", Peeling, lambda: _diagonal(8, 2)),
    can_fail(_RIGHT, "merges_use_up_cells", Forgetful, lambda: _diagonal(32, 1), stalling),
]
