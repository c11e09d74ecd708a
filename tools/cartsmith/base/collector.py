"""Keeps Python's garbage collector from adding a tenth to a short build."""

import atexit
import gc
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@cache
def collect_seldom() -> None:
    """Nearly all that a build makes is needed to its end, when the system frees it anyway."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
