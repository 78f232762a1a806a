"""The numbers that a learner's author wrote down, so that cases can be built around them."""

from __future__ import annotations

import inspect
import types
from collections.abc import Iterator

#: Smaller numbers are met anyway, and larger ones would make every game slow.
WORTH_TRYING = range(9, 2**1024)
#: The walk through the learner's code stops after so many objects, and so many items of a tuple.
MAX_OBJECTS, MAX_ITEMS = 5000, 20


def constants_in(factory: object) -> list[int]:
    """The integers above 8 in the learner's code and in what that code names.

    A limit, a modulus or a block size that the author wrote down is where a bug would hide.
    """
    module = getattr(getattr(factory, "func", factory), "__module__", None)
    found: set[int] = set()
    seen: dict[int, object] = {}
    pending = [factory]
    while pending and len(seen) < MAX_OBJECTS:
        item = pending.pop()
        if type(item) is int:
            found.add(abs(item))
        elif type(item) is float and 0 < abs(item) < 1e300:
            # A tolerance such as 1e-9 stands for its reciprocal.
            found.add(round(max(abs(item), 1 / max(abs(item), 1e-300))))
        elif id(item) not in seen:
            seen[id(item)] = item
            pending += _parts(item, module)
    return sorted(value for value in found if value in WORTH_TRYING)


def _parts(item: object, module: str | None) -> Iterator[object]:
    if isinstance(item, tuple):
        yield from item[:MAX_ITEMS]
    elif isinstance(item, types.CodeType):
        yield from item.co_consts
    elif isinstance(item, type) and item.__module__ == module:
        yield from (value for name, value in vars(item).items() if name != "__firstlineno__")
        yield from item.__bases__
    elif isinstance(item, types.FunctionType) and item.__module__ == module:
        yield from (item.__code__, item.__defaults__)
        try:
            named = inspect.getclosurevars(item)
        except ValueError:  # an empty cell
            return
        yield from (*named.nonlocals.values(), *named.globals.values())
    elif isinstance(item, staticmethod | classmethod):
        yield item.__func__
