"""The console on Gambatte's libretro core, whose LCD timing is that of the hardware.

A tick ends as line 144 begins, before the vertical blank's handler has run, so the screen shows
what memory holds. It always renders. A cartridge without the CGB flag runs only as a DMG.

All memory but WRAM is reached through a save state, since the core shows SRAM only if it has a
battery. A state is two version bytes, a picture, then fields. A field is a name, a zero, a size in
three big-endian bytes, and that many bytes.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from cartsmith.emulator.libretro import front_end
from cartsmith.emulator.libretro.console import LibretroConsole, find_library, usual_places
from cartsmith.emulator.memory import Memory, Span
from cartsmith.rom import Target

CORE_VARIABLE = "CARTSMITH_GAMBATTE"
_CORE_FILES = usual_places("gambatte")
_HARDWARE = {"dmg": b"GB", "cgb": b"Auto", "gba": b"GBA"}
_FIELDS = {Memory.VRAM: b"vram", Memory.HIGH: b"hram", Memory.SRAM: b"sram"}
_VERSION_BYTES, _SIZE_BYTES = 2, 3


def find_core() -> Path:
    return find_library("Gambatte", CORE_VARIABLE, _CORE_FILES)


def _field_offsets(state: bytearray) -> dict[bytes, int]:
    def after_block(at: int) -> int:
        return at + _SIZE_BYTES + int.from_bytes(state[at : at + _SIZE_BYTES], "big")

    offsets, at = {}, after_block(_VERSION_BYTES)
    while at < len(state):
        end = state.index(0, at)
        offsets[bytes(state[at:end])] = end + 1 + _SIZE_BYTES
        at = after_block(end + 1)
    return offsets


class GambatteConsole(LibretroConsole):
    def _power_on(self, contents: dict[Span, bytes]) -> None:
        library = find_core()
        if self.model != "dmg" and self.cartridge.target is Target.DMG:
            raise CartsmithError(
                "it has no CGB flag, so Gambatte runs it only as dmg", file=self.rom
            )
        self._take_core(library)
        options = {
            b"gambatte_gb_hwmode": _HARDWARE[self.model],
            b"gambatte_gb_colorization": b"disabled",
            b"gambatte_gbc_color_correction": b"disabled",
        }
        if not self._core.load(self._image, options):
            raise CartsmithError("Gambatte cannot run it", file=self.rom)
        self._offsets = _field_offsets(self._saved())
        for span, data in contents.items():
            if data:
                self._poke(span, data)

    def _view(self, span: Span) -> memoryview:
        if span.memory in _FIELDS:
            whole = memoryview(self._saved())[self._offsets[_FIELDS[span.memory]] :]
        else:
            whole = self._core.memory(front_end.MEMORY_SYSTEM_RAM)
        return whole[span.offset : span.offset + span.size]

    def _peek(self, span: Span) -> bytes:
        return bytes(self._view(span))

    def _poke(self, span: Span, data: bytes) -> None:
        self._view(span)[:] = data
        if span.memory in _FIELDS:
            self._core.unserialize(self._saved())
        self._state = None

    def _pixels(self) -> NDArray[np.uint8]:
        return self._picture(SCREEN_WIDTH, SCREEN_HEIGHT)
