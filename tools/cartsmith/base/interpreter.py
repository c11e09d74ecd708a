"""Changes two of Python's defaults that slow a short build down."""

import atexit
import gc
import sys
from functools import cache

_OBJECTS_BETWEEN_COLLECTIONS = 500_000
_THREAD_TURN_SECONDS = 0.0005


@cache
def tune_for_builds() -> None:
    # Nearly all that a build makes is needed to its end, when the system frees it anyway.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # After each wait for a file or a compiler, a thread waits out the turn of a busy one.
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
