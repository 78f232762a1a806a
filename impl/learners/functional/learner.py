"""Algorithm 1, tuned: the proposal is the set of cosets of the merges' span."""

from __future__ import annotations

import copy
from collections.abc import Hashable

import numpy as np

from clusterproof.impl.learners.functional.duplicate_rows import repeats
from clusterproof.spec.algebra.row_reduction import vectors, with_bit_vector
from clusterproof.spec.claims import claims
from clusterproof.spec.concepts.linear import Linear, Parity, field_of, rank
from clusterproof.spec.invariants import pure, queries_at_most
from clusterproof.spec.learner import as_merge
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Rejection

RANK_BOUND = queries_at_most(lambda p: rank(field_of(p.concepts), p.points) + 1, text="rank + 1")


@claims(Parity(), pure, RANK_BOUND)
@claims(Linear(3), pure, RANK_BOUND)
@claims(Linear(4), pure, RANK_BOUND)
class ClusterFunctional:
    """Learns the level sets of a linear functional over GF(q), after Lelkes and Reyzin.

    Each cluster keeps one of its points modulo the span of the merges so far, and clusters whose
    remainders agree are joined. It takes at most r + 1 ≤ n + 1 queries, where r is the dimension
    spanned by the points' differences, and each costs O(mn) field operations and one sort.
    """

    def __init__(self, problem: Problem) -> None:
        gf = field_of(problem.concepts)
        self._space = vectors(gf)
        # Row i is the remainder of point `_heads[i]`, which is the first of its cluster.
        self._rows = self._space.pack(problem.points)
        self._heads = np.arange(problem.m)
        self._proposal = Partition.singletons(problem.m)
        # Over GF(2) only: each point as a string of bytes, and a basis of the span of the merges.
        self._bytes = self._rows.view(f"V{self._rows[0].nbytes}") if gf.q == 2 else None
        self._basis: tuple[int, ...] = ()
        # The merges that `propose` has yet to act on, as pairs of points.
        self._pending: tuple[tuple[int, int], ...] = ()
        self._join_equal_rows()

    def propose(self) -> Partition:
        for pair in self._pending:
            a, b = self._heads.searchsorted(self._proposal.leaders.take(pair))
            if a != b:
                difference = self._space.sub(self._rows[a], self._rows[b])
                self._rows = self._space.modulo(self._rows, difference)
                self._join_equal_rows()
        self._pending = ()
        return self._proposal

    def observe(self, reply: Rejection) -> None:
        merge = as_merge(reply, "the target is not a linear functional")
        a, b = next(iter(merge.first)), next(iter(merge.second))
        self._pending += ((a, b),)
        if self._bytes is not None:
            difference = int.from_bytes(self._bytes.item(a)) ^ int.from_bytes(self._bytes.item(b))
            self._basis = with_bit_vector(self._basis, difference)

    def state_key(self) -> Hashable:
        # The proposal and the span determine each other. Over GF(2) the span is the quicker to
        # find, and the explorer discards most states on seeing the key, with no proposal made.
        return self.propose() if self._bytes is None else self._basis

    def __deepcopy__(self, memo: dict[int, object]) -> ClusterFunctional:
        # No attribute is ever changed in place, so the twin may share them all.
        twin = object.__new__(type(self))
        own = type(self) is ClusterFunctional  # a subclass might change its own in place
        twin.__dict__ = self.__dict__.copy() if own else copy.deepcopy(self.__dict__, memo)
        return twin

    def _join_equal_rows(self) -> None:
        copies, originals = repeats(self._rows)
        if len(copies):
            renamed = np.arange(self._proposal.m)
            renamed[self._heads.take(copies)] = self._heads.take(originals)
            self._proposal = Partition.from_key(renamed.take(self._proposal.leaders).tobytes())
            kept = np.ones(len(self._rows), dtype=bool)
            kept[copies] = False
            self._rows, self._heads = self._rows.compress(kept, axis=0), self._heads[kept]
