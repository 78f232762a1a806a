"""Asking a contract what it allows. A user's contract is held to what the engines rely on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations

import numpy as np

from clusterproof.spec.contract import TRUTHFUL, Contract, description, is_by_quorum
from clusterproof.spec.errors import InputError, Undecided, whole
from clusterproof.spec.partition import Cluster, Partition, Proposal
from clusterproof.spec.replies import Accept, Merge, Reply, Split, is_well_formed


def as_contract(contract: object, m: int = 1) -> Contract:
    """Return the argument, refusing anything but a contract that is sound on m points."""
    if isinstance(contract, type) and issubclass(contract, Contract):
        raise InputError(f"call the contract: write {contract.__name__}(), with parentheses")
    if not isinstance(contract, Contract):
        raise InputError(f"contract must be Truthful(), Noisy(eta) or a Contract; got {contract!r}")
    if contract.built_in:
        return contract
    description(contract)  # refuses parameters that could not be saved
    # A misspelt method would otherwise give a pass for the truthful teacher, under another name.
    if is_by_quorum(contract) and type(contract).quorum is Contract.quorum:
        raise InputError(f"{contract!r} defines neither allows() nor quorum(); define one")
    for size in range(1, m + 1):
        if whole(f"quorum({size}) of {contract!r}", contract.quorum(size)) > size:
            raise InputError(f"quorum({size}) of {contract!r} must be at most {size}")
    return contract


def is_legal(contract: Contract, reply: Reply, proposal: Partition, target: Partition) -> bool:
    """`contract.allows`. Raises `Undecided` if a user's rule gives an answer that is no use."""
    if is_by_quorum(contract):
        return contract.allows(reply, proposal, target)
    if not is_well_formed(reply, proposal):
        return False
    try:
        allowed: object = contract.allows(reply, proposal, target)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise Undecided(f"allows() of {contract!r} raised {cause}") from error
    # A forgotten `return` would rule replies out, and so make every claim easier to pass.
    if not isinstance(allowed, bool | np.bool_):
        raise Undecided(f"allows() of {contract!r} returned {allowed!r:.60}, not True or False")
    if isinstance(reply, Accept) and allowed != (proposal == target):
        raise Undecided(
            f"{contract!r} must allow Accept() just when the proposal is the target; "
            "leave that reply to super().allows(reply, proposal, target)"
        )
    return bool(allowed)


def no_legal_reply(contract: Contract, proposal: Partition, target: Partition) -> Undecided:
    """The error for a game that cannot go on. It must not count as a game that was won."""
    return Undecided(
        f"{contract!r} leaves the teacher no reply to {proposal!r:.200}, when the target is "
        f"{target!r:.200}. A contract must allow a split or a merge of every wrong proposal"
    )


@contextmanager
def keeping_no_state(contract: Contract) -> Iterator[None]:
    """Raise `Undecided` if a user's contract changes in this block, as one that counts lies does.

    Engines ask about replies that are never given, so such a count would mean nothing.
    """
    before = None if contract.built_in else description(contract)
    yield
    if before is not None and description(contract) != before:
        raise Undecided(
            f"the contract {type(contract).__name__} changed while it was being asked. What it "
            "allows must depend on nothing but the reply, the proposal and the target"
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
