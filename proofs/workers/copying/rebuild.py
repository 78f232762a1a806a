"""The calls that a copy's pickle makes in the worker, to build modules, classes and functions."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, NoReturn

from clusterproof.proofs.workers.worker_main import refuse_job


class CopiedModule(ModuleType):
    """Ends the job if asked for a global that the caller had, and that it was not given.

    `missing` has a message for each of the caller's globals.
    """

    __slots__ = ("_missing",)

    def __init__(self, name: str, missing: Mapping[str, str]) -> None:
        super().__init__(name)
        self._missing = missing

    def __getattr__(self, name: str) -> Any:
        if name in self._missing:
            refuse_job(self._missing[name])
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def globals_of(module: str) -> dict[str, Any]:
    """The dictionary that the module's copied functions share with it."""
    return vars(sys.modules[module])


def set_global(module: str, name: str, value: object) -> None:
    """Give a copied module one of its globals."""
    globals_of(module)[name] = value


def refusing(message: str) -> Callable[..., NoReturn]:
    """Stands for a function that needs what could not be copied."""
    return lambda *_, **__: refuse_job(message)


def memoised(settings: dict[str, Any]) -> Any:
    """A function with an empty cache. It gets its `__wrapped__` last, as that may call it."""

    def call(*arguments: Any, **named: Any) -> Any:
        return cached.__wrapped__(*arguments, **named)

    cached = functools.lru_cache(**settings)(call)
    return cached


def dispatching(registry: dict[type, Callable[..., Any]]) -> Any:
    """A `functools.singledispatch` function with these cases."""
    function = functools.singledispatch(registry[object])
    for kind, case in registry.items():
        function.register(kind, case)
    return function


def bare_class(
    metaclass: type, bases: tuple[type, ...], make: Callable[..., type], arguments: Any
) -> type:
    """Make an empty class without running the user's hooks, whose effects are copied already."""
    # A base may be a function, as NamedTuple is.
    ancestors = [owner for base in bases for owner in getattr(base, "__mro__", ())]
    hooks = [(owner, "__init_subclass__") for owner in ancestors]
    hooks += [(owner, name) for owner in metaclass.__mro__ for name in ("__new__", "__init__")]
    set_aside = {
        (owner, name): vars(owner)[name]
        for owner, name in hooks
        if name in vars(owner) and isinstance(sys.modules.get(owner.__module__), CopiedModule)
    }
    for owner, name in set_aside:
        delattr(owner, name)
    try:
        return make(*arguments)
    finally:
        for (owner, name), hook in set_aside.items():
            setattr(owner, name, hook)


def complete_enum(cls: Any, parts: tuple[Callable[..., None], Any, dict[str, Any]]) -> None:
    """Give an enum its methods, and its members the attributes that `__init__` gave them."""
    set_state, state, attributes = parts
    set_state(cls, state)
    for name, own in attributes.items():
        vars(cls[name]).update(own)
