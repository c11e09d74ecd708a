"""What `play` does in each turn of its window's loop. It knows no window and no clock."""

import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError, Problem, display_path, report
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.banner import Banner
from cartsmith.emulator.play.battery import Battery
from cartsmith.emulator.play.playthrough import Playthrough
from cartsmith.emulator.recording import MAX_FRAMES, Held, Recording, write_recording
from cartsmith.emulator.watchdog.faults import HardwareFault

# The band hides a part of the game, so a fault that the game outlives shows for ten seconds.
FAULT_FRAMES = 600


class LiveGame:
    """With `keeps_save`, what the game saves goes into its `.sav` file at once.

    `inputs` are played first, before the player takes over.
    """

    def __init__(
        self, game: Game | None, *, keeps_save: bool = False, inputs: Recording | None = None
    ) -> None:
        self._inputs = inputs
        self.playthrough: Playthrough | None = None
        """None until a build succeeds."""
        self.keeps_save, self.is_paused = keeps_save, False
        self._battery: Battery | None = None
        self._error = self._fault = ""
        self._fault_shows_until = 0
        if game:
            self._switch_on(game)

    @property
    def is_replaying(self) -> bool:
        return bool(self.playthrough and self.playthrough.behind)

    @property
    def banner(self) -> Banner | None:
        if self._error:
            return Banner(self._error, is_error=True)
        if not (game := self.playthrough):
            return Banner("Building")
        if game.behind:
            return Banner(f"Replaying: {game.console.frame / game.frames:.0%}")
        if game.console.has_crashed:
            return Banner(self._fault or "The game has crashed.", is_error=True)
        if self._fault and game.frames < self._fault_shows_until:
            return Banner(self._fault, is_error=True)
        if game.frames >= MAX_FRAMES:
            return Banner("A recording ends after a day. R starts afresh.")
        return None

    @property
    def title(self) -> str:
        if not (game := self.playthrough):
            return "cartsmith"
        # Not in a banner, which would hide a part of the frame that is being looked at.
        paused = f", paused at frame {game.frames}" if self.is_paused else ""
        return f"cartsmith: {game.cartridge.path.name}{paused}"

    def take(self, result: Game | str) -> None:
        """Takes a build's game, or its error, which the terminal has shown already."""
        if isinstance(result, str):
            self._error = result
            return
        self._error = ""
        try:
            if self.playthrough is None:
                self._switch_on(result)
            elif result != self.playthrough.game:
                self.playthrough.swap(result)
                self._fault = ""
        except CartsmithError as error:
            self._error = _reported(error)
        except OSError as error:
            self._error = _reported(Problem(error.strerror or str(error), error.filename))

    def start_afresh(self) -> None:
        if not self.playthrough:
            return
        if self.keeps_save:  # As a console's power switch: the save is the latest.
            try:
                self.write_save()
            except CartsmithError as error:
                self._error = _reported(error)
                return
            self._switch_on(self.playthrough.game)
        else:
            self.playthrough.start_afresh()
        self.is_paused, self._fault = False, ""
        say("Started afresh.")

    def replay(self, frames: int) -> None:
        if (game := self.playthrough) and game.behind:
            game.catch_up(frames)
            if not game.behind:
                say(f"Replayed {display_path(game.cartridge.path)} to frame {game.frames}.")

    def play(self, held: Held) -> NDArray[np.int16] | None:
        """Runs one frame if the game is under way, and returns its sound."""
        game = self.playthrough
        if game is None or game.behind or game.frames >= MAX_FRAMES:
            return None
        if self.is_paused or game.console.has_crashed:
            return None
        sound = game.play(held)
        if self._inputs and game.frames == self._inputs.frames:
            say(f"The recording ends at frame {game.frames}. The buttons are yours.")
        try:
            if self._battery and self._battery.after_frame():
                self._error = ""
        except CartsmithError as error:
            self._error = self._error or _reported(error)
        return sound

    def write_save(self) -> None:
        if self._battery:
            self._battery.save()

    def _switch_on(self, game: Game) -> None:
        self.playthrough = begun = Playthrough(game, self._note_fault, say, self._inputs)
        self._battery = Battery(begun.console, begun.first_sram) if self.keeps_save else None

    def _note_fault(self, fault: HardwareFault) -> None:
        assert self.playthrough
        game = self.playthrough
        report(fault.as_warning)
        text = str(replace(fault.as_warning, details=(), hint=None))
        # A crash must not hide the fault that led to it.
        is_showing = self._fault and game.frames < self._fault_shows_until
        self._fault = f"{self._fault}\n{text}" if is_showing else text
        self._fault_shows_until = game.frames + FAULT_FRAMES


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
