"""The worker process, and what a job can ask of it."""

from __future__ import annotations

import os
import pickle
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NoReturn

from clusterproof.proofs.workers.crash_journal import Journal
from clusterproof.spec.errors import InputError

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
    try:
        while True:
            _supervisor.send(_attempt(_supervisor.recv_bytes()))
    finally:
        # Take along any thread or process that the user's code left running.
        os.killpg(0, signal.SIGKILL)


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
