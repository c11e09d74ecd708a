"""Replaces and removes files, which Windows refuses while another program has them open.

A virus scanner or another build lets go in a moment, so these wait a little. Elsewhere they are
plain `replace` and `unlink`.
"""

import errno
import glob
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

PATIENCE_SECONDS = 2.0
CAUSE = "it is open in another program (close it there), or is read-only"

_PAUSE_SECONDS = 0.02
# Windows' "access denied" and "sharing violation".
_REFUSALS = (5, 32)


def replace(new: Path, path: Path) -> None:
    def attempt() -> None:
        try:
            new.replace(path)
        except PermissionError as error:
            if not _may_be_open(error, path):
                raise
            _move_aside(path)
            new.replace(path)

    _patiently(attempt, path)


def remove(path: Path) -> None:
    """A file that is not there is no error."""
    _patiently(lambda: path.unlink(missing_ok=True), path)


def _move_aside(path: Path) -> None:
    """A loaded DLL cannot be replaced, but it can be renamed. `clean` knows the new name."""
    for earlier in path.parent.glob(f".{glob.escape(path.name)}.*-0.partial"):
        with suppress(OSError):
            earlier.unlink()
    with suppress(FileNotFoundError):
        path.rename(path.with_name(f".{path.name}.{time.time_ns()}-0.partial"))


def _patiently(attempt: Callable[[], None], path: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return attempt()
        except PermissionError as error:
            if not _may_be_open(error, path):
                raise
            if time.monotonic() >= deadline:
                raise PermissionError(errno.EACCES, CAUSE, str(path)) from error
        time.sleep(_PAUSE_SECONDS)


def _may_be_open(error: PermissionError, path: Path) -> bool:
    return getattr(error, "winerror", None) in _REFUSALS and not path.is_dir()
