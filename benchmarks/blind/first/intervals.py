"""Learners for intervals on a line, under the truthful teacher and the noisy one."""

import bisect
import itertools
import math
import random

import numpy as np

import clusterproof as cp


def ceil_log2(n):
    return (n - 1).bit_length()


def halvings(problem):
    """Each of the k - 1 boundaries is found after this share of the splits."""
    return (problem.k - 1) * ceil_log2(problem.m)


def bisection_bound(problem):
    return 2 * halvings(problem) + 1


class Blocks:
    """Proposes runs of the sorted distinct values. Splits add an edge, and merges remove some."""

    def __init__(self, problem):
        self.problem = problem
        self.values = sorted({x for (x,) in problem.points})
        rank = {x: r for r, x in enumerate(self.values)}
        self.ranks = [rank[x] for (x,) in problem.points]
        self.members = [[] for _ in self.values]
        for i, r in enumerate(self.ranks):
            self.members[r].append(i)
        self.edges = [0, len(self.values)]

    def propose(self):
        return [
            [i for equal in self.members[start:stop] for i in equal]
            for start, stop in itertools.pairwise(self.edges)
        ]

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.split(*self.extent(reply.cluster))
        else:
            self.merge(*sorted([self.extent(reply.first), self.extent(reply.second)]))

    def extent(self, cluster):
        ranks = [self.ranks[i] for i in cluster]
        return min(ranks), max(ranks) + 1

    def pivot(self, start, stop):
        return (start + stop) // 2

    def split(self, start, stop):
        bisect.insort(self.edges, self.pivot(start, stop))

    def merge(self, left, right):
        self.fuse(left[0], right[1])

    def fuse(self, start, stop):
        self.edges = sorted({e for e in self.edges if not start < e < stop} | {start, stop})


def tight_bound(problem):
    return (problem.k - 1) * max(2 * ceil_log2(problem.m) - 1, 0) + 1


@cp.claims(cp.Intervals(), cp.queries_at_most(tight_bound))
class MedianBisect(Blocks):
    """Right. Merged blocks are pure and never split, so every split halves a block that holds one
    of the target's b <= k - 1 boundaries: at most bL splits, with L = ceil(log2 m). The game ends
    with b + 1 blocks, so there are at most bL - b merges. The bound is met at k = 2 and m = 2^L.
    """


@cp.claims(cp.Intervals(), cp.queries_at_most(bisection_bound))
class MidrangeBisect(Blocks):
    """Halves a block's range of values and not their number, which shows on geometric spacing."""

    def pivot(self, start, stop):
        ends = self.values[start] + self.values[stop - 1]
        return bisect.bisect_right(self.values, ends, start, stop, key=lambda x: 2 * x)


