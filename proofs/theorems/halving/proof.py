"""The source of the plain halving learner takes at most ⌊log₂|C|⌋ + 1 queries, on every class.

It is proved on the class of all partitions, which has no theory. So the proof knows nothing of the
target but that `problem.targets()` lists it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from clusterproof.impl.learners.plain import PlainHalving
from clusterproof.proofs.axioms import sets
from clusterproof.proofs.ledger.entry import DERIVED
from clusterproof.proofs.ledger.source_entries import source_theorem
from clusterproof.proofs.library.clusterings import COUNTING
from clusterproof.spec.concepts.all_partitions import AllPartitions
from clusterproof.spec.invariants import Step, invariant, potential
from clusterproof.spec.partition import Cluster, Partition
from clusterproof.spec.proof import Proof
from clusterproof.spec.replies import Split

subset_size, disjoint_size = COUNTING[sets.subset_size], COUNTING[sets.disjoint_size]


def union(clusters: Partition, a: int, b: int) -> Cluster:
    """The points of the clusters of a and b."""
    return clusters.cluster_of(a) | clusters.cluster_of(b)


@invariant
def target_is_alive(step: Step) -> bool:
    """The target is never ruled out."""
    return step.target in step.learner.alive


HALVES = potential(
    lambda learner: len(learner.alive).bit_length() - 1,
    name="halves",
    text="⌊log₂⌋ of the number of targets left",
)
PROOF = Proof(PlainHalving, target_is_alive, HALVES)


@PROOF.loop("propose")
def majorities_agree(self: PlainHalving, clusters: Partition) -> bool:
    """Each cluster is pure in most of the targets that are left. So a split halves them."""
    return all(self.mostly_pure(clusters.cluster_of(a)) for a in range(self.m))


@PROOF.loop("propose")
def no_more_to_join(
    self: PlainHalving, clusters: Partition, done: Iterable[tuple[int, int]]
) -> bool:
    """No two clusters that have been tried are pure together in most. So a merge halves them."""
    return all(
        clusters.together(a, b) or not self.mostly_pure(union(clusters, a, b)) for a, b in done
    )


def support(learner: PlainHalving, points: Cluster) -> int:
    """In how many of the targets that are left the points are pure."""
    return len(learner.backers(points))


@PROOF.hint("majorities_agree")
def _each_was_a_cluster_or_is_the_union(
    self: PlainHalving, before: Any, clusters: Partition, first: Cluster, second: Cluster
) -> None:
    old, new, points = before.clusters, clusters, range(self.m)
    assert all(
        new.cluster_of(a) == old.cluster_of(a)
        or (self.mostly_pure(first | second) and new.cluster_of(a) == first | second)
        for a in points
    )


@PROOF.hint("no_more_to_join")
def _clusters_only_grow(self: PlainHalving, before: Any, clusters: Partition) -> None:
    assert all(
        support(self, union(clusters, a, b)) <= support(self, union(before.clusters, a, b))
        for a in range(self.m)
        for b in range(self.m)
    )


@PROOF.hint("halves")
def _either_reply_halves(step: Any, before: Any) -> None:
    now, then = step.learner.alive, before.self
    if isinstance(step.reply, Split):
        disjoint_size(now, then.backers(step.reply.cluster), then.alive)
    else:
        first, second = step.reply.first, step.reply.second
        tried = union(step.previous, min(min(first), min(second)), max(min(first), min(second)))
        assert tried == first | second
        assert not then.mostly_pure(tried)
        subset_size(now, then.backers(tried))


_THEOREM = (
    "halving.theorem.queries",
    "On any class that lists its targets, the plain halving learner finishes in at most "
    "⌊log₂|C|⌋ + 1 queries.",
    DERIVED,
)
ENTRIES = [source_theorem(PROOF, AllPartitions(), {"queries_at_most": _THEOREM}, seconds=4)]
