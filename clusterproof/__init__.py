"""Specify, prove and fuzz interactive clustering algorithms.

Each public name is imported when it is first used, so importing the package costs nothing.
`__init__.pyi` lists the names, both for type checkers and for `__getattr__` below.
"""

__version__ = "0.1.0"

_HOMES: dict[str, str] = {}


def _homes() -> dict[str, str]:
    """Each public name, and the module that it comes from. The stub is read once."""
    import ast
    import pathlib

    if not _HOMES:
        stub = ast.parse(pathlib.Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
        imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
        _HOMES.update({alias.name: str(node.module) for node in imports for alias in node.names})
    return _HOMES


def __getattr__(name: str) -> object:
    import importlib

    homes = _homes()
    if name == "__all__":
        return list(homes)
    if name not in homes:
        raise AttributeError(f"module 'clusterproof' has no attribute {name!r}")
    if homes[name] == __name__:
        return importlib.import_module(f"{__name__}.{name}")
    return globals().setdefault(name, getattr(importlib.import_module(homes[name]), name))


def __dir__() -> list[str]:
    return [*_homes(), "__version__"]
