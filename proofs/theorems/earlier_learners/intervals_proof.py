"""The source of the plain interval learner takes at most 2(k − 1)⌈log₂ m⌉ + 1 queries.

The leftmost point of a target cluster marks a boundary, which is found once that point is leftmost
in its block too. Until then, the boundary costs the halvings that the block can still take.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from clusterproof.impl.learners.boxes.intervals import most_splits
from clusterproof.impl.learners.plain import PlainIntervals
from clusterproof.proofs.axioms import sums
from clusterproof.proofs.ledger.entry import DERIVED
from clusterproof.proofs.ledger.source_entries import source_theorem
from clusterproof.proofs.library.clusterings import one_from_each
from clusterproof.proofs.library.numbers import fewer_digits
from clusterproof.spec.algebra.coordinate_ranks import halvings
from clusterproof.spec.concepts.boxes import Intervals
from clusterproof.spec.invariants import Step, invariant
from clusterproof.spec.partition import Partition
from clusterproof.spec.proof import Proof
from clusterproof.spec.replies import Merge, Split

Ranks = Sequence[int]


def low(rank: Ranks, blocks: Partition, a: int) -> int:
    """The least rank in the block of a."""
    return min(rank[b] for b in blocks.cluster_of(a))


def width(rank: Ranks, blocks: Partition, a: int) -> int:
    """How far the greatest rank in the block of a is from the least."""
    return max(rank[b] for b in blocks.cluster_of(a)) - low(rank, blocks, a)


def cost(rank: Ranks, blocks: Partition, a: int) -> int:
    """The halvings that it may take until a is leftmost in its block."""
    return width(rank, blocks, a).bit_length() if low(rank, blocks, a) < rank[a] else 0


def markers(rank: Ranks, target: Partition) -> set[int]:
    """The leftmost point of each target cluster, or the first of several that are equal."""
    return {
        a
        for a in range(target.m)
        if all(rank[a] < rank[b] or (rank[a] == rank[b] and a <= b) for b in target.cluster_of(a))
    }


def costs(rank: Ranks, blocks: Partition, target: Partition) -> list[int]:
    """The cost of each boundary, filed under the point that marks it."""
    marking = markers(rank, target)
    return [cost(rank, blocks, a) if a in marking else 0 for a in range(target.m)]


@invariant
def blocks_are_intervals(step: Step) -> bool:
    """A point that lies between two of a block is in that block."""
    rank, blocks, points = step.learner.rank, step.proposal, range(step.problem.m)
    return all(
        blocks.together(a, b)
        for a in points
        for b in points
        for c in points
        if blocks.together(a, c) and rank[a] <= rank[b] <= rank[c]
    )


@invariant
def replies_are_paid_for(step: Step) -> bool:
    """Each halving that is used up pays for its split, and for the merge that may undo it."""
    left = sum(costs(step.learner.rank, step.proposal, step.target))
    return (
        left >= 0
        and step.queries + len(step.proposal) + 2 * left <= 2 * most_splits(step.problem) + 2
    )


PROOF = Proof(PlainIntervals, blocks_are_intervals, replies_are_paid_for)


@PROOF.hint("replies_are_paid_for")
def _no_cost_is_negative(step: Any) -> None:
    rank, points = step.learner.rank, range(step.problem.m)
    assert all(width(rank, step.proposal, a) >= 0 for a in points)
    assert all(each >= 0 for each in costs(rank, step.proposal, step.target))


@PROOF.hint("replies_are_paid_for")
def _at_first(step: Any) -> None:
    """No cost is above ⌈log₂ m⌉, and the leftmost cluster has none."""
    if step.previous is None:
        rank, target, points = step.learner.rank, step.target, range(step.problem.m)
        now, most = costs(rank, step.proposal, target), halvings(step.problem.m)
        costly, first = {a for a in points if now[a] > 0}, min(points, key=lambda a: rank[a])
        assert all(cost(rank, step.proposal, a) <= most for a in points)
        assert all(now[a] <= most for a in points)
        marking = markers(rank, target)
        assert first in marking and cost(rank, step.proposal, first) == 0
        assert first not in costly and costly <= marking
        one_from_each(marking, target)
        assert all(a == b for a in marking for b in marking if target.together(a, b))
        assert len(costly) < len(marking) <= len(target)
        sums.sum_at_most(now, costly, most)


def _compare(rank: Ranks, now: Partition, then: Partition, target: Partition) -> None:
    new, old = costs(rank, now, target), costs(rank, then, target)
    assert all(new[a] <= old[a] for a in range(target.m))
    sums.sums_compare(new, old)


@PROOF.hint("replies_are_paid_for")
def _after_a_split(step: Any) -> None:
    """No cost rises. The block's last point is right of a boundary in it, whose cost falls."""
    if isinstance(step.reply, Split):
        rank, target, points = step.learner.rank, step.target, range(step.problem.m)
        now, then, block = step.proposal, step.previous, step.reply.cluster
        assert len(now) <= len(then) + 1
        last = max(sorted(block), key=lambda a: rank[a])
        marker = min(sorted(target.cluster_of(last)), key=lambda a: rank[a])
        assert marker in markers(rank, target)
        assert marker in block and low(rank, then, marker) < rank[marker]
        assert all(low(rank, then, a) <= low(rank, now, a) for a in points)
        assert all(2 * width(rank, now, a) <= width(rank, then, a) for a in block)
        narrow, wide = width(rank, now, marker), width(rank, then, marker)
        assert 0 <= 2 * narrow <= wide and wide > 0
        fewer_digits(narrow, wide)
        assert narrow.bit_length() < wide.bit_length()
        assert cost(rank, now, marker) < cost(rank, then, marker)
        assert costs(rank, now, target)[marker] < costs(rank, then, target)[marker]
        assert all(cost(rank, now, a) <= cost(rank, then, a) for a in points)
        _compare(rank, now, then, target)


