"""Algorithm 1 of Lelkes and Reyzin, Cluster-Functional, step for step."""

from __future__ import annotations

from itertools import combinations
from typing import assert_never

import networkx as nx

from clusterproof.spec.claims import claims, distinct_points
from clusterproof.spec.concepts.linear import Linear, Parity, field_of
from clusterproof.spec.invariants import pure, queries_at_most
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split

_BOUND = queries_at_most(lambda problem: problem.dim + 1, text="n + 1")


@claims(Parity(), pure, _BOUND, assuming=distinct_points)
@claims(Linear(3), pure, _BOUND, assuming=distinct_points)
@claims(Linear(4), pure, _BOUND, assuming=distinct_points)
class Algorithm1:
    """Propose the coarsest clustering that the merges so far show to be pure."""

    def __init__(self, problem: Problem) -> None:
        self.field = field_of(problem.concepts)
        self.points = problem.points
        self.G: nx.Graph[int] = nx.empty_graph(problem.m)
        # The vectors v of the equations v·x = 0, in echelon form, by their leading coordinate.
        self.Q: dict[int, list[int]] = {}

    def propose(self) -> Proposal:
        return nx.connected_components(self.G)

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Merge(first, second):
                for a, b in combinations(sorted(first | second), 2):
                    if any(equation := self._beyond_q(a, b)):
                        lead = next(i for i, c in enumerate(equation) if c)
                        scale = self.field.inverse(equation[lead])
                        self.Q[lead] = [self.field.mul(c, scale) for c in equation]
                for a, b in list(nx.non_edges(self.G)):
                    if not any(self._beyond_q(a, b)):
                        self.G.add_edge(a, b)
            case Split():
                raise ValueError("Algorithm 1 has no step for a split request")
            case _:
                assert_never(reply)

    def _beyond_q(self, a: int, b: int) -> list[int]:
        """a − b modulo Q. It is zero exactly when (a − b)·x = 0 follows from Q."""
        # It shares no elimination with `ClusterFunctional`, which is checked against it.
        sub, mul = self.field.sub, self.field.mul
        rest = list(map(sub, self.points[a], self.points[b]))
        for lead, equation in self.Q.items():
            if factor := rest[lead]:
                rest = [sub(r, mul(factor, c)) for r, c in zip(rest, equation, strict=True)]
        return rest
