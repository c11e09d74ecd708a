"""The console on Gambatte's libretro core, whose LCD timing is that of the hardware.

A tick ends as line 144 begins, before the vertical blank's handler has run, so the screen shows
what memory holds. It always renders. A cartridge without the CGB flag runs only as a DMG.

VRAM, OAM, the registers and HRAM are reached through a save state: two version bytes, a picture,
then fields. A field is a name, a zero, a size in three big-endian bytes, and that many bytes.
"""

import os
import sysconfig
from collections import defaultdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import libretro
from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH, Console, EmulatorMissing
from cartsmith.emulator.memory import Memory, Span
from cartsmith.rom.header import CGB_FLAG_AT

CORE_VARIABLE = "CARTSMITH_GAMBATTE"
_CORE_FILES = [
    Path("/usr", folder, "libretro/gambatte_libretro.so")
    for folder in (f"lib/{sysconfig.get_config_var('MULTIARCH')}", "lib64", "lib")
]
_HARDWARE = {"dmg": b"GB", "cgb": b"Auto", "gba": b"GBA"}
_DIRECT = {Memory.SRAM: libretro.MEMORY_SAVE_RAM, Memory.WRAM: libretro.MEMORY_SYSTEM_RAM}
_FIELDS = {Memory.VRAM: b"vram", Memory.HIGH: b"hram"}
_VERSION_BYTES, _SIZE_BYTES = 2, 3
_WHITE = 31

# A loaded library cannot be unloaded portably, so a closed console leaves its core for the next.
_idle_cores: defaultdict[Path, list[libretro.Core]] = defaultdict(list)


def find_core() -> Path:
    if chosen := os.environ.get(CORE_VARIABLE):
        if not Path(chosen).is_file():
            raise CartsmithError(
                f"{CORE_VARIABLE} names it, but there is no such file", file=chosen
            )
        return Path(chosen)
    for core in _CORE_FILES:
        if core.is_file():
            return core
    raise EmulatorMissing(
        "Gambatte's libretro core is not installed",
        hint=f"apt install libretro-gambatte, or set {CORE_VARIABLE} to the core's file",
    )


def _field_offsets(state: bytearray) -> dict[bytes, int]:
    def after_block(at: int) -> int:
        return at + _SIZE_BYTES + int.from_bytes(state[at : at + _SIZE_BYTES], "big")

    offsets, at = {}, after_block(_VERSION_BYTES)
    while at < len(state):
        end = state.index(0, at)
        offsets[bytes(state[at:end])] = end + 1 + _SIZE_BYTES
        at = after_block(end + 1)
    return offsets


class GambatteConsole(Console):
    def audio(self, frames: int) -> NDArray[np.int16]:
        self._core.sound = sound = bytearray()
        self.tick(frames)
        self._core.sound = None
        return np.frombuffer(sound, np.int16).reshape(-1, 2)

    def _power_on(self, contents: dict[Span, bytes]) -> None:
        self._library = find_core()
        if self.model != "dmg" and not self._image[CGB_FLAG_AT] & 0x80:
            raise CartsmithError(
                "it has no CGB flag, so Gambatte runs it only as dmg", file=self.rom
            )
        idle = _idle_cores[self._library]
        try:
            self._core = idle.pop() if idle else libretro.Core(self._library)
        except (OSError, AttributeError) as error:
            raise CartsmithError("it is not a libretro core", file=self._library) from error
        options = {
            b"gambatte_gb_hwmode": _HARDWARE[self.model],
            b"gambatte_gb_colorization": b"disabled",
            b"gambatte_gbc_color_correction": b"disabled",
        }
        if not self._core.load(self._image, options):
            raise CartsmithError("Gambatte cannot run it", file=self.rom)
        self._state: bytearray | None = None
        self._offsets = _field_offsets(self._saved())
        for span, data in contents.items():
            if data:
                self._poke(span, data)

    def _power_off(self) -> None:
        self._core.unload()
        _idle_cores[self._library].append(self._core)

    def _run(self, frames: int, render: bool) -> None:
        self._state = None
        self._core.buttons = sum(1 << libretro.BUTTON_IDS[button] for button in self._held)
        for _ in range(frames):
            self._core.run_frame()

    def _saved(self) -> bytearray:
        if self._state is None:
            self._state = self._core.serialize()
        return self._state

    def _view(self, span: Span) -> memoryview:
        if span.memory in _DIRECT:
            whole = self._core.memory(_DIRECT[span.memory])
        else:
            whole = memoryview(self._saved())[self._offsets[_FIELDS[span.memory]] :]
        return whole[span.offset : span.offset + span.size]

    def _peek(self, span: Span) -> bytes:
        return bytes(self._view(span))

    def _poke(self, span: Span, data: bytes) -> None:
        self._view(span)[:] = data
        if span.memory in _FIELDS:
            self._core.unserialize(self._saved())
        self._state = None

    def _pixels(self) -> NDArray[np.uint8]:
        picture = self._core.picture()
        if picture is None:
            return np.full((SCREEN_HEIGHT, SCREEN_WIDTH, 3), _WHITE, np.uint8)
        narrow = self._core.pixel_format == libretro.PIXELS_RGB565
        rows = np.frombuffer(picture[0], np.uint16 if narrow else np.uint32).astype(np.uint32)
        words = rows.reshape(SCREEN_HEIGHT, -1)[:, :SCREEN_WIDTH]
        if narrow:
            shifts = (11, 6, 0)
        elif (words & 0xE0E0E0).any():
            shifts = (19, 11, 3)
        else:  # Cores from 2016 leave each five-bit value at the bottom of its byte.
            shifts = (16, 8, 0)
        return np.dstack([(words >> shift).astype(np.uint8) & _WHITE for shift in shifts])
