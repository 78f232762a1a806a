"""Stand-ins for a user's class and contract, where the user's code must not run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clusterproof.spec.concepts.concept_class import ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.contract import Contract, description
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points
from clusterproof.spec.replies import Reply
from clusterproof.spec.transcript import Transcript


@dataclass(frozen=True, eq=False, repr=False)
class _Named:
    title: str
    settings: Mapping[str, Any] = field(hash=False)

    @property
    def name(self) -> str:
        return self.title

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self.settings


@dataclass(frozen=True, repr=False)
class ClassStandIn(_Named, ConceptClass):
    """Only the name and parameters of a class. It can decide nothing, and says so."""

    def _absent(self) -> InputError:
        return InputError(
            f"the class {self.title!r} is not built in; pass the learner whose claims name it"
        )

    def contains(self, points: Points, k: int, target: Partition) -> bool:
        raise self._absent()

    def sample(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        raise self._absent()

    def targets(self, points: Points, k: int, limit: int) -> Iterable[Partition]:
        raise self._absent()

    def quick_to_list(self, size: Size) -> bool:
        return False

    def __repr__(self) -> str:
        return self.title


def class_stand_in(concepts: ConceptClass) -> ConceptClass:
    """The class itself if it is built in, and otherwise its stand-in."""
    if concepts.built_in:
        return concepts
    return ClassStandIn(concepts.name, dict(concepts.parameters))


class ContractStandIn(_Named, Contract):
    """Only the name and parameters of a contract. It equals that contract, and decides nothing."""

    built_in = False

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
    return game.among(class_stand_in(problem.concepts), contract_stand_in(problem.contract))
