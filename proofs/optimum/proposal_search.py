"""The search, among all partitions, for a proposal whose every rejection leaves a safe set.

Write pure(S) for the living targets that keep the points S together. Splitting a cluster c leaves
the targets outside pure(c), and merging c with d leaves pure(c ∪ d). Subsets of a safe set are
safe, so a cluster that is safe to split stays so as it shrinks, and two that are safe to merge
stay so as they grow. The search is exponential in the worst case.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from clusterproof.spec.partition import Partition
from clusterproof.spec.support.step_budget import StepBudget


class _Cluster(NamedTuple):
    """A bitset of kinds, one point that stands for it, and the living targets where it is pure."""

    kinds: int
    point: int
    pure: int


class Proposals:
    """`together[a][b]` holds the targets that put points a and b in one cluster.

    Points that every living target keeps together are of one *kind*. They are interchangeable, so
    only the kinds in a cluster matter. They cannot be treated as one point, though: the copies of
    a kind may go to different clusters, which then overlap, and that might save a query.
    """

    def __init__(
        self,
        together: Sequence[Sequence[int]],
        alive: int,
        safe: Callable[[int], bool],
        budget: StepBudget,
    ) -> None:
        self._together, self._alive, self._safe, self._budget = together, alive, safe, budget
        budget.spend(10 + len(together) ** 2 // 10)
        kinds: dict[int, list[int]] = {}
        for point, row in enumerate(together):
            head = next((head for head in kinds if row[head] & alive == alive), point)
            kinds.setdefault(head, []).append(point)
        self._copies = list(kinds.values())
        self._singles = [_Cluster(1 << at, head, alive) for at, head in enumerate(kinds)]

    def _union(self, c: _Cluster, d: _Cluster) -> _Cluster:
        pure = c.pure & d.pure & self._together[c.point][d.point]
        return _Cluster(c.kinds | d.kinds, c.point, pure)

    def greedy(self) -> Partition | None:
        """Join clusters that are not safe to merge, as halving does. It may miss a proposal."""
        clusters = self._singles
        while True:
            self._budget.spend(len(clusters) ** 2)
            unions = [self._union(c, d) for c, d in combinations(clusters, 2)]
            unions.sort(key=lambda union: -union.pure.bit_count())
            joined = next((union for union in unions if not self._safe(union.pure)), None)
            if joined is None:
                return self._partition(clusters)
            if not self._safe(self._alive & ~joined.pure):
                return None
            clusters = [joined, *(c for c in clusters if not c.kinds & joined.kinds)]

    def any(self) -> Partition | None:
        """A proposal, or None if no partition of the points will do.

        It covers the kinds with clusters, using a kind no more often than it has copies. Only
        covers in which each cluster brings a new kind are tried. That loses nothing: a cluster
        whose kinds are all in others can hand them its points, which only takes replies away.
        """
        stack = [self._choices((), self._safe_to_split())]
        while stack:
            if (step := next(stack[-1], None)) is None:
                stack.pop()
            elif self._uncovered(step[0]):
                stack.append(self._choices(*step))
            else:
                return self._partition(step[0])
        return None

    def _safe_to_split(self) -> list[_Cluster]:
        """Every cluster that is safe to split. Those that include an unsafe one are not."""
        found: list[_Cluster] = []
        for single in self._singles:
            self._budget.spend(3 * len(found))
            grown = [self._union(cluster, single) for cluster in found]
            found += [single, *(c for c in grown if self._safe(self._alive & ~c.pure))]
        # The less often a cluster is pure, the less its merges leave, so try those first.
        return sorted(found, key=lambda c: (c.pure.bit_count(), -c.kinds.bit_count()))

    def _uncovered(self, chosen: Sequence[_Cluster]) -> list[int]:
        return [s.kinds for s in self._singles if not any(c.kinds & s.kinds for c in chosen)]

    def _choices(
        self, chosen: tuple[_Cluster, ...], options: list[_Cluster]
    ) -> Iterator[tuple[tuple[_Cluster, ...], list[_Cluster]]]:
        """Each way to cover the scarcest kind, with the options that can still stand beside it."""
        uncovered = self._uncovered(chosen)
        self._budget.spend(10 + len(uncovered) * len(options) // 10)
        scarcest = min(([c for c in options if c.kinds & kind] for kind in uncovered), key=len)
        tried = set()
        for cluster in scarcest:
            self._budget.spend(10 + len(options))
            # Every cover with this cluster is tried below, so its siblings may leave it out.
            tried.add(cluster.kinds)
            more, wanted = (*chosen, cluster), sum(uncovered) & ~cluster.kinds
            used_up = sum(
                single.kinds
                for single, copies in zip(self._singles, self._copies, strict=True)
                if sum(1 for c in more if c.kinds & single.kinds) == len(copies)
            )
            fitting = [
                c
                for c in options
                if c.kinds & wanted and not c.kinds & used_up and c.kinds not in tried
            ]
            yield more, [c for c in fitting if self._safe(self._union(cluster, c).pure)]

    def _partition(self, clusters: Sequence[_Cluster]) -> Partition:
        """One copy of a kind to each cluster that has it, and the spare copies to the last."""
        labels = [0] * len(self._together)
        for single, copies in zip(self._singles, self._copies, strict=True):
            homes = [at for at, cluster in enumerate(clusters) if cluster.kinds & single.kinds]
            for at, point in enumerate(copies):
                labels[point] = homes[min(at, len(homes) - 1)]
        return Partition.from_labels(labels)
