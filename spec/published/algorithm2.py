"""Algorithm 2 of Lelkes and Reyzin, Cluster-Hyperplanes, step for step.

This very text is proved, by proofs/theorems/algorithm2/proof.py.
"""

from __future__ import annotations

from typing import assert_never

from clusterproof.spec.claims import claims, distinct_points
from clusterproof.spec.concepts.hyperplanes import PIGEONHOLE_BOUND, Hyperplanes
from clusterproof.spec.invariants import pure
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split
from clusterproof.spec.values.flats import Flat


@claims(Hyperplanes(), pure, PIGEONHOLE_BOUND, assuming=distinct_points)
class Algorithm2:
    """Collapse each crowded flat, lowest dimension first, then follow merge requests.

    Each element of H is a cluster of points, and `flat[a]` is the flat that the element of the
    point a stands for. Of the infinitely many flats, it visits those that the points span.
    """

    def __init__(self, problem: Problem) -> None:
        self.k = problem.k
        self.H = Partition.singletons(problem.m)
        self.flat = [Flat.at(problem, a) for a in range(problem.m)]
        for i in range(1, problem.dim):
            for F in Flat.spanned(problem, i):
                inside = {a for a in self.H.firsts if F.includes(self.flat[a])}
                if len(inside) >= self.threshold(i):
                    self.H = self.H.joined(inside)
                    self.flat = [F if F.includes(E) else E for E in self.flat]

    def threshold(self, i: int) -> int:
        """How many elements make an i-flat crowded."""
        return int(self.k**i + 1)

    def propose(self) -> Partition:
        return self.H

    def observe(self, reply: Rejection) -> None:
        match reply:
            case Merge(first, second):
                self.H = self.H.merged(first, second)
            case Split():
                raise ValueError("Algorithm 2 has no step for a split request")
            case _:
                assert_never(reply)
