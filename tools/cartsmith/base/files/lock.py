"""A lock between processes, which the system releases however its holder dies."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_FLAGS = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)

if sys.platform == "win32":
    import msvcrt
    import time

    _PAUSE_SECONDS = 0.02
    # No one else can read a byte that is locked, so this one lies far beyond the file's end.
    _LOCKED_BYTE = 1 << 30

    def _set(descriptor: int, mode: int) -> None:
        os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
        msvcrt.locking(descriptor, mode, 1)
        os.lseek(descriptor, 0, os.SEEK_SET)

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        # Windows' own wait tries only once a second, and does not hear Ctrl-C.
        while True:
            try:
                _set(descriptor, msvcrt.LK_NBLCK)
                break
            except OSError:
                time.sleep(_PAUSE_SECONDS)
        try:
            yield
        finally:
            # If the file is only closed, Windows may take its time to release the lock.
            _set(descriptor, msvcrt.LK_UNLCK)

else:
    import fcntl

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def locked(path: Path | str) -> Iterator[int]:
    """Waits until no other thread or process holds the file, which is made and left behind.

    Gives its descriptor, for reading and writing.
    """
    try:
        descriptor = os.open(path, _FLAGS, 0o666)
    except FileNotFoundError:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, _FLAGS, 0o666)
    try:
        with _holding(descriptor):
            yield descriptor
    finally:
        os.close(descriptor)
