"""Finding the text of the code that would really run, and what its outer names mean."""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import linecache
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Generic, NamedTuple, Protocol

from clusterproof.spec.errors import InputError
from clusterproof.spec.learner import Learner
from clusterproof.spec.support.user_code import nested


class Outside(InputError):
    """The code is outside the subset that can be proved. Whoever knows the line adds it."""


class Refusal(InputError):
    """The same, with its line."""


class Place(NamedTuple):
    """A line of source."""

    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


def place_of(file: str, line: int) -> Place:
    """That line, with its text."""
    return Place(file, line, linecache.getline(file, line).strip())


def refusal(place: Place, reason: object) -> Refusal:
    """The error for code that cannot be translated."""
    return Refusal(f"{place}: this cannot be proved: {reason}\n    {place.text}")


@dataclass(frozen=True, eq=False)
class Source:
    """A function, its definition, and the whole file as a tree and as compiled code."""

    function: FunctionType
    node: ast.FunctionDef | ast.Lambda
    tree: ast.Module
    module: CodeType

    def place(self, node: ast.AST | None = None) -> Place:
        """Where the node is, or else the definition."""
        return place_of(self.function.__code__.co_filename, vars(node or self.node)["lineno"])

    @property
    def parameters(self) -> list[str]:
        """The names of its parameters."""
        return [each.arg for each in self.node.args.args]

    def loops(self) -> list[ast.For | ast.While]:
        """Its loops, down the page."""
        found = (each for each in ast.walk(self.node) if isinstance(each, ast.For | ast.While))
        return sorted(found, key=lambda loop: loop.lineno)

    def outer(self, name: str) -> object:
        """The value of a name that the function does not bind."""
        function, code = self.function, self.function.__code__
        if name in (*code.co_varnames, *code.co_cellvars):
            raise Outside(f"{name} may have no value here")
        if name in code.co_freevars:
            raise Outside(f"{name} belongs to an enclosing function; move it to the top level")
        if name in function.__globals__:
            return self._global(name, function.__globals__[name])
        value = function.__builtins__.get(name)
        if value is None:
            raise Outside(f"{name} is not defined")
        is_own = isinstance(value, BuiltinFunctionType | type) and value.__module__ == "builtins"
        if not is_own or value.__name__ != name:
            raise Outside(f"the builtin {name} has been rebound")
        return value

    def _global(self, name: str, value: object) -> object:
        if name in vars(builtins):
            raise Outside(f"the builtin {name} has been rebound; use another name")
        stores = _stores(self.module).get(name, [])
        if stores not in ([], ["STORE_NAME"]):
            raise Outside(f"the global {name} is changed; give it one value, at the top level")
        if type(value) in (int, bool, Fraction) and repr(value) != self._written(name):
            raise Outside(
                f"the global {name} is changed or computed; write {name} = {value!r} in this file"
            )
        return value

    def _written(self, name: str) -> str | None:
        for statement in self.tree.body:
            match statement:
                case ast.Assign([ast.Name(target)], value) | ast.AnnAssign(
                    ast.Name(target), _, value
                ) if target == name and value:
                    return ast.unparse(value)
        return None


@lru_cache(maxsize=64)
def _stores(module: CodeType) -> dict[str, list[str]]:
    """The instructions that set or delete each global, anywhere in a file."""
    found = defaultdict(list)
    for code in nested(module):
        for step in dis.get_instructions(code):
            action, _, scope = step.opname.partition("_")
            is_global = scope == "GLOBAL" or (scope == "NAME" and code is module)
            if is_global and action in ("STORE", "DELETE"):
                found[step.argval].append(step.opname)
    return found


@lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[ast.Module, CodeType]:
    return ast.parse(text), compile(text, "<source>", "exec", dont_inherit=True)


@lru_cache(maxsize=64)
def _functions_in(tree: ast.Module) -> list[ast.FunctionDef | ast.Lambda]:
    return [each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef | ast.Lambda)]


def source_of(function: object) -> Source:
    """The function's text, which must compile to the very code that the function has."""
    if type(function) is not FunctionType:
        raise Outside(f"{function!r:.80} is not a plain function, written with def or lambda")
    code = function.__code__
    linecache.checkcache(code.co_filename)
    where = place_of(code.co_filename, code.co_firstlineno)
    try:
        tree, module = _parsed("".join(linecache.getlines(code.co_filename, function.__globals__)))
    except SyntaxError:
        tree, module = _parsed("")
    nodes = [each for each in _functions_in(tree) if _defines(each, code)]
    if not nodes or code not in nested(module):
        raise refusal(
            where,
            f"the code of {function.__name__} is not what its file holds. It has no file, the file "
            "has been edited since, or pytest has rewritten an assert in it",
        )
    node = nodes[-1]  # of lambdas that are inside one another, the innermost
    given = node.args
    if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs or given.defaults:
        raise refusal(where, "a function may have only plain parameters, with no defaults")
    if code.co_flags & _RESUMABLE:
        raise refusal(where, "a function may not yield")
    return Source(function, node, tree, module)


_RESUMABLE = sum(flag for flag, name in dis.COMPILER_FLAG_NAMES.items() if "GENERATOR" in name)


def _defines(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
        return (node.name, line) == (code.co_name, code.co_firstlineno)
    if ("<lambda>", node.lineno) != (code.co_name, code.co_firstlineno):
        return False
    # One line may have several lambdas. Each instruction knows which part of it it came from.
    body = vars(node.body)
    start, end = (body["lineno"], body["col_offset"]), (body["end_lineno"], body["end_col_offset"])
    spans = [((a, c), (b, d)) for a, b, c, d in code.co_positions() if d]
    return bool(spans) and all(start <= low and high <= end for low, high in spans)


def methods_of(learner: type) -> dict[str, object]:
    """All that the class holds. Reading and setting attributes must mean what it usually does."""
    held: dict[str, object] = {}
    for owner in reversed(learner.__mro__):
        for name, value in vars(owner).items() if owner not in _EMPTY_BASES else ():
            if name in _HOOKS or (type(value) is FunctionType and name in held):
                what = "changes how attributes work" if name in _HOOKS else "overrides a method"
                reason = f"{owner.__name__}.{name} {what}; write the learner as one plain class"
                code = getattr(getattr(value, "__func__", value), "__code__", None)
                if code is None:
                    raise Outside(reason)
                raise refusal(place_of(code.co_filename, code.co_firstlineno), reason)
            held[name] = value
    if type(learner).__call__ is not type.__call__ or inspect.isabstract(learner):
        raise Outside(f"{learner.__name__} is abstract, or its metaclass changes how it is made")
    return held


_HOOKS = {"__new__", "__getattr__", "__getattribute__", "__setattr__", "__slots__"}
_EMPTY_BASES: tuple[object, ...] = (object, Learner, Protocol, Generic)
