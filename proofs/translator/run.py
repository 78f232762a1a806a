"""The bookkeeping of a symbolic run: where it is, what is known there, and what must be shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, NoReturn, TypeVar

from clusterproof.proofs.axioms.partitions import index
from clusterproof.proofs.kernel.lemmas import Axiom, Citation
from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Number,
    Term,
    as_sort,
    constant,
    substitute,
)
from clusterproof.proofs.library.shapes import generalised, shape
from clusterproof.proofs.translator.reading import Place
from clusterproof.proofs.translator.values import (
    FALSE,
    NONE,
    TRUE,
    Listed,
    Unusable,
    Value,
    arbitrary,
    both,
    chosen,
    either,
    is_literal,
    kind,
    negated,
)

T = TypeVar("T", bound=Term)
Names = Mapping[str, Value]
_UNSET = Unusable("may have no value here")


@dataclass(frozen=True, eq=False)
class State:
    """The variables, in the runs of the program that meet every condition of `path`."""

    path: tuple[Bool, ...]
    names: Names

    def given(self, condition: Bool) -> State:
        """The same, in those runs that meet one more condition."""
        return self if is_literal(condition, True) else State((*self.path, condition), self.names)

    def with_names(self, names: Names) -> State:
        """The same, with these variables set."""
        return State(self.path, {**self.names, **names})

    @property
    def attributes(self) -> dict[str, Value]:
        """The learner's own variables."""
        return {name: value for name, value in self.names.items() if name.startswith("self.")}


class Outcome(NamedTuple):
    """A way for some code to end. `how` is "return", "break" or "continue" if it jumps."""

    state: State
    value: Value = NONE
    how: str = ""


class PathEnds(Exception):
    """No run goes on from here: it has jumped, or it would raise and that is ruled out."""


@dataclass(frozen=True, eq=False)
class Goal:
    """`formula` must follow from `premises` and `path`, by the facts `cited` and the library's.

    The other fields are for people: where it is, whose it is, what it says, and what led there.
    """

    premises: tuple[Bool, ...]
    path: tuple[Bool, ...]
    formula: Bool
    cited: tuple[Citation, ...]
    place: Place
    claim: str
    says: str
    when: str
    views: tuple[tuple[str, Names], ...]


