"""Algorithm 2 of Lelkes and Reyzin, Cluster-Hyperplanes, step for step."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import assert_never

import networkx as nx

from clusterproof.spec.algebra.affine_flats import Flat, homogeneous
from clusterproof.spec.claims import claims, distinct_points
from clusterproof.spec.concepts.hyperplanes import PIGEONHOLE_BOUND, Hyperplanes
from clusterproof.spec.invariants import pure
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split


@claims(Hyperplanes(), pure, PIGEONHOLE_BOUND, assuming=distinct_points)
class Algorithm2:
    """Collapse each crowded flat, lowest dimension first, then follow merge requests."""

    def __init__(self, problem: Problem) -> None:
        self.k, self.d = problem.k, problem.dim
        self.S = [homogeneous(point) for point in problem.points]
        # Each element of H is a flat, filed under one of its points. G joins an element's points.
        self.H = {index: Flat.hull([point], self.d) for index, point in enumerate(self.S)}
        self.G: nx.Graph[int] = nx.empty_graph(problem.m)
        for i in range(1, self.d):
            for F in self._subspaces(i):
                inside = [index for index, element in self.H.items() if F.includes(element)]
                if len(inside) >= self.threshold(i):
                    nx.add_path(self.G, inside)
                    for index in inside:
                        del self.H[index]
                    self.H[inside[0]] = F

    def threshold(self, i: int) -> int:
        """How many elements make an i-flat crowded."""
        return int(self.k**i + 1)

    def _subspaces(self, i: int) -> Iterator[Flat]:
        """Of the infinitely many i-flats, those that i + 1 points of the sample span."""
        hulls = (Flat.hull(points, self.d) for points in combinations(self.S, i + 1))
        return (hull for hull in hulls if hull.dim == i)

    def propose(self) -> Proposal:
        return nx.connected_components(self.G)

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Merge(first, second):
                self.G.add_edge(min(first), min(second))
            case Split():
                raise ValueError("Algorithm 2 has no step for a split request")
            case _:
                assert_never(reply)
