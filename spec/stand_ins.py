"""Stand-ins for a user's class and contract, where the user's code must not run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clusterproof.spec.concepts.stand_in import without_user_code
from clusterproof.spec.contract import Contract, description
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition
from clusterproof.spec.replies import Reply
from clusterproof.spec.transcript import Transcript


@dataclass(frozen=True, eq=False, repr=False)
class ContractStandIn(Contract):
    """Only the name and parameters of a contract. It equals that contract, and decides nothing."""

    title: str
    settings: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.title

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self.settings

    @property
    def built_in(self) -> bool:
        return False

    def allows(self, reply: Reply, proposal: Partition, target: Partition) -> bool:
        raise InputError("it is not built in; pass it as contract=, or the learner that claims it")

    def __repr__(self) -> str:
        return f"{self.title}({', '.join(f'{k}={v!r}' for k, v in self.settings.items())})"


def contract_stand_in(contract: Contract) -> Contract:
    """The contract itself if it is built in, and otherwise its stand-in."""
    if contract.built_in:
        return contract
    return ContractStandIn(contract.name, description(contract)["parameters"])


def portable(game: Transcript) -> Transcript:
    """The game without any of the user's objects, so that it can leave a worker."""
    problem = game.problem
    if problem.concepts.built_in and problem.contract.built_in:
        return game
    return game.among(without_user_code(problem.concepts), contract_stand_in(problem.contract))
