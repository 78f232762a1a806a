"""Learners that only follow merges, and differ in how they keep their clusters."""

import math

import numpy as np

import clusterproof as cp

ONE_QUERY_A_POINT = cp.queries_at_most(lambda p: p.m, text="m")


class Forest:
    """Union-find, with each root's members kept beside it."""

    def __init__(self, problem):
        self.parent = list(range(problem.m))
        self.members = {i: [i] for i in range(problem.m)}

    def find(self, i):
        while self.parent[i] != i:
            i = self.parent[i]
        return i

    def attach(self, child, root):
        self.parent[child] = root
        self.members[root] += self.members.pop(child)

    def propose(self):
        return list(self.members.values())

    def observe(self, reply):
        self.attach(self.find(min(reply.first)), self.find(min(reply.second)))


@cp.claims(cp.AllPartitions(), cp.pure, ONE_QUERY_A_POINT)
class RecursiveFind(Forest):
    """Recurses without balancing, and overflows if one cluster comes first in a thousand merges."""

    def find(self, i):
        return i if self.parent[i] == i else self.find(self.parent[i])


@cp.invariant
def trees_are_shallow(step):
    """Union by size keeps every tree within ⌈log₂ m⌉ levels."""
    return max(step.learner.height) <= (step.problem.m - 1).bit_length()


@cp.claims(cp.AllPartitions(), cp.pure, trees_are_shallow)
class CountsChildren(Forest):
    """Adds 1 for the child's size, so a tree hung under ever larger stars gets deep at m = 16."""

    def __init__(self, problem):
        super().__init__(problem)
        self.size = [1] * problem.m
        self.height = [0] * problem.m

    def attach(self, child, root):
        if self.size[child] > self.size[root]:
            child, root = root, child
        super().attach(child, root)
        self.size[root] += 1
        self.height[root] = max(self.height[root], self.height[child] + 1)


def entropy_in_hundredths(learner):
    m = len(learner.parent)
    sizes = [len(members) for members in learner.members.values()]
    return round(100 * sum(size / m * math.log2(m / size) for size in sizes))


@cp.claims(cp.AllPartitions(), cp.pure, cp.potential(entropy_in_hundredths))
class RoundedEntropy(Forest):
    """Rounds its potential, which hides a merge of two singletons among over 200 points."""


@cp.claims(cp.AllPartitions(), cp.pure, ONE_QUERY_A_POINT)
class LinkageLabels:
    """Sizes its labels for m but numbers merges up to 2m - 2, which fails for m of 129 to 255."""

    def __init__(self, problem):
        self.labels = np.arange(problem.m, dtype=np.min_scalar_type(problem.m))
        self.fresh = problem.m

    def propose(self):
        return cp.Partition.from_labels(self.labels.tolist())

    def observe(self, reply):
        self.labels[list(reply.first | reply.second)] = self.fresh
        self.fresh += 1


@cp.claims(cp.AllPartitions(), cp.pure, ONE_QUERY_A_POINT)
class MomentKeys:
    """Names a cluster by three moments of its indices, which {0, 4, 5} and {1, 2, 6} share."""

    def __init__(self, problem):
        self.clusters = {self.key([i]): [i] for i in range(problem.m)}

    def key(self, cluster):
        return len(cluster), sum(cluster), sum(i * i for i in cluster)

    def propose(self):
        return list(self.clusters.values())

    def observe(self, reply):
        union = self.clusters.pop(self.key(reply.first)) + self.clusters.pop(self.key(reply.second))
        self.clusters[self.key(union)] = union


@cp.claims(cp.Rectangles(), cp.pure, ONE_QUERY_A_POINT)
class HashedRepeats(Forest):
    """Finds repeats by hash alone, which confuses points that differ only by -1 against -2."""

    def __init__(self, problem):
        super().__init__(problem)
        seen = {}
        for i, point in enumerate(problem.points):
            first = seen.setdefault(hash(point), i)
            if first != i:
                self.attach(i, first)


WRONG = [RecursiveFind, CountsChildren, RoundedEntropy, LinkageLabels, MomentKeys, HashedRepeats]
RIGHT = []
