"""Puts a cartridge into the machine, with all that its build can tell the checks."""

from functools import lru_cache
from struct import pack

from cartsmith.emulator import memory as layout
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.memory import Memory
from cartsmith.emulator.watchdog.machine.binding import (
    RETURN_ADDRESS,
    STARTS_VARIABLE,
    VARIABLE,
    Machine,
    Note,
    Panel,
)
from cartsmith.rom.debug_info import DebugInfo, Pointee, place_of

_NOTED_ROUTINES = {"___assert": Note.ASSERTS, "_delay": Note.DELAYS}
_NOTED_ROUTINES |= dict.fromkeys(("_memcpy", "___memcpy", "_memmove"), Note.COPIES)
_POINTEE, _POINTEE_BYTES = "<3H", 6


def load_cartridge(machine: Machine, cartridge: Cartridge) -> dict[Memory, bytearray]:
    """Returns the marks that RAM starts with."""
    notes, origins, pointees, marks = _tables(cartridge.debug, len(cartridge.image))
    for address, data in (
        (machine.rom(), cartridge.image),
        (machine.notes(), notes),
        (machine.rom_origins(), origins),
        (machine.pointees() + _POINTEE_BYTES, pointees),  # The first stands for no origin.
    ):
        machine.view(address, len(data))[:] = data
    return marks


@lru_cache(maxsize=4)
def _tables(debug: DebugInfo, size: int) -> tuple[bytes, bytes, bytes, dict[Memory, bytearray]]:
    notes, origins = bytearray(size), bytearray(2 * size)
    for share in debug.layout.c_code:
        notes[share.start : share.stop] = bytes([Note.IN_C]) * len(share)
    notes[0] |= Note.MEANT_FOR_ZERO * debug.layout.has_code_for_zero
    marks = {
        Memory.WRAM: bytearray(Panel.wram_marks.size),
        Memory.HIGH: bytearray(Panel.high_marks.size),
    }
    # Of variables that overlap, as in a union, the largest comes last and says where they start.
    for symbol in sorted(debug.known_symbols.values(), key=lambda each: each.size):
        if symbol.address >= layout.WRAM_START:
            first = STARTS_VARIABLE
            for memory, start, length in layout.spans(symbol.address, symbol.size, symbol.bank):
                marks[memory][start : start + length] = bytes([VARIABLE]) * length
                marks[memory][start] |= first
                first = 0
        elif (
            symbol.address < layout.VRAM_START
            and (at := place_of(symbol.bank, symbol.address)) < size
        ):
            notes[at] |= Note.STARTS_ROUTINE | _NOTED_ROUTINES.get(symbol.name, 0)

    pointees = debug.layout.pointees[: RETURN_ADDRESS - 1]
    numbers = memoryview(origins).cast("H")
    for place, index in debug.layout.origins.items():
        numbers[place] = index + 1 if index < len(pointees) else 0
    return bytes(notes), bytes(origins), b"".join(map(_packed, pointees)), marks


def _packed(pointee: Pointee) -> bytes:
    start, size = (0, 0xFFFF) if pointee.size is None else (pointee.start, pointee.size)
    return pack(_POINTEE, start, size, pointee.bank)
