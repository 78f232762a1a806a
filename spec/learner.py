"""The learner's side of the contract."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from clusterproof.spec.concepts.concept_class import ConceptClass
from clusterproof.spec.errors import InputError, WrongClass
from clusterproof.spec.partition import Proposal
from clusterproof.spec.problem import Problem
from clusterproof.spec.replies import Merge, Rejection, Split


class Learner(Protocol):
    """Proposes a clustering, and hears why it is wrong, until one is accepted.

    `state_key()` is optional, and only speeds up exploration. It returns a hashable value, and
    promises that learners with equal keys behave alike from then on.
    """

    def propose(self) -> Proposal: ...

    def observe(self, reply: Rejection) -> None: ...


Factory = Callable[[Problem], Learner]


def as_factory(factory: object) -> Factory:
    """Return the argument, refusing what cannot make a learner."""
    if not callable(factory):
        raise InputError(
            "pass the learner's class, or a function that makes a learner from a problem; "
            f"got a {type(factory).__name__} object"
        )
    return factory


def maker_of(factory: object) -> object:
    """The class or function itself, if `functools.partial` has bound some of its arguments."""
    return getattr(factory, "func", factory)


def name_of(factory: object) -> str:
    """The name that stands for a learner in claim ids and messages."""
    name = getattr(maker_of(factory), "__name__", type(factory).__name__)
    return name.strip("<>")


def require_class(problem: Problem, kind: type[ConceptClass]) -> None:
    """For the constructor of a learner that works on no other class."""
    if not isinstance(problem.concepts, kind):
        raise WrongClass(f"this learner needs {kind.__name__}(), not {problem.concepts!r}")


def as_merge(reply: Rejection, otherwise: str) -> Merge:
    """For a learner whose clusters are all pure. `otherwise` says what a split would show."""
    if isinstance(reply, Split):
        raise ValueError(f"a pure cluster was split, so {otherwise}")
    return reply  # mypy refuses this if there is any third kind of rejection