@PROOF.hint("replies_are_paid_for")
def _after_a_merge(step: Any) -> None:
    """The new block is pure, so has no boundary inside it. The others are as they were."""
    if isinstance(step.reply, Merge):
        rank, target, points = step.learner.rank, step.target, range(step.problem.m)
        now, then, new = step.proposal, step.previous, _covered(step)
        assert len(now) < len(then)
        assert target.keeps_together(new)
        assert all(now.together(a, b) == (b in new) for a in new for b in points)
        assert all(cost(rank, now, a) == 0 for a in new if a in markers(rank, target))
        assert all(now.cluster_of(a) == then.cluster_of(a) for a in points if a not in new)
        assert all(cost(rank, now, a) <= cost(rank, then, a) for a in markers(rank, target))
        _compare(rank, now, then, target)


def _covered(step: Any) -> set[int]:
    """The points that a merge joins. They make up whole blocks."""
    least, greatest = step.learner.extent(step.reply.first | step.reply.second)
    new = {a for a, rank in enumerate(step.learner.rank) if least <= rank <= greatest}
    now, then, points = step.proposal, step.previous, range(step.problem.m)
    assert all(b in new for a in new for b in points if then.together(a, b))
    assert all(
        now.together(a, b) == (then.together(a, b) or (a in new and b in new))
        for a in points
        for b in points
    )
    return new


@PROOF.hint("blocks_are_intervals")
def _a_merge_joins_what_it_covers(step: Any) -> None:
    if isinstance(step.reply, Merge):
        _covered(step)


_THEOREM = (
    "intervals.theorem.queries",
    "The plain interval learner finishes in at most 2(k − 1)⌈log₂ m⌉ + 1 queries.",
    DERIVED,
)
ENTRIES = [source_theorem(PROOF, Intervals(), {"queries_at_most": _THEOREM}, seconds=6)]
