"""Runs `cartsmith watch` beside the window, passes its output on, and says how each build ended.

In a process of its own, a build takes no time from the game.
"""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Self, TextIO

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.cli.play import end_with_parent
from cartsmith.cli.shared.build_result import split_record
from cartsmith.emulator.game import Game

WATCH = (sys.executable, "-P", "-m", "cartsmith", "watch", "--send-results")


class Rebuilds:
    def __init__(self, command: Iterable[str], read_game: Callable[[], Game]) -> None:
        self.results: SimpleQueue[Game | str] = SimpleQueue()
        """For each build, its game, or else what went wrong."""
        self._read_game = read_game
        self._is_closing = False
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", end_with_parent.__file__, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            start_new_session=True,
        )
        for reader in (self._read_output, self._read_errors):
            threading.Thread(target=reader, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closing = True
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                text, result = split_record(line)
                self._pass_on(text, sys.stdout)
                if result and result.status:
                    self.results.put(_for_the_window(result.problems))
                elif result:
                    self._deliver_game()
        self._fail(Problem("`cartsmith watch` has stopped", hint="start `play --live` again"))

    def _read_errors(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                self._pass_on(line, sys.stderr)

    def _deliver_game(self) -> None:
        try:
            self.results.put(self._read_game())
        except CartsmithError as error:
            if isinstance(error.__cause__, FileNotFoundError):  # As after two quick saves.
                self._pass_on("The next build has removed the ROM already.\n", sys.stdout)
            else:
                self._fail(error)
        except OSError as error:
            self._fail(Problem(error.strerror or str(error), error.filename))

    def _fail(self, problem: CartsmithError | Problem) -> None:
        self._pass_on(f"{problem}\n", sys.stderr)
        self.results.put(str(problem))

    def _pass_on(self, line: str, stream: TextIO) -> None:
        if not self._is_closing:
            with suppress(OSError):  # The terminal may be gone.
                print(line, end="", file=stream, flush=True)


def _for_the_window(problems: Sequence[Problem]) -> str:
    """It has room for a few lines, so warnings show only if there is nothing else."""
    shown = [each for each in problems if not each.is_warning] or problems
    return "\n".join(map(str, shown)) or "The build failed. The terminal says why."
