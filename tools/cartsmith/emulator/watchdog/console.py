"""A console that stops at whatever would break on hardware, and profiles by emulated cycles.

Neither PyBoy nor a libretro core shows its bus, so this one is cartsmith's own (machine/).
A tick ends as line 144 begins, as on Gambatte. It has no sound.
"""

import ctypes
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import memory as layout
from cartsmith.emulator.console import (
    BUTTONS,
    ENTRY_REGISTERS,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    Button,
    Model,
)
from cartsmith.emulator.debugger import RETURN_ADDRESS, Debugger, Registers, Returned
from cartsmith.emulator.memory import Memory, Span
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.machine import binding
from cartsmith.emulator.watchdog.machine.binding import REGISTER_ORDER, Check, Stop
from cartsmith.emulator.watchdog.meter import Meter
from cartsmith.emulator.watchdog.profile import Profile
from cartsmith.rom import Mapper, Symbol
from cartsmith.rom.header import (
    CGB_FLAG_AT,
    CLOCK_TYPE_CODES,
    RUMBLE_TYPE_CODES,
    TYPE_AT,
    TYPE_CODES,
)

_CAUSES = {
    Check.VRAM: "VRAM at {} is touched while the LCD draws (mode 3)",
    Check.PALETTE: "palette RAM is touched through {} while the LCD draws (mode 3)",
    Check.OAM: "OAM at {} is touched while the LCD uses it (mode 2 or 3)",
    Check.LCD_OFF: "the LCD is switched off outside the vertical blank",
    Check.UNWRITTEN: "{} is read before it is written",
    Check.SRAM_DISABLED: "SRAM at {} is used while it is disabled",
    Check.SRAM_LEFT_ENABLED: "SRAM is left enabled, across a halt or for a second",
    Check.OAM_BUG: "a 16-bit register that holds {} is stepped, which corrupts a DMG's OAM",
    Check.ECHO: "{} lies in echo RAM or the unusable range after OAM",
    Check.STACK: "the stack runs into {}",
    Check.SPRITE_OVER_WINDOW: "the sprite at {} is drawn over the window",
    Check.DMA: "{} is used during OAM DMA, which has taken its bus",
    Check.CRASH: "the CPU meets an undefined opcode, or runs where no code can be, at {}",
}
_MAPPERS = {
    **{code: kind for kind in binding.Mapper for code in TYPE_CODES[Mapper[kind.name]]},
    **dict.fromkeys(RUMBLE_TYPE_CODES, binding.Mapper.MBC5),
    **dict.fromkeys(CLOCK_TYPE_CODES, binding.Mapper.MBC3),
}
_LARGEST_MBC1_ROM = 32 * layout.ROM_BANK_SIZE
_KEY1, _IE = 0xFF4D, 0xFFFF


class HardwareFault(AssertionError):
    """Raised by `tick` and `call`. The console can go on from the next instruction."""

    def __init__(self, check: Check, message: str, what: str = "") -> None:
        super().__init__(check, message)
        self.check = check
        self.what = what
        """The cause and the CPU's place, without the ROM's name and the time."""

    def __str__(self) -> str:
        return f"{self.args[1]} [{self.check}]"


