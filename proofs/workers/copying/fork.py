"""Calling something on the objects in this process, without letting it change them."""

from __future__ import annotations

import math
import os
import signal
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import NoReturn, TypeVar

T = TypeVar("T")


def in_fork(call: Callable[[], T], seconds: float) -> T | None:
    """The call's value in a fork of this process, which leaves the caller's objects as they were.

    A fork of a process with threads may hang or crash, and then the answer is None.
    """
    ours, theirs = Pipe(duplex=False)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child == 0:
        _answer(call, theirs, seconds)
    theirs.close()
    try:
        with ours, suppress(EOFError):
            value: T | None = ours.recv() if ours.poll(seconds) else None
            return value
        return None
    finally:
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(child, signal.SIGKILL)
        with suppress(ChildProcessError):  # the caller may have its children reaped for it
            os.waitpid(child, 0)


def _answer(call: Callable[[], object], parent: Connection, seconds: float) -> NoReturn:
    try:
        os.setsid()
        # The alarm ends the fork even if its parent has been killed meanwhile.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(seconds) + 1)
        with open(os.devnull, "w+", encoding="utf-8") as nowhere:
            for stream in (0, 1, 2):
                os.dup2(nowhere.fileno(), stream)
            with redirect_stdout(nowhere), redirect_stderr(nowhere):
                parent.send(call())
    finally:
        os._exit(0)
