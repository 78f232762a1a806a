"""A stand-in for a user's class, where the user's code must not run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clusterproof.spec.concepts.concept_class import ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.errors import InputError
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points


@dataclass(frozen=True, repr=False)
class StandIn(ConceptClass):
    """Only the name and parameters of a class. It can decide nothing, and says so."""

    remade_from_parameters = False

    title: str
    settings: Mapping[str, Any] = field(hash=False)

    @property
    def name(self) -> str:
        return self.title

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self.settings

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


def without_user_code(concepts: ConceptClass) -> ConceptClass:
    """The class itself if it is built in, and otherwise its stand-in."""
    if concepts.built_in:
        return concepts
    return StandIn(concepts.name, dict(concepts.parameters))
