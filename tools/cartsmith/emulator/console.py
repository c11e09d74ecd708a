"""What a test can do with a console, whichever emulator runs it."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import memory as layout
from cartsmith.emulator.cartridge import NEW_CLOCK, Cartridge, Save
from cartsmith.emulator.memory import Memory, Span
from cartsmith.emulator.names import BUTTONS as BUTTONS
from cartsmith.emulator.names import Button as Button
from cartsmith.emulator.names import Model as Model
from cartsmith.emulator.recording import Recording, read_recording
from cartsmith.emulator.values import value_of
from cartsmith.rom import Symbol

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL.Image import Image

SCREEN_WIDTH, SCREEN_HEIGHT = 160, 144
CYCLES_PER_FRAME = 17_556


class EmulatorMissing(CartsmithError):
    """The emulator is not installed. The pytest plugin turns this into a skip."""


class Console(ABC):
    """A console with a cartridge in it, switched on and about to run $0100.

    A place in memory is an address, or a name from the `.sym` file beside the ROM, with or
    without C's leading underscore. It writes no file.
    """

    clock: bytes
    """The five registers of an MBC3's clock. Only the watchdog's clock follows this."""

    def __init__(
        self,
        rom: Path | Cartridge,
        model: Model = "dmg",
        sram: bytes | None = None,
        noise: int | None = None,
    ) -> None:
        if model not in get_args(Model):
            raise CartsmithError(f"no model is named {model!r}", hint="use dmg, cgb or gba")
        self.cartridge = cartridge = rom if isinstance(rom, Cartridge) else Cartridge.read(rom)
        self.rom, self.model = cartridge.path, model
        self.frame = 0
        """Frames ticked so far. A power cycle does not reset it."""
        self._image = cartridge.image
        self._noise = self._own_noise = None if noise is None else random.Random(noise)
        self._held: set[Button] = set()
        self.closed = False
        self._sizes = {
            Memory.ROM: len(self._image),
            Memory.VRAM: layout.VRAM_BANK_SIZE * (1 if model == "dmg" else 2),
            Memory.SRAM: cartridge.sram_size,
            Memory.WRAM: layout.WRAM_BANK_SIZE * (2 if model == "dmg" else 8),
            Memory.HIGH: layout.ADDRESS_END - layout.OAM_START,
        }
        size = cartridge.sram_size
        self._first_save = cartridge.split_save(self._undefined(size) if sram is None else sram)
        if (given := len(self._first_save.sram)) != size:
            raise CartsmithError(f"it has {size} bytes of SRAM, not {given}", file=self.rom)
        self._start(self._first_save)

    def tick(self, frames: int = 1, *, render: bool = True) -> None:
        """Runs `frames` frames. `render=False` is faster, and may leave the screen out of date."""
        self._require_open()
        if frames < 0:
            raise CartsmithError("a console cannot run backwards")
        self._run(frames, render)
        self.frame += frames

    def run_until(
        self, done: Callable[[], object], *, limit: int = 600, render: bool = True
    ) -> int:
        """Ticks until `done()` is true, and returns how many frames that took."""
        start = self.frame
        while not done():
            if self.frame - start >= limit:
                raise TimeoutError(f"still waiting after {limit} frames{self._whereabouts()}")
            self.tick(render=render)
        return self.frame - start

    def hold(self, *buttons: Button) -> None:
        self._held |= _known(buttons)

    def hold_only(self, buttons: Iterable[Button]) -> None:
        self._held = set(buttons)

    def release(self, *buttons: Button) -> None:
        """Lets go of these buttons, or of all when none is named."""
        self._held -= _known(buttons or BUTTONS)

    def press(self, *buttons: Button, frames: int = 2, gap: int = 2, render: bool = True) -> None:
        """Holds the buttons together for `frames` frames, lets go, and runs `gap` more."""
        self.hold(*buttons)
        self.tick(frames, render=render and not gap)
        self._held -= set(buttons)
        self.tick(gap, render=render)

    def power_cycle(self) -> None:
        """Off and on again: only SRAM and the clock survive, and the buttons are let go."""
        self._require_open()
        self._restart(Save(self.sram(), self.clock))

    def replay(
        self,
        recording: Recording | Path | str,
        *,
        until: int | None = None,
        each_frame: Callable[[], object] | None = None,
    ) -> None:
        """Plays a file of `cartsmith play --record` from power-on, then lets go of the buttons.

        SRAM starts as the recording's save; if it has none, as this console's first did.
        `until` stops after that many frames. `each_frame` is called after every one.
        """
        self._require_open()
        if not isinstance(recording, Recording):
            recording = read_recording(recording)
        left = recording.frames if until is None else until
        if not 0 <= left <= recording.frames:
            raise CartsmithError(f"the recording has {recording.frames} frames, not {left}")
        self.restart_for(recording)
        for stretch in recording.stretches():
            if not (frames := min(len(stretch), left)):
                break
            left -= frames
            self.cue(recording, stretch.start)
            if each_frame is None:
                self.tick(frames, render=not left)
                continue
            for _ in range(frames):
                self.tick()
                each_frame()
        self.release()

    def restart_for(self, recording: Recording) -> None:
        """Switches on again as the recording begins."""
        size, first = self._sizes[Memory.SRAM], self._first_save
        if len(recording.save) > size:
            raise CartsmithError(
                f"it has {size} bytes of SRAM; the recording's save needs {len(recording.save)}",
                file=self.rom,
                hint="record it again, or delete the `save` lines",
            )
        self._seed_noise(recording, 0)
        sram = first.sram if recording.noise is None else self._undefined(size)
        sram = recording.sram(size) if recording.save else sram
        self._restart(Save(sram, first.clock if recording.clock == NEW_CLOCK else recording.clock))

    def cue(self, recording: Recording, frame: int) -> None:
        """Sets the buttons and the power as the recording has them for that frame's tick."""
        if frame in recording.cuts:
            self._seed_noise(recording, frame)
            self.power_cycle()
        if (count := recording.cuts.get(frame + 1)) is not None:
            self.fail_power_after(count)
        self.hold_only(recording.held(frame))

    def fail_power_after(self, sram_writes: int) -> None:
        """After that many more bytes, SRAM takes no write until `power_cycle`."""
        raise CartsmithError("only the watchdog can cut the power in the middle of a save")

    @property
    def symbols(self) -> dict[str, Symbol]:
        return self.cartridge.debug.symbols

    def symbol(self, name: str) -> Symbol:
        return self.cartridge.debug.symbol(name)

    def value(self, expression: str) -> Any:
        """A variable, member or element, such as `hero.hp[1]`; or a named constant."""
        return value_of(expression, self.cartridge.debug, self.read_as_mapped)

    def address(self, where: str | int) -> int:
        return self._place(where)[0]

    def read(self, where: str | int, size: int = 1, *, bank: int | None = None) -> bytes:
        """Reads the symbol's bank, or else the lowest, whatever the game has mapped or locked."""
        return b"".join(
            self._image[span.offset : span.offset + span.size]
            if span.memory is Memory.ROM
            else self._peek(span)
            for span in self._spans(where, size, bank)
        )

    def read_as_mapped(self, address: int, size: int, bank: int | None = None) -> bytes:
        """Reads the bank that the game has in view, unless one is given."""
        return self.read(address, size, bank=self._bank_in_view(address) if bank is None else bank)

    def read_int(self, where: str | int, size: int = 1, *, signed: bool = False) -> int:
        return int.from_bytes(self.read(where, size), "little", signed=signed)

    def write(self, where: str | int, data: bytes, *, bank: int | None = None) -> None:
        address = self.address(where)
        if address < layout.VRAM_START:
            raise CartsmithError(f"${address:04X} is ROM, and cannot be written")
        if address < layout.HRAM_START and address + len(data) > layout.PORTS_START:
            raise CartsmithError("a test can read a hardware register, but not write it")
        for span in self._spans(where, len(data), bank):
            self._poke(span, data[: span.size])
            data = data[span.size :]

    def write_int(self, where: str | int, value: int, size: int = 1) -> None:
        self.write(where, value.to_bytes(size, "little", signed=value < 0))

    def vram(self, bank: int = 0) -> bytes:
        return self.read(layout.VRAM_START, layout.VRAM_BANK_SIZE, bank=bank)

    def oam(self) -> bytes:
        return self.read(layout.OAM_START, layout.OAM_SIZE)

    def sram(self) -> bytes:
        """All of the cartridge's RAM, as a `.sav` file holds it."""
        size = self.cartridge.sram_size
        return b"".join(
            self.read(layout.SRAM_START, min(size, layout.SRAM_BANK_SIZE), bank=bank)
            for bank in range(-(-size // layout.SRAM_BANK_SIZE))
        )

    def screen(self) -> bytes:
        """The last rendered frame as RGB bytes, five bits a channel: cheap to compare.

        The same picture gives the same bytes on every emulator.
        """
        self._require_open()
        return self._pixels().tobytes()

    def screenshot(self) -> Image:
        """The last rendered frame, without colour correction. A DMG's shades are greys."""
        from PIL import Image

        self._require_open()
        pixels = self._pixels()
        return Image.fromarray(pixels << 3 | pixels >> 2)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._power_off()

    def __repr__(self) -> str:
        return f"<{self.rom.name} on a {self.model}, frame {self.frame}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _restart(self, save: Save) -> None:
        self._power_off()
        self.release()
        self._start(save)

    def _seed_noise(self, recording: Recording, frame: int) -> None:
        seed = recording.noise
        self._noise = self._own_noise if seed is None else random.Random(seed + frame)

    def _whereabouts(self) -> str:
        """Further lines for a time-out, which say where the game is."""
        return ""

    def _bank_in_view(self, address: int) -> int:
        """Only the watchdog knows. Otherwise, it is the lowest."""
        return 0

    def _require_open(self) -> None:
        if self.closed:
            raise CartsmithError("the console is closed")

    def _place(self, where: str | int) -> tuple[int, int]:
        if isinstance(where, int):
            return where, 0
        symbol = self.symbol(where)
        return symbol.address, symbol.bank

    def _spans(self, where: str | int, size: int, bank: int | None) -> list[Span]:
        self._require_open()
        address, own_bank = self._place(where)
        bank = own_bank if bank is None else bank
        pieces = list(layout.spans(address, size, bank))
        for piece in pieces:
            if piece.offset + piece.size > self._sizes[piece.memory]:
                name = piece.memory.name
                raise CartsmithError(f"this cartridge on a {self.model} has no {name} bank {bank}")
        return pieces

    def _undefined(self, size: int) -> bytes:
        return bytes(size) if self._noise is None else self._noise.randbytes(size)

    def _start(self, save: Save) -> None:
        wram = self._undefined(self._sizes[Memory.WRAM])
        oam, hram = self._undefined(layout.OAM_SIZE), self._undefined(layout.HRAM_SIZE)
        self._power_on(
            {
                Span(Memory.SRAM, 0, len(save.sram)): save.sram,
                Span(Memory.WRAM, 0, len(wram)): wram,
                Span(Memory.HIGH, 0, len(oam)): oam,
                Span(Memory.HIGH, layout.HRAM_START - layout.OAM_START, len(hram)): hram,
            }
        )
        self.clock = save.clock

    @abstractmethod
    def audio(self, frames: int) -> NDArray[np.int16]:
        """Ticks, and returns the sound of those frames: a row a sample, left and right."""

    @abstractmethod
    def _power_on(self, contents: dict[Span, bytes]) -> None: ...

    @abstractmethod
    def _power_off(self) -> None: ...

    @abstractmethod
    def _run(self, frames: int, render: bool) -> None: ...

    @abstractmethod
    def _peek(self, span: Span) -> bytes: ...

    @abstractmethod
    def _poke(self, span: Span, data: bytes) -> None: ...

    @abstractmethod
    def _pixels(self) -> NDArray[np.uint8]:
        """144 rows of 160 pixels of red, green and blue, each 0 to 31."""


def _known(buttons: tuple[Button, ...]) -> set[Button]:
    for button in buttons:
        if button not in BUTTONS:
            raise CartsmithError(f"no button is named {button!r}", hint=", ".join(BUTTONS))
    return set(buttons)
