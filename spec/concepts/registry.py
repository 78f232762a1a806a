"""The built-in concept classes, by the names that files and the command line use."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from functools import cache
from types import ModuleType

from clusterproof.spec import concepts, hardness
from clusterproof.spec.concepts.concept_class import ConceptClass, snake_case


@cache
def modules_in(package: ModuleType) -> list[ModuleType]:
    """Import every module of the package, at any depth."""
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(module.name) for module in found]


@cache
def built_in_classes() -> dict[str, type[ConceptClass]]:
    """Each concrete class in the two folders that can be made again from its `parameters`."""
    return {
        snake_case(name): kind
        for module in (*modules_in(concepts), *modules_in(hardness))
        for name, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, ConceptClass)
        and not inspect.isabstract(kind)
        and kind.remade_from_parameters
    }
