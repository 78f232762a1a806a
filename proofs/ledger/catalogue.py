"""Finding what the files of `proofs/theorems` declare, so that no table has to list them.

A file declares a value by holding it in a top-level variable of any name, alone or in a list.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

THEOREMS = "clusterproof.proofs.theorems"


def theorem_files() -> dict[str, Path]:
    """Each file, by its module's name. `pkgutil` would skip a folder that lacks `__init__.py`."""
    (root,) = map(Path, import_module(THEOREMS).__path__)
    files = {}
    for file in sorted(root.rglob("[!.]*.py")):
        name = ".".join([THEOREMS, *file.relative_to(root).with_suffix("").parts])
        files[name.removesuffix(".__init__")] = file
    return files


def declared(kind: type[T], *modules: str) -> list[T]:
    """The values of this type that the modules declare, each once. By default, all are read."""
    variables = [vars(import_module(name)).values() for name in modules or theorem_files()]
    found = (each for values in variables for each in _instances(kind, values))
    return list({id(each): each for each in found}.values())


def _instances(kind: type[T], values: Iterable[object]) -> Iterator[T]:
    for value in values:
        if isinstance(value, kind):
            yield value
        elif isinstance(value, list | tuple):
            yield from _instances(kind, value)
