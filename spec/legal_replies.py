"""Asking a contract what it allows. A user's contract is held to what the engines rely on."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, filterfalse
from types import FunctionType, ModuleType
from typing import TypeVar

import numpy as np

from clusterproof.spec.contract import TRUTHFUL, Contract, description, is_by_quorum
from clusterproof.spec.errors import InputError, Undecided, whole
from clusterproof.spec.partition import Cluster, Partition, Proposal
from clusterproof.spec.replies import Accept, Merge, Reply, Split, is_well_formed
from clusterproof.spec.support.user_code import is_ours

T = TypeVar("T")


def as_contract(contract: object, m: int = 1) -> Contract:
    """Return the argument, refusing anything but a contract that is sound on m points."""
    if isinstance(contract, type) and issubclass(contract, Contract):
        raise InputError(f"call the contract: write {contract.__name__}(), with parentheses")
    if not isinstance(contract, Contract):
        raise InputError(f"contract must be Truthful(), Noisy(eta) or a Contract; got {contract!r}")
    if is_ours(type(contract)):  # built in, or a stand-in
        return contract
    description(contract)  # refuses parameters that could not be saved
    # A misspelt method would otherwise give a pass for another teacher, under this one's name.
    own = filterfalse(is_ours, type(contract).__mro__)
    if not any({"allows", "quorum"} & vars(each).keys() for each in (contract, *own)):
        raise InputError(
            f"{contract!r} defines neither allows() nor quorum(); define one, or use a built-in "
            "contract itself"
        )
    sizes = range(1, m + 1)
    try:
        quorums = _asked(contract, "quorum", lambda: list(map(contract.quorum, sizes)))
    except Undecided as error:
        raise InputError(str(error)) from error
    for size, quorum in zip(sizes, quorums, strict=True):
        if type(quorum) is not int or not 1 <= quorum <= size:
            name = f"quorum({size}) of {contract!r}"
            if whole(name, quorum) > size:
                raise InputError(f"{name} must be at most {size}; got {quorum}")
    return contract


def is_legal(contract: Contract, reply: Reply, proposal: Partition, target: Partition) -> bool:
    """`contract.allows`. Raises `Undecided` if a user's rule gives an answer that is no use."""
    if is_by_quorum(contract):
        return contract.allows(reply, proposal, target)
    if not is_well_formed(reply, proposal):
        return False
    allowed: object = _asked(contract, "allows", lambda: contract.allows(reply, proposal, target))
    # A forgotten `return` would rule replies out, and so make every claim easier to pass.
    if not isinstance(allowed, bool | np.bool_):
        raise Undecided(f"allows() of {contract!r} returned {allowed!r:.60}, not True or False")
    if isinstance(reply, Accept) and allowed != (proposal == target):
        raise Undecided(
            f"{contract!r} must allow Accept() just when the proposal is the target; "
            "leave that reply to super().allows(reply, proposal, target)"
        )
    return bool(allowed)


def _asked(contract: Contract, method: str, question: Callable[[], T]) -> T:
    """The answer of a user's method. Raises `Undecided` if it fails, or is no fixed rule.

    Engines ask about replies that are never given, so a rule that counts its lies, or tosses a
    coin, would mean something else to each of them.
    """
    name = f"{method}() of {type(contract).__name__}"
    try:
        before, answer = _state_of(contract), question()
        is_fixed = _state_of(contract) == before and question() == answer
    except Exception as error:
        raise Undecided(f"{name} raised {type(error).__name__}: {error}") from error
    if not is_fixed:
        raise Undecided(
            f"{name} changed the contract, or gave two answers to one question. It must depend on "
            "its arguments and the contract's parameters alone; for a cache, use functools.cache"
        )
    return answer


class _StatePickler(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        """Code is no state, and may not be picklable, so it is noted by its identity."""
        return id(value) if isinstance(value, type | FunctionType | ModuleType) else None


def _state_of(contract: Contract) -> bytes:
    """All that the contract holds, at any depth."""
    buffer = io.BytesIO()
    _StatePickler(buffer).dump(contract)
    return buffer.getvalue()


def no_legal_reply(contract: Contract, proposal: Partition, target: Partition) -> Undecided:
    """The error for a game that cannot go on. It must not count as a game that was won."""
    return Undecided(
        f"{contract!r} leaves the teacher no reply to {proposal!r:.200}, when the target is "
        f"{target!r:.200}. A contract must allow a split or a merge of every wrong proposal"
    )


def merges_among(clusters: Sequence[Cluster]) -> Iterator[Merge]:
    """Every merge of two of these clusters, in both orders. Those of early clusters come first."""
    for position, later in enumerate(clusters):
        for earlier in clusters[:position]:
            yield from (Merge(earlier, later), Merge(later, earlier))


def legal_replies(
    proposal: Proposal, target: Proposal, contract: Contract = TRUTHFUL
) -> list[Reply]:
    """Every reply allowed. A merge that is legal with its sides in either order is listed once."""
    goal = Partition.of(target)
    offer = Partition.of(proposal, goal.m)
    rule = as_contract(contract, goal.m)

    def legal(reply: Reply) -> bool:
        return is_legal(rule, reply, offer, goal)

    replies: list[Reply] = [Accept(), *map(Split, offer)]
    replies = list(filter(legal, replies))
    for first, second in combinations(offer, 2):
        if legal(merge := Merge(first, second)):
            replies.append(merge)
        elif not is_by_quorum(rule) and legal(swapped := Merge(second, first)):
            replies.append(swapped)
    return replies
