"""The interval learner's bound, what it is made of, and that each part can fail."""

from __future__ import annotations

from collections.abc import Iterator

from clusterproof.impl.game import play
from clusterproof.impl.learners.boxes.axis_cuts import with_cuts
from clusterproof.impl.learners.boxes.intervals import ClusterIntervals, most_splits
from clusterproof.proofs.checking.engines.exhaustive.whole_problems import tiny_problems
from clusterproof.proofs.checking.judge.candidate import candidates
from clusterproof.proofs.ledger.entry import DERIVED, Topic, witnessed
from clusterproof.proofs.ledger.learner_entries import explored, fuzzed
from clusterproof.proofs.ledger.mistake_entries import add_large_games, add_mistake
from clusterproof.proofs.verdicts import Finding, Subject
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Split

ENTRIES = Topic(45)

_SOURCE = f"after Balcan and Blum; the learner is reconstructed, and its bound {DERIVED}"
(_RIGHT,) = candidates(ClusterIntervals)


def line(m: int, k: int = 2) -> Problem:
    """The points 0 … m − 1."""
    return Problem([[x] for x in range(m)], Intervals(), k)


def last_apart(m: int) -> tuple[Problem, Proposal]:
    """A line whose last point is a cluster of its own."""
    return line(m), [range(m - 1), [m - 1]]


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
    yield line(13)


ENTRIES += [
    explored(_RIGHT, _SOURCE, _problems),
    fuzzed(_RIGHT, _SOURCE, [(20, 1, 4), (600, 1, 3), (200, 1, 12)], 60, seconds=0.3),
]
add_large_games(ENTRIES, _RIGHT, (20_000, 1, 4), most_splits)
add_mistake(ENTRIES, _RIGHT, "queries_at_most", Peeling, lambda: last_apart(8))
add_mistake(ENTRIES, _RIGHT, "splits_halve", Peeling, lambda: last_apart(4))
add_mistake(ENTRIES, _RIGHT, "merges_undo_splits", Shattering, lambda: last_apart(3))


@ENTRIES.claim(
    "ClusterIntervals.intervals.tight",
    "for two intervals, all ⌈log₂ m⌉ splits and all but one of the queries can be needed",
    source=DERIVED,
    subject=Subject.CODE,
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