class Run:
    """One symbolic run. Its `facts` hold in every real run, for some values of the new symbols."""

    def __init__(self, place: Place) -> None:
        self.state, self.place = State((), {}), place
        self.facts: list[Bool] = []
        self.goals: list[Goal] = []
        #: Moments that some run must come to, or else the goals could hold for no reason.
        self.guards: list[Goal] = []
        #: The jumps that have yet to land.
        self.jumps: list[Outcome] = []
        #: The contracts of the operations that were used, and of the symbols that were defined.
        self.used: dict[Axiom, None] = {}
        self.definitions: dict[object, Axiom] = {}
        #: Where each operand of an `and` is written, by its id, to say which one is not shown.
        self.operands: dict[int, tuple[Bool, Place]] = {}
        self._defined: dict[Hashable, Function[Any]] = {}
        #: Off while following a computation that is known to have succeeded, or a hint.
        self.is_checking = True
        #: On inside an expression or an invariant, where nothing may change and no loop may run.
        self.is_pure = False
        #: The variables of the comprehensions that the run is inside.
        self.bound: tuple[Term, ...] = ()
        self.cited: tuple[Citation, ...] = ()
        self.claim = self.when = ""
        self.views: tuple[tuple[str, Names], ...] = ()

    @contextmanager
    def setting(self, **values: Any) -> Iterator[None]:
        """Give these attributes these values, and afterwards put back what they had."""
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def goal(self, formula: Bool, says: str) -> Goal:
        """The goal that the formula holds here."""
        views = (*self.views, ("here", self.state.names))
        return Goal(
            tuple(self.facts),
            self.state.path,
            formula,
            self.cited,
            self.place,
            self.claim,
            says,
            self.when,
            views,
        )

    def require(self, formula: Bool, says: str) -> None:
        """The formula must hold here."""
        if self.is_checking and not is_literal(formula, True):
            self.goals.append(self.goal(formula, says))

    def fail(self, says: str) -> NoReturn:
        """The program would raise here, so no run may come here."""
        self.require(FALSE, says)
        raise PathEnds

    def reach(self, says: str) -> None:
        """Some run must come here, or to another moment at this place of which the same is said."""
        if self.is_checking:
            self.guards.append(self.goal(FALSE, says))

    def assume(self, formula: Bool) -> None:
        """The formula holds here, in every real run."""
        if formula.op == "and":
            for part in formula.args:
                self.assume(as_sort(Bool, part))
        elif not is_literal(formula, True):
            self.facts.append(either(negated(both(*self.state.path)), formula))

    def jump(self, how: str, value: Value = NONE) -> NoReturn:
        """Leave by `return`, `break` or `continue`."""
        self.jumps.append(Outcome(self.state, value, how))
        raise PathEnds

    def outcomes(self, code: Callable[[], Value | None], *jumps: str) -> list[Outcome]:
        """The ways in which the code runs to its end, or leaves by one of these jumps."""
        earlier, ends = len(self.jumps), []
        with suppress(PathEnds):
            value = code()
            ends.append(Outcome(self.state, NONE if value is None else value))
        new = self.jumps[earlier:]
        self.jumps[earlier:] = [each for each in new if each.how not in jumps]
        return [*(each for each in new if each.how in jumps), *ends]

    def branch(
        self,
        condition: Bool,
        then: Callable[[], Value | None],
        otherwise: Callable[[], Value | None],
    ) -> Value:
        """Run each side that the condition may take, and go on from the two together."""
        start, ends = self.state, []
        for holds, side in ((condition, then), (negated(condition), otherwise)):
            if not is_literal(holds, False):
                self.state = start.given(holds)
                ends += self.outcomes(side)
        return self.merge(ends)

    def merge(self, outcomes: Sequence[Outcome]) -> Value:
        """Go on from whichever of these came about. No run can meet the paths of two."""
        if not outcomes:
            raise PathEnds
        state, value, _ = outcomes[-1]
        for other in reversed(outcomes[:-1]):
            shorter = min(len(other.state.path), len(state.path))
            pairs = zip(other.state.path, state.path, strict=False)
            shared = next((i for i, (a, b) in enumerate(pairs) if a is not b), shorter)
            one, two = both(*other.state.path[shared:]), both(*state.path[shared:])
            names = {
                name: chosen(
                    one, other.state.names.get(name, _UNSET), state.names.get(name, _UNSET)
                )
                for name in {**other.state.names, **state.names}
            }
            are_opposite = negated(one) is two or negated(two) is one
            state = State(state.path[:shared], names).given(TRUE if are_opposite else one | two)
            value = chosen(one, other.value, value)
        self.state = State(state.path, {n: self.named(n, v) for n, v in state.names.items()})
        return value

    def named(self, name: str, value: Value) -> Value:
        """A symbol in place of a long term, which would otherwise be written out at each use."""
        if isinstance(value, Listed):
            term = self.named(name, value.term)
            return value if term is value.term else replace(value, term=term)  # type: ignore[arg-type]
        if self.is_pure or not isinstance(value, Term) or not value.args:
            return value
        if value.op != "ite" and (not isinstance(value, Number | Bool) or value.op is index):
            return value
        self.facts.append((symbol := constant(name, type(value))) == value)
        return symbol

    def define(self, name: str, sort: type[T], says: Callable[[T], Bool]) -> T:
        """A value of which this is true. There must be one, whatever the other symbols stand for.

        It is a function of the terms that it is said of, so the same words give the same symbol.
        """
        result = constant(name, sort)
        formula, arguments = generalised(says(result), result)
        parameters = [parameter for parameter, _ in arguments]
        key, _ = shape([result, *parameters, formula], lambda _: True)
        if key not in self._defined:
            symbol = self._defined[key] = Function(name, list(map(type, parameters)), sort)
            definition = substitute(formula, {result.op: symbol(*parameters)})
            self.definitions[symbol] = Axiom(name, "", parameters, lambda: definition)
        value: T = self._defined[key](*(argument for _, argument in arguments))
        return value

    def at_any_turn(self, turn: Callable[[], Sequence[State]]) -> None:
        """Run one turn of a loop, from arbitrary values of all the variables that a turn changes.

        `turn` gives the states in which the loop goes round again. Whenever one has changed a
        variable that was not arbitrary, or has changed its kind, the turn is run afresh. Afterwards
        the variables have those arbitrary values.
        """
        entry, changing, undo = self.state, dict[str, Value](), self.checkpoint()
        while True:
            self.state = head = entry.with_names(changing)
            missed = {}
            for end in turn():
                for name, value in head.names.items():
                    if (now := end.names[name]) is not value:
                        wider = arbitrary(name, chosen(TRUE, value, now))
                        if name not in changing or kind(wider) != kind(value):
                            missed[name] = wider
            if not missed:
                self.state = head
                return
            changing |= missed
            undo()

    def checkpoint(self) -> Callable[[], None]:
        """What takes the run back to this moment."""
        records: list[list[Any]] = [self.facts, self.goals, self.guards, self.jumps]
        state, lengths = self.state, list(map(len, records))

        def undo() -> None:
            self.state = state
            for record, length in zip(records, lengths, strict=True):
                del record[length:]

        return undo
