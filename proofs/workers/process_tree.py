"""A process together with all that it has started, since a learner may work through children."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

import psutil

T = TypeVar("T")

#: Looking for new children reads the whole process table, so it is not done at every poll.
REFRESH_SECONDS = 0.25
CLEAN_UP_SECONDS = 1


class ProcessTree:
    """The process `pid`, its descendants, and any orphan in the process group that it leads."""

    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self._members = {self._root}
        self._refreshed = time.monotonic()

    def refresh(self) -> None:
        """Look for processes that have started, and forget those that have ended."""
        self._members = {member for member in self._members if member.is_running()}
        with suppress(psutil.Error):
            self._members.update(self._root.children(recursive=True))
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self._root.pid:
                    self._members.add(psutil.Process(pid))
        self._refreshed = time.monotonic()

    def _each(self, read: Callable[[psutil.Process], T]) -> Iterator[T]:
        if time.monotonic() - self._refreshed > REFRESH_SECONDS:
            self.refresh()
        for member in self._members:
            with suppress(psutil.Error):  # it has just ended
                yield read(member)

    def size(self) -> int:
        """How many members there are now."""
        self.refresh()
        return len(self._members)

    def processor_seconds(self) -> float:
        """The processor time used so far, with that of children that were waited for."""
        return sum(self._each(lambda member: sum(member.cpu_times()[:4])))

    def asleep(self) -> bool:
        """Whether no member wants a processor. On macOS even a sleeping process seems to."""
        return psutil.STATUS_RUNNING not in self._each(psutil.Process.status)

    def holds_more_than(self, limit: int) -> bool:
        """Whether the members hold more than `limit` bytes of memory between them."""
        if sum(self._each(lambda member: member.memory_info().rss)) <= limit:
            return False
        # Forked children share pages, which the quick sum above counts once for each of them.
        return sum(self._each(_share_of_memory)) > limit

    def ended(self) -> bool:
        """Whether the process itself has ended, whatever its children do."""
        return self._root.status() == psutil.STATUS_ZOMBIE

    def kill(self) -> None:
        """Kill every member, even one that has left the process group."""
        self.refresh()
        # Two kinds of member have work to do once the others have gone. The root collects its
        # child, and the tracker of `multiprocessing` removes their semaphores.
        trackers = set(filter(_is_tracker, self._members))
        with suppress(psutil.Error):
            children = self._root.children()
            _kill_each(self._members - trackers - {self._root})
            _wait_while(lambda: any(map(_is_tracker, trackers)) or self._has_any(children))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._root.pid, signal.SIGKILL)
        _kill_each(self._members)

    def _has_any(self, children: Iterable[psutil.Process]) -> bool:
        """Whether one of these is still the root's child, alive or not yet collected."""
        with suppress(psutil.Error):
            return any(child.ppid() == self._root.pid for child in children)
        return False


def _wait_while(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + CLEAN_UP_SECONDS
    while condition() and time.monotonic() < deadline:
        time.sleep(0.002)


def _is_tracker(member: psutil.Process) -> bool:
    """False, too, once the process has ended."""
    with suppress(psutil.Error):
        return any("resource_tracker import main" in word for word in member.cmdline())
    return False


def _kill_each(members: Iterable[psutil.Process]) -> None:
    for member in members:
        with suppress(psutil.Error):  # it has just ended
            member.kill()


def _share_of_memory(member: psutil.Process) -> int:
    # Only Linux tells a process's share of the pages that it has in common with others.
    memory = member.memory_full_info() if psutil.LINUX else member.memory_info()
    return int(getattr(memory, "pss", memory.rss))


def processor_time() -> float:
    """As `time.process_time`, with the time of this process's children."""
    own = psutil.Process()
    seconds = time.process_time() + sum(os.times()[2:4])
    for child in own.children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:4])
    return seconds
