"""Formulas of first-order logic with arithmetic, as inert values.

A term has no truth value and no hash, so Python's `if`, `and`, `in` and `max` refuse it where they
would silently take one branch. Nothing here can be built that SMT-LIB and Python read differently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from inspect import Parameter, Signature, signature
from typing import Any, Generic, NoReturn, Self, TypeVar, overload

from clusterproof.spec.algebra.exact_numbers import exact
from clusterproof.spec.errors import InputError, whole


class Term:
    """An operator and its arguments. Each subclass is a sort; subclass this to declare one."""

    __slots__ = ("args", "op")

    def __init__(self, op: str | Function[Any] | Literal, *args: Term) -> None:
        if not args and not isinstance(op, Function | Literal):
            sort = type(self).__name__
            raise InputError(
                f"{sort}(…) makes no term. For a symbol write constant('x', {sort}), or a "
                f"parameter `x: {sort}`; write a number or a truth value as it is"
            )
        self.op, self.args = op, args

    def __init_subclass__(cls) -> None:
        # A solver's sorts are disjoint, so it would not take a member of one for the other's.
        parents = [base for base in cls.__bases__ if issubclass(base, Term) and base is not Term]
        if parents and cls.__module__ != __name__:
            raise InputError(
                f"{cls.__name__} subclasses the sort {parents[0].__name__}, and one sort cannot be "
                f"part of another. Use {parents[0].__name__} with a condition, such as n >= 0 or "
                "a Function to Bool; for a separate sort, subclass Term"
            )

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        return Bool("=", *_alike(self, other))

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def __and__(self, other: Bool) -> Bool:
        return all_of([as_sort(Bool, self), other])

    def __or__(self, other: Bool) -> Bool:
        return any_of([as_sort(Bool, self), other])

    __rand__, __ror__ = __and__, __or__

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a formula has no truth value in Python. Write &, |, ~, implies() and choose() for "
            "and, or, not and if, and (a < b) & (b < c) for a < b < c"
        )


T = TypeVar("T", bound=Term)
Sort = type[Term]


@dataclass(frozen=True)
class Literal:
    """The operator of a constant."""

    value: bool | int | Fraction


class Bool(Term):
    """A formula."""

    def __xor__(self, other: Bool) -> Bool:
        return parity([self, other])

    def __invert__(self) -> Bool:
        return Bool("not", self)


class Number(Term):
    """What integers and reals have in common. Mixing the two gives a real."""

    def _with(self, op: str, left: object, right: object) -> Self:
        operands = _alike(left, right)
        return _joined(type(operands[0]), op, operands)  # type: ignore[return-value]

    def __add__(self, other: Operand) -> Self:
        return self._with("+", self, other)

    def __radd__(self, other: Operand) -> Self:
        return self._with("+", other, self)

    def __sub__(self, other: Operand) -> Self:
        return self._with("-", self, other)

    def __rsub__(self, other: Operand) -> Self:
        return self._with("-", other, self)

    def __mul__(self, other: Operand) -> Self:
        return self._with("*", self, other)

    def __rmul__(self, other: Operand) -> Self:
        return self._with("*", other, self)

    def __truediv__(self, divisor: int | Fraction) -> Real:
        if not isinstance(divisor, int | float | Fraction) or not divisor:
            raise InputError("a divisor must be a constant other than 0; multiply out instead")
        return as_sort(Real, self) * (1 / Fraction(exact(divisor)))

    def __neg__(self) -> Self:
        return 0 - self

    def __abs__(self) -> Self:
        return choose(self < 0, -self, self)

    def __pow__(self, exponent: int) -> Self:
        factors = [self] * whole("an exponent", exponent)
        return _joined(type(self), "*", factors)

    def __le__(self, other: Operand) -> Bool:
        return Bool("<=", *_alike(self, other))

    def __lt__(self, other: Operand) -> Bool:
        return Bool("<", *_alike(self, other))

    def __ge__(self, other: Operand) -> Bool:
        return Bool(">=", *_alike(self, other))

    def __gt__(self, other: Operand) -> Bool:
        return Bool(">", *_alike(self, other))


Operand = Number | int | Fraction


class Int(Number):
    """An integer. A divisor is a positive constant, where SMT-LIB and Python round alike."""

    def __floordiv__(self, divisor: int) -> Int:
        return Int("div", self, Int(Literal(whole("a divisor", divisor))))

    def __mod__(self, divisor: int) -> Int:
        return Int("mod", self, Int(Literal(whole("a divisor", divisor))))


class Real(Number):
    """A real number. A float means the decimal that it prints as."""


def is_sort(thing: object) -> bool:
    """Whether it is `Bool`, `Int`, `Real` or a declared sort."""
    return isinstance(thing, type) and issubclass(thing, Term) and thing not in (Term, Number)


def require_sorts(owner: str, things: Iterable[object]) -> None:
    """Raise `InputError` unless they are all sorts."""
    for thing in things:
        if not is_sort(thing):
            raise InputError(
                f"{owner}: {getattr(thing, '__name__', thing)} is not a sort; use Int, Real or "
                "Bool from clusterproof.logic, or your own subclass of Term"
            )


@dataclass(frozen=True, eq=False)
class Function(Generic[T]):
    """A symbol about which nothing is known but what is assumed. Its name is only for display."""

    name: str
    domain: Sequence[Sort]
    result: type[T]

    def __post_init__(self) -> None:
        object.__setattr__(self, "domain", tuple(self.domain))
        require_sorts(self.name, (*self.domain, self.result))

    @property
    def __signature__(self) -> Signature:
        """One parameter for each argument, so that a symbol can be the body of a quantifier."""
        names = (f"x{i}" for i in range(len(self.domain)))
        return Signature([Parameter(name, Parameter.POSITIONAL_ONLY) for name in names])

    def __call__(self, *args: Term | int | Fraction) -> T:
        if len(args) != len(self.domain):
            raise InputError(f"{self.name} takes {len(self.domain)} arguments, not {len(args)}")
        return self.result(self, *map(as_sort, self.domain, args))


def constant(name: str, sort: type[T]) -> T:
    """A new symbol for an arbitrary value."""
    return Function(name, (), sort)()


def another(symbol: T) -> T:
    """A new symbol with the name and the sort of this constant."""
    return constant(vars(symbol.op)["name"], type(symbol))


def constants(name: str, sort: type[T], count: int) -> list[T]:
    """`count` new symbols, numbered from 0."""
    return [constant(f"{name}{i}", sort) for i in range(count)]


def as_sort(sort: type[T], value: object) -> T:
    """The value as a term of this sort. Only an integer is converted, and only to a real."""
    term = _term(value)
    if sort is Real and type(term) is Int:
        term = Real(term.op) if isinstance(term.op, Literal) else Real("to_real", term)
    if type(term) is not sort and type(term).__name__ == sort.__name__:
        raise InputError(f"two different sorts are named {sort.__name__}; declare it once")
    if not isinstance(term, sort):
        raise InputError(
            f"expected {sort.__name__}, got {type(term).__name__}. "
            "Comparisons need parentheses beside & and |, as in (a < b) & (c == d)"
        )
    return term


def _term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        return Bool(Literal(value))
    if not isinstance(value, int | float | Fraction):
        raise InputError(f"expected a term or a number; got {type(value).__name__}")
    return Int(Literal(value)) if isinstance(value, int) else Real(Literal(exact(value)))


def _alike(*values: object) -> list[Term]:
    terms = list(map(_term, values))
    sort = Real if any(type(term) is Real for term in terms) else type(terms[0])
    return [as_sort(sort, term) for term in terms]


def _joined(sort: type[T], op: str, terms: Sequence[T]) -> T:
    # The operators associate to the left, so a long chain can be flat instead of deep.
    first, *rest = terms
    return sort(op, *(first.args if first.op == op else [first]), *rest) if rest else first


def all_of(formulas: Iterable[Bool]) -> Bool:
    """Their conjunction."""
    return _joined(Bool, "and", [as_sort(Bool, f) for f in formulas] or [Bool(Literal(True))])


def any_of(formulas: Iterable[Bool]) -> Bool:
    """Their disjunction."""
    return _joined(Bool, "or", [as_sort(Bool, f) for f in formulas] or [Bool(Literal(False))])


def total(terms: Iterable[T]) -> T:
    """The sum of one or more numbers."""
    summands: list[Any] = _alike(*_some("total", terms))
    return _joined(as_sort(Number, summands[0]).__class__, "+", summands)  # type: ignore[return-value]


def parity(formulas: Iterable[Bool]) -> Bool:
    """Whether an odd number of one or more formulas hold."""
    return _joined(Bool, "xor", [as_sort(Bool, each) for each in _some("parity", formulas)])


def _some(owner: str, terms: Iterable[T]) -> list[T]:
    if not (listed := list(terms)):
        raise InputError(f"{owner} takes one or more terms, and got none")
    return listed


def implies(premise: Bool, conclusion: Bool) -> Bool:
    """If `premise`, then `conclusion`."""
    return Bool("=>", as_sort(Bool, premise), as_sort(Bool, conclusion))


@overload
def choose(condition: Bool, then: int, otherwise: int) -> Int: ...
@overload
def choose(condition: Bool, then: T, otherwise: T | int) -> T: ...
def choose(condition: Bool, then: Term | int, otherwise: Term | int) -> Term:
    """`then` if the condition holds, and else `otherwise`."""
    branches = _alike(then, otherwise)
    return type(branches[0])("ite", as_sort(Bool, condition), *branches)


def between(low: Operand, value: Number, high: Operand) -> Bool:
    """low ≤ value < high."""
    return (value >= low) & (value < high)


def forall(sort: Sort, body: Callable[..., Bool]) -> Bool:
    """`body` holds for all values of those of its parameters that have no default."""
    return _bind("forall", sort, body)


def exists(sort: Sort, body: Callable[..., Bool]) -> Bool:
    """`body` holds for some values of those of its parameters that have no default."""
    return _bind("exists", sort, body)


def _bind(quantifier: str, sort: Sort, body: Callable[..., Bool]) -> Bool:
    unset = open_parameters(quantifier, signature(body))
    if not unset:
        raise InputError(f"{quantifier} has nothing to bind; give it a parameter with no default")
    variables = [constant(parameter.name, sort) for parameter in unset]
    return quantified(quantifier, variables, call_with(body, unset, variables))


def open_parameters(owner: str, function: Signature) -> list[Parameter]:
    """The parameters that stand for variables. One with a default, such as `p=p`, keeps that."""
    for each in function.parameters.values():
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            raise InputError(f"{owner}: {each} could be any number of variables; name each one")
    return [each for each in function.parameters.values() if each.default is each.empty]


def call_with(
    body: Callable[..., Any], parameters: Sequence[Parameter], values: Sequence[Term]
) -> Any:
    """What the function returns when its open parameters have these values."""
    pairs = list(zip(parameters, values, strict=True))
    named = {each.name: value for each, value in pairs if each.kind is each.KEYWORD_ONLY}
    return body(*(value for each, value in pairs if each.name not in named), **named)


def quantified(quantifier: str, variables: Sequence[Term], body: Bool) -> Bool:
    """Bind the variables. Numbers are refused: Python could not try them all in a countermodel."""
    if any(isinstance(variable, Number) for variable in variables):
        raise InputError(
            "a quantifier cannot range over numbers. Make the number a parameter of a lemma, and "
            "cite that lemma at the values that you need"
        )
    return Bool(quantifier, *variables, as_sort(Bool, body)) if variables else body


def subterms(*terms: Term) -> Iterator[Term]:
    """Each term and all those inside it, once, from left to right."""
    seen, pending = set(), list(reversed(terms))
    while pending:
        if id(term := pending.pop()) not in seen:
            seen.add(id(term))
            yield term
            pending.extend(reversed(term.args))


def bound_symbols(terms: Iterable[Term]) -> set[object]:
    """The symbols that the quantifiers among these terms bind."""
    binders = (term for term in terms if term.op in ("forall", "exists"))
    return {variable.op for binder in binders for variable in binder.args[:-1]}


def substitute(term: T, values: Mapping[object, Term]) -> T:
    """The term with these values in place of the constants whose symbols they are filed under."""
    done: dict[int, Any] = {}

    def replaced(part: Term) -> Any:
        if not part.args:
            return values.get(part.op, part)
        if id(part) not in done:
            done[id(part)] = type(part)(part.op, *map(replaced, part.args))
        return done[id(part)]

    result: T = replaced(term)
    return result
