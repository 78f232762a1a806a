"""Learners for intervals, under the truthful teacher and the noisy one."""

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction

import clusterproof as cp


def halving_bound(problem):
    return 2 * (problem.k - 1) * (problem.m - 1).bit_length() + 1


class Cuts:
    """Keeps the values at which blocks start. A split adds cuts, and a merge removes some."""

    def __init__(self, problem):
        self.xs = [x for (x,) in problem.points]
        self.cuts = []

    def propose(self):
        return cp.Partition.from_labels([bisect_right(self.cuts, x) for x in self.xs])

    def pivots(self, values):
        distinct = sorted(set(values))
        return [distinct[len(distinct) // 2]]

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            values = [self.xs[i] for i in sorted(reply.cluster)]
            self.cuts = sorted({*self.cuts, *self.pivots(values)})
        else:
            values = [self.xs[i] for i in reply.first | reply.second]
            low, high = min(values), max(values)
            self.cuts = [cut for cut in self.cuts if not low < cut <= high]


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class MedianCuts(Cuts):
    """Right: each border is inside at most ⌈log₂ m⌉ split blocks, and a merge undoes a cut."""


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class MeanCuts(Cuts):
    """Cuts at the mean, which peels off one point at a time if the values grow very fast."""

    def pivots(self, values):
        return [Fraction(sum(values), len(values))]


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class WeightedMedianCuts(Cuts):
    """Counts repeats in the median, so nested heavy values cost two splits for each halving."""

    def pivots(self, values):
        values = sorted(values)
        return [values[max(len(values) // 2, bisect_right(values, values[0]))]]


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class SampledMedianCuts(Cuts):
    """Takes a large block's median from its first 31 values, which is poor on sorted input."""

    def pivots(self, values):
        distinct = list(dict.fromkeys(values))
        return super().pivots(distinct[:31] if len(distinct) > 128 else distinct)


def ternary_bound(problem):
    depth = 0
    while 3**depth < problem.m:
        depth += 1
    return 3 * (problem.k - 1) * depth + 1


@cp.claims(cp.Intervals(), cp.queries_at_most(ternary_bound))
class ThirdsCuts(Cuts):
    """Leaves the whole remainder in the last third, which adds a level just below a power of 3."""

    def pivots(self, values):
        distinct = sorted(set(values))
        third = max(1, len(distinct) // 3)
        return distinct[third : 2 * third + 1 : third]


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class WidestGapCuts(Cuts):
    """Cuts at the widest gap of the middle half, which may keep 3/4 of the block every time."""

    def pivots(self, values):
        xs = sorted(set(values))
        if len(xs) < 16:
            return super().pivots(xs)
        middle = range(len(xs) // 4, 3 * len(xs) // 4 + 1)
        best = max(middle, key=lambda i: (xs[i] - xs[i - 1], -abs(2 * i - len(xs))))
        return [xs[best]]


@cp.claims(cp.Intervals(), cp.pure)
class PaddedSpans:
    """Pads a merged span by 1e-9, and so swallows a foreign point that lies just outside it."""

    def __init__(self, problem):
        self.xs = [x for (x,) in problem.points]
        self.order = sorted(set(self.xs))
        self.labels = [bisect_left(self.order, x) for x in self.xs]

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def observe(self, reply):
        values = [self.xs[i] for i in reply.first | reply.second]
        low, high = min(values) - Fraction(1, 10**9), max(values) + Fraction(1, 10**9)
        inside = {a for a, x in zip(self.labels, self.xs, strict=True) if low <= x <= high}
        label = min(inside)
        self.labels = [label if a in inside else a for a in self.labels]


@cp.invariant
def marked_blocks_are_pure(step):
    labels = step.target.labels
    return all(len({labels[i] for i in block}) == 1 for block in step.learner.marked)


class FacingEnds:
    """A noisy merge shows that the facing ends of its blocks, and all between, are pure."""

    def __init__(self, problem):
        self.blocks = [tuple(sorted(range(problem.m), key=lambda i: problem.points[i]))]
        self.marked = set()

    def propose(self):
        return self.blocks

    def quorum(self, size):
        return math.ceil(self.eta * size)

    def ends(self, left, right):
        return [len(b) if b in self.marked else self.quorum(len(b)) for b in (left, right)]

    def find(self, cluster):
        return next(n for n, block in enumerate(self.blocks) if block[0] in cluster)

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            n = self.find(reply.cluster)
            block = self.blocks[n]
            self.blocks[n : n + 1] = block[: len(block) // 2], block[len(block) // 2 :]
            return
        a, b = sorted((self.find(reply.first), self.find(reply.second)))
        left, right = self.blocks[a], self.blocks[b]
        tail, head = self.ends(left, right)
        core = left[-tail:] + sum(self.blocks[a + 1 : b], ()) + right[:head]
        self.marked.difference_update(self.blocks[a : b + 1])
        self.marked.add(core)
        self.blocks[a : b + 1] = [part for part in (left[:-tail], core, right[head:]) if part]


def noisy_claims(eta):
    return cp.claims(
        cp.Intervals(), marked_blocks_are_pure, assuming=cp.distinct_points, contract=cp.Noisy(eta)
    )


@noisy_claims("2/3")
class ExactEnds(FacingEnds):
    """Right: an interval with a quorum in both blocks covers that many of their facing points.

    Marked blocks are never split, each merge marks more points or unites marked blocks, and
    there are fewer than m splits between merges, so the game ends.
    """

    eta = Fraction(2, 3)


@noisy_claims("0.56")
class FloatEnds(FacingEnds):
    """Rounds up 0.56 * 25 = 14.000000000000002, so a bare quorum in a block of 25 misleads it."""

    eta = 0.56


@noisy_claims("0.95")
class SmallBlockEnds(FacingEnds):
    """Trusts blocks of up to 1 / (1 - eta) points whole, though one of exactly 20 may be impure."""

    eta = Fraction(19, 20)

    def quorum(self, size):
        return size if size <= 1 / (1 - self.eta) else super().quorum(size)


@noisy_claims("2/3")
class PercentEnds(FacingEnds):
    """Keeps eta as 67 per cent and rounds down, which overshoots only from 300 points a block."""

    def quorum(self, size):
        return max(1, 67 * size // 100)


@noisy_claims("4/5")
class PooledEnds(FacingEnds):
    """Shares the allowed strays evenly, which fails if the larger of two blocks uses its own."""

    eta = Fraction(4, 5)

    def ends(self, left, right):
        tail, head = super().ends(left, right)
        if left in self.marked or right in self.marked:
            return tail, head
        strays = len(left) + len(right) - self.quorum(len(left) + len(right))
        return max(1, len(left) - strays // 2), max(1, len(right) - (strays + 1) // 2)


WRONG = [
    MeanCuts,
    WeightedMedianCuts,
    SampledMedianCuts,
    ThirdsCuts,
    WidestGapCuts,
    PaddedSpans,
    FloatEnds,
    SmallBlockEnds,
    PercentEnds,
    PooledEnds,
]
RIGHT = [MedianCuts, ExactEnds]
