"""The caller's side: pickling a value together with what it needs of the user's modules."""

from __future__ import annotations

import dis
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from clusterproof.proofs.workers.copying import modules, rebuild
from clusterproof.proofs.workers.copying.installed import describe_used
from clusterproof.proofs.workers.copying.pickler import Call, Global, Reach, dumps, pickled_by_value
from clusterproof.proofs.workers.copying.restore import Copy, Outline, Settings, Source, uncopyable
from clusterproof.spec.errors import InputError
from clusterproof.spec.support.user_code import nested

#: Code that uses one of these may read any global of its module.
_READS_GLOBALS = {"globals", "eval", "exec", "modules", "__globals__"}
_KEPT_BY_PYTHON = {
    *vars(ModuleType("")),
    *("__builtins__", "__cached__", "__file__", "__path__", "__warningregistry__"),
}
#: Unpickling one of these runs none of the user's code, and unpickling other things may need them.
_INERT = (FunctionType, type, ModuleType, int, float, str, bytes, type(None))


def pack(value: object, packages: Collection[str]) -> Copy:
    """A copy of the value. Raises `InputError` if it cannot be pickled.

    A global that cannot be pickled is left out, and the worker refuses the job if it is used.
    """
    packer = _Packer(modules.users_modules(packages), packages)
    with pickled_by_value(packer.users):
        packer.take(value)
        contents = [*packer.assignments(), value]
        pickled = dumps(contents, packer.users, Reach(), uncopied=packer.uncopied)
    outlines = {name: packer.outline(name) for name in packer.users}
    installed = describe_used(packer.installed, packer.names, packer.users)
    aliases = modules.aliases(packer.users)
    return Copy(pickled, outlines, aliases, packer.sources, installed, Settings.current())


class _Packer:
    """Works out which globals and which files a value can reach."""

    def __init__(self, users: Mapping[str, ModuleType], packages: Collection[str]) -> None:
        self.users, self._packages = users, packages
        self.sources: dict[str, Source] = {}
        self.installed: list[object] = []
        #: Every name that the copied code mentions.
        self.names: set[str] = set()
        #: For each global that cannot be pickled, the message that says so.
        self.uncopied: dict[Global, str] = {}
        self._taken: set[Global] = set()
        self._wanted: list[Global] = []
        self._imported: set[str] = set()
        self._copied: dict[int, object] = {}

    def take(self, value: object) -> None:
        """Take in the value, and then every global that it may use."""
        if why := self._try(value):
            raise InputError(uncopyable("the learner, or something that it holds,", why))
        while self._wanted:
            while self._wanted:
                self._take_global(*self._wanted.pop())
            if "__subclasses__" in self.names:  # it may find classes that no code names
                self._wanted += filter(self._is_new, map(_home_of, self._subclasses()))

    def _subclasses(self) -> Iterator[type]:
        for each in self._copied.values():
            yield from type.__subclasses__(each) if isinstance(each, type) else ()

    def _is_new(self, place: Global) -> bool:
        known = place in self._taken or place in self.uncopied
        return not known and place[0] in self.users and place[1] in vars(self.users[place[0]])

    def _take_global(self, module: str, name: str) -> None:
        if self._is_new((module, name)):
            if why := self._try(vars(self.users[module])[name]):
                self.uncopied[module, name] = uncopyable(f"{module}.{name}", why)
            else:
                self._taken.add((module, name))

    def _try(self, value: object) -> str | None:
        """Pickle the value and follow what it reaches, or else say why it cannot be pickled."""
        reach = Reach()
        try:
            dumps(value, self.users, reach, skip=self._copied)
        except Exception as error:
            return str(error) or type(error).__name__
        self.installed += reach.installed
        self._wanted += reach.globals
        for module in reach.modules:
            self._import(module)
        for item in reach.copied:
            self._copied[id(item)] = item
            # The learner may pickle it in its turn, which finds it by its name.
            self._wanted.append(_home_of(item))
            if isinstance(item, FunctionType):
                self._read_function(item)
        return None

    def assignments(self) -> Iterator[Call]:
        """Calls that set the globals: code first, and then data in the order of its making."""
        # A module goes to the end of sys.modules when its import ends, and a script's has not.
        order = sorted(self.users, key=lambda module: module == "__main__")
        taken = [
            (module, name, value)
            for module in order
            for name, value in list(vars(self.users[module]).items())
            if (module, name) in self._taken
        ]
        taken.sort(key=lambda each: not isinstance(each[2], _INERT))
        return (Call(rebuild.set_global, each) for each in taken)

    def _read_function(self, function: FunctionType) -> None:
        self._read_code(function.__code__, function.__globals__.get("__package__"))
        if (module := function.__globals__.get("__name__", "")) not in self.users:
            return
        if _READS_GLOBALS & modules.names_in(function.__code__):
            self._import(module)
        for code in nested(function.__code__):
            # The body of a class inside a function reads globals in a way that cloudpickle misses.
            steps = dis.get_instructions(code)
            self._wanted += ((module, step.argval) for step in steps if step.opname == "LOAD_NAME")

    def _read_code(self, code: CodeType, package: str | None) -> None:
        self.names |= modules.names_in(code)
        for name in modules.imports_in(code, package):
            self._import(name)

    def _import(self, name: str) -> None:
        """Take in all of a module that the learner may import or hold."""
        if name in self._imported:
            return
        self._imported.add(name)
        loaded: object = sys.modules.get(name)
        if name not in sys.modules:
            self._take_source(name)
        elif issubclass(type(loaded), ModuleType) and isinstance(loaded, ModuleType):
            if (own := loaded.__name__) in self.users:
                self._wanted += ((own, each) for each in _global_names(loaded))
            else:
                self.installed.append(loaded)
        # Some libraries put objects of their own under their package's name.
        elif loaded is not None and ("." not in name or name.partition(".")[0] in self.users):
            why = "a stand-in has taken the module's place in sys.modules"
            raise InputError(uncopyable(f"the module {name}", why))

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
            uncopied={each: why for (module, each), why in self.uncopied.items() if module == name},
        )


def _global_names(module: ModuleType) -> list[str]:
    """The module's globals, less those that Python itself keeps there."""
    return [name for name in vars(module) if name not in _KEPT_BY_PYTHON]


def _home_of(code: Any) -> Global:
    """The global under which a function or a class would be found, or the class that holds it."""
    return code.__module__, code.__qualname__.partition(".")[0]
