"""Quick copies of a learner. They may be unfaithful, so only the state key vouches for one."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from clusterproof.spec.partition import Partition
from clusterproof.spec.problem import Problem

_SHARED = (type, FunctionType, ModuleType, Problem, Partition, bytes)


def _shareable(value: object) -> bool:
    if type(value) in (tuple, frozenset):
        return all(type(item) is int or _shareable(item) for item in value)  # type: ignore[attr-defined]
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    return isinstance(value, _SHARED)


def forker(learner: Any) -> Callable[[], Any]:
    """A function that returns a copy of the learner as it is now. Either may raise anything."""
    if "__deepcopy__" in vars(type(learner)):
        frozen = learner.__deepcopy__({})
        return lambda: frozen.__deepcopy__({})
    shared: list[object] = []

    class Sharing(pickle.Pickler):
        def persistent_id(self, value: object) -> int | None:
            if not _shareable(value):
                return None
            shared.append(value)
            return len(shared) - 1

    class Restoring(pickle.Unpickler):
        persistent_load = staticmethod(shared.__getitem__)

    buffer = io.BytesIO()
    Sharing(buffer).dump(learner)
    data = buffer.getvalue()
    return lambda: Restoring(io.BytesIO(data)).load()
