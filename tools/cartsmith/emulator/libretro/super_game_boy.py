"""A Super Game Boy, on mGBA's libretro core. It imitates the SNES's side, and runs no SNES code.

Memory other than SRAM is reached through a save state, laid out as in mGBA's gb/serialize.h.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import memory as layout
from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from cartsmith.emulator.libretro import front_end
from cartsmith.emulator.libretro.console import LibretroConsole, find_library, usual_places
from cartsmith.emulator.memory import Memory, Span
from cartsmith.rom import header

CORE_VARIABLE = "CARTSMITH_MGBA"
_CORE_FILES = usual_places("mgba")
_OPTIONS = {b"mgba_gb_model": b"Super Game Boy", b"mgba_sgb_borders": b"ON"}
_TELEVISION = 256, 224
_SCREEN_LEFT, _SCREEN_TOP = 48, 40
_IN_STATE = {Memory.VRAM: 0x400, Memory.WRAM: 0x4400}
_OAM_IN_STATE, _PORTS_IN_STATE = 0x260, 0x300


class SuperGameBoy(LibretroConsole):
    """`screen` and `screenshot` give the game's 160x144 pixels, in the colours that it set."""

    def television(self) -> Image.Image:
        """The last frame with its border: 256x224."""
        self._require_open()
        pixels = self._picture(*_TELEVISION)
        return Image.fromarray(pixels << 3 | pixels >> 2)

    def _power_on(self, contents: dict[Span, bytes]) -> None:
        library = find_library("mGBA", CORE_VARIABLE, _CORE_FILES)
        if self.model != "dmg":
            raise CartsmithError(f"a Super Game Boy is a dmg inside, not a {self.model}")
        flags = self._image[header.SGB_FLAG_AT], self._image[header.LICENSEE_AT]
        if flags != (header.SGB_SUPPORTED, header.NEW_LICENSEE):
            # mGBA might obey its commands, and so pass a game that fails on the real thing.
            cause = "its header does not ask for a Super Game Boy, which would ignore its commands"
            raise CartsmithError(cause, file=self.rom, hint="add 'sgb: true' to cart.yaml")
        self._take_core(library)
        if not self._core.load(self._image, _OPTIONS):
            raise CartsmithError("mGBA cannot run it", file=self.rom)
        for span, data in contents.items():
            if data:
                self._poke(span, data)

    def _places(self, span: Span) -> list[int]:
        """Where each byte is in the state. It has no room for $FEA0-$FEFF, which holds nothing."""
        offsets = range(span.offset, span.offset + span.size)
        if span.memory in _IN_STATE:
            return [_IN_STATE[span.memory] + offset for offset in offsets]
        ports = layout.PORTS_START - layout.OAM_START
        if any(layout.OAM_SIZE <= offset < ports for offset in offsets):
            raise CartsmithError("no memory lies at $FEA0-$FEFF")
        return [_OAM_IN_STATE + n if n < ports else _PORTS_IN_STATE + n - ports for n in offsets]

    def _sram(self, span: Span) -> memoryview:
        return self._core.memory(front_end.MEMORY_SAVE_RAM)[span.offset : span.offset + span.size]

    def _peek(self, span: Span) -> bytes:
        if span.memory is Memory.SRAM:
            return bytes(self._sram(span))
        return bytes(map(self._saved().__getitem__, self._places(span)))

    def _poke(self, span: Span, data: bytes) -> None:
        if span.memory is Memory.SRAM:
            self._sram(span)[:] = data
        else:
            state = self._saved()
            for place, value in zip(self._places(span), data, strict=True):
                state[place] = value
            self._core.unserialize(state)
        self._state = None

    def _pixels(self) -> NDArray[np.uint8]:
        rows = self._picture(*_TELEVISION)[_SCREEN_TOP : _SCREEN_TOP + SCREEN_HEIGHT]
        return rows[:, _SCREEN_LEFT : _SCREEN_LEFT + SCREEN_WIDTH]
