"""Claims: the invariants that a learner promises on a concept class, and what they assume."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from clusterproof.spec.concepts.concept_class import ConceptClass, as_concepts
from clusterproof.spec.contract import TRUTHFUL, Contract, slug_of
from clusterproof.spec.errors import InputError
from clusterproof.spec.invariants import FINISHES, PARTITIONS, Judgeable, WorstCase, as_invariant
from clusterproof.spec.learner import as_factory, name_of
from clusterproof.spec.legal_replies import as_contract
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.support.user_code import Recorder, unused_name

Assumption = Callable[[Problem, Partition], bool]
F = TypeVar("F")

_ATTRIBUTE = "__clusterproof_claims__"
#: Each learner as it gets claims, with the name of the module that gave them.
CLAIMED = Recorder[tuple[object, str | None]]()


def distinct_points(problem: Problem, target: Partition) -> bool:
    """No point is repeated."""
    return len(set(problem.points)) == problem.m


def exactly_k(problem: Problem, target: Partition) -> bool:
    """The target has exactly k clusters."""
    return len(target) == problem.k


@dataclass(frozen=True)
class Claims:
    """The invariants claimed on one class under one contract. Also a decorator for a learner."""

    concepts: ConceptClass
    invariants: tuple[Judgeable, ...]
    assuming: tuple[Assumption, ...] = ()
    contract: Contract = TRUTHFUL
    #: A Hypothesis strategy for pairs of a problem and a target, tried beside the class's own.
    cases: Any = None

    def __post_init__(self) -> None:
        """Refuse claims in which a failure could go unreported."""
        as_concepts(self.concepts)
        as_contract(self.contract)
        # The specification imports no fuzzer, so a strategy is known by what it can do.
        if self.cases is not None and not hasattr(self.cases, "flatmap"):
            raise InputError(
                "cases takes a Hypothesis strategy for (problem, target), such as "
                f"cp.strategies.cases(concepts) or st.sampled_from([...]); got {self.cases!r:.60}"
            )
        names = [as_invariant(each).name for each in self.invariants]
        if len(set(names)) < len(names):
            raise InputError(f"two of the invariants {names} have one name; use another")
        if PARTITIONS not in self.invariants or FINISHES not in self.invariants:
            raise InputError("make Claims with claims(...), which adds what is always claimed")
        for each in self.invariants:
            if isinstance(each, WorstCase):
                _require_same_game(each.problem, self.concepts, self.contract)

    @property
    def slug(self) -> str:
        """The middle part of these claims' ids."""
        return "_".join(filter(None, (self.concepts.slug, slug_of(self.contract))))

    def problem_on(self, points: object, k: int, seed: int = 0) -> Problem:
        """A problem of the class and the contract that the claims are about."""
        return Problem(points, self.concepts, k, seed=seed, contract=self.contract)

    def __call__(self, factory: F) -> F:
        earlier = claims_of(as_factory(factory))
        if any(other.slug == self.slug for other in earlier):
            raise InputError(
                f"{name_of(factory)} has claims() twice on {self.slug}; combine the two or, if "
                "they are on different classes, give each class its own `slug`"
            )
        setattr(factory, _ATTRIBUTE, (self, *earlier))
        CLAIMED.note((factory, sys._getframe(1).f_globals.get("__name__")))
        return factory


def claims(
    concepts: ConceptClass,
    *invariants: Judgeable,
    assuming: Assumption | Iterable[Assumption] = (),
    contract: Contract = TRUTHFUL,
    cases: Any = None,
) -> Claims:
    """Declare what a learner promises on `concepts`. Stack one decorator for each class.

    That proposals are partitions, and that the learner finishes, is always claimed. `cases` is
    a Hypothesis strategy for further pairs of a problem and a target to try.
    """
    as_concepts(concepts)
    assumptions = tuple(assuming) if isinstance(assuming, Iterable) else (assuming,)
    if not all(map(callable, assumptions)):
        raise InputError(
            "assuming takes distinct_points, exactly_k or a predicate(problem, target); "
            f"got {assuming!r}"
        )
    named: dict[str, Judgeable] = {}
    for claimed in map(as_invariant, invariants):
        if claimed.name in (PARTITIONS.name, FINISHES.name):
            raise InputError(f"the name {claimed.name} is taken; use another")
        name = unused_name(claimed.name, named, "_")
        named[name] = claimed if name == claimed.name else replace(claimed, name=name)
    return Claims(concepts, (*named.values(), PARTITIONS, FINISHES), assumptions, contract, cases)


def _require_same_game(problem: Problem, concepts: ConceptClass, contract: Contract) -> None:
    """A `worst_case` is reported under its claims' class and contract, so it must be of them."""
    if problem.concepts.slug != concepts.slug:
        raise InputError(
            f"worst_case has a {problem.concepts!r} problem, in claims on {concepts!r}"
        )
    if problem.contract not in (TRUTHFUL, contract):
        raise InputError(
            f"worst_case has a problem under {problem.contract!r}, in claims under {contract!r}; "
            f"pass contract={problem.contract!r} to claims()"
        )


def claims_of(factory: object) -> tuple[Claims, ...]:
    """The claims declared on this very object. A subclass inherits none."""
    declared: tuple[Claims, ...] = getattr(factory, "__dict__", {}).get(_ATTRIBUTE, ())
    return declared
