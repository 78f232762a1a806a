"""The link from a built-in class to its test cases, which are no part of the specification."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from clusterproof.spec.concepts.concept_class import ConceptClass, Labelled, Size
from clusterproof.spec.concepts.dice import Dice
from clusterproof.spec.concepts.registry import modules_in
from clusterproof.spec.partition import Partition
from clusterproof.spec.points import Points

C = TypeVar("C", bound="WithGenerator")
_GENERATORS: dict[type, type[Generator[Any]]] = {}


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


class Generator(Generic[C]):
    """The test cases of the built-in class `of`. A hook that is left out has the plain default."""

    def __init_subclass__(cls, of: type) -> None:
        super().__init_subclass__()
        if not issubclass(of, WithGenerator):
            raise TypeError(f"{of.__name__} must subclass WithGenerator to use {cls.__name__}")
        if (first := _GENERATORS.setdefault(of, cls)) is not cls:
            raise TypeError(f"{first.__name__} and {cls.__name__} are both of {of.__name__}")

    def __init__(self, concepts: C) -> None:
        self.concepts = concepts

    def hard_case(self, rng: Dice, m: int, dim: int, k: int) -> Labelled:
        return ConceptClass.hard_case(self.concepts, rng, m, dim, k)

    def tiny(self) -> Iterator[tuple[Points, int]]:
        return ConceptClass.tiny(self.concepts)

    def ladders(self) -> Iterator[Sequence[Size]]:
        return ConceptClass.ladders(self.concepts)

    def situations(self, points: Points, k: int, target: Partition) -> Iterable[str]:
        return ConceptClass.situations(self.concepts, points, k, target)


def _generator(concepts: WithGenerator) -> Generator[Any]:
    """The generator of the class, or else of the nearest class that it derives from."""
    # An import against the layers, declared in pyproject.toml. Only a hook gets here.
    from clusterproof.proofs.checking.generators import classes

    modules_in(classes)  # importing a generator registers it
    for kind in type(concepts).__mro__:
        if kind in _GENERATORS:
            return _GENERATORS[kind](concepts)
    raise TypeError(f"{type(concepts).__name__} has no Generator in {classes.__name__}")
