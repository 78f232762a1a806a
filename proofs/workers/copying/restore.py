"""The worker's side: making the user's modules again from a copy, without reading their files."""

from __future__ import annotations

import decimal
import importlib.machinery
import importlib.util
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from clusterproof.proofs.workers.copying.installed import Place, require_unchanged
from clusterproof.proofs.workers.copying.modules import SourceLoader
from clusterproof.proofs.workers.copying.rebuild import CopiedModule
from clusterproof.spec.errors import InputError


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
    `uncopied` has a message for each that could not be copied.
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
    """`pickled` holds a list of calls that set the modules' globals, and then the value."""

    pickled: bytes
    outlines: Mapping[str, Outline]
    aliases: Mapping[str, str | None]
    sources: Mapping[str, Source]
    installed: Mapping[Place, str]
    settings: Settings

    def restore(self) -> Any:
        """Put the modules in place in this process, and return the value."""
        self.settings.apply()
        for name, outline in self.outlines.items():
            sys.modules[name] = _module_from(name, outline)
        for alias, meant in self.aliases.items():
            sys.modules[alias] = meant and sys.modules[meant]  # type: ignore[assignment]
        sys.meta_path.insert(0, _SourceFinder(self.sources))
        try:
            *_, value = pickle.loads(self.pickled)
        except Exception as error:
            why = f"unpickling it raised {type(error).__name__}: {error}"
            raise InputError(uncopyable("something that the learner uses", why)) from None
        require_unchanged(self.installed)
        return value


def _module_from(name: str, outline: Outline) -> ModuleType:
    """An empty module, which says what is wrong if it is asked for a global that it never gets."""
    unseen = {
        each: f"the learner used {name}.{each} by a way that cannot be seen in its code, so it was "
        f"not copied to the worker; write `import {name}` in the function that uses it"
        for each in outline.names
    }
    module = CopiedModule(name, {**unseen, **outline.uncopied})
    is_package = outline.folders is not None
    module.__package__ = name if is_package else (outline.imported_as or name).rpartition(".")[0]
    if outline.imported_as:
        module.__spec__ = _spec(outline.imported_as, outline.file, outline.folders)
    if outline.file:
        module.__file__ = outline.file
    if outline.folders is not None:
        module.__path__ = outline.folders
    return module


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
