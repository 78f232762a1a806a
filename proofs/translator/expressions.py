"""Expressions. Only a call that is a statement, or all of its right side, changes anything."""

from __future__ import annotations

import ast
import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from clusterproof.proofs.axioms.partitions import Point
from clusterproof.proofs.axioms.sets import Labelling
from clusterproof.proofs.kernel.lemmas import Citation, Fact
from clusterproof.proofs.kernel.terms import Bool, Function, Int, Real, Sort, Term, as_sort
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.library.operations import OPERATIONS, Field
from clusterproof.proofs.translator import operators
from clusterproof.proofs.translator.containers import (
    a_point,
    items_of,
    list_of,
    list_where,
    set_of,
    set_where,
)
from clusterproof.proofs.translator.functions import FUNCTIONS
from clusterproof.proofs.translator.reading import Outside, Place, Refusal, Source, refusal
from clusterproof.proofs.translator.run import PathEnds, Run
from clusterproof.proofs.translator.values import (
    FALSE,
    LEARNER,
    NONE,
    TRUE,
    Iterated,
    Keyed,
    Known,
    Listed,
    Record,
    TheLearner,
    Unusable,
    Value,
    as_value,
    both,
    either,
    fixed,
    kind,
    negated,
    point_at,
)
from clusterproof.spec.errors import InputError
from clusterproof.spec.replies import Merge, Split

#: In a class, Python would read such a name as another.
MANGLED = "a name may not start with two underscores"


