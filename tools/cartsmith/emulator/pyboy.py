"""The console on PyBoy, an independent opinion. It sees no fault, and a crash can hang its tick.

A tick ends as line 0 begins, after the vertical blank. The screen is the frame drawn before that
blank, so memory is one vertical blank ahead of it. Switching the LCD on or off ends a tick early.
"""

import io
import struct
import warnings
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import memory as layout
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.console import BUTTONS, Button, Model
from cartsmith.emulator.debugger import (
    RETURN_ADDRESS,
    SELECT_ROM_BANK,
    Debugger,
    Registers,
    Returned,
)
from cartsmith.emulator.memory import Memory, Span
from cartsmith.rom import Target

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    from pyboy import PyBoy
    from pyboy.utils import PyBoyException

# AF, BC, DE and HL at $0100, from Pan Docs, "Power-Up Sequence".
_ENTRY_REGISTERS = {
    "dmg": (0x01B0, 0x0013, 0x00D8, 0x014D),
    "cgb": (0x1180, 0x0000, 0xFF56, 0x000D),
    "gba": (0x1100, 0x0100, 0xFF56, 0x000D),
}
_GREYS = (0xFFFFFF, 0xA0A0A0, 0x505050, 0x000000)
_CLOCKS_PER_CYCLE = 4
_BOOT_ROM_BANK, _BOOT_ROM_SIZE = -1, 0x100
_NR52, _NR51, _NR50, _BGP, _LCDC, _KEY0, _BOOT = 0x26, 0x25, 0x24, 0x47, 0x40, 0x4C, 0x50
_VBK, _IE, _SELECT_HIGH_ROM_BANK = 0xFF4F, 0xFFFF, 0x3000
_NOP, _SPIN = b"\x00", b"\x18\xfe"
# A save state holds the registers in this form, and then IME, its delay and the halted flag.
_SAVED_REGISTERS, _SAVED_FLAGS = struct.Struct("<6B3H"), 3


def _boot_rom(model: Model, colour_cartridge: bool) -> bytes:
    """Sets what a real boot ROM leaves behind, without its second of animation."""
    ports = {_NR52: 0x80, _NR51: 0xF3, _NR50: 0x77, _BGP: 0xFC, _LCDC: 0x91}
    if model != "dmg" and not colour_cartridge:
        ports[_KEY0] = 0x04
    code = b"".join(bytes((0x3E, value, 0xE0, port)) for port, value in ports.items())
    af, bc, de, hl = _ENTRY_REGISTERS[model]
    # AF is popped from the end of this code; then ld bc, ld de, ld hl, ld sp, and jp to the exit.
    leave = bytes((0xE0, _BOOT))
    tail = struct.pack("<H", af) + leave
    code += struct.pack("<BHB", 0x31, _BOOT_ROM_SIZE - len(tail), 0xF1)
    code += struct.pack("<BHBHBHBH", 0x01, bc, 0x11, de, 0x21, hl, 0x31, 0xFFFE)
    code += struct.pack("<BH", 0xC3, _BOOT_ROM_SIZE - len(leave))
    return code.ljust(_BOOT_ROM_SIZE - len(tail), _NOP) + tail


