"""Writing a file so that it is either whole or untouched."""

from __future__ import annotations

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from clusterproof.spec.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path`, or the file that it links to, with `data`. Missing folders are made."""
    try:
        final = destination(path)
        draft = final.with_name(f".{final.name[:50]}.{secrets.token_hex(4)}.tmp")
        final.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if final.exists():
                    draft.chmod(final.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes that lock `path` waiting, so that a look and a write are one step.

    The lock is on the folder, as the file may not exist yet and each write makes a new one.
    """
    with ExitStack() as held:
        try:
            folder = destination(path).parent
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            held.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        yield


def destination(path: Path) -> Path:
    """The file that a write would replace, refusing one that cannot or should not be."""
    final = Path(os.path.realpath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"cannot write {path}: it is a folder or a device; name a plain file")
    if os.path.islink(final):
        raise InputError(f"cannot write {path}: its links go round in a loop")
    # Renaming would replace a read-only file, which its owner marked to prevent just that.
    if os.path.exists(final) and not os.access(final, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    folder = next(each for each in final.parents if os.path.exists(each))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: {folder} is not a folder that can be written to")
    return final
