"""Statements other than loops, and calls of functions that are written in Python."""

from __future__ import annotations

import ast
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

from clusterproof.proofs.kernel.terms import Bool, Number
from clusterproof.proofs.library import symbols as s
from clusterproof.proofs.translator import operators
from clusterproof.proofs.translator.containers import a_point, list_where
from clusterproof.proofs.translator.expressions import MANGLED, Expressions
from clusterproof.proofs.translator.functions import is_reply
from clusterproof.proofs.translator.reading import Outside, Place, refusal, source_of
from clusterproof.proofs.translator.run import State
from clusterproof.proofs.translator.values import (
    FALSE,
    LEARNER,
    NONE,
    TRUE,
    Listed,
    Record,
    Value,
    chosen,
    kind,
)


class Statements(Expressions):
    """A run that can follow statements."""

    def __init__(self, place: Place, members: Mapping[str, object]) -> None:
        super().__init__(place, members)
        # A list is kept as a value, which is right unless one with two names is changed in place.
        self._second_names: list[Place] = []
        self.changes_in_place: list[Place] = []

    @abstractmethod
    def loop(self, node: ast.For | ast.While) -> None:
        """Run a loop."""

    def invoke(self, function: object, *arguments: Value, **keywords: Value) -> Value:
        source = source_of(function)
        if any(each.function is function for each in self.stack):
            raise Outside("a function may not call itself")
        given = dict(zip(source.parameters, arguments, strict=False))
        if len(arguments) > len(given) or sorted([*given, *keywords]) != sorted(source.parameters):
            raise Outside(f"{source.function.__name__} takes ({', '.join(source.parameters)})")
        caller, body = self.state, source.node.body
        self.state = State(caller.path, caller.attributes)
        with self.setting(stack=(*self.stack, source)):
            for name, value in (given | keywords).items():
                self._store(name, value)
            if isinstance(body, list):
                ends = self.outcomes(lambda: self.block(body), "return")
            else:
                ends = self.outcomes(lambda: self._kept(body))
        result = self.merge(ends)
        self.state = (
            caller
            if self.is_pure
            else State(self.state.path, {**caller.names, **self.state.attributes})
        )
        return result

    def block(self, statements: Sequence[ast.stmt]) -> None:
        """Run the statements in turn."""
        for statement in statements:
            with self.at(statement):
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(ast.Name(), value=None):
                pass
            case ast.Expr(expression):
                self.value(expression, may_change=True)
            case ast.Assign([target], right) | ast.AnnAssign(target, _, ast.expr() as right):
                self.assign(target, self.value(right, may_change=True))
            case ast.AugAssign(target, op, right):
                if not isinstance(before := self.value(target), Number | Bool):
                    raise Outside(f"this could change {kind(before)} in place; write x = x | y")
                self.assign(target, operators.binary(self, op, before, self.value(right)))
            case ast.If(test, then, otherwise):
                self.branch(
                    self.condition(test), lambda: self.block(then), lambda: self.block(otherwise)
                )
            case ast.Match(subject, cases):
                if not ((reply := self.value(subject)) is NONE or isinstance(reply, Record)):
                    raise Outside(f"only a reply may be matched, and not {kind(reply)}")
                self._match(reply, cases)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                self.loop(node)
            case ast.Return(result):
                value = self.value(result, may_change=True) if result else NONE
                self.jump("return", self._reusable(value))
            case ast.Break() | ast.Continue():
                self.jump(type(node).__name__.lower())
            case ast.Raise():
                self.fail("this is never reached, since it raises")
            case ast.Assert(test):
                self._assert(self.condition(test))
            case _:
                raise Outside(f"this kind of {type(node).__name__} statement is outside the subset")

    def _assert(self, formula: Bool) -> None:
        # A hint is never run, so its assertions are known only by being proved.
        with self.setting(is_checking=self.is_checking or self.is_hint):
            self.require(formula, "the assertion holds")
            if self.is_checking and not self.bound:
                self.assume(formula)

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> None:
        if cases:
            case, *later = cases
            fits = TRUE if self._matches(subject, case.pattern) else FALSE
            guard = self.condition(case.guard) if case.guard and fits is TRUE else fits
            self.branch(guard, lambda: self.block(case.body), lambda: self._match(subject, later))

    def _matches(self, subject: Value, pattern: ast.pattern) -> bool:
        """Whether the pattern fits, which is known beforehand. If it does, it binds its names."""
        match pattern:
            case ast.MatchAs(None, name):
                if name:
                    self._store(name, subject)
                return True
            case ast.MatchOr(options):
                return any(self._matches(subject, each) for each in options)
            case ast.MatchClass(cls, parts, [], []) if all(
                isinstance(each, ast.MatchAs) and not each.pattern for each in parts
            ):
                if is_reply(self, subject, self.value(cls)) is not TRUE:
                    return False
                assert isinstance(subject, Record)
                if len(parts) > len(subject.fields):
                    self.fail("this is never reached, since the pattern has too many parts")
                return all(map(self._matches, subject.fields.values(), parts))
        raise Outside("a pattern may be only Split(cluster), Merge(first, second) or a name")

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._store(name, value)
            case ast.Tuple(parts) | ast.List(parts):
                for part, item in zip(parts, self._unpacked(value, len(parts)), strict=True):
                    self.assign(part, item)
            case _ if self.is_pure:
                raise Outside(
                    "an invariant, or a call inside an expression, may change nothing. Make the "
                    "call a statement, or all of the right side of one"
                )
            case ast.Attribute(owner, name) if self.value(owner) is LEARNER:
                if name in self.members or name.startswith("__"):
                    raise Outside(f"the name {name} belongs to the class; use another")
                self._store(f"self.{name}", value)
            case ast.Subscript(ast.Name() | ast.Attribute() as owner, key):
                self.changes_in_place.append(self.place)
                self.assign(owner, self._changed(self.value(owner), self.value(key), value))
            case _:
                raise Outside("only a variable, an attribute of self or a list's item may be set")

    def _unpacked(self, value: Value, count: int) -> Sequence[Value]:
        if isinstance(value, s.Row):
            self.require(s.d == count, f"the row has {count} coordinates to unpack")
            return [s.coordinate(value, axis) for axis in range(count)]
        if not isinstance(value, tuple) or len(value) != count:
            raise Outside(f"{kind(value)} is unpacked into {count} parts")
        return value

    def _changed(self, old: Value, key: Value, item: Value) -> Listed:
        """The list with one item replaced."""
        if not (isinstance(old, Listed) and old.is_list):
            raise Outside(f"an item is set in {kind(old)}")
        where = a_point(self, key)
        return list_where(self, lambda a: chosen(a == where, item, old.at(old.term, a)))

    def _store(self, name: str, value: Value) -> None:
        if name.startswith("__"):
            raise Outside(MANGLED)
        held = self._held(self._reusable(value))
        self.state = self.state.with_names({name: self.named(name, held)})
        if self._second_names and self.changes_in_place:
            raise refusal(
                self._second_names[0],
                "a list gets a second name (aliasing), and line "
                f"{self.changes_in_place[0].line} changes a list in place; copy it with list(…)",
            )

    def _held(self, value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(map(self._held, value))
        if not (isinstance(value, Listed) and value.is_list):
            return value
        if value.is_held and not self.is_pure:
            self._second_names.append(self.place)
        return replace(value, is_held=True)
