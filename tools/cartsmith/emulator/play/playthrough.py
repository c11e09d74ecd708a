"""A game in progress whose ROM can be swapped: the new one is played to the same frame.

It runs on the console that tests use, so a test that replays its recording sees the same game.
"""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.battery import read_save
from cartsmith.emulator.recording import Held, Recording
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.emulator.watchdog.faults import HardwareFault


class Playthrough:
    """Plays the game's first ROM. The `.sav` file is read at the start, and not written."""

    def __init__(self, game: Game, on_fault: Callable[[HardwareFault], object]) -> None:
        save = read_save(game.cartridges[0])
        self._on_fault = on_fault
        self._played = Recording(save=save.sram, clock=save.clock)
        self.swap(game)
        if save.written_at:
            self.console.wind_clock(int(time.time()) - save.written_at)
        self._played.clock = self.console.clock

    @property
    def cartridge(self) -> Cartridge:
        return self.console.cartridge

    @property
    def first_sram(self) -> bytes:
        """All that the `.sav` file held, even if the cartridge has room for less."""
        return self._played.save

    @property
    def recording(self) -> Recording:
        """What has been played, as it applies to the present cartridge."""
        save = self._played.sram(self.cartridge.sram_size).rstrip(b"\0")
        changes = list(self._played.changes)
        return replace(self._played, model=self.console.model, save=save, changes=changes)

    @property
    def frames(self) -> int:
        return self._played.frames

    @property
    def behind(self) -> int:
        """How many frames are still to be replayed."""
        return self.frames - self.console.frame

    def swap(self, game: Game) -> None:
        """Switches on again with this game. If the console refuses it, the old one goes on."""
        cartridge = game.cartridges[0]
        console = Watchdog(cartridge, cartridge.model, self._played.sram(cartridge.sram_size))
        console.clock, console.on_fault = self._played.clock, self._on_fault
        console.allow(*game.allowed)
        self.game, self.console = game, console

    def start_afresh(self) -> None:
        self._played = Recording(save=self._played.save, clock=self._played.clock)
        self.swap(self.game)

    def catch_up(self, frames: int) -> None:
        """Replays up to that many frames, in silence. Only the last of all is drawn."""
        for _ in range(min(frames, self.behind)):
            self._hold(self._played.held(self.console.frame))
            self.console.tick(render=self.behind == 1)

    def play(self, held: Held) -> NDArray[np.int16]:
        """Runs one new frame, and returns its sound."""
        self._played.append(held)
        self._hold(held)
        return self.console.audio(1)

    def _hold(self, held: Held) -> None:
        self.console.release()
        self.console.hold(*held)
