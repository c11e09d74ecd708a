"""What the consoles on libretro cores share: finding a core, its buttons, sound and picture."""

import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import Console, EmulatorMissing
from cartsmith.emulator.libretro import front_end

_WHITE = 31

# A loaded library cannot be unloaded portably, so a closed console leaves its core for the next.
_idle_cores: defaultdict[Path, list[front_end.Core]] = defaultdict(list)


def usual_places(core: str) -> list[Path]:
    folders = f"lib/{sysconfig.get_config_var('MULTIARCH')}", "lib64", "lib"
    return [Path("/usr", folder, f"libretro/{core}_libretro.so") for folder in folders]


def find_library(name: str, variable: str, places: Iterable[Path]) -> Path:
    if chosen := os.environ.get(variable):
        if not Path(chosen).is_file():
            raise CartsmithError(f"{variable} names it, but there is no such file", file=chosen)
        return Path(chosen)
    for core in places:
        if core.is_file():
            return core
    raise EmulatorMissing(
        f"{name}'s libretro core is not installed",
        hint=f"apt install libretro-{name.lower()}, or set {variable} to the core's file",
    )


class LibretroConsole(Console):
    def audio(self, frames: int) -> NDArray[np.int16]:
        self._core.sound = sound = bytearray()
        self.tick(frames)
        self._core.sound = None
        return np.frombuffer(sound, np.int16).reshape(-1, 2)

    def _take_core(self, library: Path) -> None:
        self._library, idle = library, _idle_cores[library]
        self._state: bytearray | None = None
        try:
            self._core = idle.pop() if idle else front_end.Core(library)
        except (OSError, AttributeError) as error:
            raise CartsmithError("it is not a libretro core", file=library) from error

    def _power_off(self) -> None:
        self._core.unload()
        _idle_cores[self._library].append(self._core)

    def _run(self, frames: int, render: bool) -> None:
        self._state = None
        self._core.buttons = sum(1 << front_end.BUTTON_IDS[button] for button in self._held)
        for _ in range(frames):
            self._core.run_frame()

    def _saved(self) -> bytearray:
        if self._state is None:
            self._state = self._core.serialize()
        return self._state

    def _picture(self, width: int, height: int) -> NDArray[np.uint8]:
        """Rows of pixels of red, green and blue, each 0 to 31."""
        picture = self._core.picture()
        if picture is None:
            return np.full((height, width, 3), _WHITE, np.uint8)
        narrow = self._core.pixel_format == front_end.PIXELS_RGB565
        rows = np.frombuffer(picture[0], np.uint16 if narrow else np.uint32).astype(np.uint32)
        words = rows.reshape(height, -1)[:, :width]
        if narrow:
            shifts = (11, 6, 0)
        elif (words & 0xE0E0E0).any():
            shifts = (19, 11, 3)
        else:  # Cores from 2016 leave each five-bit value at the bottom of its byte.
            shifts = (16, 8, 0)
        return np.dstack([(words >> shift).astype(np.uint8) & _WHITE for shift in shifts])
