"""Learners for intervals, under the truthful teacher and the noisy one."""

import math
import random
from bisect import bisect_right
from fractions import Fraction

import clusterproof as cp


def ceil_log2(n):
    return (n - 1).bit_length()


def halving_bound(problem):
    return 2 * (problem.k - 1) * ceil_log2(problem.m) + 1


class Blocks:
    """Cuts the sorted distinct values into blocks. A cut c lies between ranks c - 1 and c."""

    def __init__(self, problem):
        self.values = sorted({x for (x,) in problem.points})
        rank = {x: r for r, x in enumerate(self.values)}
        self.ranks = [rank[x] for (x,) in problem.points]
        self.cuts = set()
        self.splits = 0

    def propose(self):
        cuts = sorted(self.cuts)
        return cp.Partition.from_labels([bisect_right(cuts, rank) for rank in self.ranks])

    def extent(self, cluster):
        ranks = [self.ranks[i] for i in cluster]
        return min(ranks), max(ranks)

    def choose_cut(self, low, high):
        return (low + high + 1) // 2

    def join(self, first, second):
        low, high = self.extent(first | second)
        self.cuts = {cut for cut in self.cuts if not low < cut <= high}

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.splits += 1
            self.cuts.add(self.choose_cut(*self.extent(reply.cluster)))
        else:
            self.join(reply.first, reply.second)


def sharp_bound(problem):
    return (problem.k - 1) * max(2 * ceil_log2(problem.m) - 1, 0) + 1


