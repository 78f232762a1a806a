"""The earlier rounds of a game, as an invariant is shown them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from typing import Any, overload

from clusterproof.spec.transcript import Round


class Read(IntEnum):
    """How much of a history has been looked at. Each level includes those before it."""

    NOTHING = 0
    LENGTH = 1
    ROUNDS = 2


class History(Sequence[Round]):
    """The first `length` of these rounds, to which more may be appended. They are not copied.

    It notes in `read` what was asked of it. An answer that was reached without the history holds
    however the game got here, and only then may the explorer treat two games as one.
    """

    __slots__ = ("_length", "_rounds", "read")

    def __init__(self, rounds: Sequence[Round], length: int) -> None:
        self._rounds, self._length = rounds, length
        self.read = Read.NOTHING

    def __len__(self) -> int:
        self.read = max(self.read, Read.LENGTH)
        return self._length

    def __iter__(self) -> Iterator[Round]:
        self.read = Read.ROUNDS
        return islice(self._rounds, self._length)

    @overload
    def __getitem__(self, index: int) -> Round: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Round]: ...
    def __getitem__(self, index: int | slice) -> Round | Sequence[Round]:
        self.read = Read.ROUNDS
        chosen = range(self._length)[index]
        if isinstance(chosen, int):
            return self._rounds[chosen]
        return tuple(self._rounds[each] for each in chosen)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # What is asked of a copy would go unnoticed, so copying counts as reading it all.
        return tuple, (tuple(self),)
