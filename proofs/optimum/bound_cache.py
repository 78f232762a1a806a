"""What is known of the value of version spaces: the queries that the best learner needs on them.

A learner that finds every target of a set finds those of a subset, so a set inherits the lower
bounds of its subsets and the upper bounds of its supersets.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from clusterproof.spec.algebra.bitsets import Words, rows_to_words, to_flags, to_words
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.query_bounds import counting_bound, halving_bound, identifiable
from clusterproof.spec.support.step_budget import StepBudget


class _Sets:
    """Bitsets, one a column of 64-bit words, to be searched all at once."""

    def __init__(self, words: int) -> None:
        self.columns = np.zeros((words, 0), dtype="<u8")

    def extend(self, rows: Words) -> None:
        self.columns = np.concatenate([self.columns, rows.T], axis=1)

    def disjoint_from(self, words: Words) -> int | None:
        """The position of a set that has nothing in common with this one."""
        if not self.columns.size:
            return None
        meets = np.asarray((self.columns & words[:, None]).any(axis=0))
        at = int(meets.argmin())
        return None if meets[at] else at


class BoundCache:
    """By number of queries: the sets that are won, each with its proposal, and those that are lost.

    A look-up scans all the sets for that number. The steps that it spends, like all in this search,
    are rough counts of microseconds.
    """

    def __init__(self, m: int, targets: int) -> None:
        self._m, self._width = m, -(-targets // 64)
        # The permutations of the targets that are known to keep values, one a row.
        self._group: Indices = np.arange(targets)[None]
        self._losses: list[tuple[int, int]] = []
        self._lost: dict[int, _Sets] = defaultdict(lambda: _Sets(self._width))
        self._won_complements: dict[int, _Sets] = defaultdict(lambda: _Sets(self._width))
        self._proposals: dict[int, list[Partition]] = defaultdict(list)

    def recall(self, alive: int, queries: int, budget: StepBudget) -> bool | None:
        """Whether so many queries are enough, if that is known."""
        budget.spend(3)
        if queries >= halving_bound(alive.bit_count()):
            return True
        if alive.bit_count() > identifiable(self._m, queries):
            return False
        words = self._lost[queries].columns.size + self._won_complements[queries].columns.size
        budget.spend(15 + words // 500)
        if self._is_lost(alive, queries):
            return False
        return None if self.proposal(alive, queries) is None else True

    def _is_lost(self, alive: int, queries: int) -> bool:
        return self._lost[queries].disjoint_from(~to_words(alive, self._width)) is not None

    def proposal(self, alive: int, queries: int) -> Partition | None:
        """A recorded proposal that wins a superset in so many queries."""
        at = self._won_complements[queries].disjoint_from(to_words(alive, self._width))
        return None if at is None else self._proposals[queries][at]

    def win(self, alive: int, queries: int, proposal: Partition) -> None:
        """Record that every rejection of `proposal` leaves a set that is won in one query less."""
        self._won_complements[queries].extend(~to_words(alive, self._width)[None])
        self._proposals[queries].append(proposal)

    def lose(self, alive: int, queries: int, budget: StepBudget) -> None:
        """Record that so many queries are too few, here and on each symmetric set."""
        budget.spend(_steps_for_images(self._group))
        self._losses.append((alive, queries))
        self._lose_images(alive, queries)

    def use_symmetries(self, group: Indices, budget: StepBudget) -> None:
        """Record each loss with its images under these permutations of the targets.

        They must be a whole group, and earlier losses get their images too. Otherwise the teacher
        could be led from the image of a lost set to sets of which nothing is recorded.
        """
        budget.spend(len(self._losses) * _steps_for_images(group))
        self._group = group
        self._lost.clear()
        for alive, queries in self._losses:
            if not self._is_lost(alive, queries):
                self._lose_images(alive, queries)

    def _lose_images(self, alive: int, queries: int) -> None:
        images = rows_to_words(to_flags(alive, self._group.shape[1]).take(self._group))
        distinct = np.unique(images.view(f"V{8 * self._width}"))
        self._lost[queries].extend(distinct.view("<u8").reshape(-1, self._width))

    def lower(self, alive: int) -> int:
        """The best lower bound that is known."""
        size = alive.bit_count()
        lost = (q + 1 for q in reversed(range(halving_bound(size))) if self._is_lost(alive, q))
        return max(counting_bound(self._m, size), next(lost, 0))

    def core(self, alive: int) -> int:
        """The subset that the known lower bound rests on."""
        lost = self._lost[self.lower(alive) - 1]
        at = lost.disjoint_from(~to_words(alive, self._width))
        return alive if at is None else int.from_bytes(lost.columns[:, at].tobytes(), "little")

    def upper(self, alive: int) -> int:
        """The best upper bound that is known."""
        most = halving_bound(alive.bit_count())
        return next((q for q in range(1, most) if self.proposal(alive, q) is not None), most)


def _steps_for_images(group: Indices) -> int:
    return 40 + len(group) // 4
