"""Work that runs at once."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use, which a container can limit."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def on_another_core(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Gives a function that waits for the result. concurrent.futures is too slow to import."""
    results, errors = list[Result](), list[Exception]()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:
            errors.append(error)

    def result() -> Result:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield result
    finally:
        thread.join()
