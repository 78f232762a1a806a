"""Python's operators, and calls into the library."""

from __future__ import annotations

import ast
import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

from clusterproof.proofs.axioms.flats import Flat
from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Set
from clusterproof.proofs.kernel.terms import (
    Bool,
    Int,
    Literal,
    Number,
    Real,
    Sort,
    Term,
    as_sort,
    between,
    choose,
)
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.operations import OPERATIONS
from clusterproof.proofs.translator.containers import (
    a_point,
    holds,
    items_of,
    list_of,
    members,
    set_where,
)
from clusterproof.proofs.translator.reading import Outside
from clusterproof.proofs.translator.run import Run
from clusterproof.proofs.translator.values import (
    FALSE,
    MEMBER_SORT,
    NONE,
    TRUE,
    Iterated,
    Listed,
    Range,
    Record,
    Value,
    as_value,
    both,
    either,
    kind,
    negated,
    point_at,
)
from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem
from clusterproof.spec.values import flats, spans

#: The class of the real objects of each sort.
CLASSES: dict[type, type] = {
    Int: int,
    s.Row: tuple,
    s.Clustering: Partition,
    s.TheProblem: Problem,
    s.Vector: spans.Vector,
    s.Space: spans.Span,
    Flat: flats.Flat,
}
#: A larger constant exponent is not multiplied out.
_LONGEST_PRODUCT = 8
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_METHODS = {
    ast.Sub: "__sub__",
    ast.FloorDiv: "__floordiv__",
    ast.Mod: "__mod__",
    ast.Pow: "__pow__",
}
_SPELLINGS = {"__floordiv__": "//", "__mod__": "%", "__pow__": "**", "__getitem__": "indexing"}
_ORDERS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_SET_OPERATORS: dict[type, Callable[[Bool, Bool], Bool]] = {
    ast.BitOr: either,
    ast.BitAnd: both,
    ast.Sub: lambda left, right: both(left, negated(right)),
}


def call_library(run: Run, real: object, name: str, arguments: Sequence[Value]) -> Value:
    """The value of an operation, whose needs must be met."""
    given = [
        list_of(run, each) if isinstance(each, Iterated | Range) else each for each in arguments
    ]
    terms = [each.term if isinstance(each, Listed) else each for each in given]
    for operation in OPERATIONS.get(real, ()):
        if len(terms) == len(operation.domain) and all(map(_fits, terms, operation.domain)):
            pairs: Any = zip(terms, operation.domain, strict=True)
            values = [a_point(run, t) if sort is Point else as_sort(sort, t) for t, sort in pairs]
            if needs := operation.needs:
                run.require(needs.formula(*values), f"{needs.words} (for {name})")
            run.used[operation.contract] = None
            result = operation.term(*values)
            return members(result) if operation.is_listing else as_value(result)
    raise Outside(f"{name} has no contract for {', '.join(map(kind, arguments)) or 'no arguments'}")


def _fits(value: Value, sort: Sort) -> bool:
    return type(value) is sort or (type(value) is Int and sort in (Point, Real))


def call_method(run: Run, name: str, receiver: Value, *arguments: Value) -> Value:
    """The value of a special method, such as `__len__`, of one of the library's objects."""
    real = inspect.getattr_static(CLASSES.get(type(receiver), object), name, None)
    return call_library(run, real, _SPELLINGS.get(name, name), [receiver, *arguments])


def truth(run: Run, value: Value) -> Bool:
    """What `if` makes of the value."""
    if isinstance(value, Bool):
        return value
    if isinstance(value, Number):
        return value != 0
    if type(value) in MEMBER_SORT or (isinstance(value, Iterated) and not value.is_iterator):
        return items_of(run, value).some(TRUE)
    raise Outside(f"{kind(value)} is used as a condition")


def number(value: Value) -> Number:
    """The value in arithmetic, where True is 1."""
    if isinstance(value, Bool):
        return choose(value, 1, 0)
    if not isinstance(value, Number):
        raise Outside(f"{kind(value)} is used as a number")
    return value


