"""Carrying a user's objects into a worker."""

from __future__ import annotations

import functools
import pickle
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class PickledCode(Generic[T]):
    """A pickled call, which each worker makes once. A `portable` one needs none of our files."""

    data: bytes
    portable: bool = False

    def open(self) -> T:
        """The call's value."""
        value: T = _open(self.data)
        return value


@functools.lru_cache(maxsize=8)
def _open(data: bytes) -> Any:
    return pickle.loads(data)()


def by_recipe(call: Callable[[], T]) -> PickledCode[T]:
    """The pickle of a call that is made of this package's functions and plain data."""
    return PickledCode(pickle.dumps(call))


def by_value(value: T, packages: Collection[str] = ()) -> PickledCode[T]:
    """The pickle of a live object, with the code and globals of the user's modules that it needs.

    The copy is of what is in memory now, so it covers notebooks, tests and patched globals. The
    `packages` are copied even if they are installed. What cannot be copied raises `InputError`.
    """
    from clusterproof.proofs.workers.copying.pack import pack  # only a copy needs cloudpickle

    return PickledCode(pickle.dumps(pack(value, packages).restore), portable=True)
