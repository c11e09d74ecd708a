"""Tells the user what a build is doing."""

import os
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

from cartsmith.base.errors import Problem, Severity, unsilenced
from cartsmith.engine.state.last_build import Closing

REMINDER_SECONDS = 5.0


class Progress:
    """Safe to use from many threads. A quiet one prints nothing."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.quiet = quiet
        # cart.yaml's `silence`, once that is read.
        self.silence: Collection[str] = ()
        # The text of each warning that was reported, also while quiet.
        self.warnings: set[str] = set()
        self._lock = threading.RLock()
        self._stdout, self._stderr = sys.stdout, sys.stderr
        self._printed: set[str] = set()
        # By title: when each step began, and when to mention it again.
        self._running: dict[str, tuple[float, float]] = {}
        self._reminding_in: int | None = None

    def say(self, line: str) -> None:
        if not self.quiet:
            with self._lock:
                _write(line, sys.stdout, self._stdout)

    def report(self, problems: Iterable[Problem]) -> None:
        """Prints each problem once, however many steps met it."""
        with self._lock:
            for problem in self.unsilenced(problems):
                if problem.is_warning:
                    self.warnings.add(str(problem))
                if not self.quiet and self.is_new(problem):
                    self._printed.add(str(problem))
                    _write(str(problem), sys.stderr, self._stderr)

    def close(self, closing: Closing) -> None:
        if closing.warnings and not self.quiet:
            _write(closing.warnings, sys.stderr, self._stderr)
        self.say(closing.lines)

    def is_new(self, problem: Problem) -> bool:
        return str(problem) not in self._printed

    def unsilenced(self, problems: Iterable[Problem]) -> list[Problem]:
        """An error that gets this far has stopped its step, so it is always shown."""
        return [
            each
            for each in problems
            if each.severity is Severity.ERROR or unsilenced([each], self.silence)
        ]

    @contextmanager
    def running(self, title: str) -> Iterator[None]:
        """Announces a step, and again every few seconds for as long as it runs."""
        self.say(title)
        started = time.monotonic()
        with self._lock:
            self._running[title] = started, started + REMINDER_SECONDS
            if self._reminding_in != os.getpid():  # A forked worker has none of our threads.
                self._reminding_in = os.getpid()
                threading.Thread(target=self._remind, daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._running.pop(title, None)

    def _remind(self) -> None:
        """One thread serves all steps, and ends when it finds none."""
        while True:
            with self._lock:
                if not self._running:
                    self._reminding_in = None
                    return
                now = time.monotonic()
                for title, (started, due) in self._running.items():
                    if now >= due:
                        self.say(f"{title} (still running, {now - started:.0f} s)")
                        self._running[title] = started, now + REMINDER_SECONDS
                soonest = min(due for _, due in self._running.values())
            time.sleep(soonest - now)


def _write(line: str, current: TextIO, original: TextIO) -> None:
    # While a task's Python action runs, doit swaps the streams of every thread for its own, which
    # capture that task's output and have no encoding.
    stream = current if hasattr(current, "encoding") else original
    # A legacy console may lack a letter of a file's name.
    encoding = stream.encoding or "utf-8"
    stream.write(line.encode(encoding, "backslashreplace").decode(encoding) + "\n")
    stream.flush()
