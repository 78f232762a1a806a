"""What a worker is doing, kept where its supervisor can read it after the worker is gone."""

from __future__ import annotations

import mmap
import os
import pickle
import struct
import tempfile
from typing import IO, Any, NamedTuple

SIZE = 1 << 26
_HEADER = struct.Struct("QQd?")  # a count of writes, where the notes end, the grace, and `warm`


class Pulse(NamedTuple):
    """What a supervisor can tell of a living worker. `writes` changes with each write."""

    writes: int
    grace: float
    warm: bool


def journal_file() -> IO[bytes]:
    """An empty file for a journal, which can be written to the end even if the disk fills up.

    A mapped page that finds no room on its disk would kill the process with SIGBUS.
    """
    if hasattr(os, "memfd_create"):
        file: IO[bytes] = open(os.memfd_create("journal"), "r+b")  # noqa: SIM115
        file.truncate(SIZE)
    else:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        file.write(bytes(SIZE))
        file.flush()
    return file


class Journal:
    """Notes in a memory-mapped file. Each write is also a sign of life."""

    def __init__(self) -> None:
        self._map = mmap.mmap(-1, SIZE)
        self._writes, self._end = 0, _HEADER.size
        #: Seconds of silence that the job expects from its next write on, beyond its patience.
        self.grace = 0.0
        #: Whether the user's code has been through a game here, and so has done its warming up.
        self.warm = False
        self.attached = False

    def attach(self, file: IO[bytes]) -> None:
        """Share the journal with whoever else has this file open."""
        self._map = mmap.mmap(file.fileno(), SIZE)
        self.attached = True

    def beat(self) -> None:
        """Show that the job is getting somewhere."""
        self._writes += 1
        _HEADER.pack_into(self._map, 0, self._writes, self._end, self.grace, self.warm)

    def note(self, item: object) -> int:
        """Append a note, unless the journal is full, and return the position after it."""
        data = pickle.dumps(item)
        if (end := self._end + len(data)) <= SIZE:
            self._map[self._end : end] = data
            self._end = end
        self.beat()
        return self._end

    def rewind(self, position: int = _HEADER.size) -> None:
        """Forget the notes after `position`, or all of them."""
        self._end = position
        self.beat()

    def pulse(self) -> Pulse:
        """The writer's signs of life, as of its last write."""
        writes, _, grace, warm = _HEADER.unpack_from(self._map)
        return Pulse(writes, grace, warm)

    def read(self) -> list[Any]:
        """The notes that the writer has kept."""
        end = _HEADER.unpack_from(self._map)[1]
        self._map.seek(_HEADER.size)
        notes = []
        while self._map.tell() < end:
            notes.append(pickle.load(self._map))
        return notes
