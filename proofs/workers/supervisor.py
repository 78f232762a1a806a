"""One worker process, watched from outside."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Pipe
from typing import Any, Generic, TypeVar

import psutil

from clusterproof.proofs.workers.crash_journal import Journal, journal_file
from clusterproof.proofs.workers.process_tree import ProcessTree
from clusterproof.proofs.workers.watchdog import POLL_SECONDS, Watchdog
from clusterproof.proofs.workers.worker_main import START_AFRESH
from clusterproof.spec.errors import InputError

T = TypeVar("T", covariant=True)

_BOOT = (
    "import sys; sys.path[:] = sys.argv[3:]\n"
    "import clusterproof.proofs.checking.campaign\n"  # loaded once, for all the children
    "from clusterproof.proofs.workers.worker_main import serve; serve(*map(int, sys.argv[1:3]))"
)
# A supervisor that is killed outright cannot end its worker, and nor can a worker that is stuck in
# native code. This shell waits for the supervisor's end of a pipe to close, and then ends it.
_UNDERTAKER = 'read -r line; kill -s KILL -- "-$0"; rm -rf "$1"'
#: A worker is a process that forks, and the child that runs its jobs.
OWN_PROCESSES = 2
# One thread each leaves the cores to the workers.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Job(Generic[T]):
    """A picklable call that depends on nothing but its arguments, so any worker can run it.

    It is killed after `patience` seconds without a write to the journal, or `warm_up` more in a
    process that is not yet warm. Time spent waiting for a busy processor does not count. A `fresh`
    job gets a process that has run nothing else. Sets iterate alike in all jobs with the same
    `hash_seed`.
    """

    call: Callable[[], T]
    patience: float = 120
    fresh: bool = False
    hash_seed: int = 0
    warm_up: float = 0


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """A job's value. If it failed: what it last kept, what happened to it, and its journal.

    `refusal` is the message of the `InputError` that it raised, if that is how it failed, and
    `waited` the seconds of silence after which it was killed, if that is.
    """

    value: T | None
    failure: str | None = None
    notes: tuple[Any, ...] = ()
    refusal: str | None = None
    waited: float | None = None


class Worker:
    """A process with no terminal, in a group of its own. It is replaced when a job breaks it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._journal = Journal()
        self._lock = threading.Lock()
        self._used, self._hash_seed = False, 0

    def start(self) -> subprocess.Popen[bytes]:
        """Start the process, unless it is running. It loads while the caller goes on."""
        with self._lock:
            if self._process is None:
                try:
                    self._process = self._launch()
                except OSError as error:
                    raise InputError(
                        f"cannot start a worker process: {error}. If the temporary disk is full, "
                        "make room or set TMPDIR to a folder on another"
                    ) from None
                self._used = False
            return self._process

    def _launch(self) -> subprocess.Popen[bytes]:
        # Hypothesis writes caches even with no database. They stay out of the user's folders.
        self._scratch = tempfile.TemporaryDirectory(prefix="clusterproof-")
        own = {
            "PYTHONHASHSEED": str(self._hash_seed),
            "HYPOTHESIS_STORAGE_DIRECTORY": self._scratch.name,
        }
        self._connection, theirs = Pipe()
        with theirs, journal_file() as file:
            self._journal.attach(file)
            fds = theirs.fileno(), file.fileno()
            process = _detached(
                [sys.executable, "-c", _BOOT, *map(str, fds), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                pass_fds=fds,
                env=os.environ | _ENVIRONMENT | own,
            )
        self._tree = ProcessTree(process.pid)
        self._undertaker = _detached(
            ["/bin/sh", "-c", _UNDERTAKER, str(process.pid), self._scratch.name],
            stdin=subprocess.PIPE,
        )
        return process

    def stop(self) -> None:
        """Kill the process and all that it started."""
        with self._lock:
            if self._process is not None:
                self._tree.kill()
                with self._undertaker:
                    self._undertaker.kill()
                self._process.wait()
                self._process = None
                self._scratch.cleanup()

    def run(self, job: Job[T], cancelled: Callable[[], bool] = lambda: False) -> Outcome[T]:
        """Run the job to its end, or until it misbehaves or is `cancelled()`."""
        payload = pickle.dumps(job.call)
        if job.hash_seed != self._hash_seed or (job.fresh and self._has_strays()):
            self.stop()
            self._hash_seed = job.hash_seed
        process, kept, waited = self.start(), None, None
        try:
            if job.fresh and self._used:
                self._connection.send_bytes(START_AFRESH)
            self._used = True
            self._connection.send_bytes(payload)
            watchdog = Watchdog(self._tree, self._journal, job.patience, job.warm_up)
            while not (failure := "was cancelled" if cancelled() else self._trouble(watchdog)):
                if self._connection.poll(POLL_SECONDS):
                    kind, value = self._connection.recv()
                    if kind == "done":
                        return Outcome(value)
                    if kind == "refused":
                        self.stop()
                        return Outcome(None, f"was refused: {value}", refusal=value)
                    if kind == "failed":
                        failure = value
                        break
                    kept = value
            waited = watchdog.waited
        except (EOFError, OSError, psutil.NoSuchProcess):
            self.stop()
            code = process.returncode
            how = f"signal {signal.Signals(-code).name}" if code < 0 else f"exit status {code}"
            failure = f"ended its process ({how})"
        self.stop()
        return Outcome(kept, failure, tuple(self._journal.read()), waited=waited)

    def is_running_with(self, hash_seed: int) -> bool:
        """Whether a job with this hash seed can start at once."""
        return self._process is not None and self._hash_seed == hash_seed

    def _has_strays(self) -> bool:
        """Whether the last jobs left processes behind, which only a full restart would end."""
        return self._process is not None and self._used and self._tree.size() > OWN_PROCESSES

    def _trouble(self, watchdog: Watchdog) -> str | None:
        # A child of the worker may hold the connection open after the worker has gone.
        if self._tree.ended() and not self._connection.poll():
            raise EOFError
        return watchdog.trouble()


def _detached(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    """A process that neither writes to the user's terminal nor gets its signals."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdout=quiet, stderr=quiet, start_new_session=True, **options)