class Watchdog(Debugger):
    def __init__(
        self, rom: Path, model: Model = "dmg", sram: bytes | None = None, noise: int | None = None
    ) -> None:
        self._library = binding.library(self._compile_into)
        self._machine = ctypes.create_string_buffer(self._library.watchdog_machine_size())
        head = binding.MachineHead.from_buffer(self._machine)
        self._setup, self._panel = head.setup, head.panel
        self._state = memoryview(self._machine).cast("B")[binding.MachineHead.panel.offset :]
        self._views: dict[Memory, memoryview] = {
            memory: memoryview(getattr(self._panel, memory.name.lower())).cast("B")
            for memory in Memory
            if memory is not Memory.ROM
        }
        self._hooks: dict[int, Callable[[], object]] = {}
        self._suspended: tuple[Registers, list[int], tuple[int, ...], bytes] | None = None
        self._deepest_before = 0
        super().__init__(rom, model, sram, noise)

    @staticmethod
    @abstractmethod
    def _compile_into(source: Path, folder: Path) -> Path:
        """Builds a C file as a shared library. This package knows no compiler."""

    def allow(self, *checks: str) -> None:
        """Switches checks off by name, for a game that does such a thing on purpose."""
        for check in checks:
            if check not in list(Check):
                raise CartsmithError(f"no check is named {check!r}", hint=", ".join(Check))
            self._setup.allowed |= 1 << list(Check).index(Check(check))

    @property
    def deepest_stack(self) -> int:
        """The most bytes that the stack has held, over all power cycles."""
        return max(self._deepest_before, int(self._panel.stack_top - self._panel.lowest_sp))

    @property
    def stack_room(self) -> int:
        """Bytes between the stack's start and the nearest variable below it."""
        return int(self._panel.stack_top - self._panel.stack_floor)

    @property
    def sram_writes(self) -> int:
        """Bytes that the cartridge has written to SRAM since power-on."""
        return int(self._panel.sram_writes)

    def fail_power_after(self, sram_writes: int) -> None:
        """After that many more bytes, SRAM takes no write until `power_cycle`."""
        self._panel.last_sram_write = self.sram_writes + sram_writes

    @contextmanager
    def profile(self) -> Iterator[Profile]:
        """Counts every cycle of the ticks and calls in a `with` block."""
        result = Profile()
        with self.meter() as meter:
            yield result
        result.routines = meter.by_routine(meter.costs(), jumps=False)
        result.halted = meter.halted_cycles

    @contextmanager
    def meter(self, *, finds_waits: bool = False) -> Iterator[Meter]:
        """Like `profile`, but its counts can be read between ticks."""
        if self._setup.profiler:
            raise CartsmithError("a profile is already under way")
        meter = Meter(self._library, self._image, self._known_symbols(), finds_waits)
        self._setup.profiler = meter.address
        try:
            yield meter
        finally:
            self._setup.profiler = None

    def follow(self, recording: Recording) -> None:
        """From now on the buttons are the recording's. They change where they did on PyBoy, whose
        frames are not this console's ticks, so the game goes as it was played.
        """
        self._setup.recorded_frames = recording.frames
        self._setup.recording = b"".join(
            bytes((_bits(held),)) * frames for held, frames in recording.stretches()
        )

    @property
    def recorded_frame(self) -> int:
        """The frame that PyBoy, and so a recording, has reached by now."""
        return ctypes.c_int32(self._panel.recorded_frame).value

    @property
    def is_double_speed(self) -> bool:
        return bool(self._setup.colour and self.read_int(_KEY1) & 0x80)

    @property
    def is_blank(self) -> bool:
        """Whether the LCD was off in any part of the last frame."""
        return bool(self._panel.blank)

    @property
    def registers(self) -> Registers:
        values = dict(zip(REGISTER_ORDER, self._panel.r, strict=True))
        return Registers(**values, sp=self._panel.sp, pc=self._panel.pc)

    @property
    def cycles(self) -> int:
        return int(self._panel.cycles)

    def audio(self, frames: int) -> NDArray[np.int16]:
        raise CartsmithError("the watchdog has no sound", hint="use pyboy or gambatte")

    def save_state(self) -> bytes:
        self._resume()
        return bytes(self._state)

    def load_state(self, state: bytes) -> None:
        if len(state) != len(self._state):
            raise CartsmithError("that is not a state of the watchdog")
        self._power_off()
        self._state[:] = state
        self._suspended = None

    def _play(
        self, recording: Recording, left: int, each_frame: Callable[[], object] | None
    ) -> None:
        self.follow(recording)
        self._setup.recorded_frames = left
        try:
            while self.recorded_frame < left:
                self.tick()
                if each_frame:
                    each_frame()
        finally:
            self._setup.recording = None

    def _power_on(self, contents: dict[Span, bytes]) -> None:
        if self._setup.rom is None:
            self._insert_cartridge()
        self._state[:] = bytes(len(self._state))
        self._suspended = None
        for span, data in contents.items():
            self._views[span.memory][span.offset : span.offset + span.size] = data
        for symbol in self._known_symbols():
            if symbol.address >= layout.WRAM_START:
                for span in layout.spans(symbol.address, symbol.size, symbol.bank):
                    self._mark(span, binding.VARIABLE)
        pairs = b"".join(pair.to_bytes(2, "big") for pair in ENTRY_REGISTERS[self.model])
        self._panel.r[:] = [pairs["afbcdehl".index(name)] for name in REGISTER_ORDER]
        self._library.watchdog_power_on(self._machine)

    def _insert_cartridge(self) -> None:
        mapper = _MAPPERS.get(self._image[TYPE_AT])
        if mapper is None or (
            mapper is binding.Mapper.MBC1 and len(self._image) > _LARGEST_MBC1_ROM
        ):
            raise CartsmithError(
                "the watchdog does not know this cartridge's mapper",
                file=self.rom,
                hint="it runs MBC5, MBC3, MBC1 to 512 KiB, and plain ROMs",
            )
        self._hook_flags = np.zeros(len(self._image) + 1, np.uint8)
        setup = self._setup
        setup.rom, setup.rom_size = self._image, len(self._image)
        setup.hooks = self._hook_flags.ctypes.data
        setup.mapper, setup.sram_size = mapper, self._sizes[Memory.SRAM]
        setup.dmg = self.model == "dmg"
        setup.colour = not setup.dmg and bool(self._image[CGB_FLAG_AT] & 0x80)

    def _known_symbols(self) -> list[Symbol]:
        return list(self.symbols.values()) if self.rom.with_suffix(".sym").is_file() else []

    def _power_off(self) -> None:
        self._deepest_before = self.deepest_stack
        self._library.watchdog_close_calls(self._machine)

    def _run(self, frames: int, render: bool) -> None:
        self._resume()
        self._panel.buttons = _bits(self._held)
        self._setup.frames_left, self._setup.render = frames, render
        try:
            self._drive(lambda: self._library.watchdog_run(self._machine), frames)
        except BaseException:
            self.frame += frames - self._setup.frames_left
            raise
        finally:
            self._setup.frames_left = 0

    def _drive(self, run: Callable[[], int], frames: int = 0) -> bool:
        while (stop := run()) == Stop.HOOK:
            self._hooks[self._library.watchdog_place(self._machine)]()
        if stop == Stop.FAULT:
            raise self._fault(self.frame + frames - self._setup.frames_left)
        return stop == Stop.DONE

    def _fault(self, frame: int) -> HardwareFault:
        panel = self._panel
        check = list(Check)[panel.fault]
        cause = _CAUSES[check].format(self._describe(panel.fault_address, panel.fault_bank))
        code = self._describe(panel.fault_pc, panel.fault_bank)
        when = f"{self.model}, frame {frame}, line {panel.fault_line}"
        what = f"{cause}; the CPU is at {code}"
        return HardwareFault(check, f"{self.rom.name}: {what}; {when}", what)

    def _describe(self, address: int, rom_bank: int) -> str:
        banked = layout.ROM_BANK_SIZE <= address < layout.VRAM_START
        for symbol in self._known_symbols():
            offset = address - symbol.address
            if 0 <= offset < symbol.size and (not banked or max(symbol.bank, 1) == rom_bank):
                return f"${address:04X} ({symbol.name.removeprefix('_')}+{offset})"
        return f"${address:04X}"

    def _mark(self, span: Span, mark: int) -> None:
        marks = {Memory.WRAM: self._panel.wram_marks, Memory.HIGH: self._panel.high_marks}
        if span.memory in marks:
            np.frombuffer(marks[span.memory], np.uint8)[span.offset :][: span.size] |= mark

    def _peek(self, span: Span) -> bytes:
        if span.memory is Memory.HIGH:
            self._library.watchdog_show_ports(self._machine)
        return bytes(self._views[span.memory][span.offset : span.offset + span.size])

    def _poke(self, span: Span, data: bytes) -> None:
        self._views[span.memory][span.offset : span.offset + span.size] = data
        self._mark(span, binding.WRITTEN)

    def _pixels(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._panel.picture, np.uint8).reshape(SCREEN_HEIGHT, SCREEN_WIDTH, 3)

    def _set_hook(self, place: tuple[int, int], callback: Callable[[], object] | None) -> None:
        address, bank = place
        offset = self._spans(address, 1, bank)[0].offset
        self._hook_flags[offset] = callback is not None
        if callback is not None:
            self._hooks[offset] = callback

    def _set_registers(self, registers: Registers) -> None:
        self._panel.r[:] = [getattr(registers, name) for name in REGISTER_ORDER]
        self._panel.sp, self._panel.pc = registers.sp, registers.pc

    def _suspend(self) -> Registers:
        if self._suspended is None:
            panel = self._panel
            flags = panel.ime, panel.ime_due, panel.halted
            self._suspended = self.registers, panel.junk[:], flags, self.read(_IE)
        return self._suspended[0]

    def _resume(self) -> None:
        if self._suspended is not None:
            panel = self._panel
            registers, panel.junk[:], flags, enabled = self._suspended
            panel.ime, panel.ime_due, panel.halted = flags
            self._suspended = None
            self._set_registers(registers)
            self.write(_IE, enabled)

    def _call(self, entry: Registers, bank: int, limit: int) -> Returned | None:
        self._library.watchdog_write(self._machine, _IE, 0)
        mapped = self._panel.rom_offset
        if bank:
            self._panel.rom_offset = bank * layout.ROM_BANK_SIZE % len(self._image)
        self._set_registers(entry)
        self._library.watchdog_begin_call(self._machine)
        start = self.cycles
        run_to = self._library.watchdog_run_to
        try:
            if not self._drive(lambda: run_to(self._machine, RETURN_ADDRESS, start + limit)):
                return None
        finally:
            self._panel.rom_offset = mapped
        return Returned(**vars(self.registers), cycles=self.cycles - start)


def _bits(buttons: Iterable[Button]) -> int:
    return sum(1 << BUTTONS.index(button) for button in buttons)
