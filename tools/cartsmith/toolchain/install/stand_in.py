"""Says when to try GBDK again, while the SDCC in the user's cache stands in for it.

A file beside that SDCC counts the tries, so that a user with no network waits for few of them.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.toolchain.install import store
from cartsmith.toolchain.install.choice import is_offline
from cartsmith.toolchain.programs.installation import SDCC, Toolchain

_HOUR = 3600
# After no try, one, two, and more.
_WAITS = (0, 0, _HOUR, 24 * _HOUR)
# A wait must be over by then, so one process tries once and never changes toolchain midway.
STARTED = time.time()


def is_standing_in(toolchain: Toolchain) -> bool:
    """An SDCC on PATH is the user's own, and so is one that they installed by name."""
    return toolchain.programs.parent == store.folder(SDCC) and not _chosen_mark().exists()


def keep_sdcc() -> None:
    write_atomic(_chosen_mark(), "")


def is_retry_due() -> bool:
    # A try that cannot be noted would be made again by every build.
    if is_offline() or not os.access(_tries_file().parent, os.W_OK):
        return False
    count, last = _tries()
    has_clock_gone_back = last > time.time() + _HOUR
    return last + _WAITS[min(count, len(_WAITS) - 1)] < STARTED or has_clock_gone_back


def note_try() -> None:
    with suppress(CartsmithError):
        write_atomic(_tries_file(), f"{_tries()[0] + 1} {time.time()}")


def _tries() -> tuple[int, float]:
    """How many there were, and the time of the last."""
    try:
        count, last = _tries_file().read_bytes().split()
        return abs(int(count)), float(last)
    except (OSError, ValueError):
        return 0, 0.0


def _tries_file() -> Path:
    return store.folder("gbdk.tries")


def _chosen_mark() -> Path:
    return store.folder("sdcc.chosen")
