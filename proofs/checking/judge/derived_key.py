"""A state key for a learner that has none: a digest of all the state that can be found.

That is the learner itself, its closures, the globals and the class attributes that its code can
name, and the global generators of `random` and NumPy. State in a file or inside a library is not
seen. So a derived key may lead a search to a game, which is then judged on its own, and never
vouches for a game that was not played.
"""

from __future__ import annotations

import functools
import hashlib
import pickle
import random
import sys
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

from clusterproof.proofs.checking.judge.learner_code import LearnerCode, attributes_of, contents
from clusterproof.spec.problem import Problem
from clusterproof.spec.support.user_code import MEMOISED

#: A larger state takes longer to read than a game takes to play again.
MAX_BYTES = 1 << 18
MAX_DEPTH = 1000
#: With one of these a class chooses what is pickled, and may leave state out.
_OWN_PICKLING = {"__getstate__", "__reduce__", "__reduce_ex__"}


class NoKey(Exception):
    """The learner's state cannot be read, or is too large."""


def derived_key(learner: object, code: LearnerCode, problem: Problem) -> bytes:
    """The key of this learner as it is now, among the learners on one problem. Raises `NoKey`."""
    digest, limit = _Digest(), sys.getrecursionlimit()
    try:
        # Under a limit that the learner has raised, a deep state would overflow the real stack.
        sys.setrecursionlimit(min(limit, MAX_DEPTH))
        shared = [namespace.get(name) for namespace, name in code.globals]
        state = learner, shared, list(map(attributes_of, code.classes))
        _StatePickler(digest, code, problem).dump(state)
        pickle.dump((random.getstate(), np.random.get_state()), digest)
    except Exception as error:  # pickling runs the user's code, and meets the user's objects
        raise NoKey from error
    finally:
        sys.setrecursionlimit(limit)
    return digest.hash.digest()


class _Digest:
    """A file that keeps only a hash of what is written, and refuses too much."""

    def __init__(self) -> None:
        self.hash, self._size = hashlib.blake2b(digest_size=16), 0

    def write(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > MAX_BYTES:
            raise NoKey
        self.hash.update(data)


def _named(*name: object) -> None:
    """Stands in the pickle for whatever has this name."""


class _StatePickler(pickle.Pickler):
    """Writes code as a name, with the state that it holds. The bytes are never loaded."""

    def __init__(self, file: _Digest, code: LearnerCode, problem: Problem) -> None:
        super().__init__(file)
        self._own_code, self._problem = set(map(id, code.code)), problem
        choosers = [each for each in code.classes if _OWN_PICKLING & vars(each).keys()]
        self._hiding = {each for each in code.classes if issubclass(each, tuple(choosers))}

    def reducer_override(self, item: Any) -> Any:
        """A third part is written after the item itself, so it may refer back to the item."""
        kind = type(item)
        if item is _named:
            return NotImplemented
        if item is self._problem:
            return _named, ()
        if kind in self._hiding or (issubclass(kind, np.ndarray) and item.nbytes > MAX_BYTES):
            raise NoKey
        if kind is FunctionType:
            return self._function(item)
        if issubclass(kind, type):
            # A class inside a function may be made anew for each learner.
            is_local = "<locals>" in item.__qualname__
            held = (attributes_of(item), item.__bases__) if is_local else None
            return _named, (item.__module__, item.__qualname__), held
        if issubclass(kind, ModuleType | MemberDescriptorType):
            return _named, (item.__name__,)
        if issubclass(kind, staticmethod | classmethod | MEMOISED):
            return _named, (item.__wrapped__,)
        if issubclass(kind, property):
            return _named, (item.fget, item.fset)
        if kind is functools.cached_property:
            return _named, (item.func,)
        return NotImplemented

    def _function(self, function: FunctionType) -> Any:
        code, held = function.__code__, None
        if id(code) in self._own_code or "<locals>" in code.co_qualname:
            defaults = function.__defaults__, function.__kwdefaults__
            held = list(contents(function.__closure__)), defaults, vars(function)
        return _named, (code.co_filename, hash(code)), held
