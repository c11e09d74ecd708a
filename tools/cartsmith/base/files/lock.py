"""A lock between processes, which the system releases however its holder dies."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
    import time

    _PAUSE_SECONDS = 0.02

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        # Windows' own wait tries only once a second, and does not hear Ctrl-C.
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                break
            except OSError:
                time.sleep(_PAUSE_SECONDS)
        try:
            yield
        finally:
            # If the file is only closed, Windows may take its time to release the lock.
            msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    @contextmanager
    def _holding(descriptor: int) -> Iterator[None]:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits until no other thread or process holds `path`, an empty file that is left behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as stream, _holding(stream.fileno()):
        yield
