"""Running independent jobs side by side."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol, TypeVar

from clusterproof.proofs.workers.dask_pool import DaskPool
from clusterproof.proofs.workers.supervisor import Job, Outcome, Worker
from clusterproof.spec.errors import InputError, TooLarge, whole

T = TypeVar("T")

MAX_JOBS = 256


class Pool(Protocol):
    """Somewhere to run jobs, `size` at a time. A failure is an outcome, not an exception."""

    size: int
    #: Whether the workers may lack this machine's files.
    remote: bool

    def submit(self, job: Job[T]) -> Future[Outcome[T]]:
        """Queue a job. Jobs start in the order given."""

    def abandon(self, future: Future[Outcome[T]]) -> None:
        """Stop a job that is no longer wanted, whether or not it has started."""

    def close(self) -> None:
        """End every job and every worker."""


class LocalPool:
    """Worker processes on this machine."""

    remote = False

    def __init__(self, size: int) -> None:
        self.size = size
        self._workers = [Worker() for _ in range(size)]
        #: There is one for each thread that has no job. The last was used most recently.
        self._idle, self._lock = list(self._workers), threading.Lock()
        self._threads = ThreadPoolExecutor(size)
        self._unwanted: dict[object, threading.Event] = {}
        try:
            for worker in self._workers[-2:]:
                worker.start()
        except BaseException:
            self.close()
            raise

    def submit(self, job: Job[T]) -> Future[Outcome[T]]:
        unwanted = threading.Event()
        future = self._threads.submit(self._run, job, unwanted)
        self._unwanted[future] = unwanted
        future.add_done_callback(self._unwanted.pop)
        return future

    def _run(self, job: Job[T], unwanted: threading.Event) -> Outcome[T]:
        with self._lock:  # a worker with another hash seed would have to start again
            worker = max(self._idle[::-1], key=lambda each: each.is_running_with(job.hash_seed))
            self._idle.remove(worker)
        try:
            return worker.run(job, unwanted.is_set)
        finally:
            with self._lock:
                self._idle.append(worker)

    def abandon(self, future: Future[Outcome[T]]) -> None:
        if not future.cancel() and (unwanted := self._unwanted.get(future)):
            unwanted.set()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for unwanted in list(self._unwanted.values()):
            unwanted.set()
        self._threads.shutdown()
        for worker in self._workers:
            worker.stop()


@contextmanager
def open_pool(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """`jobs` local workers, by default one a core up to 8, or the Dask cluster at `scheduler`."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool: Pool
    if scheduler is None:
        if (size := min(cores or 1, 8) if jobs is None else whole("jobs", jobs)) > MAX_JOBS:
            raise TooLarge(f"jobs may be at most {MAX_JOBS}; use a scheduler for more")
        pool = LocalPool(size)
    elif jobs is None:
        pool = DaskPool(scheduler)
    else:
        raise InputError("give jobs or scheduler, not both: a cluster's workers are all used")
    try:
        yield pool
    finally:
        pool.close()


def local_pool(pool: Pool) -> AbstractContextManager[Pool]:
    """The pool itself if it is on this machine, and otherwise one worker that is."""
    return open_pool(1) if pool.remote else nullcontext(pool)
