"""Installed code is not copied: a worker imports it. This checks that it gets what the caller has.

What the learner uses of an installed module is described in both processes, and compared. That
finds a patched function or constant. It does not find state hidden inside a library's objects.
"""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from types import FunctionType, ModuleType
from typing import Any

from clusterproof.proofs.workers.copying.modules import names_in
from clusterproof.spec.errors import InputError

#: A module's name, and the dotted name of something in it.
Place = tuple[str, str]

#: What the engines call on a learner, a class or a contract, though no code of the user's names it.
_CALLED = {
    *("__init__", "propose", "observe", "state_key"),
    *("contains", "sample", "targets", "allows", "quorum"),
}
_SCALARS = (type(None), bool, int, float, str, bytes, Fraction)
#: A larger or deeper container is a table or a registry rather than a setting.
_MAX_ITEMS = 100
_MAX_DEPTH = 3


def describe_used(
    installed: Iterable[object], names: Collection[str], copied: Collection[str]
) -> dict[Place, str]:
    """What code that mentions these `names` can use of these modules, classes and functions.

    In a package that learners or concept classes come from, all that they use is followed too.
    """
    walk = _Walk({*names, *_CALLED}, copied)
    pending = list(installed)
    walk.followed.update(_package(each) for each in pending if _takes_part_in_games(each))
    # Following a function brings new names, which may be those of a class that was visited before.
    while walk.visit_all(pending):
        pending = list(walk.seen.values())
    return walk.found


class _Walk:
    def __init__(self, names: set[str], copied: Collection[str]) -> None:
        self.names, self.copied = names, copied
        self.followed: set[str] = set()
        self.seen: dict[int, Any] = {}
        self.found: dict[Place, str] = {}

    def visit_all(self, items: list[Any]) -> bool:
        """Visit these and all that they lead to. Returns whether a new name came up."""
        known, visited = len(self.names), set[int]()
        while items:
            item = items.pop()
            if id(item) not in visited and _home(item) not in self.copied:
                visited.add(id(item))
                self.seen[id(item)] = item
                items += self._visit(item)
        return len(self.names) > known

    def _visit(self, item: Any) -> list[Any]:
        if isinstance(item, ModuleType):
            return self._note(item.__name__, "", vars(item), self.names)
        if isinstance(item, type):
            members = dict(vars(item))
            if _package(item) in sys.stdlib_module_names:  # debuggers and tracers patch these too
                members = {name: each for name, each in members.items() if self._is_copied(each)}
            further = self._note(item.__module__, f"{item.__qualname__}.", members, self.names)
            return [*further, *item.__bases__]
        if isinstance(item, FunctionType) and self._follows(_home(item)):
            used = names_in(item.__code__)
            self.names |= used
            return self._note(_home(item), "", item.__globals__, used)
        return []

    def _note(
        self, module: str, prefix: str, members: Mapping[str, Any], names: set[str]
    ) -> list[Any]:
        """Describe the members with these names, and return those that lead further."""
        further = []
        for name in sorted(names.intersection(members)):
            value, place = _unwrapped(members[name]), (module, prefix + name)
            if not isinstance(value, ModuleType) and self._is_stable(module, name, value):
                with suppress(ImportError, AttributeError):  # it cannot be reached by name
                    self.found[place] = _describe(_look_up(place))
            if isinstance(value, ModuleType | FunctionType | type):
                further.append(value)
            elif self._follows(module):
                further.append(type(value))
        return further

    def _is_copied(self, member: object) -> bool:
        function = _unwrapped(member)
        return isinstance(function, FunctionType) and _home(function) in self.copied

    def _follows(self, module: str) -> bool:
        if module.startswith("clusterproof."):  # the checker's own code is no part of a learner
            return module.startswith(("clusterproof.spec.", "clusterproof.impl."))
        return module.partition(".")[0] in self.followed

    def _is_stable(self, module: str, name: str, value: object) -> bool:
        """Whether a difference here is a patch, and not what a library does as it runs."""
        package = module.partition(".")[0]
        if package in ("sys", "builtins", "warnings"):  # pytest and Jupyter set their hooks here
            return False
        if callable(value):
            return self._follows(module) or not name.startswith("_")
        return not name.startswith("_") and package not in sys.stdlib_module_names


def _takes_part_in_games(item: object) -> bool:
    """Whether this is the type of a learner, a concept class or a contract."""
    marks = "propose", "k_values", "quorum"
    return isinstance(item, type) and any(hasattr(item, mark) for mark in marks)


def _home(item: Any) -> str:
    if isinstance(item, FunctionType):
        return str(item.__globals__.get("__name__"))
    return str(item.__name__ if isinstance(item, ModuleType) else item.__module__)


def _package(item: object) -> str:
    return _home(item).partition(".")[0]


def _unwrapped(value: Any) -> Any:
    """The function inside a method, a property or a cache."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    if isinstance(value, property):
        return value.fget
    is_cache = type(value).__module__ == "functools" and hasattr(value, "cache_info")
    return value.__wrapped__ if is_cache else value


def _look_up(place: Place) -> object:
    first, *rest = place[1].split(".")
    value = getattr(sys.modules.get(place[0]) or importlib.import_module(place[0]), first)
    for name in rest:
        value = inspect.getattr_static(value, name)
    return _unwrapped(value)


def _describe(value: Any, depth: int = 0) -> str:
    """The same words in every process: plain data in full, and anything else by its name."""
    kind = type(value)
    if kind in _SCALARS:
        return repr(value)
    if kind in (tuple, list, set, frozenset, dict) and depth < _MAX_DEPTH:
        if len(value) <= _MAX_ITEMS:
            items = [_describe(x, depth + 1) for x in (value.items() if kind is dict else value)]
            return f"({', '.join(items if kind in (tuple, list) else sorted(items))})"
    elif isinstance(value, FunctionType | type):
        return f"{_home(value)}.{value.__qualname__}"
    return f"a {kind.__qualname__}"


def require_unchanged(described: Mapping[Place, str]) -> None:
    """Raise `InputError` if the installed code here is not as the caller described its own."""
    for place, theirs in described.items():
        try:
            ours = _describe(_look_up(place))
        except (ImportError, AttributeError) as error:
            ours = f"missing ({error})"
        if ours != theirs:
            raise InputError(
                f"{'.'.join(place)} is {theirs:.100} in the caller and {ours:.100} in a worker, "
                "which imports installed code afresh, so other code than yours would be checked. "
                "Put the change in a subclass or in the learner's constructor"
            )
