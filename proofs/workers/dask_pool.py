"""The same jobs, on an existing Dask cluster.

Each Dask thread supervises a worker process of its own, so a learner that hangs or exits harms the
cluster no more than it harms a local run. Dask runs a job again if its machine is lost.
"""

from __future__ import annotations

import threading
import time
import uuid
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar

import clusterproof
from clusterproof.proofs.workers.supervisor import Job, Outcome, Worker
from clusterproof.spec.errors import InputError

T = TypeVar("T")

CONNECT_SECONDS = 5
#: How long to wait while the cluster has no worker at all.
EMPTY_SECONDS = 30

# On a Dask worker: the process that each pool has on each thread.
_processes: dict[tuple[str, int], Worker] = {}


def _run(pool: str, job: Job[T]) -> Outcome[T]:
    key = pool, threading.get_ident()
    if key not in _processes:
        _processes[key] = Worker()
    return _processes[key].run(job, cancelled=lambda: key not in _processes)


def _close(pool: str) -> None:
    for key in [key for key in list(_processes) if key[0] == pool]:
        _processes.pop(key).stop()


class DaskPool:
    """The workers of the scheduler at `address`, which need this version of clusterproof."""

    remote = True

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a scheduler needs Dask; install with the extra: .[dask]") from None
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address} ({error}); check the address, "
                "and that `dask scheduler` is running there"
            ) from None
        self._name, self._order = uuid.uuid4().hex, count()
        self._tasks: dict[Future[Any], Any] = {}
        self._closed = threading.Event()
        try:
            self.size = self._count_threads(address)
        except BaseException:
            self._client.close()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    def _count_threads(self, address: str) -> int:
        try:
            self._client.wait_for_workers(1, timeout=EMPTY_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers; start one") from None
        versions = self._client.get_versions(packages=["clusterproof"])["workers"]
        for worker, found in versions.items():
            if (theirs := found["packages"].get("clusterproof")) != clusterproof.__version__:
                raise InputError(
                    f"the Dask worker {worker} has clusterproof {theirs or 'missing'}; "
                    f"install {clusterproof.__version__} there"
                )
        return int(sum(self._client.nthreads().values()))

    def submit(self, job: Job[T]) -> Future[Outcome[T]]:
        future: Future[Outcome[T]] = Future()

        def finish(task: Any) -> None:
            try:
                outcome = task.result()
            except BaseException as error:  # Dask's cancellation is not an Exception
                outcome = _lost(f"{type(error).__name__}: {error}")
            self._settle(future, outcome)

        try:
            task = self._client.submit(
                _run, self._name, job, pure=False, priority=-next(self._order)
            )
        except Exception as error:
            future.set_result(_lost(f"{type(error).__name__}: {error}"))
        else:
            self._tasks[future] = task
            task.add_done_callback(finish)
        return future

    def _settle(self, future: Future[Any], outcome: Outcome[Any]) -> None:
        self._tasks.pop(future, None)
        with suppress(InvalidStateError):
            future.set_result(outcome)

    def _watch(self) -> None:
        """Dask would wait for ever for a new worker. Give up on a cluster that stays empty."""
        last_seen = time.monotonic()
        while not self._closed.wait(1):
            with suppress(Exception):
                if self._client.nthreads():
                    last_seen = time.monotonic()
            if time.monotonic() - last_seen > EMPTY_SECONDS:
                for future in list(self._tasks):
                    self._settle(future, _lost(f"no worker was left for {EMPTY_SECONDS} s"))

    def abandon(self, future: Future[Outcome[T]]) -> None:
        if task := self._tasks.pop(future, None):
            task.release()

    def close(self) -> None:
        self._closed.set()
        for future in list(self._tasks):
            self.abandon(future)
        with suppress(Exception):  # the cluster may be gone, and the results are in hand
            if self._client.status == "running":
                self._client.run(_close, self._name, on_error="ignore")
        self._client.close()


def _lost(why: str) -> Outcome[Any]:
    return Outcome(None, f"was lost by the Dask cluster ({why})")
