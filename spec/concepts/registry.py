"""The built-in concept classes, by the names that files and the command line use."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
from functools import cache

from clusterproof.spec import concepts, hardness
from clusterproof.spec.concepts.concept_class import ConceptClass, snake_case
from clusterproof.spec.concepts.stand_in import StandIn
from clusterproof.spec.hardness.keyed_families import Keyed


@cache
def built_in_classes() -> dict[str, type[ConceptClass]]:
    """Each concrete class in the two folders. A class is made again from its `parameters`."""
    names = (
        module.name
        for folder in (concepts, hardness)
        for module in pkgutil.walk_packages(folder.__path__, f"{folder.__name__}.")
    )
    return {
        snake_case(name): kind
        for module in map(importlib.import_module, names)
        for name, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, ConceptClass)
        and not inspect.isabstract(kind)
        and kind not in (StandIn, Keyed)
    }
