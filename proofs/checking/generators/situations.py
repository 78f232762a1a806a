"""The awkward situations that a game reached, so that a pass can say what it has been through."""

from __future__ import annotations

from collections.abc import Iterator
from operator import eq, ne

import numpy as np

from clusterproof.proofs.checking.judge.refereed_game import RefereedGame
from clusterproof.spec.points import Point
from clusterproof.spec.replies import Merge, Split

#: Reported even when no game reached them.
ALWAYS = ("repeated points", "fewer than k clusters", "over 64 points", "24 rounds or more")
#: Only the first so many points and rounds are looked at, so that a large game is no dearer.
POINTS_READ, ROUNDS_READ = 300, 50


def situations(played: RefereedGame) -> dict[str, int]:
    """1 for each situation that the game met, and 0 for those others that are always reported."""
    problem = played.problem
    own = problem.concepts.situations(problem.points, problem.k, played.target)
    met = [*own, *(name for name, reached in _general(played) if reached)]
    return dict.fromkeys(ALWAYS, 0) | dict.fromkeys(met, 1)


def _general(played: RefereedGame) -> Iterator[tuple[str, bool]]:
    problem, target = played.problem, played.target
    points = list(problem.points[:POINTS_READ])
    ordered, values = sorted(points), set().union(*points)
    numerators, denominators = [x.numerator for x in values], [x.denominator for x in values]
    yield "repeated points", any(map(eq, ordered, ordered[1:]))
    yield "unordered points", ordered != points
    yield "nearly equal points", any(map(_nearly_equal, ordered[:8], ordered[1:]))
    yield "negative coordinates", min(numerators) < 0
    yield "fractions", max(denominators) > 1
    yield "numbers past 2^53", max(map(abs, numerators + denominators)) > 2**53
    yield "a single cluster", len(target) == 1
    yield "a lone point beside a crowd", problem.m > 8 and 1 in np.bincount(target.leaders)
    yield "fewer than k clusters", len(target) < problem.k
    yield "over 64 points", problem.m > 64
    yield "over 256 points", problem.m > 256
    yield "over 64 dimensions", problem.dim > 64
    yield "24 rounds or more", len(played.rounds) >= 24
    replies = [each.reply for each in played.rounds[:ROUNDS_READ]]
    yield "a split", any(isinstance(reply, Split) for reply in replies)
    merges = (reply for reply in replies if isinstance(reply, Merge))
    yield "a merge named backwards", any(min(m.first) > min(m.second) for m in merges)


def _nearly_equal(a: Point, b: Point) -> bool:
    """Equal in all but one of many coordinates, or within a billionth in each."""
    if a == b:
        return False
    if len(a) >= 8:
        return sum(map(ne, a, b)) == 1
    return all((x - y) ** 2 * 10**18 <= max(x * x, 1) for x, y in zip(a, b, strict=True))
