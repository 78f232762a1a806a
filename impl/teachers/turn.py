"""What a teacher sees, with the legal replies in a form that lists no pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.legal_replies import legal_replies
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Reply, Split


class Turn:
    """A proposal awaiting its reply. Clusters are named by their smallest index.

    `impure` are the clusters that can be split. Target cluster `owners[i]` holds a quorum of
    cluster `held[i]`, so two held clusters can be merged when they have an owner in common.
    These follow the contract's `quorum`, and `replies()` follows all of its rule.
    """

    __slots__ = ("held", "impure", "owners", "problem", "proposal", "target")
    impure: Indices
    held: Indices
    owners: Indices

    def __init__(self, problem: Problem, proposal: Partition, target: Partition) -> None:
        self.problem, self.proposal, self.target = problem, proposal, target
        self.impure, self.held = proposal.straying(target), proposal.heads
        self.owners = target.leaders.take(self.held)
        if not len(self.impure):
            return
        is_mixed = np.zeros(proposal.m, dtype=bool)
        is_mixed[proposal.leaders.take(self.impure)] = True
        is_pure = ~is_mixed.take(self.held)
        self.impure = is_mixed.nonzero()[0]
        self.held, self.owners = self.held[is_pure], self.owners[is_pure]
        sizes = np.bincount(proposal.leaders).take(self.impure).tolist()
        if (quorums := list(map(problem.contract.quorum, sizes))) != sizes:
            self._hold_by_quorum(is_mixed.take(proposal.leaders), np.array(quorums))

    def _hold_by_quorum(self, in_impure: NDArray[np.bool_], quorums: Indices) -> None:
        """Add each impure cluster to `held`, once for each target cluster with a quorum of it."""
        # A pair of a cluster and an owner is written as one number, so that pairs can be counted.
        m = self.proposal.m
        of_points = (self.proposal.leaders * m + self.target.leaders)[in_impure]
        pairs, shares = np.unique(of_points, return_counts=True)
        enough = pairs[shares >= quorums[self.impure.searchsorted(pairs // m)]]
        everything = np.sort(np.concatenate([self.held * m + self.owners, enough]))
        self.held, self.owners = np.divmod(everything, m)

    def replies(self) -> list[Reply]:
        """Every legal reply. There may be quadratically many."""
        return legal_replies(self.proposal, self.target, self.problem.contract)

    def split(self, position: int) -> Split:
        """The split of `impure[position]`."""
        return Split(self.proposal.cluster_of(self.impure.item(position)))

    def merge(self, positions: Iterable[int]) -> Merge | None:
        """The first merge to appear among `held` at these distinct positions.

        The target has at most k clusters, so no more than k + 1 positions are read.
        """
        seen: dict[int, int] = {}
        for position in positions:
            cluster = self.held.item(position)
            partner = seen.setdefault(self.owners.item(position), cluster)
            if partner != cluster:
                return Merge(self.proposal.cluster_of(partner), self.proposal.cluster_of(cluster))
        return None


Teacher = Callable[[Turn], Reply]
