"""What makes a game worth going on from.

A game is entered in several contests, such as "nearest to this bound, among games of 7 queries with
k = 3". It is kept if it wins one. Many small contests keep a variety of cases alive, so the search
does not sit on the one case that meets its bound trivially.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from enum import StrEnum, auto
from itertools import pairwise

from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.proofs.checking.judge.tally import top_bits
from clusterproof.proofs.checking.judge.tracer import Arc
from clusterproof.spec.replies import Merge, Split, named_clusters

#: Numbers are told apart by so many of their top bits: exactly up to 15, and then ever less.
SCALE_BITS = 4


class Aim(StrEnum):
    """What a contest is for."""

    SLACK = auto()  # coming near a bound, or near to breaking a potential
    BRANCH = auto()  # taking a branch of the learner's code, or taking it more often
    LENGTH = auto()  # a long game, or a deep one


#: Its aim, and then whatever sets it apart from the others.
Contest = tuple[Aim, Hashable]


def contests(played: RefereedGame, arcs: Mapping[Arc, int]) -> Iterator[tuple[Contest, float]]:
    """Each contest that the game is in, with its score. For slack, 1 is the breaking point."""
    problem, queries = played.problem, len(played.rounds)
    m, k, length = top_bits(problem.m, 3), top_bits(problem.k, 3), top_bits(queries, SCALE_BITS)
    for invariant, bound in played.referee.bounds:  # none is broken, so each is at least 1
        used = queries / (bound + 1)
        yield (Aim.SLACK, (invariant.name, "k", k, length)), used
        yield (Aim.SLACK, (invariant.name, "bound", top_bits(bound, SCALE_BITS))), used
        yield (Aim.SLACK, (invariant.name, "m", m, top_bits(problem.dim, 2))), used
    for name in (potential.name for potential in played.referee.potentials):
        levels = [each[name] for each in played.levels if name in each]
        if falls := [before - after for before, after in pairwise(levels)]:
            spent = (levels[0] - levels[-1]) / (levels[0] + 1)
            yield (Aim.SLACK, (name, "level", length)), float(spent)
            yield (Aim.SLACK, (name, "fall", length)), float(1 / (1 + min(falls)))
    for measure, value in _lengths(played).items():
        yield (Aim.LENGTH, (measure, m, k.bit_length())), value
    for arc, times in arcs.items():
        yield (Aim.BRANCH, (arc, times.bit_length())), 0


def _lengths(played: RefereedGame) -> dict[str, int]:
    """The queries, the splits that follow a merge, and the most replies that named one point."""
    replies = [each.reply for each in played.rounds]
    named = Counter(point for reply in replies for side in named_clusters(reply) for point in side)
    turns = sum(isinstance(a, Merge) and isinstance(b, Split) for a, b in pairwise(replies))
    return {
        "queries": len(replies),
        "splits after merges": turns,
        "depth": max(named.values(), default=0),
    }
