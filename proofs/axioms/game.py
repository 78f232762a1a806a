"""The game's theory: the target, and the replies that a truthful teacher may give."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from clusterproof.proofs.axioms.partitions import MEANINGS, Point, refines, together
from clusterproof.proofs.axioms.sets import Labelling, label
from clusterproof.proofs.kernel.evaluate import Structure
from clusterproof.proofs.kernel.lemmas import Theory
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    between,
    constant,
    exists,
    forall,
    implies,
)
from clusterproof.spec.concepts.concept_class import partitions
from clusterproof.spec.contract import TRUTHFUL
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import reply_naming

target, k = constant("target", Labelling), constant("k", Int)
# A reply names a cluster of the proposal by any one of its points.
may_accept = Function("may_accept", [Labelling], Bool)
may_split = Function("may_split", [Labelling, Point], Bool)
may_merge = Function("may_merge", [Labelling, Point, Point], Bool)


def pure(P: Labelling) -> Bool:
    """Each cluster of P lies inside one of the target."""
    return refines(P, target)


def meanings(goal: Partition, most_clusters: int) -> dict[Any, Any]:
    """What the teacher may say, as decided by the specification's own rule."""
    partition = cache(Partition.from_labels)

    def allowed(labels: tuple[int, ...], *points: int) -> bool:
        return TRUTHFUL.allows(reply_naming(partition(labels), points), partition(labels), goal)

    replies = dict.fromkeys((may_accept, may_split, may_merge), allowed)
    return MEANINGS | {target.op: goal.labels, k.op: most_clusters} | replies


def small_targets() -> Iterator[Structure]:
    """Each partition of up to four points as the target, with the least k, and every proposal."""
    for m in range(1, 5):
        proposals = [each.labels for each in partitions(m, m)]
        for goal in partitions(m, m):
            yield Structure({Point: range(m), Labelling: proposals}, meanings(goal, len(goal)))


CONTRACT = Theory("contract", small_targets)


@CONTRACT.axiom
def k_clusters(a: Point) -> Bool:
    """The target's labels run from 0 to k − 1."""
    return between(0, label(target, a), k)


@CONTRACT.axiom
def accept(P: Labelling) -> Bool:
    """The teacher may accept exactly when the proposal is the target."""
    return may_accept(P) == (pure(P) & refines(target, P))


@CONTRACT.axiom
def split(P: Labelling, a: Point) -> Bool:
    """The teacher may split exactly the clusters that meet more than one target cluster."""
    mixed = exists(Point, lambda x: together(P, x, a) & ~together(target, x, a))
    return may_split(P, a) == mixed


@CONTRACT.axiom
def merge(P: Labelling, a: Point, b: Point) -> Bool:
    """The teacher may merge two clusters exactly when their union is inside one target cluster."""
    inside = forall(
        Point, lambda x: implies(together(P, x, a) | together(P, x, b), together(target, x, a))
    )
    return may_merge(P, a, b) == (~together(P, a, b) & inside)
