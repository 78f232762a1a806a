"""The source of Algorithm 2 is pure and takes at most k^d − k + 1 queries, for all k, d and m."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from clusterproof.proofs.ledger.entry import DERIVED, PAPER
from clusterproof.proofs.ledger.source_entries import source_theorem
from clusterproof.proofs.library.clusterings import coarser_has_fewer, joining_firsts
from clusterproof.proofs.library.examples import first_points_inside
from clusterproof.proofs.library.symbols import clusters
from clusterproof.proofs.theorems.algorithm2 import pigeonhole_proof as pigeonhole
from clusterproof.proofs.theorems.algorithm2 import sparse_proof as counting
from clusterproof.spec.concepts.hyperplanes import Hyperplanes
from clusterproof.spec.invariants import Step, invariant
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.proof import Proof
from clusterproof.spec.published.algorithm2 import Algorithm2
from clusterproof.spec.values.flats import Flat


@invariant
def few_merges_are_left(step: Step) -> bool:
    """The merges so far and those still to come number at most k^d − k."""
    k, to_come = step.problem.k, len(step.proposal) - len(step.target)
    return bool(step.queries - 1 + to_come <= k**step.problem.dim - k)


PROOF = Proof(Algorithm2, few_merges_are_left)


def is_crowded(learner: Algorithm2, F: Flat) -> bool:
    """Whether the i-flat F includes more than k^i elements."""
    return F.dim >= 0 and len(first_points_inside(learner.flat, F)) > learner.k**F.dim


@PROOF.loop("__init__", 1, 2)
def elements_are_flats(self: Algorithm2, problem: Problem) -> bool:
    """Two points share an element of H exactly when they have the same flat."""
    points = range(problem.m)
    return all(
        self.H.together(a, b) == (self.flat[a] == self.flat[b]) for a in points for b in points
    )


@PROOF.loop("__init__", 1, 2)
def is_sound(self: Algorithm2, problem: Problem, target: Partition) -> bool:
    """Each point lies on its flat, and its flat lies in that of its target cluster."""
    return all(
        a in F.points and Flat.through(problem, target.cluster_of(a)).includes(F)
        for a, F in enumerate(self.flat)
    )


@PROOF.loop("__init__", 1, 2)
def none_lower_is_crowded(self: Algorithm2, problem: Problem, i: int) -> bool:
    """No flat of a dimension that the loop has passed is crowded."""
    return not any(is_crowded(self, G) for G in Flat.every(problem) if G.dim < i)


@PROOF.loop("__init__", 2)
def none_passed_is_crowded(self: Algorithm2, done: Iterable[Flat]) -> bool:
    """Nor is any flat of this dimension that it has passed."""
    return not any(is_crowded(self, G) for G in done)


@PROOF.hint("is_sound")
def _pigeonhole(self: Algorithm2, before: Any, F: Flat, inside: set[int]) -> None:
    """The loop counts the elements inside F, and a lowest crowded flat is safe to collapse."""
    counted = first_points_inside(before.self.flat, F)
    assert inside == counted
    assert len(inside) == len(counted)
    counting.points_are_not_crowded(before.self.flat, ...)
    pigeonhole.safe_collapse(before.self.flat, F, self.flat, 0)


@PROOF.hint("none_lower_is_crowded", "none_passed_is_crowded")
def _collapsing_crowds_nothing(self: Algorithm2, before: Any, F: Flat) -> None:
    counting.collapse_crowds_nothing(before.self.flat, F, self.flat, ...)


@PROOF.hint("none_passed_is_crowded")
def _this_one_is_not_crowded(self: Algorithm2, before: Any, F: Flat, inside: set[int]) -> None:
    """Either it was not crowded, or it has been collapsed and is its own only element."""
    counted = first_points_inside(before.self.flat, F)
    assert inside == counted
    assert len(inside) == len(counted)
    counting.one_element(self.flat, F)
    assert not is_crowded(self, F)


@PROOF.hint("none_lower_is_crowded")
def _points_are_not_crowded(self: Algorithm2) -> None:
    counting.points_are_not_crowded(self.flat, ...)


@PROOF.hint("elements_are_flats")
def _whole_elements_are_joined(self: Algorithm2, before: Any, F: Flat, inside: set[int]) -> None:
    H, flat = before.self.H, before.self.flat
    moved = {a for a, E in enumerate(flat) if F.includes(E)}
    joining_firsts(H, inside, moved)


@PROOF.hint("few_merges_are_left")
def _the_last_state_is_sparse(step: Any) -> None:
    if step.previous is None:
        counting.points_are_not_crowded(step.learner.flat, ...)
        counting.few_to_merge(step.learner.flat)
        coarser_has_fewer(clusters(step.learner.flat), step.proposal)


@PROOF.hint("pure")
def _elements_are_pure(step: Any) -> None:
    if step.previous is None:
        pigeonhole.sound_is_pure(step.learner.flat)


_ASSUMING = "On distinct points, each on exactly one hyperplane,"
_THEOREMS = {
    "pure": ("algorithm2.theorem.pure", f"{_ASSUMING} Algorithm 2's proposals are pure.", PAPER),
    "queries_at_most": (
        "algorithm2.theorem.queries",
        f"{_ASSUMING} Algorithm 2 finishes in at most k^d − k + 1 queries.",
        DERIVED,
    ),
}
ENTRIES = [source_theorem(PROOF, Hyperplanes(), _THEOREMS, seconds=3)]
