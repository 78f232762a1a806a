"""The worker process, and what a job can ask of it.

The process that the supervisor starts runs no job itself. It forks a child that does, so a job
that needs a clean process gets one without waiting for Python and NumPy to load again.
"""

from __future__ import annotations

import mmap
import os
import pickle
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NoReturn

from clusterproof.proofs.workers.crash_journal import Journal
from clusterproof.spec.errors import InputError

#: The message that asks for the next job to be run by a new child.
START_AFRESH = b""

#: The running job's journal. Outside a worker nobody reads it.
journal = Journal()
_supervisor: Connection | None = None


def keep(value: object) -> None:
    """Hand over a partial result, which stands if the job never returns."""
    if _supervisor is not None:
        _supervisor.send(("kept", value))


def refuse_job(message: str) -> NoReturn:
    """End the job as bad input. Unlike an exception, this is nothing that a learner can catch."""
    if _supervisor is None:
        raise InputError(message)
    _supervisor.send(("refused", message))
    os._exit(0)


def serve(connection_fd: int, journal_fd: int) -> None:
    """Run jobs until the supervisor hangs up."""
    global _supervisor
    _supervisor = Connection(connection_fd)
    os.set_inheritable(connection_fd, False)
    with open(journal_fd, "r+b") as file:
        journal.attach(file)
    # No exit status can say that a child left on request, since a learner may exit with any.
    was_asked = mmap.mmap(-1, 1)
    try:
        while True:
            was_asked[0] = False
            if not (child := os.fork()):
                while (payload := _supervisor.recv_bytes()) != START_AFRESH:
                    _supervisor.send(_attempt(payload))
                was_asked[0] = True
                os._exit(0)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            if not was_asked[0]:
                _end_with(status)
    finally:
        # Take along any thread or process that the user's code left running.
        os.killpg(0, signal.SIGKILL)


def _end_with(status: int) -> NoReturn:
    """End as the child did, so that the supervisor can tell how that was."""
    if status < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)


def _attempt(payload: bytes) -> tuple[str, object]:
    journal.grace = 0
    journal.rewind()
    try:
        job: Callable[[], object] = pickle.loads(payload)
        return "done", job()
    except InputError as error:
        return "refused", str(error)
    except SystemExit as error:
        return "failed", f"called sys.exit({error.code!r})"
    except MemoryError:
        return "failed", "ran out of memory"
    except BaseException:
        return "failed", f"was stopped by an exception\n{traceback.format_exc()}"
