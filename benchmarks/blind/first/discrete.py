"""Learners for Boolean formulas, and for partitions with no structure."""

import itertools

import clusterproof as cp


class Subcubes:
    """A merge joins every cluster that has a point in the smallest subcube around its sides."""

    def __init__(self, problem):
        self.words = [int("".join(map(str, point)), 2) for point in problem.points]
        self.clusters = list(cp.Partition.from_labels(self.words))

    def propose(self):
        return self.clusters

    def subcube(self, reply):
        base, free = self.words[min(reply.first)], 0
        for i in reply.first | reply.second:
            free |= self.words[i] ^ base
        return {i for i, word in enumerate(self.words) if not (word ^ base) & ~free}

    def observe(self, reply):
        inside = self.subcube(reply)
        united = frozenset().union(*(c for c in self.clusters if c & inside))
        self.clusters = [c for c in self.clusters if not c & inside] + [united]


@cp.claims(cp.Conjunctions(), cp.pure, cp.queries_at_most(lambda p: min(p.m, 2**p.dim)))
class SmallestSubcube(Subcubes):
    """Right. A conjunction that holds on both sides of a merge holds on the subcube around them,
    and no point satisfies two, so clusters stay pure. Each merge lowers their number, which starts
    at the number of distinct points.
    """


@cp.claims(cp.Conjunctions(), cp.pure, cp.queries_at_most(lambda p: 2 * p.k * p.dim + 1))
class FreedLiterals(Subcubes):
    """The bound has each merge drop one of the 2n literals of one of k conjunctions, but a cluster
    can grow in many pieces; it takes a dense cube, and merges of neighbours in pairs.
    """


@cp.claims(cp.Conjunctions(), cp.pure)
class RemovesWhileLooping(Subcubes):
    """Removes absorbed clusters from the list that it is looping over, and so skips one that stays
    in twice; it takes a subcube with two bystanders that are next to each other in the list.
    """

    def observe(self, reply):
        united = self.subcube(reply)
        self.clusters.remove(reply.first)
        self.clusters.remove(reply.second)
        for cluster in self.clusters:
            if cluster & united:
                united |= cluster
                self.clusters.remove(cluster)
        self.clusters.append(frozenset(united))


class LiveTerms:
    """Each point goes to the group of the first live term that it satisfies.

    A merge settles its points as one cluster. A split kills the term behind the cluster.
    """

    def __init__(self, problem):
        self.m = problem.m
        supports = (
            frozenset(i for i, p in enumerate(problem.points) if all(p[v] == b for v, b in term))
            for term in self.terms(problem)
        )
        self.live = [support for support in dict.fromkeys(supports) if self.useful(support)]
        self.settled = {}

    def useful(self, support):
        return bool(support)

    def first_term(self, i):
        return next(support for support in self.live if i in support)

    def propose(self):
        groups = {}
        for i in range(self.m):
            key = self.settled[i] if i in self.settled else self.first_term(i)
            groups.setdefault(key, []).append(i)
        return list(groups.values())

    def observe(self, reply):
        if isinstance(reply, cp.Split):
            self.live.remove(self.first_term(min(reply.cluster)))
        else:
            united = reply.first | reply.second
            self.settled.update(dict.fromkeys(united, min(united)))


@cp.claims(cp.Conjunctions())
class ShortTerms(LiveTerms):
    """Caps terms at three literals, and runs out of them for some point; it takes five or more
    clusters, with adjacent points that each need four literals to be set apart.
    """

    LONGEST = 3

    def terms(self, problem):
        if problem.dim > 16:
            raise cp.TooLarge("too many terms past 16 variables")
        for length in range(min(problem.k - 1, self.LONGEST) + 1):
            for variables in itertools.combinations(range(problem.dim), length):
                for bits in itertools.product((0, 1), repeat=length):
                    yield list(zip(variables, bits, strict=True))


@cp.claims(cp.Disjunctions())
class MinimumSupport(LiveTerms):
    """Prunes literals that hold on under 0.5% of the points, and runs out of terms; it takes over
    200 points, and a tiny cluster that only such a literal sets apart.
    """

    def terms(self, problem):
        return [[(variable, bit)] for variable in range(problem.dim) for bit in (0, 1)]

    def useful(self, support):
        return 200 * len(support) >= self.m


class UnionFind:
    """Follows merges from singletons."""

    def __init__(self, problem):
        self.k = problem.k
        self.parent = list(range(problem.m))
        self.members = {i: [i] for i in range(problem.m)}

    def find(self, i):
        while self.parent[i] != i:
            i = self.parent[i]
        return i

    def propose(self):
        return list(self.members.values())

    def observe(self, reply):
        child, root = self.find(min(reply.first)), self.find(min(reply.second))
        self.parent[child] = root
        self.members[root] += self.members.pop(child)


@cp.claims(cp.AllPartitions(), cp.pure, cp.queries_at_most(lambda p: p.m))
class RecursiveFind(UnionFind):
    """Finds roots by recursion, with no union by size, and overflows the stack; it takes a
    thousand merges that each name the growing cluster first.
    """

    def find(self, i):
        return i if self.parent[i] == i else self.find(self.parent[i])


def surplus_clusters(learner):
    return len(learner.members) - min(learner.k, len(learner.parent))


@cp.claims(cp.AllPartitions(), cp.potential(surplus_clusters))
class SurplusClusters(UnionFind):
    """The potential counts the clusters above k, and goes negative; it takes a target with fewer
    than k clusters.
    """


WRONG = [
    FreedLiterals,
    RemovesWhileLooping,
    ShortTerms,
    MinimumSupport,
    RecursiveFind,
    SurplusClusters,
]
RIGHT = [SmallestSubcube]
