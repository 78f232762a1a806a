"""Telling when a worker has hung, or holds too much memory."""

from __future__ import annotations

import time

from clusterproof.proofs.workers.crash_journal import Journal
from clusterproof.proofs.workers.process_tree import ProcessTree

MAX_MEMORY = 2 << 30
POLL_SECONDS = 0.05
#: A process that gets less than this share of a processor is waiting for something else. That
#: leaves room for a machine with 25 times as much work as it has cores.
IDLE_SHARE = 0.04


class Watchdog:
    """Times the silence since the journal's last write, less any wait for a busy processor.

    A job is allowed `patience` seconds and the grace that it asks for. It gets `warm_up` more
    until it says that its process is warm.
    """

    def __init__(self, tree: ProcessTree, journal: Journal, patience: float, warm_up: float):
        self._tree, self._journal = tree, journal
        self._patience, self._warm_up = patience, warm_up
        self._writes, self._silence = journal.pulse().writes, 0.0
        self._now, self._used = time.monotonic(), tree.processor_seconds()
        self._last_busy = self._now, self._used
        #: The seconds that the job was allowed, once it has been silent for longer.
        self.waited: float | None = None

    def trouble(self) -> str | None:
        """What the worker has done wrong, if anything, as a verb phrase."""
        if time.monotonic() - self._now < POLL_SECONDS:
            return None
        if self._tree.holds_more_than(MAX_MEMORY):
            return f"used more than {MAX_MEMORY >> 30} GiB of memory"
        pulse = self._journal.pulse()
        allowed = self._patience + pulse.grace + (0 if pulse.warm else self._warm_up)
        self._advance_clocks()
        # Before the first write the interpreter is still loading, and has run none of the job.
        if pulse.writes != self._writes or not pulse.writes:
            self._writes, self._silence = pulse.writes, 0.0
            self._last_busy = self._now, self._used
        if max(self._silence, self._idle_seconds(allowed)) <= allowed:
            return None
        self.waited = allowed
        return f"gave no answer in {allowed:.0f} s"

    def _advance_clocks(self) -> None:
        now, used = time.monotonic(), self._tree.processor_seconds()
        passed, worked = now - self._now, max(0.0, used - self._used)
        self._silence += passed if self._tree.asleep() else min(passed, worked)
        self._now, self._used = now, used

    def _idle_seconds(self, allowed: float) -> float:
        """How long next to no work has been done. This finds a deadlock whatever `asleep` says."""
        if self._used - self._last_busy[1] > IDLE_SHARE * allowed:
            self._last_busy = self._now, self._used
        return self._now - self._last_busy[0]
