"""The base of the built-in classes, whose test cases are no part of the specification."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from clusterproof.spec.concepts.concept_class import ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

if TYPE_CHECKING:
    from clusterproof.proofs.checking.generators.lookup import Generator


class WithGenerator(ConceptClass):
    """A class whose four hooks are answered by its file in `proofs/checking/generators/classes`.

    They are ordinary methods, so a user's subclass inherits, overrides or extends each one.
    """

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return _generator(self).hard_case(rng, m, dim, k)

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return _generator(self).tiny()

    def ladders(self) -> Iterator[Sequence[Size]]:
        return _generator(self).ladders()

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        return _generator(self).situations(points, k, target)


def _generator(concepts: Any) -> Generator[Any]:
    # An import against the layers, declared in pyproject.toml. Only a hook gets here.
    from clusterproof.proofs.checking.generators.lookup import built_in_generator

    return built_in_generator(concepts)
