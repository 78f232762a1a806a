"""Algorithm 2, tuned: linear in m for fixed k and d."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from clusterproof.impl.learners.hyperplanes.crowded_flats import collapse
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.hyperplanes import PIGEONHOLE_BOUND, Hyperplanes
from clusterproof.spec.invariants import pure
from clusterproof.spec.learner import as_merge
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection


@claims(Hyperplanes(), pure, PIGEONHOLE_BOUND)
class ClusterHyperplanes:
    """Learns k hyperplanes in Q^d by the pigeonhole principle, after Lelkes and Reyzin.

    It collapses crowded flats as the points arrive, joining equal points, and then follows merges.
    That takes at most k^d − k + 1 queries, and k^O(d²) arithmetic operations a point. Where that
    search is too long it raises `TooLarge`; `ClusterPolynomial` needs none.
    """

    is_default = False

    def __init__(self, problem: Problem) -> None:
        self.elements = collapse(problem.points, problem.k)
        leaders = np.empty(problem.m, dtype=np.intp)
        for element in self.elements:
            leaders[element.members] = min(element.members)
        self._proposal = Partition.from_key(leaders.tobytes())

    def propose(self) -> Partition:
        return self._proposal

    def observe(self, reply: Rejection) -> None:
        merge = as_merge(reply, "the points are not on k hyperplanes")
        self._proposal = self._proposal.merged(merge.first, merge.second)

    def state_key(self) -> Hashable:
        return self._proposal
