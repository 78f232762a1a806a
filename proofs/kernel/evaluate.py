"""What a formula means, worked out in plain Python with no solver."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any, cast

from clusterproof.proofs.kernel.terms import (
    Bool,
    Function,
    Int,
    Literal,
    Number,
    Real,
    Sort,
    Term,
    require_sorts,
)
from clusterproof.proofs.kernel.values import SampleOf, WrongSort, listed, member, same, shown
from clusterproof.spec.errors import InputError, Undecided

_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "xor": lambda *values: reduce(operator.xor, values),
    "+": lambda *values: sum(values),
    "-": lambda *values: reduce(operator.sub, values),
    "*": lambda *values: math.prod(values),
    "div": operator.floordiv,
    "mod": operator.mod,
    "to_real": lambda value: value,
}

_Thunk = Callable[[], Any]


class BadMeaning(InputError):
    """A meaning is no function into its sort. If it raised, that exception is the cause."""


@dataclass(frozen=True)
class Structure:
    """The values that each sort ranges over, and the meaning of each symbol.

    A declared sort's domain is all of its values, unless it is a `SampleOf`. That of `Int` or
    `Real` is some numbers that are worth trying, and may be left out.
    `meanings` maps a `Function` to a Python function, and `constant.op` to the constant's value.
    """

    domains: Mapping[Sort, Any]
    meanings: Mapping[Any, Any]
    _checked: dict[object, Callable[..., Any]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        require_sorts("a structure's domains", self.domains)
        domains = {
            sort: SampleOf(_listed(sort, values.values), values.contains)
            if isinstance(values, SampleOf)
            else _listed(sort, values)
            for sort, values in self.domains.items()
        }
        object.__setattr__(self, "domains", domains)
        object.__setattr__(self, "meanings", dict(self.meanings))

    def domain(self, sort: Sort) -> Sequence[Any]:
        """The values that are listed for a sort."""
        if sort is Bool:
            return (False, True)
        domain = self.domains.get(sort, ())
        values: Any = domain.values if isinstance(domain, SampleOf) else domain
        # The solver takes every sort to have a member, and ∀ would be true of none.
        if not values and sort not in (Int, Real):
            raise InputError(f"the structure lists no values of {sort.__name__}; add some")
        return cast(Sequence[Any], values)

    def _meaning(self, symbol: Function[Any]) -> Callable[..., Any]:
        """The symbol's meaning, held to its sort, and to one value for the same arguments."""
        if symbol not in self.meanings:
            raise InputError(f"the structure gives no meaning to {symbol.name}; add one")
        meaning, domain = self.meanings[symbol], self.domains.get(symbol.result)
        known: dict[object, Any] = {}

        def checked(args: Sequence[Any]) -> Any:
            if Real in symbol.domain:  # so that x / 2 is exact
                pairs = zip(symbol.domain, args, strict=True)
                args = [Fraction(arg) if sort is Real else arg for sort, arg in pairs]
            try:
                value = meaning(*args) if args else meaning
                return member(symbol.result, value, domain)
            except WrongSort as error:
                call = _call_text(symbol, args)
                raise BadMeaning(f"{call} is {shown(value)}, which {error}") from None
            except Undecided:  # a solver's model, with a value that Python cannot hold
                raise
            except Exception as error:
                call = _call_text(symbol, args)
                raise BadMeaning(f"{call} raised {type(error).__name__}: {error}") from error

        def checked_and_unchanged(args: Sequence[Any]) -> Any:
            before = [(arg, copy(arg)) for arg in args if isinstance(arg, list | set | dict)]
            value = checked(args)
            if any(now != then for now, then in before):
                raise BadMeaning(f"{symbol.name} changed its argument; make it work on a copy")
            return value

        def remembered(*args: Any) -> Any:
            try:
                if args in known:
                    return known[args]
            except TypeError:  # an argument such as a list cannot be a key
                return checked_and_unchanged(args)
            return known.setdefault(args, checked(args))

        return remembered

    def value(self, term: Term) -> Any:
        """The value of a term."""
        return self.function(term, ())()

    def function(self, term: Term, parameters: Sequence[Term]) -> Callable[..., Any]:
        """The term as a Python function of these constants."""
        cells: dict[object, Any] = dict.fromkeys(parameter.op for parameter in parameters)
        symbols, body = list(cells), self._compile(term, cells, frozenset(cells))

        def evaluate(*values: object) -> Any:
            cells.update(zip(symbols, values, strict=True))
            return body()

        return evaluate

    def _compile(self, term: Term, cells: dict[object, Any], bound: frozenset[object]) -> _Thunk:
        op = term.op
        if isinstance(op, Literal):
            return lambda: op.value
        if op in bound:
            return lambda: cells[op]
        if op in ("forall", "exists"):
            return self._quantifier(term, cells, bound)
        args = [self._compile(arg, cells, bound) for arg in term.args]
        if isinstance(op, Function):
            if op not in self._checked:
                self._checked[op] = self._meaning(op)
            return _applied(self._checked[op], args)
        # These stop early, so that a guard keeps a partial meaning within its domain.
        match op:
            case "and":
                return lambda: all(arg() for arg in args)
            case "or":
                return lambda: any(arg() for arg in args)
            case "=>":
                return lambda: not args[0]() or args[1]()
            case "ite":
                return lambda: args[1]() if args[0]() else args[2]()
            case "=" if not isinstance(term.args[0], Bool | Number):
                return _applied(same, args)
        return _applied(_OPERATIONS[op], args)

    def _quantifier(self, term: Term, cells: dict[object, Any], bound: frozenset[object]) -> _Thunk:
        *variables, formula = term.args
        symbols = [variable.op for variable in variables]
        domains = [self.domain(type(variable)) for variable in variables]
        body, wanted = self._compile(formula, cells, bound.union(symbols)), term.op == "exists"

        def search() -> bool:
            for values in product(*domains):
                cells.update(zip(symbols, values, strict=True))
                if body() == wanted:
                    return wanted
            return not wanted

        if bound.isdisjoint(symbols):
            return search

        def search_inside_itself() -> bool:
            # Citing a fact at its own formula nests a quantifier in itself.
            outer: dict[object, Any] = {symbol: cells[symbol] for symbol in symbols}
            found = search()
            cells.update(outer)
            return found

        return search_inside_itself


def _listed(sort: Sort, values: Iterable[Any]) -> Sequence[Any]:
    """The values, read once, since an iterator would be empty for the second quantifier."""
    if isinstance(values, range) and sort is not Bool:
        return values
    checked = []
    for value in values:
        try:
            checked.append(listed(sort, value))
        except WrongSort as error:
            where = f"the values of {sort.__name__} include {shown(value)}"
            raise InputError(f"{where}, which {error}") from None
    return checked


def _call_text(symbol: Function[Any], args: Sequence[Any]) -> str:
    return f"{symbol.name}({', '.join(map(shown, args))})" if args else symbol.name


def _applied(function: Callable[..., Any], args: Sequence[_Thunk]) -> _Thunk:
    match args:
        case []:
            return function
        case [only]:
            return lambda: function(only())
        case [left, right]:
            return lambda: function(left(), right())
    return lambda: function(*[arg() for arg in args])
