"""Looking into a user's code: what it defines, what it names, and what it overrides."""

from __future__ import annotations

import functools
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count
from types import CodeType
from typing import Generic, TypeVar

T = TypeVar("T")
#: The type of a function under `functools.cache` or `lru_cache`.
MEMOISED = type(functools.cache(len))


class Recorder(Generic[T]):
    """Lets a decorator tell whoever is running a file about each definition in it."""

    def __init__(self) -> None:
        self._open: list[list[T]] = []

    def note(self, item: T) -> None:
        """Add the item to each recording that is under way."""
        for items in self._open:
            items.append(item)

    @contextmanager
    def recording(self) -> Iterator[list[T]]:
        """A list of all that is noted in this block."""
        self._open.append([])
        try:
            yield self._open[-1]
        finally:
            self._open.pop()


def is_ours(definition: object) -> bool:
    """Whether this package, and not a user's code, defines the class or the function."""
    return str(getattr(definition, "__module__", "")).startswith("clusterproof.")


def unused_name(name: str, taken: Container[str], separator: str = "-") -> str:
    """The name or, if that is taken, the first of name-2, name-3, … that is not."""
    options = (f"{name}{separator}{number}" if number > 1 else name for number in count(1))
    return next(option for option in options if option not in taken)


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function and class inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def outdated(instance: object, method: str, *basis: str) -> bool:
    """Whether a subclass has overridden one of the `basis` methods, and not `method` with it."""
    for owner in (instance, *type(instance).__mro__):
        defined = getattr(owner, "__dict__", {})
        if method in defined:
            return False
        if any(name in defined for name in basis):
            return True
    return False