class Expressions(Run, ABC):
    """A run that can evaluate expressions. `members` are what the learner's class holds."""

    def __init__(self, place: Place, members: Mapping[str, object]) -> None:
        super().__init__(place)
        self.members = members
        #: The functions that are running, the innermost last.
        self.stack: tuple[Source, ...] = ()
        self.is_hint = False

    @abstractmethod
    def invoke(self, function: object, *arguments: Value, **keywords: Value) -> Value:
        """Run a function that is written in Python."""

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None:
        """Store the value."""

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """Goals and refusals from inside are given this node's line."""
        with self.setting(place=self.stack[-1].place(node)):
            try:
                yield
            except Refusal:
                raise
            except InputError as reason:
                raise refusal(self.place, reason) from None

    def value(self, node: ast.expr, *, may_change: bool = False) -> Value:
        """Its value. With `may_change`, a call that is all of it may set attributes."""
        is_pure = self.is_pure or not (may_change and isinstance(node, ast.Call))
        with self.at(node), self.setting(is_pure=is_pure):
            value = self._value(node)
            if isinstance(value, Unusable):
                raise Outside(f"{ast.unparse(node)} {value.why}")
            return value

    def condition(self, node: ast.expr) -> Bool:
        """What `if` makes of the expression."""
        with self.at(node), self.setting(is_pure=True):
            if isinstance(node, ast.BoolOp):
                return self._connected(node.op, node.values, as_conditions=True)
            return operators.truth(self, self.value(node))

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return NONE if value is None else _constant(value)
            case ast.Name(name) | ast.Attribute(_, name) if name.startswith("__"):
                raise Outside(MANGLED)
            case ast.Name(name):
                names = self.state.names
                return names[name] if name in names else _constant(self.stack[-1].outer(name))
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(container, key):
                return operators.subscript(self, self.value(container), self.value(key))
            case ast.Tuple(items):
                return tuple(map(self._kept, items))
            case ast.Set(items):
                points = [a_point(self, self.value(each)) for each in items]
                return set_where(self, Point, lambda x: either(*(x == each for each in points)))
            case ast.UnaryOp(ast.Not(), operand):
                return negated(self.condition(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return -operators.number(self.value(operand))
            case ast.BinOp(ast.List([item]), ast.Mult(), length):
                repeated, times = self.value(item), self.value(length)
                self.require(times == s.m if type(times) is Int else FALSE, "a list has m items")
                return list_where(self, lambda _: repeated)
            case ast.BinOp(left, op, right):
                return operators.binary(self, op, self.value(left), self.value(right))
            case ast.BoolOp(op, operands):
                return self._connected(op, operands, as_conditions=False)
            case ast.Compare(left, ops, others):
                # All operands are evaluated, so none of them may raise even if Python skips it.
                values = [self.value(left), *map(self.value, others)]
                links = zip(ops, values, values[1:], strict=False)
                if len(ops) > 1:
                    values = list(map(self._reusable, values))
                return both(*(operators.compare(self, *link) for link in links))
            case ast.IfExp(test, then, otherwise):
                sides = (lambda: self.value(then)), (lambda: self.value(otherwise))
                return self.branch(self.condition(test), *sides)
            case ast.GeneratorExp():
                return self._comprehension(node)
            case ast.ListComp():
                return list_of(self, self._comprehension(node))
            case ast.SetComp():
                return set_of(self, self._comprehension(node))
            case ast.Call():
                return self._call(node)
            case ast.List():
                raise Outside("a list has an item for each point; write a comprehension, or a set")
        raise Outside(f"{type(node).__name__} expressions are outside the subset")

    def _kept(self, node: ast.expr) -> Value:
        return self._reusable(self.value(node))

    def _reusable(self, value: Value) -> Value:
        """The value, which may be read any number of times."""
        if isinstance(value, Iterated) and value.is_iterator:
            raise Outside("an iterator must be used where it is written; put it in list(…)")
        return value

    def _connected(self, op: ast.boolop, nodes: Sequence[ast.expr], *, as_conditions: bool) -> Bool:
        """`and` or `or`, which evaluate an operand only if those before leave the answer open."""
        first = self.condition(nodes[0]) if as_conditions else self.value(nodes[0])
        if not isinstance(first, Bool):
            raise Outside(f"`and` or `or` could give {kind(first)}; compare it with something")
        place = self.stack[-1].place(nodes[0])._replace(text=ast.unparse(nodes[0]))
        for part in (first, *(first.args if first.op == "and" else ())):
            self.operands.setdefault(id(part), (as_sort(Bool, part), place))
        if len(nodes) == 1:
            return first

        def rest() -> Bool:
            return self._connected(op, nodes[1:], as_conditions=as_conditions)

        sides = (rest, lambda: FALSE) if isinstance(op, ast.And) else (lambda: TRUE, rest)
        return as_sort(Bool, self.branch(first, *sides))

    def _attribute(self, owner: Value, name: str) -> Value:
        if owner is LEARNER and f"self.{name}" in self.state.names:
            return self.state.names[f"self.{name}"]
        if isinstance(owner, Record) and name in owner.fields:
            return owner.fields[name]
        if owner is LEARNER or (isinstance(owner, Record) and owner.kind is TheLearner):
            if type(self.members.get(name)) is not FunctionType:
                raise Outside(f"self.{name} is no plain method, and is not set by __init__")
            return Known(self.members[name], (owner,))
        if owner is NONE or (isinstance(owner, Record) and owner.kind in (Split, Merge)):
            self.fail(f"this is not reached with {kind(owner)}, which has no attribute {name}")
        if isinstance(owner, Known) and isinstance(owner.thing, ModuleType | type):
            if isinstance(found := _constant(getattr(owner.thing, name, None)), Known):
                return found
            raise Outside(f"{name} could be changed from outside; make it a global of this file")
        if cls := operators.CLASSES.get(type(owner)):
            member = inspect.getattr_static(cls, name, None)
            is_field = member is None or inspect.ismemberdescriptor(member)
            if (real := Field(cls, name) if is_field else member) in OPERATIONS:
                if callable(real):
                    return Known(real, (owner,))
                return operators.call_library(self, real, name, [owner])
        raise Outside(f"{kind(owner)} has no attribute {name} with a contract")

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Iterated:
        clauses = node.generators
        each = first = items_of(self, self.value(clauses[0].iter))
        # Its variables are its own from the start, and hide those of the function.
        own = {n.id for c in clauses for n in ast.walk(c.target) if isinstance(n, ast.Name)}
        hidden = dict.fromkeys(own, Unusable("has no value yet"))
        outer, guards = self.bound, list[Bool]()
        with self.setting(state=self.state.with_names(hidden), bound=outer):
            try:
                for clause in clauses:
                    if clause is not clauses[0]:
                        each = items_of(self, self.value(clause.iter))
                    self.bound += each.variables
                    self.assign(clause.target, each.item)
                    for test in (None, *clause.ifs):
                        guards.append(each.guard if test is None else self.condition(test))
                        self.state = self.state.given(guards[-1])
                item = self.value(node.elt)
            except PathEnds:
                raise Outside("this would raise for any item") from None
            variables = self.bound[len(outer) :]
        if not _is_made_of_terms(item):
            raise Outside(f"the items of a comprehension may not be {kind(item)}")
        in_order = first.in_order and len(clauses) == 1
        return Iterated(
            variables, both(*guards), item, in_order, is_iterator=True, is_generator=True
        )

    def _keys(self, key: ast.Lambda, each: Iterated) -> Iterated:
        name = ast.unparse(key.args)
        if not name.isidentifier():
            raise Outside("a key takes one parameter, with no default")
        state = self.state.given(each.guard).with_names({name: each.item})
        with self.setting(state=state, bound=self.bound + each.variables), suppress(PathEnds):
            if _is_made_of_terms(value := self.value(key.body)):
                return replace(each, item=value)
        raise Outside("a key must be a number")

    def _call(self, node: ast.Call) -> Value:
        function = self.value(node.func)
        if not isinstance(function, Known) or not all(each.arg for each in node.keywords):
            raise Outside(f"{kind(function)} cannot be called like this")
        real, name = function.thing, ast.unparse(node.func)
        arguments = [*function.receiver, *map(self.value, node.args)]
        keywords = {
            str(each.arg): Keyed(partial(self._keys, each.value))
            if real in (min, max) and each.arg == "key" and isinstance(each.value, ast.Lambda)
            else self.value(each.value)
            for each in node.keywords
        }
        if real in FUNCTIONS:
            try:
                inspect.signature(FUNCTIONS[real]).bind(self, *arguments, **keywords)
            except TypeError:
                raise Outside(f"{name} is outside the subset with these arguments") from None
            return FUNCTIONS[real](self, *arguments, **keywords)
        if (real in OPERATIONS or isinstance(real, Fact | Function)) and keywords:
            raise Outside(f"give the arguments of {name} by position")
        if real in OPERATIONS:
            return operators.call_library(self, real, name, arguments)
        if isinstance(real, Fact | Function):
            return self._cite(real, arguments)
        if type(real) is not FunctionType:
            raise Outside(f"{name} has no contract, and is no function in the subset")
        return self.invoke(real, *arguments, **keywords)

    def _cite(self, fact: Fact | Function[Any], arguments: Sequence[Value]) -> Value:
        """Cite a fact, or apply a symbol of the logic. Either is sound at any values."""
        sorts = list(map(type, fact.parameters)) if isinstance(fact, Fact) else fact.domain
        if not self.is_hint:
            raise Outside(f"{fact.name} belongs to the logic, so may be used only in a hint")
        if len(arguments) != len(sorts):
            raise Outside(f"{fact.name} takes {len(sorts)} values")
        values = list(map(_as_parameter, arguments, sorts))
        if isinstance(fact, Function):
            return as_value(fact(*values))
        self.cited += (citation := Citation(fact, values, self.bound),)
        _ = citation.formula  # so that a bad one is refused here, with its line
        return TRUE


def _as_parameter(value: Value, sort: Sort) -> Any:
    if isinstance(value, Known) and value.thing is ...:
        return ...
    if isinstance(value, Int) and sort is Point:
        return point_at(value)
    if isinstance(value, s.Clustering) and sort is Labelling:
        return s.labels(value)
    term = value.term if isinstance(value, Listed) else value
    if type(term) is not sort and (type(term), sort) != (Int, Real):
        raise Outside(f"{kind(value)} is given for a {sort.__name__}")
    return term


def _is_made_of_terms(value: Value) -> bool:
    return (
        all(map(_is_made_of_terms, value)) if isinstance(value, tuple) else isinstance(value, Term)
    )


def _constant(thing: object) -> Value:
    """A value that is fixed before the program runs, and that nothing can change."""
    if type(thing) is bool or type(thing) is int or type(thing) is Fraction:
        return fixed(thing)
    is_code = isinstance(
        thing, FunctionType | BuiltinFunctionType | ModuleType | type | Fact | Function
    )
    is_class_method = isinstance(thing, MethodType) and isinstance(thing.__self__, type)
    if is_code or is_class_method or type(thing) is str or thing is ...:
        return Known(thing)
    if isinstance(thing, float):
        raise Outside(f"{thing} is a float, which is rounded; use an int or a Fraction")
    raise Outside(f"{thing!r:.40} is not a number, a function, a class or a module")
