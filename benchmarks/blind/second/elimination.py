"""Learners that keep a list of hypotheses, and strike out those that a reply contradicts."""

from fractions import Fraction
from itertools import combinations, product

import clusterproof as cp

HALVING_BOUND = cp.queries_at_most(lambda p: len(p.targets()).bit_length(), text="⌊log₂|C|⌋ + 1")


def is_pure(cluster, labels):
    return len({labels[i] for i in cluster}) == 1


class Voting:
    """Adds each point to the first cluster that stays pure for a majority of the voters."""

    MAJORITY = Fraction(1, 2)
    MOST_POINTS = 64

    def __init__(self, problem):
        if problem.m > self.MOST_POINTS:
            raise cp.TooLarge(f"takes at most {self.MOST_POINTS} points")
        self.m = problem.m
        self.alive = sorted(self.hypotheses(problem))

    def hypotheses(self, problem):
        targets = problem.targets()
        if len(targets) > 3000:
            raise cp.TooLarge("takes at most 3,000 targets")
        return [tuple(target.labels) for target in targets]

    def voters(self):
        return self.alive

    def propose(self):
        voters, clusters, backers = self.voters(), [], []
        for i in range(self.m):
            for c, cluster in enumerate(clusters):
                agreeing = [labels for labels in backers[c] if labels[i] == labels[cluster[0]]]
                if len(agreeing) > self.MAJORITY * len(voters):
                    cluster.append(i)
                    backers[c] = agreeing
                    break
            else:
                clusters.append([i])
                backers.append(voters)
        return clusters

    def observe(self, reply):
        merge = isinstance(reply, cp.Merge)
        named = reply.first | reply.second if merge else reply.cluster
        self.alive = [labels for labels in self.alive if is_pure(named, labels) == merge]
        if not self.alive:
            raise ValueError("no hypothesis fits the replies")


@cp.claims(cp.Disjunctions(), HALVING_BOUND)
class MajorityVote(Voting):
    """Right: every cluster is pure for more than half of the targets, so a split halves them.

    A cluster's first point was refused by each earlier cluster, and purity only gets rarer as sets
    grow, so a merge leaves at most half too. The last target left is proposed as it is.
    """

    MOST_POINTS = 14


@cp.claims(cp.Intervals(), HALVING_BOUND)
class CautiousVote(Voting):
    """Asks for 55% before a join, so a run of narrow merges leaves more than half each time."""

    MAJORITY = Fraction(11, 20)


@cp.claims(cp.Intervals(), HALVING_BOUND)
class FirstPageVote(Voting):
    """Polls only the first 200 targets, which is no fair sample of a class many times as large."""

    def voters(self):
        return self.alive[:200]


@cp.claims(cp.HalfSpaces(), assuming=lambda problem, target: problem.dim == 2)
class LinesThroughPairs(Voting):
    """Assumes general position, and so cannot part six or more collinear points in the middle."""

    MOST_POINTS = 24

    def hypotheses(self, problem):
        points = list(problem.points)
        found = {(0,) * problem.m}
        for p, q in combinations(sorted(set(points)), 2):
            areas = [(q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for x, y in points]
            for at_p, at_q, sign in product((False, True), (False, True), (1, -1)):
                nudged = {p: at_p, q: at_q}
                sides = [
                    nudged.get(point, sign * area >= 0)
                    for point, area in zip(points, areas, strict=False)
                ]
                found.add(tuple(int(side != sides[0]) for side in sides))
        return found


@cp.claims(cp.Conjunctions())
class ShortTerms:
    """Caps terms at three literals, too few for a full cube that is cut into many subcubes."""

    def __init__(self, problem):
        if problem.dim > 10:
            raise cp.TooLarge("takes at most 10 variables")
        longest = min(problem.k - 1, 3)
        self.supports = [
            support
            for size in range(longest + 1)
            for support in combinations(range(problem.dim), size)
        ]
        self.pool = dict(enumerate(problem.points))
        self.dead = set()
        self.settled = set()

    def term(self, point):
        terms = (tuple((axis, point[axis]) for axis in support) for support in self.supports)
        return next(term for term in terms if term not in self.dead)

    def propose(self):
        groups = {}
        for i, point in self.pool.items():
            groups.setdefault(self.term(point), []).append(i)
        return [*self.settled, *groups.values()]

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.dead.add(self.term(self.pool[min(reply.cluster)]))
            return
        union = reply.first | reply.second
        self.settled = self.settled - {reply.first, reply.second} | {union}
        self.pool = {i: point for i, point in self.pool.items() if i not in union}


WRONG = [CautiousVote, FirstPageVote, LinesThroughPairs, ShortTerms]
RIGHT = [MajorityVote]
