"""Measuring which statements and branches of some modules are ever reached.

The modules are loaded a second time, from their source with probes added. A line tracer such as
coverage.py cannot see a choice that is made within one line, as in `a if c else b`, and learners
are full of those.
"""

from __future__ import annotations

import ast
import builtins
import importlib.util
import inspect
from collections.abc import Collection, Iterable, Iterator, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

#: The names under which a probed module finds the functions that note a visit.
_VISIT, _VISIT_IF_REPEATED = "__visit__", "__visit_if_repeated__"


class Branch(NamedTuple):
    """Something that can happen at a line. `missed` says, in words, that it did not."""

    module: str
    line: int
    missed: str

    def __str__(self) -> str:
        return f"{self.module.replace('.', '/')}.py:{self.line} {self.missed}"


def _parsed(name: str) -> ast.Module:
    return ast.parse(inspect.getsource(importlib.import_module(name)))


def imported_by(name: str) -> Iterator[str]:
    """The modules that this one imports from, or imports whole, anywhere in its text."""
    for node in ast.walk(_parsed(name)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            home = importlib.import_module(node.module)
            for alias in node.names:
                found = getattr(home, alias.name, None)
                yield found.__name__ if isinstance(found, ModuleType) else node.module


class Probed:
    """Copies of the modules with these names. They import each other, and all else as usual."""

    def __init__(self, names: Collection[str]) -> None:
        self.branches: list[Branch] = []
        self._names, self._visited = names, set[int]()
        self._copies: dict[str, ModuleType] = {}
        for name in names:
            self.module(name)

    def module(self, name: str) -> ModuleType:
        """The copy of this module."""
        if name not in self._copies:
            tree = _parsed(name)
            _Probes(name, self.branches).add_to_functions(tree)
            copy = self._copies[name] = ModuleType(name)
            vars(copy)["__builtins__"] = vars(builtins) | {
                "__import__": self._import,
                _VISIT: self._visited.add,
                _VISIT_IF_REPEATED: self._visit_if_repeated,
            }
            file = inspect.getfile(importlib.import_module(name))
            exec(compile(ast.fix_missing_locations(tree), file, "exec"), vars(copy))
        return self._copies[name]

    def unreached(self) -> list[Branch]:
        """What has not happened since the copies were made, in the order of the text."""
        return sorted(each for n, each in enumerate(self.branches) if n not in self._visited)

    def _visit_if_repeated(self, number: int, items: Iterable[T]) -> Iterator[T]:
        for index, item in enumerate(items):
            if index == 1:
                self._visited.add(number)
            yield item

    def _import(self, name: str, scope: Any, local: Any, wanted: Sequence[str], level: int) -> Any:
        if wanted and name in self._names:
            return self.module(name)
        real = __import__(name, scope, local, wanted, level)
        ours = [each for each in wanted or () if f"{name}.{each}" in self._names]
        copies = {each: self.module(f"{name}.{each}") for each in ours}
        return SimpleNamespace(**vars(real) | copies) if copies else real


class _Probes:
    """Rewrites one module's functions, and lists a branch for each probe that it adds."""

    def __init__(self, module: str, branches: list[Branch]) -> None:
        self._module, self._branches = module, branches

    def add_to_functions(self, node: ast.AST) -> None:
        """Code outside any function runs once, on import, whatever the game."""
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            for each in list(ast.walk(node)):
                self._add_to_choices(each)
                self._add_to_blocks(each)
                if isinstance(each, ast.For):
                    self._add_to_loop(each)
        else:
            for child in ast.iter_child_nodes(node):
                self.add_to_functions(child)

    def _add_to_choices(self, node: ast.AST) -> None:
        match node:
            case ast.If() | ast.While() | ast.IfExp():
                node.test = self._both_ways(node.test)
            case ast.match_case(guard=ast.expr() as guard):
                node.guard = self._both_ways(guard)
            case ast.comprehension():
                node.ifs = list(map(self._both_ways, node.ifs))
            case ast.BoolOp():
                node.values[1:] = map(self._evaluated, node.values[1:])
            case ast.Lambda():
                node.body = self._evaluated(node.body)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                node.elt = self._evaluated(node.elt)
            case ast.DictComp():
                node.value = self._evaluated(node.value)

    def _add_to_blocks(self, node: ast.AST) -> None:
        for part in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, part, None), list):
                block[:] = [each for statement in block for each in self._run(statement)]

    def _add_to_loop(self, loop: ast.For) -> None:
        loop.orelse.insert(0, ast.Expr(self._probe(loop, "the loop never ran to its end")))
        number = self._number(loop, "the loop never went round twice")
        loop.iter = ast.Call(ast.Name(_VISIT_IF_REPEATED, ast.Load()), [number, loop.iter], [])

    def _run(self, statement: ast.stmt) -> list[ast.stmt]:
        match statement:
            case ast.Expr(ast.Constant()):
                return [statement]  # a docstring, or the ... of a protocol
            case ast.Expr(ast.Call(ast.Name("assert_never"))):
                return [statement]  # mypy has shown that nothing can reach it
        return [ast.Expr(self._probe(statement, "was never run")), statement]

    def _evaluated(self, value: ast.expr) -> ast.expr:
        return _after(self._probe(value, f"`{_text(value)}` was never evaluated"), value)

    def _both_ways(self, test: ast.expr) -> ast.expr:
        if isinstance(test, ast.Constant):  # as in `while True`
            return test
        true, false = (
            _after(self._probe(test, f"`{_text(test)}` was never {outcome}"), ast.Constant(outcome))
            for outcome in (True, False)
        )
        return ast.copy_location(ast.IfExp(test, true, false), test)

    def _probe(self, node: ast.stmt | ast.expr, missed: str) -> ast.expr:
        return ast.Call(ast.Name(_VISIT, ast.Load()), [self._number(node, missed)], [])

    def _number(self, node: ast.stmt | ast.expr, missed: str) -> ast.expr:
        self._branches.append(Branch(self._module, node.lineno, missed))
        return ast.Constant(len(self._branches) - 1)


def _after(probe: ast.expr, value: ast.expr) -> ast.expr:
    """A probe gives None, so `probe or value` is the value."""
    return ast.copy_location(ast.BoolOp(ast.Or(), [probe, value]), value)


def _text(node: ast.expr) -> str:
    text = ast.unparse(node)
    return text if len(text) <= 60 else f"{text[:59]}…"
