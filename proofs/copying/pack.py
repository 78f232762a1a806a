"""The caller's side: pickling a value together with what it needs of the user's modules."""

from __future__ import annotations

import dis
import functools
import importlib
import importlib.machinery
import inspect
import io
import marshal
import sys
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from clusterproof.proofs.copying import modules, restore
from clusterproof.proofs.copying.installed import describe_used
from clusterproof.proofs.copying.restore import Copy, Outline, Settings, Source
from clusterproof.spec.errors import InputError

_MEMOISED = type(functools.cache(len))
_LOCK, _REENTRANT_LOCK = type(threading.Lock()), type(threading.RLock())
#: Code that uses one of these may read any global of its module.
_READS_GLOBALS = {"globals", "eval", "exec", "modules", "__globals__"}


def pack(value: object, packages: Collection[str]) -> Copy:
    """A copy of the value. Raises `InputError` if something that it names cannot be copied."""
    packer = _Packer(modules.users_modules(packages), packages)
    with _pickled_by_value(packer.users):
        packer.take_value(value)
        packer.take_globals()
        pickled = _Pickler.dumps((value, packer.globals), packer.users, _Reach())
    outlines = {name: packer.outline(name) for name in packer.users}
    installed = describe_used(packer.installed, packer.names, packer.users)
    return Copy(pickled, outlines, packer.sources, installed, Settings.current())


@dataclass
class _Reach:
    """What pickling something came across."""

    #: Functions and classes that were copied, and code that a worker must import.
    copied: list[Any] = field(default_factory=list)
    installed: list[Any] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)


class _Packer:
    """Works out which globals and which files a value can reach."""

    def __init__(self, users: Mapping[str, ModuleType], packages: Collection[str]) -> None:
        self.users, self._packages = users, packages
        self.globals: dict[tuple[str, str], object] = {}
        self.sources: dict[str, Source] = {}
        self.installed: list[object] = []
        #: Every name that the copied code mentions.
        self.names: set[str] = set()
        self._wanted: list[tuple[str, str]] = []
        self._imported: set[str] = set()
        self._copied: dict[int, object] = {}
        self._uncopied: dict[str, dict[str, str]] = defaultdict(dict)

    def take_value(self, value: object) -> None:
        """Take in the value itself, all of which must be copied."""
        reach = _Reach()
        try:
            _Pickler.dumps(value, self.users, reach)
        except Exception as error:
            raise InputError(restore.uncopyable(self._culprit(reach), str(error))) from error
        self._follow(reach)

    def take_globals(self) -> None:
        """Take in the globals that it may use. One that cannot be copied matters only if it is."""
        while self._wanted:
            module, name = self._wanted.pop()
            contents = vars(self.users[module])
            known = (module, name) in self.globals or name in self._uncopied[module]
            if name in contents and not known:
                reach = _Reach()
                if (why := self._failure(contents[name], reach)) is None:
                    self.globals[module, name] = contents[name]
                    self._follow(reach)
                else:
                    self._uncopied[module][name] = why

    def _failure(self, value: object, reach: _Reach) -> str | None:
        try:
            _Pickler.dumps(value, self.users, reach, skip=self._copied)
        except Exception as error:
            return str(error)
        return None

    def _culprit(self, reach: _Reach) -> str:
        """The name of the variable at which pickling stopped."""
        for item in reversed(reach.copied):
            for name, value in _variables(item).items():
                is_code = isinstance(value, FunctionType | type | ModuleType)
                if not is_code and self._failure(value, _Reach()):
                    return f"{name}, which {item.__qualname__} uses,"
        return "the learner"

    def _follow(self, reach: _Reach) -> None:
        self.installed += reach.installed
        for module in reach.modules:
            self._import(module)
        for item in reach.copied:
            if id(item) in self._copied:
                continue
            self._copied[id(item)] = item
            if item.__module__ in self.users:
                # The learner may pickle it in its turn, which finds it by this name.
                self._wanted.append((item.__module__, item.__qualname__.partition(".")[0]))
            if isinstance(item, FunctionType):
                self._read_function(item)

    def _read_function(self, function: FunctionType) -> None:
        self._read_code(function.__code__, function.__globals__.get("__package__"))
        if (module := function.__globals__.get("__name__", "")) not in self.users:
            return
        for code in modules.nested(function.__code__):
            if _READS_GLOBALS.intersection(code.co_names):
                self._import(module)
            # The body of a class inside a function reads globals in a way that cloudpickle misses.
            steps = dis.get_instructions(code)
            self._wanted += ((module, step.argval) for step in steps if step.opname == "LOAD_NAME")

    def _read_code(self, code: CodeType, package: str | None) -> None:
        self.names.update(name for part in modules.nested(code) for name in part.co_names)
        for name in modules.imports_in(code, package):
            self._import(name)

    def _import(self, name: str) -> None:
        """Take in all of a module that the learner may import or hold."""
        if name in self._imported:
            return
        self._imported.add(name)
        if name in self.users:
            self._wanted += ((name, each) for each in _global_names(self.users[name]))
        elif name not in sys.modules:
            self._take_source(name)
        elif issubclass(type(sys.modules[name]), ModuleType):
            self.installed.append(sys.modules[name])
        elif "." not in name:
            why = "a stand-in has taken the module's place in sys.modules"
            raise InputError(restore.uncopyable(f"the module {name}", why))

    def _take_source(self, name: str) -> None:
        """The caller would read this module from disk, and another machine may not have it."""
        if (spec := modules.find_unloaded(name)) is None:
            return
        places = spec.submodule_search_locations
        folders = None if places is None else list(places)
        if spec.origin is None and folders:
            if modules.is_users_source(name, f"{folders[0]}/__init__.py", self._packages):
                self.sources[name] = Source(None, folders, b"")
        elif spec.origin and modules.is_users_source(name, spec.origin, self._packages):
            text = Path(spec.origin).read_bytes()
            self.sources[name] = Source(spec.origin, folders, text)
            with suppress(SyntaxError):  # the learner meets it, if it does import the module
                package = name if folders else name.rpartition(".")[0]
                self._read_code(compile(text, spec.origin, "exec", dont_inherit=True), package)

    def outline(self, name: str) -> Outline:
        """What a worker needs to stand a module in this one's place."""
        contents = vars(self.users[name])
        return Outline(
            file=contents.get("__file__"),
            folders=list(contents["__path__"]) if "__path__" in contents else None,
            imported_as=getattr(contents.get("__spec__"), "name", None),
            names=frozenset(_global_names(self.users[name])),
            uncopied=self._uncopied[name],
        )


