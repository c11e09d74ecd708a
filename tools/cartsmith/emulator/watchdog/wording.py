"""Says what a fault means: what went wrong, to which object, at which line, and what to try."""

import re

from cartsmith.base.errors import Problem
from cartsmith.emulator.console import Console
from cartsmith.emulator.memory import ROM_BANK_SIZE, VRAM_START
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.backtrace import (
    address_of,
    describe_address,
    format_frames,
    open_routines,
    with_lines,
)
from cartsmith.emulator.watchdog.faults import HardwareFault, Harm
from cartsmith.emulator.watchdog.machine.binding import LOCALS, Access, Incident
from cartsmith.emulator.watchdog.messages import text_at
from cartsmith.rom import Symbol
from cartsmith.rom.debug_info import c_name, place_of

_IN_A_BLANK = "do it just after vsync(), or with the display off"
_IN_VBLANK = "do it in the vertical blank, or with the LCD off"
# The cause, in which {} is the address; the harm; and the hint.
_CHECKS = {
    Check.VRAM: (
        "VRAM at {} is touched while the LCD draws (mode 3)",
        Harm.GLITCH,
        f"use set_vram_byte and its kin, which wait; or {_IN_A_BLANK}",
    ),
    Check.PALETTE: (
        "palette RAM is touched through {} while the LCD draws (mode 3)",
        Harm.GLITCH,
        _IN_A_BLANK,
    ),
    Check.OAM: (
        "OAM at {} is touched while the LCD uses it (mode 2 or 3)",
        Harm.GLITCH,
        "write to shadow_OAM, which is copied in each vertical blank",
    ),
    Check.LCD_OFF: (
        "the LCD is switched off outside the vertical blank",
        Harm.GLITCH,
        "use DISPLAY_OFF, which waits",
    ),
    Check.UNWRITTEN: (
        "{} is read before it is written",
        Harm.BAD_VALUE,
        "give it a first value: on a console, RAM starts as noise",
    ),
    Check.SRAM_DISABLED: (
        "SRAM at {} is used while it is disabled",
        Harm.BAD_VALUE,
        "put ENABLE_RAM before it, and give the cartridge `ram` in cart.yaml",
    ),
    Check.SRAM_LEFT_ENABLED: (
        "SRAM is left enabled, across a halt or for a second",
        Harm.GLITCH,
        "put DISABLE_RAM after each use, or switching off can spoil the save",
    ),
    Check.OAM_BUG: (
        "a 16-bit register that holds {} is stepped, which corrupts a DMG's OAM",
        Harm.GLITCH,
        "keep 16-bit counters and pointers out of $FE00 to $FEFF",
    ),
    Check.ECHO: (
        "{} lies in echo RAM or the unusable range after OAM",
        Harm.BAD_VALUE,
        "look for a pointer or an index that has run away",
    ),
    Check.STACK: (
        "the stack runs into {}",
        Harm.DAMAGE,
        "make large local arrays `static`, and look for recursion",
    ),
    Check.SPRITE_OVER_WINDOW: ("the sprite at {} is drawn over the window", Harm.GLITCH, None),
    Check.DMA: (
        "{} is used during OAM DMA, which has taken its bus",
        Harm.BAD_VALUE,
        "start the DMA from HRAM, with interrupts off",
    ),
    Check.CRASH: (
        "the CPU meets an undefined opcode, or runs where no code can be, at {}",
        Harm.FATAL,
        "look for a function pointer or a return address that was overwritten",
    ),
    Check.BOUNDS: ("", Harm.BAD_VALUE, "check the index or the count against the array's size"),
    Check.WRONG_BANK: (
        "",
        Harm.DAMAGE,
        "switch to its bank first, from code in bank 0, and switch back afterwards",
    ),
    Check.NULL: ("", Harm.BAD_VALUE, "set the pointer first, or test it"),
    Check.ASSERT: ("", Harm.FATAL, None),
    Check.HANG: (
        "the main program hangs: for ten seconds, it waits for no frame and reads no button",
        Harm.DAMAGE,
        "look for a loop that cannot end, or a vsync() while interrupts are off",
    ),
}
# For a game that has no C, and none of GBDK's routines.
_ASSEMBLY_HINTS = {
    Check.VRAM: f"wait until bit 1 of rSTAT is clear; or {_IN_VBLANK}",
    Check.PALETTE: _IN_VBLANK,
    Check.OAM: "write to a copy in WRAM, and send that by DMA in each vertical blank",
    Check.LCD_OFF: "wait until rLY is 144 just before the write to rLCDC",
    Check.SRAM_DISABLED: "write $0A to $0000 before it, and give the cartridge `ram` in cart.yaml",
    Check.SRAM_LEFT_ENABLED: (
        "write 0 to $0000 after each use, or switching off can spoil the save"
    ),
    Check.STACK: "look for a push with no pop and for recursion, or give the stack more room",
    Check.CRASH: "look for a missing `ret`, a push with no pop, or a jump table's bad index",
    Check.BOUNDS: "check the index or the count; rgblink may put anything next to that section",
    Check.HANG: "look for a loop that cannot end, or a `halt` that no interrupt wakes",
}
_HARM_OF_ACCESS = {
    Access.READS_FOR_VRAM: Harm.SPARE_TILES,
    Access.WRITES: Harm.DAMAGE,
    **dict.fromkeys((Access.CALLS, Access.RETURNS, Access.SWITCHES), Harm.FATAL),
}
_UNBALANCED = (
    "look for a push with no pop, or for a routine that expects another calling convention"
)
_CLEAR_OAM = "clear all of OAM before sprites are switched on: on a console, it starts as noise"
_VERBS = {Access.WRITES: "writes", Access.CALLS: "calls"}
_RETURNS = [bytes([opcode]) for opcode in (0xC0, 0xC8, 0xC9, 0xD0, 0xD8, 0xD9)]
_STRING, _LONGEST_QUOTE = re.compile(r"__?str_\d+"), 30


