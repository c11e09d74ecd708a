"""Tells the user what a build is doing."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cartsmith.base.errors import Problem

REMINDER_SECONDS = 5.0


class Progress:
    """Safe to use from many threads. A quiet one prints nothing."""

    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._lock = threading.Lock()
        self._reported: set[Problem] = set()

    def say(self, line: str) -> None:
        if not self._quiet:
            with self._lock:
                # A legacy console may lack a letter of a file's name.
                encoding = sys.stdout.encoding or "utf-8"
                print(line.encode(encoding, "backslashreplace").decode(encoding), flush=True)

    def report(self, problems: Iterable[Problem]) -> None:
        """Prints each problem once, however many steps met it."""
        with self._lock:
            for problem in problems:
                if not self._quiet and problem not in self._reported:
                    self._reported.add(problem)
                    print(problem, file=sys.stderr, flush=True)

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
