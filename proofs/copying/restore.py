"""The worker's side: making the user's modules again from a copy, without reading their files."""

from __future__ import annotations

import decimal
import functools
import importlib.machinery
import importlib.util
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from clusterproof.proofs.copying.installed import Place, require_unchanged
from clusterproof.proofs.copying.modules import SourceLoader
from clusterproof.proofs.workers.inside import refuse_job


@dataclass(frozen=True)
class Settings:
    """What a module's top-level code commonly sets, since a copy does not run that code again."""

    depth: int
    digits: int
    context: decimal.Context
    errors: Any

    @classmethod
    def current(cls) -> Settings:
        """This process's."""
        depth, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
        return cls(depth, digits, decimal.getcontext(), np.geterr())

    def apply(self) -> None:
        """Make them this process's."""
        sys.setrecursionlimit(self.depth)
        sys.set_int_max_str_digits(self.digits)
        decimal.setcontext(self.context)
        np.seterr(**self.errors)


@dataclass(frozen=True)
class Outline:
    """A module that the caller has loaded, without its values.

    `imported_as` differs from its name for `__main__`. `names` are those of all its globals, and
    `uncopied` says why, for each that could not be copied.
    """

    file: str | None
    folders: list[str] | None
    imported_as: str | None
    names: frozenset[str]
    uncopied: Mapping[str, str]


@dataclass(frozen=True)
class Source:
    """A module that the caller has not loaded, and the learner may. A bare folder has no `file`."""

    file: str | None
    folders: list[str] | None
    text: bytes


@dataclass(frozen=True)
class Copy:
    """`pickled` holds the value, and the modules' globals by module and name."""

    pickled: bytes
    outlines: Mapping[str, Outline]
    sources: Mapping[str, Source]
    installed: Mapping[Place, str]
    settings: Settings

    def restore(self) -> Any:
        """Put the modules in place in this process, and return the value."""
        self.settings.apply()
        for name, outline in self.outlines.items():
            sys.modules[name] = _module_from(name, outline)
        sys.meta_path.insert(0, _SourceFinder(self.sources))
        value, module_globals = pickle.loads(self.pickled)
        for (module, name), item in module_globals.items():
            globals_of(module)[name] = item
        require_unchanged(self.installed)
        return value


def globals_of(module: str) -> dict[str, Any]:
    """The dictionary that the module's copied functions share with it."""
    return vars(sys.modules[module])


def _module_from(name: str, outline: Outline) -> ModuleType:
    """An empty module, which ends the job if asked for what the caller had and it was not given."""

    class Copied(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute in outline.names:
                refuse_job(_why_missing(name, attribute, outline))
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")

    module = Copied(name)
    is_package = outline.folders is not None
    module.__package__ = name if is_package else (outline.imported_as or name).rpartition(".")[0]
    if outline.imported_as:
        module.__spec__ = _spec(outline.imported_as, outline.file, outline.folders)
    if outline.file:
        module.__file__ = outline.file
    if outline.folders is not None:
        module.__path__ = outline.folders
    return module


def _why_missing(module: str, name: str, outline: Outline) -> str:
    if name in outline.uncopied:
        return uncopyable(f"{module}.{name}", outline.uncopied[name])
    return (
        f"the learner used {module}.{name} by a way that cannot be seen in its code, so it was not "
        f"copied to the worker; write `import {module}` in the function that uses it"
    )


def uncopyable(what: str, why: str) -> str:
    """The message for something that the learner needs and that cannot be pickled."""
    return (
        f"{what} cannot be copied to a worker process ({why}). Make it in the learner's "
        "constructor or in a function under @functools.cache, or run `clusterproof check FILE.py`, "
        "which loads the file in each worker"
    )


def _spec(name: str, file: str | None, folders: list[str] | None) -> importlib.machinery.ModuleSpec:
    spec = file and importlib.util.spec_from_file_location(name, file)
    spec = spec or importlib.machinery.ModuleSpec(name, None)
    spec.submodule_search_locations = folders
    return spec


@dataclass(frozen=True)
class _SourceFinder:
    sources: Mapping[str, Source]

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if (source := self.sources.get(name)) is None:
            return None
        spec = _spec(name, source.file, source.folders)
        spec.loader = SourceLoader(name, source.file, source.text) if source.file else None
        return spec


def memoised(body: list[Any], settings: dict[str, Any]) -> Any:
    """A function with an empty cache. `give_body` completes it last, as it may call itself."""
    return functools.lru_cache(**settings)(lambda *args, **named: body[0](*args, **named))


def give_body(function: Any, state: tuple[list[Any], Any, str, str]) -> None:
    """Complete a `memoised` function, with the names under which it is pickled again."""
    body, function.__wrapped__, function.__module__, function.__qualname__ = state
    function.__name__ = function.__qualname__.rpartition(".")[2]
    body.append(function.__wrapped__)
