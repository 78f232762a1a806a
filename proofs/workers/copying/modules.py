"""Which modules are the user's own, and which of them a piece of code can reach."""

from __future__ import annotations

import dis
import importlib.machinery
import importlib.util
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType

from clusterproof.spec.support.user_code import nested

#: Code that uses one of these may import a module whose name it holds as a string.
_IMPORTS_BY_NAME = {"import_module", "__import__", "modules"}
#: A few modules here, such as the one with the build's settings, are not in `stdlib_module_names`.
_STANDARD = Path(dis.__file__).parent


def users_modules(packages: Collection[str]) -> dict[str, ModuleType]:
    """The loaded modules that are copied: those that are not installed, and these packages'."""
    loaded = {
        name: module
        for name, module in list(sys.modules.items())
        if issubclass(type(module), ModuleType) and _contents(module).get("__name__") == name
    }
    own = {name for name, module in loaded.items() if _is_users(name, module, packages)}
    # A folder without __init__.py has no code, but its modules cannot be found without it.
    folders = {name for name in loaded if _contents(loaded[name]).get("__file__") is None}
    own |= folders.intersection(parent for name in own for parent in lineage(name))
    return {name: loaded[name] for name in loaded if name in own}


def aliases(users: Mapping[str, ModuleType]) -> dict[str, str | None]:
    """The other names that these modules have in sys.modules, and the imports that are blocked."""
    names = {id(module): name for name, module in users.items()} | {id(None): None}
    return {
        alias: names[id(module)]
        for alias, module in list(sys.modules.items())
        if id(module) in names and alias not in users
    }


def _contents(module: ModuleType) -> dict[str, object]:
    # Unlike vars(), this does not wake a module that is loaded lazily.
    contents: dict[str, object] = object.__getattribute__(module, "__dict__")
    return contents


def _is_users(name: str, module: ModuleType, packages: Collection[str]) -> bool:
    contents, top = _contents(module), name.partition(".")[0]
    if name == "__main__":
        return True
    if isinstance(file := contents.get("__file__"), str):
        return is_users_source(name, file, packages)
    # It was made by hand. Libraries do that too, under their own package's name.
    return not contents.get("__spec__") and (top == name or _is_users_package(top, packages))


def _is_users_package(name: str, packages: Collection[str]) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None)
    return isinstance(file, str) and is_users_source(name, file, packages)


def is_users_source(name: str, file: str, packages: Collection[str] = ()) -> bool:
    """Whether the file is Python source that is neither installed nor part of this package."""
    top = name.partition(".")[0]
    if not file.endswith(".py") or top == "clusterproof" or top in sys.stdlib_module_names:
        return False
    if top in packages:
        return True
    if "site-packages" in file or "dist-packages" in file or Path(file).parent == _STANDARD:
        return False
    folders = Path(file).parents
    depth = name.count(".") + file.endswith("__init__.py")
    return depth >= len(folders) or not _holds_installed(folders[depth], top)


@cache
def _holds_installed(folder: Path, package: str) -> bool:
    """Whether pip has put the package in this folder, as `pip install --target` does."""
    records = (record.read_text("utf-8") for record in folder.glob("*.dist-info/RECORD"))
    starts = (f"{package}/", f"{package}.py,")
    return any(line.startswith(starts) for text in records for line in text.splitlines())


def lineage(name: str) -> list[str]:
    """a.b.c as a, a.b and a.b.c."""
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(1, len(parts) + 1)]


def names_in(code: CodeType) -> set[str]:
    """The globals and the attributes that the code mentions."""
    return {name for part in nested(code) for name in part.co_names}


def imports_in(code: CodeType, package: str | None) -> Iterator[str]:
    """The full names that the code may import when it runs. Not all need be modules."""
    for part in nested(code):
        names = list(_import_statements(part))
        if _IMPORTS_BY_NAME.intersection(part.co_names):
            names += (each for each in part.co_consts if isinstance(each, str))
        for name in names:
            with suppress(ImportError):  # a relative import that would fail for the user too
                name = importlib.util.resolve_name(name, package)
                if all(word.isidentifier() for word in name.split(".")):
                    yield from lineage(name)


def _import_statements(code: CodeType) -> Iterator[str]:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            # The two values before it are the number of dots, and the names after `import`.
            dots, members = steps[index - 2].argval, steps[index - 1].argval
            name = "." * dots + step.argval
            yield name
            yield from (f"{name}{'.' * bool(step.argval)}{member}" for member in members or ())


def find_unloaded(name: str) -> importlib.machinery.ModuleSpec | None:
    """Where the module would be imported from, found without running it or its packages."""
    parent, _, last = name.rpartition(".")
    if not parent:
        return importlib.util.find_spec(name)
    if parent in sys.modules:
        folders = getattr(sys.modules[parent], "__path__", None)
    else:
        above = find_unloaded(parent)
        folders = above and above.submodule_search_locations
    # Asking by the last word alone spares the finder from looking for the parent in sys.modules.
    return importlib.machinery.PathFinder.find_spec(last, list(folders)) if folders else None


class SourceLoader(importlib.machinery.SourceFileLoader):
    """Runs this text as the file's. Cached bytecode may be that of an edit a moment older."""

    def __init__(self, name: str, file: str, text: bytes) -> None:
        super().__init__(name, file)
        self._text = text

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self._text, self.path)
