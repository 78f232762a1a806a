"""Conjunctions for constant k: each cluster is a union of terms of fewer than k literals."""

from __future__ import annotations

from clusterproof.impl.learners.boolean import (
    BOUND_TEXT,
    TermGroups,
    count_terms,
    most_queries,
    potential_falls,
    pure_terms_live,
)
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.boxes import Conjunctions
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.invariants import queries_at_most
from clusterproof.spec.problem import Problem


def _lengths(problem: Problem) -> range:
    return range(min(problem.k, problem.m, problem.dim + 1))


CONJUNCTION_BOUND = queries_at_most(
    lambda p: most_queries(count_terms(p.dim, _lengths(p))),
    text=f"{BOUND_TEXT} (L terms of under k literals)",
)


@claims(Conjunctions(), CONJUNCTION_BOUND, potential_falls, pure_terms_live)
class ClusterConjunctions(TermGroups):
    """Learns k conjunctions: a reconstruction of the learner credited to Balcan and Blum.

    A point fails one literal of each other conjunction, and the term that negates those holds
    only in its own cluster. So it groups the L = O(n^(k−1)) terms of at most k − 1 literals. That
    takes at most L + (L − 1)(1 + 2⌈log₂ L⌉) queries. It refuses more than 200,000 terms.
    """

    def __init__(self, problem: Problem) -> None:
        if not isinstance(problem.concepts, Conjunctions):
            raise WrongClass(f"this learner needs Conjunctions(), not {problem.concepts!r}")
        super().__init__(problem, _lengths(problem))