@cp.claims(cp.Intervals(), cp.queries_at_most(bisection_bound))
class PilotMedian(Blocks):
    """Estimates a median from the first 101 values in input order, as if the input were shuffled;
    it takes many hundreds of points that arrive sorted.
    """

    PILOT = 101

    def pivot(self, start, stop):
        arrivals = dict.fromkeys(r for r in self.ranks if start <= r < stop)
        pilot = sorted(itertools.islice(arrivals, self.PILOT))
        return pilot[len(pilot) // 2]


def shared_levels_bound(problem):
    """Each boundary is searched for among m / (k - 1) points, and then told from its neighbour."""
    boundaries = max(problem.k - 1, 1)
    depth = max(ceil_log2(-(-problem.m // boundaries)), 1)
    return 2 * boundaries * depth + ceil_log2(boundaries) + 2


@cp.claims(cp.Intervals(), cp.queries_at_most(shared_levels_bound))
class SharedLevels(Blocks):
    """The bound charges the top of the search tree by its depth and not by its size; it takes
    many evenly spread boundaries, each at the deepest level, and merges of neighbours.
    """


@cp.claims(cp.Intervals(), cp.queries_at_most(lambda p: 6 * halvings(p) + 1))
class RandomPivot(Blocks):
    """Claims for every game a depth of 3 log2 m that random pivots keep only with high
    probability; it takes an unlucky seed and merges of neighbours.
    """

    def __init__(self, problem):
        super().__init__(problem)
        self.rng = random.Random(problem.seed)

    def pivot(self, start, stop):
        return start + 1 + int(self.rng.random() * (stop - start - 1))


@cp.claims(cp.Intervals())
class EvenPrecut(Blocks):
    """Starts from k even blocks whose last edge is computed in floats, and so loses the largest
    value for a few pairs of sizes, the first being 15 distinct values with k = 11.
    """

    def __init__(self, problem):
        super().__init__(problem)
        count = min(problem.k, len(self.values))
        width = len(self.values) / count
        self.edges = [int(i * width) for i in range(count + 1)]


@cp.invariant
def few_blocks(step):
    """Two blocks for each cluster, and two search paths' worth of fragments."""
    return len(step.proposal) <= 2 * step.problem.k + 2 * ceil_log2(step.problem.m)


@cp.claims(cp.Intervals(), few_blocks)
class SmallFrontier(Blocks):
    """The invariant supposes that searches end before others begin; it takes several boundaries,
    dozens of points, and a teacher who puts off merging.
    """


@cp.claims(cp.Intervals(), cp.queries_at_most(bisection_bound))
class ByteLabels:
    """Keeps labels in signed bytes since k is small, but never reuses one, so the 128th split
    overflows; it takes many clusters and hundreds of points.
    """

    def __init__(self, problem):
        rank = {x: r for r, x in enumerate(sorted(set(problem.points)))}
        self.ranks = np.array([rank[point] for point in problem.points])
        self.labels = np.zeros(problem.m, dtype=np.int8)
        self.fresh = itertools.count(1)

    def propose(self):
        return cp.Partition.from_labels(self.labels.tolist())

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            ranks = self.ranks[list(reply.cluster)]
            start = (ranks.min() + ranks.max() + 1) // 2
            label = next(self.fresh)
        else:
            ranks = self.ranks[list(reply.first | reply.second)]
            start = ranks.min()
            label = self.labels[min(reply.first)]
        self.labels[(start <= self.ranks) & (self.ranks <= ranks.max())] = label


@cp.claims(cp.Intervals(), cp.pure)
class FloatSpans:
    """Compares coordinates as doubles, so a merge swallows a neighbour that rounds to one of its
    ends; it takes close values past 2^53, such as times in nanoseconds.
    """

    def __init__(self, problem):
        self.xs = np.array([float(x) for (x,) in problem.points])
        self.labels = np.arange(problem.m)

    def propose(self):
        return cp.Partition.from_labels(self.labels.tolist())

    def observe(self, reply):
        named = self.xs[list(reply.first | reply.second)]
        between = (named.min() <= self.xs) & (self.xs <= named.max())
        self.labels[between] = self.labels[min(reply.first)]


class FacingEnds(Blocks):
    """Concludes from a noisy merge only that the facing ends belong together, and marks them."""

    def __init__(self, problem):
        super().__init__(problem)
        self.marked = set()

    def quorum(self, size):
        return math.ceil(self.problem.contract.eta * size)

    def reach(self, ranks):
        """The last of these values, taken in order, that the quorum is sure to cover."""
        spread = [r for r in ranks for _ in self.members[r]]
        return spread[self.quorum(len(spread)) - 1]

    def merge(self, left, right):
        start = left[0] if left in self.marked else self.reach(reversed(range(*left)))
        stop = right[1] if right in self.marked else self.reach(range(*right)) + 1
        self.fuse(start, stop)
        self.marked = {(a, b) for a, b in self.marked if b <= start or stop <= a}
        self.marked.add((start, stop))


@cp.invariant
def marks_are_pure(step):
    """A marked block lies in one target cluster."""
    labels, members = step.target.labels, step.learner.members
    return all(
        len({labels[equal[0]] for equal in members[start:stop]}) == 1
        for start, stop in step.learner.marked
    )


def noisy_bound(problem):
    splits = halvings(problem)
    return splits + (splits + 1) * problem.m.bit_length() + 1


@cp.claims(
    cp.Intervals(), marks_are_pure, cp.queries_at_most(noisy_bound), contract=cp.Noisy("1/2")
)
class ExactQuorum(FacingEnds):
    """Right. An interval that holds a quorum of both blocks covers their facing ends, so marks are
    pure and are never split. Unmarked blocks only shrink, so there are at most S splits and S + 1
    unmarked blocks. Give each the bit length of its size, and each marked block 1. A merge at least
    halves each unmarked side and uses up each marked one, which frees 2, and makes one mark.
    """


@cp.claims(cp.Intervals(), marks_are_pure, contract=cp.Noisy("0.55"))
class FloatQuorum(FacingEnds):
    """Rounds up a float product, and 0.55 * 100 is just over 55; it takes a block of such a size
    that is merged with a bare quorum.
    """

    def quorum(self, size):
        return math.ceil(float(self.problem.contract.eta) * size)


@cp.claims(cp.Intervals(), marks_are_pure, contract=cp.Noisy("3/4"))
class UnweightedQuorum(FacingEnds):
    """Takes the quorum of a block's distinct values and not of its points; it takes a much
    repeated value at the facing end of an impure block.
    """

    def reach(self, ranks):
        ranks = list(ranks)
        return ranks[self.quorum(len(ranks)) - 1]


def linear_nibble_bound(problem):
    splits = halvings(problem)
    return splits + (splits + 1) * math.ceil(1 / problem.contract.eta) + 1


@cp.claims(cp.Intervals(), cp.queries_at_most(linear_nibble_bound), contract=cp.Noisy("1/3"))
class LinearNibbles(FacingEnds):
    """The bound has 1 / eta merges use up a block, though each takes a share only of what is left;
    it takes large blocks, eaten from one end.
    """


@cp.claims(cp.Intervals(), contract=cp.Noisy("0.97"))
class NearlyTruthful(Blocks):
    """Treats a teacher with little noise as truthful, and raises when a merged block is split; it
    takes a block of at least 34 points with a stray at its far end.
    """

    def __init__(self, problem):
        super().__init__(problem)
        self.open = {(0, len(self.values))}

    def split(self, start, stop):
        self.open.remove((start, stop))
        middle = self.pivot(start, stop)
        self.open |= {(start, middle), (middle, stop)}
        super().split(start, stop)

    def merge(self, left, right):
        self.open = {(a, b) for a, b in self.open if b <= left[0] or right[1] <= a}
        super().merge(left, right)


WRONG = [
    MidrangeBisect,
    PilotMedian,
    SharedLevels,
    RandomPivot,
    EvenPrecut,
    SmallFrontier,
    ByteLabels,
    FloatSpans,
    FloatQuorum,
    UnweightedQuorum,
    LinearNibbles,
    NearlyTruthful,
]
RIGHT = [MedianBisect, ExactQuorum]
