"""Tells the user what a build is doing."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from cartsmith.base.errors import Problem

REMINDER_SECONDS = 5.0


class Progress:
    """Safe to use from many threads. A quiet one prints nothing."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.quiet = quiet
        self._lock = threading.Lock()
        self._stdout, self._stderr = sys.stdout, sys.stderr
        self._reported: set[Problem] = set()

    def say(self, line: str) -> None:
        if not self.quiet:
            with self._lock:
                _write(line, sys.stdout, self._stdout)

    def report(self, problems: Iterable[Problem]) -> None:
        """Prints each problem once, however many steps met it."""
        with self._lock:
            for problem in problems:
                if not self.quiet and problem not in self._reported:
                    self._reported.add(problem)
                    _write(str(problem), sys.stderr, self._stderr)

    @contextmanager
    def running(self, title: str) -> Iterator[None]:
        """Announces a step, and again every few seconds for as long as it runs."""
        started, finished = time.monotonic(), threading.Event()

        def remind() -> None:
            while not finished.wait(REMINDER_SECONDS):
                self.say(f"{title} (still running, {time.monotonic() - started:.0f} s)")

        self.say(title)
        reminder = threading.Thread(target=remind, daemon=True)
        reminder.start()
        try:
            yield
        finally:
            finished.set()
            reminder.join()


def _write(line: str, current: TextIO, original: TextIO) -> None:
    # While a task's Python action runs, doit swaps the streams of every thread for its own, which
    # capture that task's output and have no encoding.
    stream = current if hasattr(current, "encoding") else original
    # A legacy console may lack a letter of a file's name.
    encoding = stream.encoding or "utf-8"
    stream.write(line.encode(encoding, "backslashreplace").decode(encoding) + "\n")
    stream.flush()
