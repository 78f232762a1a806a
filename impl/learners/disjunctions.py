"""Disjunctions: each cluster is a union of single literals."""

from __future__ import annotations

from clusterproof.impl.learners.boolean import (
    BOUND_TEXT,
    TermGroups,
    most_queries,
    potential_falls,
    pure_terms_live,
)
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.disjunctions import Disjunctions
from clusterproof.spec.errors import WrongClass
from clusterproof.spec.invariants import queries_at_most
from clusterproof.spec.problem import Problem

DISJUNCTION_BOUND = queries_at_most(
    lambda p: most_queries(2 * p.dim), text=f"{BOUND_TEXT} (L = 2n)"
)


@claims(Disjunctions(), DISJUNCTION_BOUND, potential_falls, pure_terms_live)
class ClusterDisjunctions(TermGroups):
    """Learns k disjunctions: a reconstruction of the learner credited to Balcan and Blum.

    It groups the L = 2n literals. That takes at most L + (L − 1)(1 + 2⌈log₂ L⌉) queries whatever
    k and m are, and each costs O(mn) at worst.
    """

    def __init__(self, problem: Problem) -> None:
        if not isinstance(problem.concepts, Disjunctions):
            raise WrongClass(f"this learner needs Disjunctions(), not {problem.concepts!r}")
        super().__init__(problem, range(1, 2))
