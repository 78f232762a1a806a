"""Referring to objects that only workers may load, because loading them runs a user's code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from clusterproof.proofs.workers.pickled_code import PickledCode, by_value
from clusterproof.proofs.workers.pool import Pool, local_pool
from clusterproof.proofs.workers.supervisor import Job
from clusterproof.proofs.workers.worker_main import journal
from clusterproof.spec.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

#: How long a user's file may take to load.
LOADING_SECONDS = 60


@dataclass(frozen=True)
class Handle(Generic[T]):
    """The item at `position` in a pickled list."""

    pickled: PickledCode[Sequence[T]]
    position: int

    def call(self, function: Callable[..., R], *args: Any) -> Callable[[], R]:
        """`function(item, *args)`, to be called in a worker."""
        return partial(self._call, function, args)

    def _call(self, function: Callable[..., R], args: tuple[Any, ...]) -> R:
        journal.grace = LOADING_SECONDS
        journal.beat()
        item = self.pickled.open()[self.position]
        journal.grace = 0
        return function(item, *args)


def described(
    pool: Pool, pickled: PickledCode[Sequence[T]], describe: Callable[[T, Handle[T]], R], what: str
) -> list[R]:
    """Load `what` in a worker, and describe each item in plain data, given its handle."""
    # The user's files are on this machine, so they are read here and sent on by value.
    with local_pool(pool) as here:
        call = partial(describe_all, pickled, describe, pool.remote)
        outcome = here.submit(Job(call, patience=LOADING_SECONDS)).result()
    if outcome.value is None:
        raise InputError(outcome.refusal or f"loading {what} failed: it {outcome.failure}")
    return outcome.value


def describe_all(
    pickled: PickledCode[Sequence[T]], describe: Callable[[T, Handle[T]], R], remote: bool = False
) -> list[R]:
    """As `described`, in this process. `remote` workers are sent the items by value."""
    items = pickled.open()
    portable = by_value(items) if remote and not pickled.portable else pickled
    return [describe(item, Handle(portable, position)) for position, item in enumerate(items)]
