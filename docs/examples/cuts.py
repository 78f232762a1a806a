"""A class with a theory, a `while` loop and a hint.

Try: clusterproof verify docs/examples/cuts.py
"""

import clusterproof as cp


class Prefixes(cp.ConceptClass):
    """Some first points make up one cluster, and the others another."""

    dims, implied_k = (1,), 2

    def contains(self, points, k, target):
        return list(target.labels) == sorted(target.labels)

    def sample(self, rng, m, dim, k):
        cut = rng.randint(1, m)
        return [[a] for a in range(m)], [a < cut for a in range(m)]

    def theory(self, problem, target):
        points = range(problem.m)
        return all(target.together(a, b) for b in points for a in range(b) if target.together(0, b))


@cp.invariant
def prefix_is_pure(step):
    """The points before `end` share a target cluster."""
    end = step.learner.end
    return 1 <= end <= step.problem.m and all(step.target.together(0, a) for a in range(end))


@cp.invariant
def each_merge_helps(step):
    """The queries so far and the clusters that are left number at most m + 1."""
    return step.queries + len(step.proposal) <= step.problem.m + 1


@cp.claims(Prefixes(), prefix_is_pure, cp.pure, each_merge_helps, cp.queries_at_most(lambda p: p.m))
class Grow:
    """Follows merges. Once a point has joined the first cluster, so do all before it."""

    def __init__(self, problem):
        self.clusters, self.end = cp.Partition.singletons(problem.m), 1

    def propose(self):
        return self.clusters

    def observe(self, reply):
        merged = self.clusters.merged(reply.first, reply.second)
        while self.end <= max(merged.cluster_of(0)):
            self.end += 1
        self.clusters = merged.joined(set(range(self.end)))


proof = cp.Proof(Grow)


@proof.loop("observe")
def end_stays_pure(self, problem, target):
    """The points before `end` share a target cluster."""
    return 1 <= self.end <= problem.m and all(target.together(0, a) for a in range(self.end))


@proof.variant("observe")
def points_left(self, problem):
    return problem.m - self.end


@proof.hint("end_stays_pure")
def the_last_point_is_in_the_first_cluster(merged, target):
    assert target.together(0, max(merged.cluster_of(0)))
