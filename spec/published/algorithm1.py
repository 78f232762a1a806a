"""Algorithm 1 of Lelkes and Reyzin, Cluster-Functional, step for step.

This very text is proved, by proofs/theorems/algorithm1/proof.py.
"""

from __future__ import annotations

from itertools import combinations
from typing import assert_never

from clusterproof.spec.claims import claims, distinct_points
from clusterproof.spec.concepts.linear import Linear, Parity
from clusterproof.spec.invariants import pure, queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split
from clusterproof.spec.values.spans import Span, vectors

_BOUND = queries_at_most(lambda problem: problem.dim + 1, text="n + 1")


@claims(Parity(), pure, _BOUND, assuming=distinct_points)
@claims(Linear(3), pure, _BOUND, assuming=distinct_points)
@claims(Linear(4), pure, _BOUND, assuming=distinct_points)
class Algorithm1:
    """Propose the coarsest clustering that the merges so far show to be pure.

    The graph G is kept as its connected components. Q is kept as the span of the vectors v in its
    equations v·x = 0, so an equation follows from Q exactly when its vector is in Q.
    """

    def __init__(self, problem: Problem) -> None:
        self.V = vectors(problem)
        self.G = Partition.singletons(problem.m)
        self.Q = Span()

    def propose(self) -> Partition:
        return self.G

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Merge(first, second):
                for a, b in combinations(sorted(first | second), 2):
                    if self.V[a] - self.V[b] not in self.Q:
                        self.Q = self.Q.extended(self.V[a] - self.V[b])
                for a, b in combinations(range(len(self.V)), 2):
                    if not self.G.together(a, b) and self.V[a] - self.V[b] in self.Q:
                        self.G = self.G.merged(self.G.cluster_of(a), self.G.cluster_of(b))
            case Split():
                raise ValueError("Algorithm 1 has no step for a split request")
            case _:
                assert_never(reply)
