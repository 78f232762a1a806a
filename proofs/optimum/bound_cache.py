"""What is known of the value of version spaces: the queries that the best learner needs on them.

A learner that finds every target of a set finds those of a subset, so a set inherits the lower
bounds of its subsets and the upper bounds of its supersets.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.query_bounds import counting_bound, halving_bound, identifiable
from clusterproof.spec.step_budget import StepBudget


class _Sets:
    """Bitsets, one a column of 64-bit words, to be searched all at once."""

    def __init__(self, words: int) -> None:
        self.columns = np.zeros((words, 0), dtype="<u8")

    def extend(self, rows: NDArray[np.uint64]) -> None:
        self.columns = np.concatenate([self.columns, rows.T], axis=1)

    def missing(self, words: NDArray[np.uint64]) -> int | None:
        """The position of a set that has nothing in common with this one."""
        if not self.columns.size:
            return None
        meets = np.asarray((self.columns & words[:, None]).any(axis=0))
        at = int(meets.argmin())
        return None if meets[at] else at


class Memory:
    """Sets that are won in so many queries, each with its proposal, and sets that are lost."""

    def __init__(self, m: int, targets: int) -> None:
        self._m, self._width = m, -(-targets // 64)
        self._group: Indices = np.arange(targets)[None]
        self._losses: list[tuple[int, int]] = []
        self._lost: dict[int, _Sets] = defaultdict(lambda: _Sets(self._width))
        self._outside_won: dict[int, _Sets] = defaultdict(lambda: _Sets(self._width))
        self._proposals: dict[int, list[Partition]] = defaultdict(list)

    def _words(self, bitset: int) -> NDArray[np.uint64]:
        return np.frombuffer(bitset.to_bytes(8 * self._width, "little"), dtype="<u8")

    def recall(self, alive: int, queries: int, budget: StepBudget) -> bool | None:
        """Whether so many queries are enough, if that is known."""
        budget.spend(3)
        if queries >= halving_bound(alive.bit_count()):
            return True
        if alive.bit_count() > identifiable(self._m, queries):
            return False
        cells = self._lost[queries].columns.size + self._outside_won[queries].columns.size
        budget.spend(15 + cells // 500)
        if self._is_lost(alive, queries):
            return False
        return None if self.proposal(alive, queries) is None else True

    def _is_lost(self, alive: int, queries: int) -> bool:
        return self._lost[queries].missing(~self._words(alive)) is not None

    def proposal(self, alive: int, queries: int) -> Partition | None:
        """A recorded proposal that wins a superset in so many queries."""
        at = self._outside_won[queries].missing(self._words(alive))
        return None if at is None else self._proposals[queries][at]

    def win(self, alive: int, queries: int, proposal: Partition) -> None:
        """Record that every rejection of `proposal` leaves a set that is won in one query less."""
        self._outside_won[queries].extend(~self._words(alive)[None])
        self._proposals[queries].append(proposal)

    def lose(self, alive: int, queries: int, budget: StepBudget) -> None:
        """Record that so many queries are too few, here and on each symmetric set."""
        budget.spend(_cost(self._group))
        self._losses.append((alive, queries))
        self._lose_images(alive, queries)

    def adopt(self, group: Indices, budget: StepBudget) -> None:
        """From now on, use these permutations of the targets, which keep values.

        They must be a whole group, and earlier losses get their images too. Otherwise the teacher
        could be led from the image of a lost set to sets of which nothing is recorded.
        """
        budget.spend(len(self._losses) * _cost(group))
        self._group = group
        self._lost.clear()
        for alive, queries in self._losses:
            if not self._is_lost(alive, queries):
                self._lose_images(alive, queries)

    def _lose_images(self, alive: int, queries: int) -> None:
        flags = np.unpackbits(self._words(alive).view(np.uint8), bitorder="little")
        images = np.zeros((len(self._group), 8 * self._width), dtype=np.uint8)
        packed = np.packbits(flags.take(self._group), axis=1, bitorder="little")
        images[:, : packed.shape[1]] = packed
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
        at = lost.missing(~self._words(alive))
        return alive if at is None else int.from_bytes(lost.columns[:, at].tobytes(), "little")

    def upper(self, alive: int) -> int:
        """The best upper bound that is known."""
        most = halving_bound(alive.bit_count())
        return next((q for q in range(1, most) if self.proposal(alive, q) is not None), most)


def _cost(group: Indices) -> int:
    return 40 + len(group) // 4
