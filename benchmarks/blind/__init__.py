"""Three sets of 40 wrong learners and 8 right ones, each by a model that saw only the user docs.

The engines were mended after they had been scored on `first`, and again after `second`. Nothing
has been changed to suit `third`.
"""

import importlib
import pkgutil


def learners(name, kind):
    """The set's `WRONG` or `RIGHT` learners."""
    package = importlib.import_module(f"{__name__}.{name}")
    names = (module.name for module in pkgutil.iter_modules(package.__path__))
    modules = (importlib.import_module(f"{package.__name__}.{each}") for each in names)
    return [learner for module in modules for learner in getattr(module, kind, ())]
