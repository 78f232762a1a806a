"""A learner with one set of its claims: the unit that the engines check."""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from clusterproof.proofs.checking.judge.learner_code import LearnerCode, code_of
from clusterproof.spec.claims import Claims, claims_of
from clusterproof.spec.errors import InputError, Undecided
from clusterproof.spec.invariants import Invariant, SameAs
from clusterproof.spec.learner import Factory, name_of
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.transcript import Transcript

#: A problem, and a target for it.
Case = tuple[Problem, Partition]


@dataclass(frozen=True)
class Candidate:
    """`factory` under `claims`. `name` is the first part of the claims' ids."""

    name: str
    factory: Factory
    claims: Claims

    def __post_init__(self) -> None:
        for each in self.claims.invariants:
            if isinstance(each, SameAs) and each.reference is self.factory:
                raise InputError(
                    f"{self.name} claims to be the same as itself, which cannot fail; give same_as "
                    "another learner"
                )

    @cached_property
    def code(self) -> LearnerCode:
        """The learner's own code."""
        return code_of(self.factory)

    def __getstate__(self) -> dict[str, Any]:
        """A copy has other code objects, and finds them for itself."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def id_of(self, invariant: Invariant) -> str:
        """The claim's id, such as Mine.parity.pure."""
        return f"{self.name}.{self.claims.slug}.{invariant.name}"

    def assumes(self, problem: Problem, target: Partition) -> bool:
        """Whether the claims apply to this case. Raises `Undecided` if an assumption cannot say."""
        for assumption in self.claims.assuming:
            try:
                met = assumption(problem, target)
                if met is None:
                    raise TypeError("it returned None, not True or False")
                if not met:
                    return False
            except Exception as error:
                cause = traceback.format_exception_only(error)[-1].strip()
                raise Undecided(f"the assumption {name_of(assumption)} failed: {cause}") from error
        return True

    def case(self, like: Problem, target: Partition, **changes: Any) -> Case | None:
        """The problem with these fields changed, if the target is in its class and is assumed."""
        return self.case_of(target, **like.field_values() | changes)

    def case_of(self, target: Partition, **fields: Any) -> Case | None:
        """The problem with these fields, if the target is in its class and is assumed."""
        try:
            problem = Problem(**fields)
            problem.target(target)
        except Exception:  # a user's class need not expect points that its sampler never gives
            return None
        return (problem, target) if self.assumes(problem, target) else None

    def adopt(self, game: Transcript) -> Transcript:
        """A game from a file or another process, with the claims' own class and contract in it."""
        return game.among(self.claims.concepts, self.claims.contract)


def candidates(factory: Factory, *claims: Claims, name: str | None = None) -> list[Candidate]:
    """One candidate for each of these sets of claims, or else for each declared one."""
    name = name or name_of(factory)
    if not (chosen := claims or claims_of(factory)):
        raise InputError(
            f"{name} has no claims of its own (a subclass inherits none); decorate it with "
            "@cp.claims(cp.Parity(), cp.pure), naming its class and invariants"
        )
    return [Candidate(name, factory, each) for each in chosen]
