"""Intervals and their learner: its bound, what that is made of, and that each part can fail."""

from __future__ import annotations

from collections.abc import Iterator

from clusterproof.impl.game import play
from clusterproof.impl.learners.boxes.axis_cuts import with_cuts
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits
from clusterproof.impl.learners.plain import PlainIntervals
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_problems
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.branch_entries import Case, Refusal, drawn
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import at_scale, can_fail
from clusterproof.proofs.ledger.paper_index import Part, Statement
from clusterproof.proofs.theorems.groundwork.classes import IsTarget, Rows, Specified, meeting_all
from clusterproof.proofs.theorems.shipped.declaration import Shipped, ceil_log
from clusterproof.proofs.theorems.small_problems import LINE, OTHER_CLASS, SPLIT, line
from clusterproof.proofs.verdicts import Finding
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Split

STATEMENT = Statement(
    "Intervals",
    "They have an efficient learner (Balcan and Blum).",
    "intervals.theorem.* PlainIntervals.* ClusterIntervals.*",
    Part.EARLIER,
)

_SOURCE = f"after Balcan and Blum; the learner is reconstructed, and its bound {DERIVED}"
(_RIGHT,) = candidates(ClusterIntervals)


def boxes(points: Rows) -> IsTarget:
    """Each cluster is just the points in a closed axis-parallel box. On a line, an interval."""
    faces = []
    for axis in zip(*points, strict=True):
        for level in set(axis):
            faces.append({i for i, x in enumerate(axis) if x <= level})
            faces.append({i for i, x in enumerate(axis) if x >= level})
    return meeting_all(faces, len(points))


def _cases() -> Iterator[Case]:
    for size in ((40, 1, 5), (300, 1, 40), (70_000, 1, 3)):
        yield from drawn(Intervals(), size, 2)
    yield OTHER_CLASS
    yield Refusal(Problem([[0], [0]], Intervals(), 2), ValueError, "equal points", SPLIT)


CLASS = Specified(Intervals(), boxes, dims=(1,), ks=(2, 3, 2, 4, 1))
LEARNER = Shipped(
    ClusterIntervals,
    cases=_cases,
    bounds={"2(k − 1)⌈log₂ m⌉ + 1": lambda p: 2 * (p.k - 1) * ceil_log(p.m) + 1},
    default_on=[Problem(LINE, Intervals(), 2)],
)

PLAIN = Shipped(
    PlainIntervals, cases=lambda: drawn(Intervals(), (300, 1, 9), 4), bounds=LEARNER.bounds
)


def last_apart(m: int) -> tuple[Problem, Proposal]:
    """A line whose last point is a cluster of its own."""
    return line(Intervals(), m, 2), [range(m - 1), [m - 1]]


class Peeling(ClusterIntervals):
    """Splits off one value, not half."""

    def split(self, block: range) -> None:
        self.cuts = with_cuts(self.cuts, block.start + 1)


class Shattering(ClusterIntervals):
    """Splits a block into single values."""

    def split(self, block: range) -> None:
        self.cuts = with_cuts(self.cuts, *block)


def _problems() -> Iterator[Problem]:
    yield from tiny_problems(_RIGHT)
    yield line(Intervals(), 13, 2)


ENTRIES = Topic()
ENTRIES += [
    *CLASS.entries(),
    explored(_RIGHT, _SOURCE, _problems),
    fuzzed(_RIGHT, _SOURCE, [(20, 1, 4), (600, 1, 3), (200, 1, 12)], 60, seconds=0.3),
    at_scale(_RIGHT, (20_000, 1, 4), most_splits),
    can_fail(_RIGHT, "queries_at_most", Peeling, lambda: last_apart(8)),
    can_fail(_RIGHT, "splits_halve", Peeling, lambda: last_apart(4)),
    can_fail(_RIGHT, "merges_undo_splits", Shattering, lambda: last_apart(3)),
]


@ENTRIES.claim(
    "ClusterIntervals.intervals.tight",
    "for two intervals, all ⌈log₂ m⌉ splits and all but one of the queries can be needed",
    method="witness",
)
def _bound_is_tight() -> Finding:
    games = [play(ClusterIntervals, *last_apart(2**power)) for power in range(1, 11)]
    shows = all(
        game.queries == 2 * most_splits(game.problem)
        and sum(isinstance(each.reply, Split) for each in game.rounds) == most_splits(game.problem)
        for game in games
    )
    summary = "the last point apart, for m = 2, 4, …, 1,024"
    return witnessed(shows, summary, games[2], games=len(games), max_m=1024)
