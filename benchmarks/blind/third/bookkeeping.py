"""Learners that start from singletons and follow merges, with various data structures."""

import functools
import operator

import numpy as np

import clusterproof as cp

ONE_QUERY_A_POINT = cp.queries_at_most(lambda p: p.m)


class Forest:
    """Union by size."""

    def __init__(self, problem):
        self.parent = list(range(problem.m))
        self.size = [1] * problem.m

    def path(self, i):
        path = [i]
        while self.parent[path[-1]] != path[-1]:
            path.append(self.parent[path[-1]])
        return path

    def find(self, i):
        return self.path(i)[-1]

    def propose(self):
        return cp.Partition.from_labels([self.find(i) for i in range(len(self.parent))])

    def link(self, a, b):
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]

    def observe(self, reply):
        self.link(self.find(min(reply.first)), self.find(min(reply.second)))


@cp.invariant
def trees_are_shallow(step):
    m = step.problem.m
    return all(len(step.learner.path(i)) <= m.bit_length() for i in range(m))


@cp.claims(
    cp.AllPartitions(), cp.pure, ONE_QUERY_A_POINT, trees_are_shallow, contract=cp.Noisy("1/2")
)
class SizedForest(Forest):
    """Right: merges of pure clusters are true even under noise, and there are at most m - 1.

    A point gets deeper only when its tree doubles. One target cluster meets the bound exactly.
    """


@cp.claims(cp.AllPartitions(), cp.pure, ONE_QUERY_A_POINT)
class JumpingForest(Forest):
    """Jumps pointers only twice, which misses the root after a balanced tournament of 32."""

    def propose(self):
        roots = np.array(self.parent)
        for _ in range(2):
            roots = roots[roots]
        return cp.Partition.from_labels(roots.tolist())


@cp.claims(cp.AllPartitions(), trees_are_shallow)
class ChildCountForest(Forest):
    """Weighs a root by its children alone, so a tall thin tree can be hung under a small star."""

    def link(self, a, b):
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += 1


@cp.claims(cp.AllPartitions(), cp.pure)
class ByteSizeForest(Forest):
    """Stores sizes as if they were ranks, in bytes, and raises once a cluster has 256 points."""

    def __init__(self, problem):
        super().__init__(problem)
        self.size = bytearray(self.size)


@cp.claims(cp.AllPartitions(), cp.pure)
class NamedClusters:
    """Names a cluster by its members with no separator, so {1, 2} overwrites {12}."""

    def __init__(self, problem):
        self.clusters = {self.name({i}): {i} for i in range(problem.m)}

    def name(self, cluster):
        return "".join(map(str, sorted(cluster)))

    def propose(self):
        return list(self.clusters.values())

    def observe(self, reply):
        del self.clusters[self.name(reply.first)], self.clusters[self.name(reply.second)]
        union = reply.first | reply.second
        self.clusters[self.name(union)] = union


@cp.claims(cp.AllPartitions(), cp.pure)
class Tombstones:
    """Compacts between finding and filling a slot, which shows once 48 slots are dead."""

    def __init__(self, problem):
        self.slots = [frozenset({i}) for i in range(problem.m)]

    def propose(self):
        return [slot for slot in self.slots if slot]

    def observe(self, reply):
        keep, drop = sorted((self.slots.index(reply.first), self.slots.index(reply.second)))
        self.slots[drop] = None
        if self.slots.count(None) >= max(48, 3 * len(self.slots) // 4):
            self.slots = self.propose()
        self.slots[keep] = reply.first | reply.second


@cp.claims(cp.AllPartitions(), cp.pure)
class SmallAndLarge:
    """Forgets to drop the second side when two clusters of over 16 points each are merged."""

    def __init__(self, problem):
        self.small = {frozenset({i}) for i in range(problem.m)}
        self.large = []

    def propose(self):
        return [*self.small, *self.large]

    def observe(self, reply):
        self.small -= {reply.first, reply.second}
        union = reply.first | reply.second
        for n, cluster in enumerate(self.large):
            if cluster <= union:
                self.large[n] = union
                return
        if len(union) > 16:
            self.large.append(union)
        else:
            self.small.add(union)


@cp.claims(cp.AllPartitions(), cp.potential(lambda learner: learner.credit))
class Relabelling:
    """Budgets (m/2)⌊log₂ m⌋ + 1 moves, too few for balanced merges just below a power of two."""

    def __init__(self, problem):
        self.labels = list(range(problem.m))
        self.credit = problem.m * (problem.m.bit_length() - 1) // 2 + 1

    def propose(self):
        return cp.Partition.from_labels(self.labels)

    def observe(self, reply):
        small, large = sorted((reply.first, reply.second), key=len)
        label = self.labels[min(large)]
        for i in small:
            self.labels[i] = label
        self.credit -= len(small)


@cp.claims(cp.AllPartitions(), cp.pure)
class Dendrogram:
    """Lists leaves recursively, two frames a level, and overflows on a chain of 500 merges."""

    def __init__(self, problem):
        self.trees = {i: i for i in range(problem.m)}

    def leaves(self, tree):
        if isinstance(tree, int):
            return [tree]
        return functools.reduce(operator.iadd, (self.leaves(child) for child in tree), [])

    def propose(self):
        return [self.leaves(tree) for tree in self.trees.values()]

    def observe(self, reply):
        a, b = sorted((min(reply.first), min(reply.second)))
        self.trees[a] = self.trees[a], self.trees.pop(b)


WRONG = [
    Dendrogram,
    JumpingForest,
    ChildCountForest,
    ByteSizeForest,
    NamedClusters,
    Tombstones,
    SmallAndLarge,
    Relabelling,
]
RIGHT = [SizedForest]
