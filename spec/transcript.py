"""The record of a game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import overload

import numpy as np

from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.contract import Contract
from clusterproof.spec.partition import Indices, Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Accept, Reply, named_points, reply_naming
from clusterproof.spec.support.notebook_display import Displayable


@dataclass(frozen=True, slots=True)
class Round:
    """One query: a proposal and the teacher's reply."""

    proposal: Partition
    reply: Reply


@dataclass(frozen=True)
class Flaw:
    """Why a game counts against a claim, and the points that show it.

    An `undecided` game does not refute the claim: it is where checking broke down.
    """

    claim: str
    reason: str = ""
    points: tuple[int, ...] = ()
    traceback: str = ""
    undecided: bool = False


@dataclass(frozen=True)
class Transcript(Displayable):
    """A game, finished or not. It has no target while a person is still teaching."""

    problem: Problem
    target: Partition | None
    rounds: Sequence[Round]
    flaw: Flaw | None = None

    @property
    def queries(self) -> int:
        """The number of proposals, the accepted one included."""
        return len(self.rounds)

    @property
    def accepted(self) -> bool:
        """Whether the game ended with the target found."""
        return bool(self.rounds) and self.rounds[-1].reply == Accept()

    def among(self, concepts: ConceptClass, contract: Contract | None = None) -> Transcript:
        """The same game, with other objects standing for its class and its contract."""
        return replace(self, problem=self.problem.among(concepts, contract))


class Rounds(Sequence[Round]):
    """Rounds kept as the changes between proposals, so a long game on many points stays small."""

    def __init__(self, m: int) -> None:
        self._latest = Partition.singletons(m)
        self._changes: list[tuple[Indices, Indices, tuple[int, ...]]] = []

    def append(self, played: Round) -> None:
        """Add the next round."""
        leaders = played.proposal.leaders
        moved = (leaders != self._latest.leaders).nonzero()[0]
        self._changes.append((moved, leaders.take(moved), named_points(played.reply)))
        self._latest = played.proposal

    def __len__(self) -> int:
        return len(self._changes)

    def _from(self, start: int) -> Iterator[Round]:
        leaders = np.arange(self._latest.m)
        for index, (moved, heads, named) in enumerate(self._changes):
            leaders[moved] = heads
            if index >= start:
                proposal = Partition.from_key(leaders.tobytes())
                yield Round(proposal, reply_naming(proposal, named))

    def __iter__(self) -> Iterator[Round]:
        return self._from(0)

    @overload
    def __getitem__(self, index: int) -> Round: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Round]: ...
    def __getitem__(self, index: int | slice) -> Round | Sequence[Round]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return next(self._from(chosen))
        if not chosen:
            return ()
        low, high = min(chosen), max(chosen)
        return tuple(islice(self._from(low), high - low + 1))[:: chosen.step]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or len(other) != len(self):
            return False
        return all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self)) if self._latest.m * len(self) <= 1000 else f"<{len(self)} rounds>"