class PyBoyConsole(Debugger):
    def __init__(
        self,
        rom: Path | Cartridge,
        model: Model = "dmg",
        sram: bytes | None = None,
        noise: int | None = None,
    ) -> None:
        self._hooks: dict[tuple[int, int], Callable[[], object]] = {}
        self._sent: set[Button] | None = None
        self._raised: BaseException | None = None
        self._returned: tuple[Registers, int] | None = None
        super().__init__(rom, model, sram, noise)

    @property
    def registers(self) -> Registers:
        r = self._pyboy.register_file
        return Registers(r.A, r.F, r.B, r.C, r.D, r.E, r.HL >> 8, r.HL & 0xFF, r.SP, r.PC)

    @property
    def cycles(self) -> int:
        return int(self._pyboy._cycles()) // _CLOCKS_PER_CYCLE

    def audio(self, frames: int) -> NDArray[np.int16]:
        chunks = [np.zeros((0, 2), np.int16)]
        for _ in range(frames):
            self._run(1, render=True, sound=True)
            self.frame += 1
            chunks.append(self._pyboy.sound.ndarray.astype(np.int16) << 8)
        return np.concatenate(chunks)

    def save_state(self) -> bytes:
        self._resume()
        return self._dump()

    def load_state(self, state: bytes) -> None:
        self._resume()
        self._pyboy.load_state(io.BytesIO(state))
        self._sent = None

    def _power_on(self, contents: dict[Span, bytes]) -> None:
        try:
            self._pyboy = PyBoy(
                io.BytesIO(self._image),
                window="null",
                cgb=self.model != "dmg",
                no_input=True,
                color_palette=_GREYS,
                log_level="ERROR",
            )
        except PyBoyException as error:
            raise CartsmithError(f"PyBoy cannot run it: {error}", file=self.rom) from error
        self._pyboy.set_emulation_speed(0)
        self._memory = self._pyboy.memory
        self._sent = set()
        self._has_rendered = False
        self._suspended: tuple[bytes, Registers, int] | None = None
        colour_cartridge = self.cartridge.target is not Target.DMG
        self._memory[_BOOT_ROM_BANK, 0:_BOOT_ROM_SIZE] = _boot_rom(self.model, colour_cartridge)
        for span, data in contents.items():
            self._poke(span, data)
        self._pyboy.tick(1, False, False)  # Ends where the boot ROM switches the LCD on.
        for place in self._hooks:
            self._register(place)

    def _power_off(self) -> None:
        self._pyboy.stop(save=False)

    def _run(self, frames: int, render: bool, sound: bool = False) -> None:
        self._resume()
        if self._sent != self._held:
            for button in BUTTONS:
                if button not in self._held:
                    self._pyboy.button_release(button)
                elif button not in (self._sent or ()):
                    self._pyboy.button_press(button)
            self._sent = set(self._held)
        if frames and not self._has_rendered:
            # PyBoy's count of window lines starts one too high, until it has drawn a whole frame.
            self._has_rendered = True
            self._advance(1, True, sound)
            frames -= 1
        self._advance(frames, render, sound)

    def _advance(self, frames: int, render: bool, sound: bool) -> None:
        self._pyboy.tick(frames, render, sound)
        raised, self._raised = self._raised, None
        if raised is not None:
            raise raised

    def _locate(self, memory: Memory, offset: int) -> tuple[int | None, int, int]:
        """PyBoy's bank and address for an offset, and the address at which that bank ends."""
        if memory is Memory.HIGH:
            return None, layout.OAM_START + offset, layout.ADDRESS_END
        if memory is Memory.WRAM and self.model == "dmg":
            return None, layout.WRAM_START + offset, layout.ECHO_START
        start, size = {
            Memory.VRAM: (layout.VRAM_START, layout.VRAM_BANK_SIZE),
            Memory.SRAM: (layout.SRAM_START, layout.SRAM_BANK_SIZE),
            Memory.WRAM: (layout.WRAM_START, layout.WRAM_BANK_SIZE),
        }[memory]
        return offset // size, start + offset % size, start + size

    def _peek(self, span: Span) -> bytes:
        bank, address, _ = self._locate(span.memory, span.offset)
        if bank is None:
            return bytes(self._memory[address : address + span.size])
        last = address + span.size - 1  # PyBoy refuses a slice that takes in a bank's last byte.
        head = self._memory[bank, address:last] if span.size > 1 else ()
        return bytes(head) + bytes((self._memory[bank, last],))

    def _poke(self, span: Span, data: bytes) -> None:
        done = 0
        while done < len(data):
            bank, address, end = self._locate(span.memory, span.offset + done)
            piece = data[done : done + end - address]
            addresses = slice(address, address + len(piece))
            if span.memory is Memory.VRAM:  # Only a write through the bus redraws PyBoy's tiles.
                mapped, self._memory[_VBK] = self._memory[_VBK], bank
                self._memory[addresses] = piece
                self._memory[_VBK] = mapped
            else:
                self._memory[addresses if bank is None else (bank, addresses)] = piece
            done += len(piece)

    def _pixels(self) -> NDArray[np.uint8]:
        pixels: NDArray[np.uint8] = (self._pyboy.screen.ndarray >> 3).take((0, 1, 2), axis=2)
        return pixels

    def _set_hook(self, place: tuple[int, int], callback: Callable[[], object] | None) -> None:
        known = self._hooks.pop(place, None) is not None
        if callback is not None:
            self._hooks[place] = callback
            if not known:
                self._register(place)
        elif known:
            self._pyboy.hook_deregister(place[1], place[0])

    def _register(self, place: tuple[int, int]) -> None:
        self._pyboy.hook_register(place[1], place[0], self._on_hook, place)

    def _on_hook(self, place: tuple[int, int]) -> None:
        try:
            self._hooks[place]()
        except BaseException as error:  # PyBoy would print it and carry on.
            self._raised = self._raised or error

    def _dump(self) -> bytes:
        state = io.BytesIO()
        self._pyboy.save_state(state)
        return state.getvalue()

    def _swap_cpu_flags(self, flags: bytes) -> bytes:
        """PyBoy shows whether the CPU is halted, and IME, only in a save state."""
        state, r = bytearray(self._dump()), self.registers
        saved = _SAVED_REGISTERS.pack(r.a, r.f, r.b, r.c, r.d, r.e, r.hl, r.sp, r.pc)
        start = state.index(saved) + len(saved)
        old = bytes(state[start : start + _SAVED_FLAGS])
        state[start : start + _SAVED_FLAGS] = flags
        self._pyboy.load_state(io.BytesIO(state))
        return old

    def _set_registers(self, registers: Registers) -> None:
        r = self._pyboy.register_file
        r.A, r.F, r.B, r.C, r.D, r.E, _, _, r.SP, r.PC = astuple(registers)
        r.HL = registers.hl

    def _suspend(self) -> Registers:
        if self._suspended is None:
            flags = self._swap_cpu_flags(bytes(_SAVED_FLAGS))
            self._suspended = flags, self.registers, self._memory[_IE]
            self._patch_return(_NOP + _SPIN)
            self._pyboy.hook_register(0, RETURN_ADDRESS, self._on_return, None)
        return self._suspended[1]

    def _resume(self) -> None:
        if self._suspended is not None:
            flags, registers, self._memory[_IE] = self._suspended
            self._suspended = None
            self._pyboy.hook_deregister(0, RETURN_ADDRESS)
            self._patch_return(self.read(RETURN_ADDRESS, len(_NOP + _SPIN)))
            self._set_registers(registers)
            self._swap_cpu_flags(flags)

    def _patch_return(self, code: bytes) -> None:
        self._memory[0, RETURN_ADDRESS : RETURN_ADDRESS + len(code)] = code

    def _on_return(self, _: None) -> None:
        self._returned = self.registers, self.cycles

    def _call(self, entry: Registers, bank: int, limit: int) -> Returned | None:
        self._memory[_IE] = 0
        mapped = self._mapped_bank()
        if bank:
            self._map(bank)
        try:
            return self._run_call(entry, limit)
        finally:
            self._map(mapped)

    def _mapped_bank(self) -> int:
        """PyBoy does not say, so this looks for the bank that has the same bytes."""
        banks = len(self._image) // layout.ROM_BANK_SIZE
        if banks == 2:
            return 1
        window = slice(layout.ROM_BANK_SIZE, layout.VRAM_START - 1)
        seen = self._memory[window]
        return next((n for n in range(1, banks) if self._memory[n, window] == seen), 0)

    def _map(self, bank: int) -> None:
        if len(self._image) > 256 * layout.ROM_BANK_SIZE:
            self._memory[_SELECT_HIGH_ROM_BANK] = bank >> 8
        self._memory[SELECT_ROM_BANK] = bank & 0xFF

    def _run_call(self, entry: Registers, limit: int) -> Returned | None:
        self._set_registers(entry)
        start = self.cycles
        self._returned = None
        while self._returned is None and self.cycles - start <= limit:
            self._advance(1, render=False, sound=False)
        if self._returned is None or self._returned[1] - start > limit:
            self._swap_cpu_flags(bytes(_SAVED_FLAGS))  # The routine may be halted.
            return None
        registers, end = self._returned
        return Returned(**vars(registers), cycles=end - start)
