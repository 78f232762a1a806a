"""The source of Algorithm 1 is pure and takes at most rank + 1 queries, over every field."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from clusterproof.proofs.axioms.partitions import Point, together
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.kernel.lemmas import Argument, lemma, without
from clusterproof.proofs.kernel.terms import Bool, forall
from clusterproof.proofs.ledger.entry import PAPER
from clusterproof.proofs.ledger.source_entries import source_theorem
from clusterproof.proofs.ledger.theorem_entries import theorem
from clusterproof.proofs.library import spans
from clusterproof.proofs.library.operations import CONTRACTS
from clusterproof.proofs.library.symbols import Space, vector
from clusterproof.spec.concepts.linear import Linear
from clusterproof.spec.invariants import Step, invariant, queries_at_most
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.proof import Proof
from clusterproof.spec.published.algorithm1 import Algorithm1
from clusterproof.spec.values.spans import Span

Pairs = Iterable[tuple[int, int]]


def follows(learner: Algorithm1, a: int, b: int) -> bool:
    """Whether (a − b)·x = 0 follows from the equations in Q."""
    return learner.V[a] - learner.V[b] in learner.Q


def are_true(Q: Span, problem: Problem, target: Partition) -> bool:
    """Whether the secret solves these equations: it vanishes on differences within clusters."""
    return Span.of_differences(problem, target).includes(Q)


@invariant
def equations_are_true(step: Step) -> bool:
    """The equations in Q are true, and each merge has added one that is independent."""
    Q = step.learner.Q
    return are_true(Q, step.problem, step.target) and Q.dim >= step.queries - 1


@invariant
def joins_what_follows(step: Step) -> bool:
    """G joins two points exactly when their equation follows from Q."""
    points = range(step.problem.m)
    return all(
        step.proposal.together(a, b) == follows(step.learner, a, b) for a in points for b in points
    )


RANK_BOUND = queries_at_most(
    lambda problem: Span.of_differences(problem, Partition.whole(problem.m)).dim + 1,
    name="rank",
    text="rank + 1",
)
PROOF = Proof(Algorithm1, equations_are_true, joins_what_follows, RANK_BOUND)


@PROOF.loop("observe", 1)
def adds_true_equations(
    self: Algorithm1, done: Pairs, entry: Any, problem: Problem, target: Partition
) -> bool:
    """Q only grows, stays true, and has the equation of each pair so far."""
    has_grown = self.Q.includes(entry.self.Q)
    return (
        has_grown
        and are_true(self.Q, problem, target)
        and all(follows(self, a, b) for a, b in done)
    )


@PROOF.loop("observe", 2)
def adds_what_follows(self: Algorithm1, done: Pairs, problem: Problem) -> bool:
    """G joins only pairs whose equations follow, and all such pairs so far."""
    points = range(problem.m)
    return all(
        follows(self, a, b) for a in points for b in points if self.G.together(a, b)
    ) and all(self.G.together(a, b) for a, b in done if follows(self, a, b))


@lemma
def one_pair(P: Labelling, Q: Space, a: Point, b: Point, u: Point, v: Point) -> Argument:
    """One pair from a merge is enough: the equations of all the other pairs in the union, which
    the printed algorithm adds too, follow from its equation and the earlier ones."""
    learnt = vector(a) - vector(b)
    after = spans.extended(Q, learnt)

    def in_the_union(x: Point) -> Bool:
        return together(P, x, a) | together(P, x, b)

    proposes = forall(Point, lambda x, y: together(P, x, y) == spans.congruent(x, y, Q))
    return Argument(
        given=[proposes, in_the_union(u), both := in_the_union(v)],
        show=spans.congruent(u, v, after),
        by=[CONTRACTS[spans.extended](Q, learnt), spans.congruence(after)],
        fails=[without(both)],
    )


_THEOREMS = {
    "pure": (
        "algorithm1.theorem.pure",
        "On distinct points, every proposal of Algorithm 1 is pure, over any field.",
        PAPER,
    ),
    "rank": (
        "algorithm1.theorem.queries",
        "On distinct points, Algorithm 1 finishes in at most r + 1 ≤ n + 1 queries, where the "
        "points' differences span r dimensions.",
        PAPER,
    ),
}
# The claims on each field have the same goals, since the theory of `Linear(q)` does not mention q.
ENTRIES = [
    source_theorem(PROOF, Linear(4), _THEOREMS, seconds=2),
    theorem("algorithm1.theorem.one_pair", one_pair),
]