class Diagnosis:
    """All but `fault` comes without the compiler. Use it before the console runs again."""

    def __init__(self, incident: Incident, console: Console) -> None:
        self._incident, self._console = incident, console
        self._debug = debug = console.cartridge.debug
        self.check = list(Check)[incident.key.fault]
        self._access = Access(incident.key.access)
        self.harm = _HARM_OF_ACCESS.get(self._access, _CHECKS[self.check][1])
        opcode = console.cartridge.image[incident.place : incident.place + 1]
        self.is_by_lcd = self._access is Access.SHOWS
        is_read = self.check is Check.UNWRITTEN and not self.is_by_lcd
        self._returns_blindly = is_read and opcode in _RETURNS
        if self._returns_blindly:
            self.harm = Harm.FATAL
        self._frames = open_routines(incident, debug)
        own = (at for at, frame in enumerate(self._frames) if frame.is_games_own or frame.interrupt)
        self._first_own = next(own, 0)

        address, origin = incident.address, incident.key.origin
        self._object: Symbol | None = None
        if 0 < origin <= len(debug.layout.pointees):
            symbols = debug.layout.pointees[origin - 1].symbols
            self._object = min(symbols, key=lambda each: _distance(each, address))
        elif origin != LOCALS:
            self._object = debug.variable_at(address, incident.bank)

    @property
    def object_name(self) -> str | None:
        return self._debug.name_of(self._object) if self._object else None

    @property
    def names(self) -> tuple[str, ...]:
        """Those that silence it: the object, and the routines as far as the game's own."""
        routines = self._frames[: self._first_own + 1]
        names = [name for frame in routines for name in (frame.routine, *frame.other_names)]
        return tuple(filter(None, (self.object_name, *names)))

    def fault(self, frame: int) -> HardwareFault:
        incident, console = self._incident, self._console
        frames = with_lines(self._frames, self._debug)
        own, (_, _, hint) = frames[self._first_own], _CHECKS[self.check]
        hint = _ASSEMBLY_HINTS.get(self.check, hint) if self._debug.is_rgbds else hint
        hint = _CLEAR_OAM if self.is_by_lcd else hint
        cause = self._cause(frames[0].routine)
        pc = (
            incident.pc
            if incident.place >= len(console.cartridge.image)
            else address_of(incident.place)
        )
        cpu = f"the CPU is at {describe_address(pc, self._debug, incident.place)}"
        when = f"{console.model}, frame {frame}, {'scan' * bool(own.file)}line {incident.line}"
        details = [*format_frames(frames)]
        if own.file:
            details = [f"| {own.text}", *details, f"{console.rom.name}: {cpu}; {when}"]
        else:
            cause, details = f"{cause}; {cpu}; {when}", details if len(frames) > 1 else []
        problem = Problem(
            cause,
            own.file or console.rom.name,
            own.line,
            hint=_UNBALANCED if self._returns_blindly else hint,
            check=self.check,
            symbols=self.names,
            details=tuple(details),
        )
        return HardwareFault(self.check, problem, self.harm, frame, frames)

    def _cause(self, routine: str) -> str:
        address = self._incident.address
        does = f"{routine} {_VERBS.get(self._access, 'reads')}"
        match self.check:
            case Check.BOUNDS:
                return f"{does} {self._overrun()}"
            case Check.WRONG_BANK:
                return self._wrong_bank(routine, does)
            case Check.NULL:
                return f"{does} through a null pointer"
            case Check.ASSERT:
                return f"assert({text_at(self._console, address)}) fails"
            case Check.UNWRITTEN if self.is_by_lcd:
                return f"the LCD shows sprites, so ${address:04X} is read before it is written"
            case Check.UNWRITTEN if self._returns_blindly:
                return f"{routine} returns, but ${address:04X} is read before it is written"
        place = place_of(self._incident.rom_offset // ROM_BANK_SIZE, address)
        where = describe_address(address, self._debug, place, self._incident.bank)
        return _CHECKS[self.check][0].format(where)

    def _overrun(self) -> str:
        incident, symbol = self._incident, self._object
        if symbol is None:
            calls = incident.calls[: incident.depth]
            entries = [each.callee for each in calls if each.sp == incident.locals_end]
            owner = self._debug.labels_at(entries[-1]) if entries else []
            of = (
                f" of {c_name(owner[0])}"
                if owner and owner[0] in self._debug.layout.functions
                else ""
            )
            return f"past the end of a local array{of}, as far as the return address"
        offset = (incident.address - symbol.address + VRAM_START) % 0x10000 - VRAM_START
        side = "before the start" if offset < 0 else "past the end"
        writes = self._access is Access.WRITES
        hit = self._debug.variable_at(incident.address, incident.bank) if writes else None
        spoils = f", and so changes {self._debug.name_of(hit)}" if hit else ""
        if self._debug.is_rgbds:
            name = self._noun(symbol)
            return f"{side} of the section that holds {name}, at {name}{offset:+}{spoils}"
        size = f"{symbol.size:,} byte{'s' * (symbol.size != 1)}"
        return f"{side} of {self._noun(symbol)} ({size}), at offset {offset:,}{spoils}"

    def _wrong_bank(self, routine: str, does: str) -> str:
        in_view = self._incident.rom_offset // ROM_BANK_SIZE
        own_bank = self._incident.place // ROM_BANK_SIZE
        if self._access is Access.SWITCHES:
            return f"{routine} is in bank {own_bank}, and switches itself away to bank {in_view}"
        what = f"the game returns to {routine}"
        if self._object:
            what, own_bank = f"{does} {self._noun(self._object)}", max(self._object.bank, 1)
        return f"{what}, which is in bank {own_bank}, while bank {in_view} is in view"

    def _noun(self, symbol: Symbol) -> str:
        if not _STRING.fullmatch(c_name(symbol)):
            return self._debug.name_of(symbol)
        start = place_of(symbol.bank, symbol.address)
        text = self._console.cartridge.image[start : start + min(symbol.size - 1, _LONGEST_QUOTE)]
        return f"the string {text.decode('latin-1')!a}"


def _distance(symbol: Symbol, address: int) -> int:
    return max(symbol.address - address, address - symbol.address - symbol.size + 1)
