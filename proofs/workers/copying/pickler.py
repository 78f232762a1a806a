"""Pickling a user's functions and classes, where cloudpickle alone would make an untrue copy."""

from __future__ import annotations

import enum
import functools
import importlib
import importlib.machinery
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from clusterproof.proofs.workers.copying import rebuild
from clusterproof.spec.support.user_code import MEMOISED

#: A module's name, and that of one of its globals.
Global = tuple[str, str]

_DISPATCHING = functools.singledispatch(len).__code__  # type: ignore[attr-defined]
_LOCK, _REENTRANT_LOCK = type(threading.Lock()), type(threading.RLock())


@dataclass
class Reach:
    """What pickling something came across."""

    #: Functions and classes that were copied, and code that a worker must import.
    copied: list[Any] = field(default_factory=list)
    installed: list[Any] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    #: The globals that the copied functions name. They are left for the caller to pickle.
    globals: list[Global] = field(default_factory=list)


@contextmanager
def pickled_by_value(users: Mapping[str, ModuleType]) -> Iterator[None]:
    """Have cloudpickle copy these modules' functions and classes, and not just name them."""
    already = cloudpickle.list_registry_pickle_by_value()
    added = [
        module
        for name, module in users.items()
        # Under a bare folder there may be installed modules, which would be copied with it.
        if name not in already and (vars(module).get("__file__") or "__path__" not in vars(module))
    ]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def dumps(
    value: object,
    users: Mapping[str, ModuleType],
    reach: Reach,
    *,
    uncopied: Mapping[Global, str] | None = None,
    skip: Collection[int] = (),
) -> bytes:
    """The value's pickle, with what it met noted in `reach`.

    A function that names an `uncopied` global becomes one that refuses with that message. Code
    whose id is in `skip` is left out, for a trial that is thrown away.
    """
    buffer = io.BytesIO()
    pickler = _Pickler(buffer)
    pickler.users, pickler.reach, pickler.skip = users, reach, skip
    pickler.uncopied = uncopied or {}
    # By itself cloudpickle gives functions a dictionary apart from their module's.
    pickler.globals_ref.update(
        {id(vars(users[name])): Call(rebuild.globals_of, (name,)) for name in users}
    )
    pickler.dump(value)
    return buffer.getvalue()


@dataclass(frozen=True)
class Call:
    """Unpickles as the value of this call."""

    function: Any
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, item: Any) -> Any:
        kind = type(item)
        if id(item) in self.skip:
            return int, ()
        if kind is CodeType:  # cloudpickle would drop the file name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        if issubclass(kind, ModuleType):
            return self._module(item)
        if kind is MEMOISED:
            return self._memoised(item)
        if kind is not FunctionType and not issubclass(kind, type):
            return _instance(item)
        reduced = NotImplemented if _is_compiled(item) else super().reducer_override(item)
        if reduced is NotImplemented:
            self.reach.installed.append(item)
            return reduced
        if len(reduced) == 2:  # a built-in type that has no name to be found by
            return reduced
        self.reach.copied.append(item)
        return self._function(item, reduced) if kind is FunctionType else _class(item, reduced)

    def _module(self, module: ModuleType) -> Any:
        if sys.modules.get(module.__name__) is not module:
            return NotImplemented  # nothing can import it, so cloudpickle copies it whole
        self.reach.modules.append(module.__name__)
        return importlib.import_module, (module.__name__,)

    def _memoised(self, function: Any) -> Any:
        """By itself it would be pickled by name. Its cache is left behind."""
        if function.__module__ not in self.users:
            self.reach.installed.append(function.__wrapped__)
            return NotImplemented
        self.reach.copied.append(function)
        attributes = {**vars(function)}
        settings = attributes.pop("cache_parameters")()
        return rebuild.memoised, (settings,), attributes

    def _function(self, function: FunctionType, reduced: Any) -> Any:
        if function.__code__ is _DISPATCHING:
            return rebuild.dispatching, (dict(vars(function)["registry"]),)
        module = function.__globals__.get("__name__")
        if module not in self.users or vars(self.users[module]) is not function.__globals__:
            return reduced
        # Globals go separately and later. Otherwise a set of a class's instances that one of its
        # methods names would be built before the class had its __hash__.
        _, slots = reduced[2]
        named, slots["__globals__"] = [(module, name) for name in slots["__globals__"]], {}
        self.reach.globals += named
        missing = next(filter(None, map(self.uncopied.get, named)), None)
        return (rebuild.refusing, (missing,)) if missing else reduced


def _class(cls: type, reduced: Any) -> Any:
    make, arguments, state, _, _, set_state = reduced
    if issubclass(cls, enum.Enum):
        own = {
            name: {key: value for key, value in vars(member).items() if not key.endswith("_")}
            for name, member in cls.__members__.items()
        }
        return make, arguments, (set_state, state, own), None, None, rebuild.complete_enum
    metaclass, _, bases, namespace, *_ = arguments
    # Slots mean nothing if they are set after the class is made. NamedTuple sets its own.
    if "__slots__" in vars(cls) and NamedTuple not in bases:
        namespace["__slots__"] = vars(cls)["__slots__"]
    return rebuild.bare_class, (metaclass, bases, make, arguments), state, None, None, set_state


def _is_compiled(item: Any) -> bool:
    """Whether it is from an extension module, which is imported even if its package is copied."""
    file = getattr(sys.modules.get(item.__module__), "__file__", None) or ""
    return file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))


def _instance(item: Any) -> Any:
    # A lock that nobody holds has no state, so a new one is a true copy.
    if type(item) is _REENTRANT_LOCK:
        return threading.RLock, ()
    if type(item) is _LOCK and not item.locked():
        return threading.Lock, ()
    if type(item) is threading.local:
        return threading.local, (), dict(vars(item))
    if type(item).__module__ == "unittest.mock":
        raise pickle.PicklingError("it is a mock; patch with a plain function or value")
    return NotImplemented