@cp.claims(cp.Intervals(), cp.queries_at_most(sharp_bound, text="(k − 1)(2⌈log₂ m⌉ − 1) + 1"))
class MedianBlocks(Blocks):
    """Right: a split halves a block that holds a border, and a merge makes a pure block.

    With c clusters there are at most S = (c - 1)⌈log₂ m⌉ splits. They make S + 1 blocks, of which c
    remain, so there are at most S - (c - 1) merges. Two clusters can meet the bound exactly.
    """


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class MeanCut(Blocks):
    """Cuts at the mean for the median, which peels off few values when they grow geometrically."""

    def choose_cut(self, low, high):
        mean = Fraction(sum(self.values[low : high + 1]), high - low + 1)
        return bisect_right(self.values, mean)


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class MedianWithRepeats(Blocks):
    """Counts repeats in its median, so a block does not halve when heavy values straddle it."""

    def choose_cut(self, low, high):
        inside = sorted(rank for rank in self.ranks if low <= rank <= high)
        return max(inside[len(inside) // 2], low + 1)


@cp.claims(cp.Intervals(), cp.queries_at_most(lambda p: 6 * (p.k - 1) * ceil_log2(p.m) + 1))
class RandomPivot(Blocks):
    """Claims for every seed a depth of 3 log₂ m, which holds only with high probability."""

    def __init__(self, problem):
        super().__init__(problem)
        self.rng = random.Random(problem.seed)

    def choose_cut(self, low, high):
        return self.rng.randint(low + 1, high)


@cp.invariant
def top_levels_are_shared(step):
    """After k - 1 splits the blocks hold m / k values, and each needs ⌈log₂(m / k)⌉ more."""
    m, k = step.problem.m, step.problem.k
    return step.learner.splits <= k - 1 + k * ceil_log2(-(-m // k))


@cp.claims(cp.Intervals(), top_levels_are_shared)
class SharedLevels(Blocks):
    """Takes k blocks to be equal, which fails for five or more clusters with well-spread ends."""


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound))
class LeftThenRight(Blocks):
    """Takes the first side of a merge for the left one, which any reversed merge shows."""

    def join(self, first, second):
        (_, end), (start, _) = self.extent(first), self.extent(second)
        self.cuts.remove(end + 1)
        self.cuts -= set(range(end + 1, start + 1))


@cp.claims(cp.Intervals())
class TernaryTrie:
    """Counts digits with a float logarithm, which first falls short at 244 distinct values."""

    def __init__(self, problem):
        values = sorted({x for (x,) in problem.points})
        width = int(math.log(max(len(values) - 1, 1), 3)) + 1
        places = [3**power for power in reversed(range(width))]
        code = {x: [rank // place % 3 for place in places] for rank, x in enumerate(values)}
        self.codes = [code[x] for (x,) in problem.points]
        self.depths = {frozenset(range(problem.m)): 0}

    def propose(self):
        return list(self.depths)

    def observe(self, reply):
        if isinstance(reply, cp.Merge):
            del self.depths[reply.first], self.depths[reply.second]
            self.depths[reply.first | reply.second] = None
            return
        depth = self.depths.pop(reply.cluster)
        for digit in range(3):
            if child := frozenset(i for i in reply.cluster if self.codes[i][depth] == digit):
                self.depths[child] = depth + 1


@cp.claims(cp.Intervals(), cp.pure)
class FloatSpans:
    """Compares as floats, which joins neighbours that differ only past the 53rd bit."""

    def __init__(self, problem):
        self.labels = [float(x) for (x,) in problem.points]

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def observe(self, reply):
        low, high = sorted(self.labels[min(side)] for side in (reply.first, reply.second))
        self.labels = [low if low <= x <= high else x for x in self.labels]


class Links(Blocks):
    """Under noise, a merge shows that one interval covers the facing ends of its two sides.

    The gaps that it covers are linked for good, and a split cuts the middle gap that is not linked.
    """

    def __init__(self, problem):
        super().__init__(problem)
        self.eta = problem.contract.eta
        self.links = set()

    def quorum(self, size):
        return math.ceil(self.eta * size)

    def members(self, cluster):
        return sorted(self.ranks[i] for i in cluster)

    def choose_cut(self, low, high):
        gaps = [gap for gap in range(low + 1, high + 1) if gap not in self.links]
        return gaps[len(gaps) // 2]

    def join(self, first, second):
        left, right = sorted((self.members(first), self.members(second)))
        low, high = left[-self.quorum(len(left))], right[self.quorum(len(right)) - 1]
        self.links.update(range(low + 1, high + 1))
        self.cuts -= self.links


@cp.invariant
def links_are_true(step):
    """No linked gap is a border of the target."""
    label = dict(zip(step.learner.ranks, step.target.labels, strict=False))
    return all(label[gap - 1] == label[gap] for gap in step.learner.links)


def undecided_gaps(learner):
    return 2 * (len(learner.values) - 1 - len(learner.links)) - len(learner.cuts)


@cp.claims(cp.Intervals(), links_are_true, cp.potential(undecided_gaps), contract=cp.Noisy("2/3"))
class ExactLinks(Links):
    """Right: an interval with a quorum of both sides holds the facing quorum of each.

    So links are true, and an impure block has a gap that is not linked. An open gap counts 2, a cut
    1 and a link 0. A split turns an open gap into a cut, and a merge turns a cut into a link.
    """


@cp.claims(cp.Intervals(), links_are_true, contract=cp.Noisy("11/20"))
class FloatQuorum(Links):
    """Rounds up a float product, which is one too many for a side of 100 points, 55 of them in."""

    def quorum(self, size):
        return math.ceil(float(self.eta) * size)


@cp.claims(cp.Intervals(), links_are_true, contract=cp.Noisy("1/2"))
class StrictMajority(Links):
    """Reads "at least half" as "more than half", which an evenly divided side shows."""

    def quorum(self, size):
        return size // 2 + 1


@cp.claims(cp.Intervals(), links_are_true, contract=cp.Noisy("3/4"))
class QuorumOfValues(Links):
    """Takes its quorum of distinct values, which overshoots when repeats crowd the facing end."""

    def members(self, cluster):
        return sorted({self.ranks[i] for i in cluster})


@cp.claims(cp.Intervals(), cp.queries_at_most(halving_bound), contract=cp.Noisy("3/5"))
class NoiseForFree(Links):
    """Keeps the truthful bound under noise, though a run of impure merges undoes the halvings."""


WRONG = [
    MeanCut,
    MedianWithRepeats,
    RandomPivot,
    SharedLevels,
    LeftThenRight,
    TernaryTrie,
    FloatSpans,
    FloatQuorum,
    StrictMajority,
    QuorumOfValues,
    NoiseForFree,
]
RIGHT = [MedianBlocks, ExactLinks]
