"""A learner with a proof. Try: clusterproof verify docs/examples/spans.py"""

import clusterproof as cp


@cp.invariant
def merges_use_up_clusters(step):
    """The queries so far and the clusters that are left number at most m + 1."""
    return step.queries + len(step.proposal) <= step.problem.m + 1


@cp.claims(cp.Intervals(), cp.pure, cp.queries_at_most(lambda p: p.m), merges_use_up_clusters)
class Spans:
    """A merge joins its two sides, and all that lies between them."""

    def __init__(self, problem):
        self.xs = [x for (x,) in problem.points]
        self.clusters = cp.Partition.singletons(problem.m)

    def propose(self):
        return self.clusters

    def observe(self, reply):
        named = reply.first | reply.second
        low = min(self.xs[a] for a in named)
        high = max(self.xs[a] for a in named)
        for a, x in enumerate(self.xs):
            if low <= x <= high:
                self.clusters = self.clusters.joined({a, min(named)})


proof = cp.Proof(Spans)


@proof.loop("observe")
def joins_only_what_belongs(self, entry, done, named, target):
    """The clusters stay pure, only grow, and have joined the named points passed so far."""
    return (
        self.clusters.refines(target)
        and entry.self.clusters.refines(self.clusters)
        and all(self.clusters.together(a, min(named)) for a, _ in done if a in named)
    )
