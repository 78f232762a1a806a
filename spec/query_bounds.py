"""The counting lemma and the halving bound, in whole numbers, for a truthful teacher."""

from __future__ import annotations

from math import comb


def identifiable(m: int, queries: int) -> int:
    """The most partitions of m points that one deterministic learner finds in so many queries.

    A proposal accepts one target, and has at most R = C(m, 2) rejecting replies. A merge counts
    once, because a teacher may always name its sides in one fixed order.
    """
    replies = comb(m, 2)
    return queries if replies == 1 else (replies**queries - 1) // (replies - 1)


def counting_bound(m: int, targets: int) -> int:
    """The queries that every learner needs, at worst, among so many partitions of m points."""
    return next(queries for queries in range(targets + 1) if identifiable(m, queries) >= targets)


def halving_bound(targets: int) -> int:
    """⌊log₂ targets⌋ + 1: the queries that are enough, on any class of so many partitions."""
    return targets.bit_length()
