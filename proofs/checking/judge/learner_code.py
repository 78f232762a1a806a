"""Finding a learner's own code, and all else that the code names."""

from __future__ import annotations

import dis
import functools
import gc
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from clusterproof.proofs.workers.copying.modules import is_users_source, names_in
from clusterproof.spec.learner import maker_of
from clusterproof.spec.support.user_code import nested

#: The walk stops after so many objects, and so many items of one container.
MAX_OBJECTS, MAX_ITEMS = 20_000, 50
#: What a class holds for other purposes than playing.
_NOT_PLAY = {
    *("__repr__", "__str__", "__deepcopy__", "__annotate__", "__annotate_func__"),
    *("__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"),
    *("__annotations__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"),
    *("__dataclass_fields__", "__dataclass_params__", "__orig_bases__", "_abc_impl"),
    *("__clusterproof_claims__", "__clusterproof_proof__"),
}
_GLOBAL_ACCESS = {"LOAD_GLOBAL", "STORE_GLOBAL", "LOAD_NAME"}


@dataclass
class LearnerCode:
    """What can be reached from a learner's class, or from the function that makes a learner."""

    #: The code of its functions, and of the functions inside them.
    code: list[CodeType] = field(default_factory=list)
    #: Every object that was met, numbers included.
    objects: list[object] = field(default_factory=list)
    #: Where state can be kept outside a learner: the globals that its code names, and its classes.
    globals: list[tuple[Mapping[str, object], str]] = field(default_factory=list)
    classes: list[type] = field(default_factory=list)


def code_of(factory: object) -> LearnerCode:
    """The learner's code, in its own module and in the user's others. Libraries are not entered."""
    return _Walk(getattr(maker_of(factory), "__module__", None)).run(factory)


def attributes_of(cls: type) -> dict[str, Any]:
    """What the class itself holds that a game may use."""
    return {name: value for name, value in vars(cls).items() if name not in _NOT_PLAY}


def is_users_module(name: str) -> bool:
    """Whether the module is a user's own, and no library."""
    file = getattr(sys.modules.get(name), "__file__", None)
    return name == "__main__" or (isinstance(file, str) and is_users_source(name, file))


class _Walk:
    def __init__(self, home: str | None) -> None:
        self._home, self._found = home, LearnerCode()
        self._is_own = functools.cache(self._is_own_module)

    def _is_own_module(self, name: str) -> bool:
        package, home = name.partition(".")[0], str(self._home).partition(".")[0]
        return name == self._home or package == home != "clusterproof" or is_users_module(name)

    def run(self, factory: object) -> LearnerCode:
        pending, seen = [factory], set[int]()
        while pending and len(seen) < MAX_OBJECTS:
            if id(item := pending.pop()) not in seen:
                seen.add(id(item))
                self._found.objects.append(item)
                pending += self._parts(item)
        return self._found

    def _parts(self, item: Any) -> Iterator[object]:
        # `type`, since `isinstance` would run the code of a proxy or of a lazy module.
        kind = type(item)
        if kind is FunctionType:
            yield from self._of_function(item)
        elif kind is CodeType:
            self._found.code.append(item)
            yield from item.co_consts
        elif issubclass(kind, type):
            yield from self._of_class(item)
        elif issubclass(kind, tuple | frozenset):
            yield from islice(item, MAX_ITEMS)
        elif issubclass(kind, list | set | dict):
            yield from _without_numbers(item.values() if issubclass(kind, dict) else item)
        elif issubclass(kind, staticmethod | classmethod | MethodType):
            yield from (item.__func__, getattr(item, "__self__", None))
        elif issubclass(kind, property):
            yield from (item.fget, item.fset)
        elif issubclass(kind, functools.partial):
            yield from (item.func, item.args, item.keywords)
        elif kind.__module__ == "functools" or self._is_own(str(kind.__module__)):
            yield from (kind, getattr(item, "__dict__", None))  # a cache, or a user's object
        elif not issubclass(kind, ModuleType):
            yield from _held_code(item)

    def _of_function(self, function: FunctionType) -> Iterator[object]:
        if not self._is_own(str(function.__globals__.get("__name__"))):
            # A library's decorator may hold the user's functions.
            yield from (vars(function).get("__wrapped__"), dict(vars(function).get("registry", {})))
            return
        code, namespace = function.__code__, function.__globals__
        yield from (code, function.__defaults__, function.__kwdefaults__)
        yield from contents(function.__closure__)
        steps = (step for part in nested(code) for step in dis.get_instructions(part))
        named = {step.argval for step in steps if step.opname in _GLOBAL_ACCESS}
        yield from self._of_globals(namespace, named)
        # `helpers.f` names f in that module, whether it was imported above or inside the function.
        mentioned = names_in(code)
        modules: list[Any] = [*map(namespace.get, sorted(named))]
        modules += map(sys.modules.get, sorted(mentioned))
        for module in modules:  # the list grows by the modules of a package
            if issubclass(type(module), ModuleType) and self._is_own(module.__name__):
                members = list(self._of_globals(vars(module), mentioned & vars(module).keys()))
                modules += (m for m in members if type(m) is type(module) and m not in modules)
                yield from members

    def _of_globals(self, namespace: Mapping[str, object], names: set[str]) -> Iterator[object]:
        for name in sorted(names):
            self._found.globals.append((namespace, name))
            yield namespace.get(name)

    def _of_class(self, cls: type) -> Iterator[object]:
        """Its own and its inherited attributes. An overridden one counts only by `super`."""
        hidden: set[str] = set()
        for owner in cls.__mro__:
            if not self._is_own(str(owner.__module__)):
                continue
            self._found.classes.append(owner)
            own = {name: each for name, each in attributes_of(owner).items() if name not in hidden}
            yield from own.values()
            hidden = (hidden | own.keys()) - set().union(*map(_named_with_super, own.values()))


def _without_numbers(items: Iterable[Any]) -> Iterator[object]:
    """What a mutable table holds, but for numbers: it may be a cache, which differs by worker."""
    for item in islice(items, MAX_ITEMS):
        if issubclass(type(item), tuple | frozenset):
            yield from _without_numbers(item)
        elif not issubclass(type(item), int | float):
            yield item


def _named_with_super(method: object) -> set[str]:
    """The inherited methods that this one may call, or that one which it decorates may."""
    if isinstance(method, staticmethod | classmethod | property):
        return _named_with_super(method.fget if isinstance(method, property) else method.__func__)
    names: set[str] = set()
    pending, seen = [method], set[int]()
    while pending:
        if id(item := pending.pop()) in seen or issubclass(type(item), type):
            continue
        seen.add(id(item))
        if type(item) is FunctionType:
            mentioned = names_in(item.__code__)
            names |= mentioned if "super" in mentioned else set()
            pending += filter(callable, contents(item.__closure__))
        else:
            pending += _held_code(item)
    return names


def _held_code(holder: object) -> Iterator[object]:
    """The functions and classes that a library's object holds itself, or in one of its tables."""
    for part in gc.get_referents(holder)[:MAX_ITEMS]:
        items = islice(part.values(), MAX_ITEMS) if type(part) is dict else [part]
        yield from (item for item in items if type(item) is FunctionType or type(item) is type)


def contents(cells: tuple[CellType, ...] | None) -> Iterator[object]:
    """What each cell of a closure holds, or None if it is empty."""
    for cell in cells or ():
        try:
            yield cell.cell_contents
        except ValueError:
            yield None
