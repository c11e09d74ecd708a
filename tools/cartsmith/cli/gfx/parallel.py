"""Spreads a long list of pictures over the processor's cores."""

import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cartsmith.base.cores import core_count

# Starting a process costs about as much as converting this many full-screen pictures.
_JOBS_WORTH_A_PROCESS = 24
_JOBS_AT_A_TIME = 8
_MAX_PROCESSES = 8

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def in_parallel(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> Iterator[_Result]:
    """As `map`, with the results in order."""
    processes = min(core_count(), len(jobs) // _JOBS_WORTH_A_PROCESS, _MAX_PROCESSES)
    if processes < 2:
        yield from map(work, jobs)
        return

    from concurrent.futures import ProcessPoolExecutor

    # On Ctrl-C the workers finish their files, and only this process reports it.
    quiet = signal.SIGINT, signal.SIG_IGN
    try:
        pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=quiet)
    except (NotImplementedError, OSError):  # some containers have no semaphores
        yield from map(work, jobs)
        return
    try:
        yield from pool.map(work, jobs, chunksize=_JOBS_AT_A_TIME)
    finally:
        pool.shutdown(cancel_futures=True)
