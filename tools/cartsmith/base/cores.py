"""How much work can run at once."""

import os


def core_count() -> int:
    """The cores that this process may use, which a container can limit."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
