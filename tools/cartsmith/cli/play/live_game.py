"""What `play --live` and `--record` do in each turn of their loop. It knows no window or clock."""

import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError, Problem, display_path, report
from cartsmith.emulator.play.banner import Banner
from cartsmith.emulator.play.playthrough import Cartridge, Playthrough
from cartsmith.emulator.recording import MAX_FRAMES, Held, Recording, write_recording


class LiveGame:
    def __init__(self, cartridge: Cartridge | None) -> None:
        self.playthrough = Playthrough(cartridge) if cartridge else None
        """None until a build succeeds."""
        self.is_paused = False
        self._error = ""
        self._crash = ""

    @property
    def is_replaying(self) -> bool:
        return bool(self.playthrough and self.playthrough.behind and not self._crash)

    @property
    def banner(self) -> Banner | None:
        if problem := self._error or self._crash:
            return Banner(problem, is_error=True)
        if not (game := self.playthrough):
            return Banner("Building")
        if game.behind:
            return Banner(f"Replaying: {game.console.frame / game.frames:.0%}")
        if game.frames >= MAX_FRAMES:
            return Banner("A recording ends after a day. R starts afresh.")
        return None

    @property
    def title(self) -> str:
        if not (game := self.playthrough):
            return "PyBoy"
        # Not in a banner, which would hide a part of the frame that is being looked at.
        paused = f", paused at frame {game.frames}" if self.is_paused else ""
        return f"PyBoy: {game.cartridge.path.name}{paused}"

    def take(self, result: Cartridge | str) -> None:
        """Takes a build's cartridge, or its error, which the terminal has shown already."""
        if isinstance(result, str):
            self._error = result
            return
        self._error = ""
        try:
            if self.playthrough is None:
                self.playthrough = Playthrough(result)
            elif result != self.playthrough.cartridge:
                self.playthrough.swap(result)
                self._crash = ""
        except CartsmithError as error:
            self._error = _reported(error)
        except OSError as error:
            self._error = _reported(Problem(error.strerror or str(error), error.filename))

    def start_afresh(self) -> None:
        if self.playthrough:
            self.playthrough.start_afresh()
            self.is_paused, self._crash = False, ""
            say("Started afresh.")

    def replay(self, frames: int) -> None:
        if (game := self.playthrough) and self.is_replaying:
            try:
                game.catch_up(frames)
            except CartsmithError as error:
                self._crash = _reported(error)
            if not game.behind:
                say(f"Replayed {display_path(game.cartridge.path)} to frame {game.frames}.")

    def play(self, held: Held) -> NDArray[np.int16] | None:
        """Runs one frame if the game is under way, and returns its sound."""
        game = self.playthrough
        if game is None or game.behind or game.frames >= MAX_FRAMES:
            return None
        try:
            return None if self.is_paused else game.play(held)
        except CartsmithError as error:
            self._crash = _reported(error)
            return None


def save_recording(path: Path | str, recording: Recording) -> None:
    """A game that was played is not lost, even if `path` cannot be written by now."""
    try:
        write_recording(path, recording)
    except (CartsmithError, OSError) as error:
        handle, spare = tempfile.mkstemp(".txt", "cartsmith-recording-")
        os.close(handle)
        write_recording(spare, recording)
        if isinstance(error, OSError):
            error = CartsmithError(f"cannot write it: {error.strerror}", file=path)
        hint = f"the recording is in {spare} instead"
        raise CartsmithError([replace(error.problems[0], hint=hint)]) from None


def _reported(problem: CartsmithError | Problem) -> str:
    report(problem)
    return str(problem)


def say(line: str) -> None:
    """In one write, since a thread prints too. A closed terminal must not cost the recording."""
    with suppress(OSError):
        sys.stdout.write(f"{line}\n")
        sys.stdout.flush()
