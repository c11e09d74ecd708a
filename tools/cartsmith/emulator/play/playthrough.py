"""A game in progress whose ROM can be swapped: the new one is played to the same frame.

It runs on the console that tests use, so a test that replays its recording sees the same game.
"""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.cartridge import Cartridge, Save
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.battery import read_save
from cartsmith.emulator.recording import Held, Recording
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.emulator.watchdog.faults import HardwareFault


class Playthrough:
    """Plays the game's first ROM. The `.sav` file is read at the start, and not written.

    With `inputs`, it starts as they do, on their console, and takes no button until they end.
    """

    def __init__(
        self,
        game: Game,
        on_fault: Callable[[HardwareFault], object],
        on_message: Callable[[str], object],
        inputs: Recording | None = None,
    ) -> None:
        save = Save(b"") if inputs else read_save(game.cartridges[0])
        self._on_fault, self._on_message = on_fault, on_message
        self._start = inputs or Recording(save=save.sram, clock=save.clock)
        self.game = game
        self.start_afresh()
        if save.written_at:
            self.console.wind_clock(int(time.time()) - save.written_at)
            self._start.clock = self._played.clock = self.console.clock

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
        return replace(self._fitted(self.cartridge).lasting(self.frames), model=self.console.model)

    @property
    def behind(self) -> int:
        """How many frames are still to be replayed."""
        return self.frames - self.console.frame

    def swap(self, game: Game) -> None:
        """Switches on again with this game. If the console refuses it, the old one goes on."""
        model = self._start.model
        cartridge = game.cartridge_for(model) if model else game.cartridges[0]
        console = Watchdog(cartridge, model or cartridge.model)
        console.restart_for(self._fitted(cartridge))
        console.on_fault = self._on_fault
        console.silence(game.silence)
        self.game, self.console = game, console

    def start_afresh(self) -> None:
        self._played, self.frames = replace(self._start, changes=[*self._start.changes]), 0
        self.swap(self.game)

    def catch_up(self, frames: int) -> None:
        """Replays up to that many frames, in silence. Only the last of all is drawn."""
        for _ in range(min(frames, self.behind)):
            self.console.cue(self._played, self.console.frame)
            self.console.tick(render=self.behind == 1)

    def play(self, held: Held) -> NDArray[np.int16]:
        """Runs one new frame, and returns its sound."""
        if self.frames == self._played.frames:
            self._played.append(held)
        self.console.cue(self._played, self.frames)
        self.console.on_message = self._on_message
        self.frames += 1
        return self.console.audio(1)

    def _fitted(self, cartridge: Cartridge) -> Recording:
        return replace(self._played, save=self._played.sram(cartridge.sram_size).rstrip(b"\0"))
