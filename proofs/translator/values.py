"""What an expression is worth, when the program is run on symbols.

Numbers, truth values, sets and the library's objects are terms. A point is the integer that
indexes it. The other kinds are known before the program runs, or are made of terms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

from clusterproof.proofs.axioms.flats import Flat
from clusterproof.proofs.axioms.partitions import Point, index
from clusterproof.proofs.axioms.sets import Set
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Literal,
    Number,
    Real,
    Sort,
    Term,
    all_of,
    another,
    any_of,
    as_sort,
    choose,
    constant,
    quantified,
    substitute,
)
from clusterproof.proofs.library import symbols as s

TRUE, FALSE = as_sort(Bool, True), as_sort(Bool, False)


@dataclass(frozen=True, eq=False)
class Listed:
    """A list or a tuple with an item for each point. `is_held` once some name holds it."""

    term: Term
    is_list: bool
    is_held: bool = False

    @property
    def at(self) -> Any:
        """The symbol for its item at a point."""
        return next(at for at in s.ITEM_AT.values() if at.domain[0] is type(self.term))


@dataclass(frozen=True, eq=False)
class Iterated:
    """What gives `item` once for each choice of `variables` that meets `guard`."""

    variables: tuple[Term, ...]
    guard: Bool
    item: Value
    #: Whether there is one variable, a point, and the items come in the order of its index.
    in_order: bool = False
    #: Whether it is an iterator, which is used up as it is read.
    is_iterator: bool = False
    #: Whether it reads a list as it goes, and whether it reads any variables as it goes.
    reads_list: bool = False
    is_generator: bool = False

    @property
    def is_aligned(self) -> bool:
        """Whether it has an item for each point, in order."""
        return self.in_order and is_literal(self.guard, True)

    def at(self, *values: Term) -> Iterated:
        """The same, with these values in place of its variables."""
        given: dict[object, Term] = {x.op: v for x, v in zip(self.variables, values, strict=True)}

        def placed(value: Any) -> Any:
            return tuple(map(placed, value)) if type(value) is tuple else substitute(value, given)

        return replace(self, variables=values, guard=placed(self.guard), item=placed(self.item))

    def renamed(self) -> Iterated:
        """The same, with variables that nothing else mentions."""
        return self.at(*map(another, self.variables))

    def every(self, formula: Bool) -> Bool:
        """The formula holds for each item."""
        return quantified("forall", self.variables, either(negated(self.guard), formula))

    def some(self, formula: Bool) -> Bool:
        """The formula holds for some item."""
        return quantified("exists", self.variables, both(self.guard, formula))


@dataclass(frozen=True, eq=False)
class Range:
    """`range(start, stop)`. In a comprehension, it is `of_axes` or else of points."""

    start: Int
    stop: Int
    of_axes: bool


@dataclass(frozen=True, eq=False)
class Record:
    """An object that is only read: a reply, a step, or some variables as they were earlier."""

    kind: type
    fields: Mapping[str, Value]


@dataclass(frozen=True, eq=False)
class Known:
    """A function, a class, a module, a lemma, some text or None. A method has its `receiver`."""

    thing: Any
    receiver: tuple[Value, ...] = ()


@dataclass(frozen=True, eq=False)
class Keyed:
    """The `key=lambda …` of a call. `of` gives the same sequence, with keys in place of items."""

    of: Callable[[Iterated], Iterated]


@dataclass(frozen=True, eq=False)
class Unusable:
    """A variable that may have no value, or values of different kinds. It may not be read."""

    why: str


class TheLearner:
    """`self`. Its attributes are kept as variables, with names such as "self.labels"."""


LEARNER, NONE = TheLearner(), Known(None)
Value: TypeAlias = (
    "Term | Listed | Iterated | Range | Record | Known | Keyed | Unusable | TheLearner | Tuple"
)
Tuple: TypeAlias = "tuple[Value, ...]"

_KINDS: dict[type, str] = {
    Bool: "a truth value", Int: "an integer", Real: "a rational", Set: "a set of points",
    s.Clustering: "a partition", s.Clusterings: "a set of partitions", s.Row: "a row",
    s.Vector: "a vector", s.Space: "a span", Flat: "a flat", s.TheProblem: "the problem",
    Iterated: "a sequence that may not have an item for each point", Range: "a range",
    TheLearner: "the learner", Keyed: "a lambda", Unusable: "no one kind of value",
}  # fmt: skip


def kind(value: Value) -> str:
    """What it is, in words. Values that are made of terms can be merged if these words agree."""
    match value:
        case Listed():
            item = _KINDS[value.at.result]
            return f"a {'list' if value.is_list else 'tuple'} with {item} for each point"
        case tuple():
            return f"({', '.join(map(kind, value))})"
        case Record():
            return f"a {value.kind.__name__}"
        case Known():
            return str(getattr(value.thing, "__name__", repr(value.thing)))
    return _KINDS[type(value)]


def fixed(number: bool | int | Fraction) -> Term:
    """A constant, as a term."""
    return as_sort(Bool if type(number) is bool else Int if type(number) is int else Real, number)


def is_literal(term: Term, value: object) -> bool:
    """Whether the term is plainly this constant."""
    return term.op == Literal(value)  # type: ignore[arg-type]


def negated(formula: Bool) -> Bool:
    """Not. Like `both` and `either`, it works out what is plainly true or false."""
    if isinstance(formula.op, Literal):
        return FALSE if formula.op.value else TRUE
    return as_sort(Bool, formula.args[0]) if formula.op == "not" else ~formula


def both(*formulas: Bool) -> Bool:
    """And."""
    if any(is_literal(each, False) for each in formulas):
        return FALSE
    return all_of(each for each in formulas if not is_literal(each, True))


def either(*formulas: Bool) -> Bool:
    """Or."""
    if any(is_literal(each, True) for each in formulas):
        return TRUE
    return any_of(each for each in formulas if not is_literal(each, False))


def chosen(condition: Bool, then: Value, otherwise: Value) -> Value:
    """The value that is `then` if the condition holds, and else `otherwise`."""
    if then is otherwise:
        return then
    match then, otherwise:
        case Bool(), Bool() if is_literal(otherwise, False):
            return both(condition, then)
        case Bool(), Bool() if is_literal(then, True):
            return either(condition, otherwise)
        case Term(), Term() if type(then) is type(otherwise) or all_numbers([then, otherwise]):
            return choose(condition, then, otherwise)
        case Listed(), Listed() if kind(then) == kind(otherwise):
            term = choose(condition, then.term, otherwise.term)
            return Listed(term, then.is_list, then.is_held or otherwise.is_held)
        case tuple(), tuple() if len(then) == len(otherwise):
            parts = tuple(chosen(condition, *pair) for pair in zip(then, otherwise, strict=True))
            return next((part for part in parts if isinstance(part, Unusable)), parts)
        case (Unusable() as unusable, _) | (_, Unusable() as unusable):
            return unusable
    return Unusable(f"may be {kind(then)} or {kind(otherwise)}")


def arbitrary(name: str, like: Value) -> Value:
    """Any value of the same kind."""
    match like:
        case Term():
            return constant(name, type(like))
        case Listed():
            return replace(like, term=constant(name, type(like.term)))
        case tuple():
            return tuple(arbitrary(name, each) for each in like)
    return like if isinstance(like, Unusable) else Unusable(f"is {kind(like)} that changes")


def all_numbers(values: Iterable[Value]) -> bool:
    """Whether each is an integer or a rational."""
    return all(isinstance(each, Number) for each in values)


def point_at(number: Term) -> Point:
    """The point with this index, if there is one."""
    return as_sort(Point, number.args[0]) if number.op is index else s.point(number)


def as_value(term: Term) -> Value:
    """What the program sees of a term: a point's index, or a tuple, or the term as it is."""
    if type(term) is Point:
        return index(term)
    return Listed(term, is_list=False) if type(term) in LIST_SORTS else term


LIST_SORTS: set[Sort] = {at.domain[0] for at in s.ITEM_AT.values()}
#: The sort of the members of each sort of set.
MEMBER_SORT: dict[Sort, Sort] = {c.holds.domain[1]: sort for sort, c in s.COLLECTIONS.items()}
