"""Running a function where it is defined, although it names things that are defined further down.

Python looks a name up when a function runs, and by the end of a file the name may mean something
else. So a lemma's function runs at once, with stand-ins for the lemmas that do not exist yet.
"""

from __future__ import annotations

import builtins
import dis
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import Any, NoReturn, TypeVar

from clusterproof.spec.errors import InputError
from clusterproof.spec.support.user_code import nested

T = TypeVar("T")

UNBOUND: Any = object()


@dataclass(frozen=True, eq=False)
class Variable:
    """A Python variable that a function reads: a module's global, or an enclosing function's."""

    name: str
    home: dict[str, Any] | CellType

    def get(self) -> Any:
        """Its value at this moment, or `UNBOUND`."""
        if isinstance(self.home, dict):
            return self.home.get(self.name, UNBOUND)
        try:
            return self.home.cell_contents
        except ValueError:  # the cell is empty
            return UNBOUND

    def set(self, value: object) -> None:
        """Give it a value or, with `UNBOUND`, take its value away."""
        if isinstance(self.home, dict):
            self.home[self.name] = value
            if value is UNBOUND:
                del self.home[self.name]
        else:
            self.home.cell_contents = value
            if value is UNBOUND:
                del self.home.cell_contents


def written_function(body: Callable[..., object]) -> FunctionType:
    """The `def` or `lambda` under any decorators and `functools.partial`."""
    inner = inspect.unwrap(body)
    if isinstance(inner, partial):
        return written_function(inner.func)
    if inspect.ismethod(inner):
        return written_function(inner.__func__)
    if not isinstance(inner, FunctionType):
        raise InputError(f"a lemma or an axiom is made from a function; got {type(body).__name__}")
    return inner


def variables_read(function: FunctionType) -> list[Variable]:
    """The outer variables that the function names, and those of the helpers in its module."""
    found: dict[tuple[str, int], Variable] = {}
    functions, module = [function], function.__globals__
    for each in functions:
        names = _global_names(each.__code__)
        homes: list[tuple[str, dict[str, Any] | CellType]] = [
            *zip(each.__code__.co_freevars, each.__closure__ or (), strict=True),
            *((name, module) for name in names if name in module or name not in vars(builtins)),
        ]
        for name, home in homes:
            value = found.setdefault((name, id(home)), Variable(name, home)).get()
            is_helper = isinstance(value, FunctionType) and value.__globals__ is module
            if is_helper and value not in functions:
                functions.append(value)
    return list(found.values())


def _global_names(code: CodeType) -> list[str]:
    steps = (step for part in nested(code) for step in dis.get_instructions(part))
    return [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]


@contextmanager
def standing_in(values: Mapping[Variable, object]) -> Iterator[None]:
    """Give the variables these values, and then put back what they had."""
    before = {variable: variable.get() for variable in values}
    try:
        for variable, value in values.items():
            variable.set(value)
        yield
    finally:
        for variable, value in before.items():
            variable.set(value)


def run_now(call: Callable[[], T]) -> Callable[[], T]:
    """Make the call, and return a function that gives its value or raises its exception."""
    try:
        value = call()
    except Exception as error:
        return partial(_raise, error)
    return lambda: value


def _raise(error: Exception) -> NoReturn:
    raise error
