"""What the author of a learner supplies, so that its source can be proved."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from clusterproof.spec.claims import Claims, claims_of
from clusterproof.spec.errors import InputError, suggest, whole
from clusterproof.spec.invariants import FINISHES, PARTITIONS, Judgeable, as_invariant
from clusterproof.spec.learner import name_of
from clusterproof.spec.support.user_code import Recorder

#: What the id of a claim gains, to tell its proof from its fuzzing.
SUFFIX = "proof"
#: The two that every learner claims. They have no goals of their own.
_RULES_OF_PLAY = {PARTITIONS.name, FINISHES.name}

Annotation = Callable[..., Any]
F = TypeVar("F", bound=Annotation)


class Loop(NamedTuple):
    """The loop with this number in a method of the learner. Loops count from 1, down the page."""

    method: str
    number: int

    def __str__(self) -> str:
        return f"loop {self.number} of {self.method}"


class Proof:
    """The proof of a learner's claims, from its own source. docs/source-proofs.md explains it.

    `invariants` are further ones that the proof needs. `leaving_out` names claims that it does not
    cover, and that are only fuzzed.
    """

    def __init__(
        self, learner: type, *invariants: Judgeable, leaving_out: Iterable[str] = ()
    ) -> None:
        if not isinstance(learner, type) or not claims_of(learner):
            raise InputError(
                f"Proof takes a learner's class that has claims of its own; got {name_of(learner)}."
                " Decorate the class with @cp.claims(…), and write cp.Proof(Mine) below it"
            )
        self.learner, self.invariants = learner, tuple(map(as_invariant, invariants))
        self.left_out = {leaving_out} if isinstance(leaving_out, str) else set(leaving_out)
        self.loop_invariants: dict[Loop, list[Annotation]] = defaultdict(list)
        self.variants: dict[Loop, Annotation] = {}
        self.hints: dict[str, list[Annotation]] = defaultdict(list)
        _require_among("leaving_out", self.left_out, _declared_by(learner) - _RULES_OF_PLAY)
        caller = sys._getframe(1)
        self.file, self.line = caller.f_code.co_filename, caller.f_lineno
        #: Whether the ledger has it. Our own learners' proofs are found there, and not by `gate`.
        self.is_shipped = caller.f_globals.get("__name__", "").startswith("clusterproof.")
        if not self.is_shipped and _PROOFS.setdefault(learner, self) is not self:
            raise InputError(f"{name_of(learner)} has a Proof already; add to that one")
        PROOFS_MADE.note(self)

    def loop(self, method: str, *numbers: int) -> Callable[[F], F]:
        """Decorate an invariant of these loops of the method, or else of its first loop."""

        def register(invariant: F) -> F:
            for number in numbers or (1,):
                self.loop_invariants[_loop(method, number)].append(invariant)
            return invariant

        return register

    def variant(self, method: str, number: int = 1) -> Callable[[F], F]:
        """Decorate a natural number that falls at each turn of a `while` loop."""

        def register(measure: F) -> F:
            self.variants[_loop(method, number)] = measure
            return measure

        return register

    def hint(self, *invariants: str) -> Callable[[F], F]:
        """Decorate a function that cites lemmas, for the proof of the invariants so named."""
        if not invariants or not all(isinstance(name, str) for name in invariants):
            raise InputError('hint takes the name of an invariant, as in @proof.hint("pure")')

        def register(hint: F) -> F:
            for name in invariants:
                self.hints[name].append(hint)
            return hint

        return register

    def claims(self) -> list[Claims]:
        """Each of the learner's sets of claims, as this proof covers it."""
        # A claim that is left out keeps its name, or another would seem to be its proof.
        declared = _declared_by(self.learner)
        of_loops = {each for some in self.loop_invariants.values() for each in some}
        own = [each.name for each in self.invariants]
        own += map(name_of, (*of_loops, *set(self.variants.values())))
        for name in own:
            if name in declared or own.count(name) > 1:
                raise InputError(
                    f"two invariants of {name_of(self.learner)} are named {name}; rename the "
                    "proof's, with name=… if it is a bound or a potential"
                )
        claimed = declared - self.left_out - _RULES_OF_PLAY
        _require_among("a hint", self.hints, claimed.union(own))
        covered = []
        for claims in claims_of(self.learner):
            kept = (each for each in claims.invariants if each.name not in self.left_out)
            covered.append(replace(claims, invariants=(*self.invariants, *kept)))
        return covered


_PROOFS: dict[object, Proof] = {}
#: Each proof as it is made.
PROOFS_MADE = Recorder[Proof]()


def proof_of(learner: object) -> Proof | None:
    """The proof that was written for this very class. A subclass inherits none."""
    return _PROOFS.get(learner) if isinstance(learner, type) else None


def proofs_made_in(file: str) -> list[Proof]:
    """The proofs that a user's file has made so far."""
    return [each for each in _PROOFS.values() if Path(each.file).resolve() == Path(file).resolve()]


def _declared_by(learner: type) -> set[str]:
    return {each.name for claims in claims_of(learner) for each in claims.invariants}


def _loop(method: object, number: int) -> Loop:
    if not isinstance(method, str):
        raise InputError('name the loop by its method and number, as in @proof.loop("observe", 1)')
    return Loop(method, whole("a loop's number", number))


def _require_among(what: str, names: Iterable[str], known: set[str]) -> None:
    for name in sorted(set(names) - known):
        raise InputError(
            f"{what} names {name!r}, which is none of {', '.join(sorted(known))}."
            f"{suggest(name, known)}"
        )
