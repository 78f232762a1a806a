"""A class's targets as formulas. `inside[i][c]` says that point i lies in cluster c.

That each point lies in exactly one cluster is given. A cluster may be empty.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from clusterproof.proofs.checking.engines.symbolic import encodings
from clusterproof.proofs.kernel.terms import Bool, any_of, constant, implies
from clusterproof.spec.concepts.concept_class import ConceptClass, Size
from clusterproof.spec.concepts.registry import modules_in
from clusterproof.spec.points import Points

Inside = Sequence[Sequence[Bool]]
Formulas = Callable[[Points, int, Inside], Iterable[Bool]]

#: The part of its usual effort that the symbolic teacher gets where sampling does about as well.
LITTLE = 0.1


@dataclass(frozen=True)
class Encoding:
    """`formulas` can hold just when `inside` is a target.

    `gain` scales the effort that `check` spends here, and `weight` the work of a given size.
    `ordered` says that the clusters may be taken in order of first appearance.
    """

    formulas: Formulas
    gain: float = 1
    weight: float = 1
    ordered: bool = True

    def slots(self, m: int, k: int) -> int:
        """How many clusters `inside` has. In order, m points leave all after the m-th empty."""
        return min(k, m) if self.ordered else k

    def bulk(self, size: Size) -> float:
        """Roughly how much work a problem of this size is."""
        k = self.slots(size.m, size.k)
        return self.weight * size.m * k * (size.dim + k)


_BUILT_IN: dict[type, Callable[[Any], Encoding]] = {}


def encodes(
    kind: type, gain: float = 1, weight: Callable[[Any], float] = lambda concepts: 1
) -> Callable[[Callable[[Any, Points, int, Inside], Iterable[Bool]]], None]:
    """A decorator for the formulas of a built-in class, in a file of `encodings`."""

    def register(formulas: Callable[..., Iterable[Bool]]) -> None:
        _BUILT_IN[kind] = lambda each: Encoding(partial(formulas, each), gain, weight(each))

    return register


def encoding_of(concepts: ConceptClass) -> Encoding | None:
    """The class's encoding, if any. A subclass inherits it unless it has changed `contains`."""
    modules_in(encodings)  # importing an encoding registers it
    own: Any = concepts
    for owner in type(concepts).__mro__:
        if "symbolic_targets" in vars(owner):
            return Encoding(own.symbolic_targets, ordered=False)
        if owner in _BUILT_IN:
            return _BUILT_IN[owner](concepts)
        if "contains" in vars(owner):
            break
    return None


def in_order(inside: Inside) -> Iterator[Bool]:
    """Clusters are numbered by first appearance, which spares the solver their k! renamings."""
    yield inside[0][0]
    for c in range(1, len(inside[0]) - 1):
        opened = any_of([])
        for i, row in enumerate(inside):
            yield implies(row[c + 1], opened)
            before, opened = opened, constant(f"opened{i}_{c}", Bool)
            yield opened == before | row[c]
