"""Spreads the pictures over the processor's cores, if they take long enough to gain by it."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cartsmith.base.cores import core_count

# Workers add about a quarter to the CPU time, so a shorter run stays in this process.
_SECONDS_WORTH_WORKERS = 2.0
# The first pictures are the slowest, so the pace is judged only after this long.
_SECONDS_TO_JUDGE = 0.1
_MAX_BATCH = 8
_MAX_PROCESSES = 8

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def in_parallel(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> Iterator[_Result]:
    """As `map`, with the results in order."""
    start = time.process_time()
    for done, job in enumerate(jobs, 1):
        yield work(job)
        spent, left = time.process_time() - start, len(jobs) - done
        if spent >= _SECONDS_TO_JUDGE and spent / done * left >= _SECONDS_WORTH_WORKERS:
            yield from _in_workers(work, jobs[done:])
            return


def _in_workers(work: Callable[[_Job], _Result], jobs: Sequence[_Job]) -> Iterator[_Result]:
    processes = min(core_count(), len(jobs), _MAX_PROCESSES)
    if processes < 2:
        yield from map(work, jobs)
        return

    import signal
    from concurrent.futures import ProcessPoolExecutor

    # On Ctrl-C the workers finish their files, and only this process reports it.
    quiet = signal.SIGINT, signal.SIG_IGN
    try:
        pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=quiet)
    except (NotImplementedError, OSError):  # some containers have no semaphores
        yield from map(work, jobs)
        return
    try:
        yield from pool.map(work, jobs, chunksize=min(len(jobs) // (4 * processes) + 1, _MAX_BATCH))
    finally:
        pool.shutdown(cancel_futures=True)