def _global_names(module: ModuleType) -> list[str]:
    """The module's globals, less those that Python itself keeps there."""
    kept = {*vars(ModuleType("")), "__builtins__", "__cached__", "__file__", "__path__"}
    return [name for name in vars(module) if name not in {*kept, "__warningregistry__"}]


def _variables(item: object) -> Mapping[str, object]:
    """What a class holds, or what a function reads from outside itself."""
    if isinstance(item, type):
        return {name: value for name, value in vars(item).items() if not name.startswith("_")}
    with suppress(TypeError, ValueError):  # it is memoised, or a variable has no value yet
        used = inspect.getclosurevars(item)  # type: ignore[arg-type]
        return {**used.globals, **used.nonlocals}
    return {}


@contextmanager
def _pickled_by_value(users: Mapping[str, ModuleType]) -> Iterator[None]:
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


@dataclass(frozen=True)
class _GlobalsOf:
    """Unpickles as the module's own dictionary."""

    module: str

    def __reduce__(self) -> tuple[Any, ...]:
        return restore.globals_of, (self.module,)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles functions into the modules that `restore` makes, and notes what it meets."""

    @classmethod
    def dumps(
        cls,
        value: object,
        users: Mapping[str, ModuleType],
        reach: _Reach,
        skip: Collection[int] = (),
    ) -> bytes:
        """The pickle. Code whose id is in `skip` is left out, for a trial that is thrown away."""
        buffer = io.BytesIO()
        pickler = cls(buffer)
        pickler.users, pickler.reach, pickler.skip = users, reach, skip
        # By itself cloudpickle gives functions a dictionary apart from their module's.
        pickler.globals_ref.update({id(vars(users[name])): _GlobalsOf(name) for name in users})
        pickler.dump(value)
        return buffer.getvalue()

    def reducer_override(self, item: Any) -> Any:
        kind = type(item)
        if id(item) in self.skip:
            return int, ()
        if kind is CodeType:  # cloudpickle would drop the file name from tracebacks
            return marshal.loads, (marshal.dumps(item),)
        if issubclass(kind, ModuleType):
            return self._module(item)
        if kind is _MEMOISED:
            return self._memoised(item)
        if kind is FunctionType or issubclass(kind, type):
            reduced = NotImplemented if _is_compiled(item) else super().reducer_override(item)
            (self.reach.installed if reduced is NotImplemented else self.reach.copied).append(item)
            return reduced
        return _fresh_lock(item)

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
        body: list[Any] = []
        state = body, function.__wrapped__, function.__module__, function.__qualname__
        arguments = body, function.cache_parameters()
        return restore.memoised, arguments, state, None, None, restore.give_body


def _is_compiled(item: Any) -> bool:
    """Whether it is from an extension module, which is imported even if its package is copied."""
    file = getattr(sys.modules.get(item.__module__), "__file__", None) or ""
    return file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))


def _fresh_lock(item: Any) -> Any:
    """A lock that nobody holds has no state, so a new one is a true copy."""
    if type(item) is _REENTRANT_LOCK:
        return threading.RLock, ()
    if type(item) is _LOCK and not item.locked():
        return threading.Lock, ()
    if type(item) is threading.local:
        return threading.local, (), dict(vars(item))
    return NotImplemented
