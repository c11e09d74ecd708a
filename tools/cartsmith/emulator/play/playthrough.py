"""A game in progress whose ROM can be swapped: the new one is played to the same frame.

It runs on the console that tests use, so a test that replays its recording sees the same game.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.console import read_rom
from cartsmith.emulator.names import Model
from cartsmith.emulator.pyboy.console import PyBoyConsole
from cartsmith.emulator.recording import Held, Recording
from cartsmith.rom import Target
from cartsmith.rom.header import KIB, Header


@dataclass(frozen=True)
class Cartridge:
    """A ROM with its bytes, since the next build removes the file."""

    path: Path
    header: Header
    image: bytes

    @staticmethod
    def read(path: Path, header: Header) -> "Cartridge":
        return Cartridge(path, header, read_rom(path))

    @property
    def model(self) -> Model:
        return "dmg" if self.header.target == Target.DMG else "cgb"

    @property
    def save_file(self) -> Path:
        return self.path.with_suffix(".sav")

    @property
    def may_save(self) -> bool:
        """A type that is given by its number may have a battery."""
        return self.header.battery or self.header.cartridge_type is not None

    def read_save(self) -> bytes:
        if not (self.may_save and self.save_file.exists()):
            return b""
        with self.save_file.open("rb") as stream:  # Some emulators append a clock.
            return stream.read(self.header.ram_kib * KIB).rstrip(b"\0")


class _Console(PyBoyConsole):
    def __init__(self, cartridge: Cartridge, recording: Recording) -> None:
        self._cartridge = cartridge
        sram = recording.sram(cartridge.header.ram_kib * KIB)
        super().__init__(cartridge.path, cartridge.model, sram)

    def _load_image(self) -> bytes:
        return self._cartridge.image


class Playthrough:
    """The `.sav` file is read at the start, and never written."""

    def __init__(self, cartridge: Cartridge) -> None:
        self.cartridge = cartridge
        self._played = Recording(save=cartridge.read_save())
        self.console = _Console(cartridge, self._played)

    @property
    def recording(self) -> Recording:
        """What has been played, as it applies to the present cartridge."""
        save = self._played.sram(self.cartridge.header.ram_kib * KIB).rstrip(b"\0")
        return Recording(self.cartridge.model, save, list(self._played.changes), self.frames)

    @property
    def frames(self) -> int:
        return self._played.frames

    @property
    def behind(self) -> int:
        """How many frames are still to be replayed. The frame of a crash is one of them."""
        return self.frames - self.console.frame

    def swap(self, cartridge: Cartridge) -> None:
        """Switches on again with this cartridge. If PyBoy refuses it, the old one goes on."""
        console = _Console(cartridge, self._played)
        self.console.close()
        self.cartridge, self.console = cartridge, console

    def start_afresh(self) -> None:
        self._played = Recording(save=self._played.save)
        self.swap(self.cartridge)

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
