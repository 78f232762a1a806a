"""The default learner for hyperplanes: polynomial time for constant d or for constant k."""

from __future__ import annotations

import math
from collections.abc import Hashable

from clusterproof.impl.learners.hyperplanes import tangent_flats
from clusterproof.impl.learners.hyperplanes.crowded_flats import collapse
from clusterproof.impl.learners.hyperplanes.known_flats import KnownFlats
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.hyperplanes import PIGEONHOLE_BOUND, Hyperplanes
from clusterproof.spec.errors import TooLarge
from clusterproof.spec.invariants import potential, pure, queries_at_most
from clusterproof.spec.learner import as_merge
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection, named_points

MONOMIAL_BOUND = queries_at_most(
    lambda p: math.comb(p.k + p.dim, p.dim) - 1, name="monomial_bound", text="C(k + d, d) − 1"
)


def _forms_left(learner: ClusterPolynomial) -> int:
    if learner.dimension is None:
        return tangent_flats.MAX_MONOMIALS + len(learner.propose())
    return learner.dimension


FORMS_FALL = potential(
    _forms_left, name="forms_fall", text="dim V (past the size limit, a count of the clusters)"
)


@claims(Hyperplanes(), pure, MONOMIAL_BOUND, PIGEONHOLE_BOUND, FORMS_FALL)
class ClusterPolynomial:
    """Learns k hyperplanes in Q^d from V, the degree-k forms that vanish on all that is known.

    Each cluster grows along the tangents of V, and each merge lowers dim V. With N = C(k + d, d),
    that takes at most N − 1 queries, and at most k^d − k + 1. Finding V costs O(N³) operations on
    long integers, and the rest is linear in m. Fitting a product of linear forms is from the
    generalised PCA of Vidal, Ma and Sastry.
    """

    def __init__(self, problem: Problem) -> None:
        self._known = KnownFlats(problem)
        self._work = tangent_flats.USUAL_WORK
        if not tangent_flats.affordable(self._known, self._work):
            self._pigeonhole(problem)
        self.settle()

    def _pigeonhole(self, problem: Problem) -> None:
        """Collapse crowded flats. Each hyperplane that this finds lowers the forms' degree."""
        known = self._known
        try:
            elements = collapse(problem.points, problem.k)
        except TooLarge:
            elements = []
        for element in elements:
            if len(element.basis) > 1:
                known.join(element.members)
        # Following merges keeps a bound if there are no more elements than that. A pigeonhole step
        # that has finished keeps its own bound, although it may leave k^d elements.
        few = MONOMIAL_BOUND.bound(problem)
        if not elements:
            few = min(few, PIGEONHOLE_BOUND.bound(problem))
        if len(known.heads) <= few:
            return
        self._work = tangent_flats.MAX_WORK
        if not tangent_flats.affordable(known, self._work):
            raise TooLarge(
                f"{type(self).__name__} cannot keep its bounds on {len(known.distinct):,} points "
                f"with k = {problem.k} and d = {known.distinct.dim}: it takes at most "
                f"{tangent_flats.MAX_MONOMIALS:,} monomials (fewer if coordinates are long), or "
                f"else at most {few:,} points; use a smaller k, fewer coordinates or fewer points"
            )

    def settle(self) -> None:
        """Draw every conclusion from what is known."""
        known = self._known
        affordable = tangent_flats.affordable(known, self._work)
        #: dim V, or None while it is too costly to work out.
        self.dimension = tangent_flats.close(known) if affordable else None
        self._proposal = known.partition()

    def propose(self) -> Partition:
        return self._proposal

    def observe(self, reply: Rejection) -> None:
        merge = as_merge(reply, "the points are not on k hyperplanes")
        self._known.join(named_points(merge))
        self.settle()

    def state_key(self) -> Hashable:
        return self._proposal, frozenset(flat.equations for flat in self._known.flats.values())