def binary(run: Run, op: ast.operator, left: Value, right: Value) -> Value:
    """`left op right`."""
    sign = type(op)
    if sign is ast.Div:
        raise Outside("/ can give a float; write Fraction(a, b), or a // b")
    if isinstance(left, Term) and type(left) in MEMBER_SORT and type(right) is type(left):
        if sign not in _SET_OPERATORS:
            raise Outside("sets have only the operators |, & and -")
        sides = left, right
        return set_where(
            run,
            MEMBER_SORT[type(left)],
            lambda x: _SET_OPERATORS[sign](*(holds(S, x) for S in sides)),
        )
    if sign in _ARITHMETIC and isinstance(left, Number | Bool):
        result: Number = _ARITHMETIC[sign](number(left), number(right))
        return result
    constant = right.op.value if type(right) is Int and isinstance(right.op, Literal) else 0
    if isinstance(left, Number) and sign is ast.Pow and 0 < constant <= _LONGEST_PRODUCT:
        return left ** int(constant)
    if isinstance(left, Int) and sign in (ast.FloorDiv, ast.Mod) and constant > 0:
        return left // int(constant) if sign is ast.FloorDiv else left % int(constant)
    if sign not in _METHODS:
        raise Outside(f"there is no {sign.__name__} of {kind(left)} and {kind(right)}")
    return call_method(run, _METHODS[sign], left, right)


def compare(run: Run, op: ast.cmpop, left: Value, right: Value) -> Bool:
    """`left op right`."""
    match op:
        case ast.NotEq() | ast.NotIn() | ast.IsNot():
            opposite = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}[type(op)]
            return negated(compare(run, opposite(), left, right))
        case ast.Is() if right is NONE and (left is NONE or isinstance(left, Term | Record)):
            return TRUE if left is NONE else FALSE
        case ast.Is():
            raise Outside("`is` may only compare a reply, a number or a partition with None")
        case ast.Eq():
            return _equal(run, left, right)
        case ast.In():
            return _contains(run, right, left)
    if isinstance(left, Term) and type(left) in MEMBER_SORT and type(right) is type(left):
        small, large = (left, right) if isinstance(op, ast.Lt | ast.LtE) else (right, left)
        is_strict = negated(_subset(large, small)) if isinstance(op, ast.Lt | ast.Gt) else TRUE
        return both(_subset(small, large), is_strict)
    in_order: Bool = _ORDERS[type(op)](number(left), number(right))
    return in_order


def _subset(small: Term, large: Term) -> Bool:
    each = members(small)
    return each.every(holds(large, *each.variables))


def _equal(run: Run, left: Value, right: Value) -> Bool:
    match left, right:
        case tuple(), tuple() if len(left) == len(right):
            return both(*(_equal(run, *pair) for pair in zip(left, right, strict=True)))
        case s.Clustering(), s.Clustering():
            return as_sort(Bool, call_method(run, "__eq__", left, right))
        case Term(), Term() if type(left) is type(right):
            return left == right
        case Number() | Bool(), Number() | Bool():
            return number(left) == number(right)
    raise Outside(f"{kind(left)} is compared with {kind(right)}")


def _contains(run: Run, container: Value, value: Value) -> Bool:
    match container, value:
        case Set(), Int():
            return both(between(0, value, s.m), holds(container, point_at(value)))
        case s.Clusterings(), s.Clustering():
            return holds(container, value)
        case Range(), Int():
            return between(container.start, value, container.stop)
        case tuple(), _:
            return either(*(_equal(run, value, each) for each in container))
        case Listed() | Iterated(), _:
            each = items_of(run, container)
            return each.some(_equal(run, value, each.item))
    return as_sort(Bool, call_method(run, "__contains__", container, value))


def subscript(run: Run, container: Value, key: Value) -> Value:
    """`container[key]`."""
    if isinstance(container, Listed):
        item: Term = container.at(container.term, a_point(run, key))
        return item
    if isinstance(container, tuple):
        position = key.op.value if type(key) is Int and isinstance(key.op, Literal) else -1
        if position not in range(len(container)):
            raise Outside("a tuple takes only a constant index, from 0 to its last")
        return container[int(position)]
    return call_method(run, "__getitem__", container, key)
