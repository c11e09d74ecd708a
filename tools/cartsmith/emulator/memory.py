"""The console's address space, and how an address and a bank fall into its memories."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError

OAM_START, OAM_SIZE = 0xFE00, 160
PORTS_START = 0xFF00
HRAM_START, HRAM_SIZE = 0xFF80, 127
VRAM_START, VRAM_BANK_SIZE = 0x8000, 0x2000
SRAM_START, SRAM_BANK_SIZE = 0xA000, 0x2000
WRAM_START, WRAM_BANK_SIZE = 0xC000, 0x1000
ROM_BANK_SIZE = 0x4000
ECHO_START = 0xE000
ADDRESS_END = 0x10000


class Memory(Enum):
    """Each is one run of bytes, bank after bank. HIGH is $FE00-$FFFF: OAM, registers and HRAM."""

    ROM = 0
    VRAM = 1
    SRAM = 2
    WRAM = 3
    HIGH = 4


class Span(NamedTuple):
    memory: Memory
    offset: int
    size: int


class _Window(NamedTuple):
    start: int
    size: int
    memory: Memory
    banked: bool = False
    lowest_bank: int = 0


_WINDOWS = (
    _Window(0, ROM_BANK_SIZE, Memory.ROM),
    _Window(ROM_BANK_SIZE, ROM_BANK_SIZE, Memory.ROM, banked=True, lowest_bank=1),
    _Window(VRAM_START, VRAM_BANK_SIZE, Memory.VRAM, banked=True),
    _Window(SRAM_START, SRAM_BANK_SIZE, Memory.SRAM, banked=True),
    _Window(WRAM_START, WRAM_BANK_SIZE, Memory.WRAM),
    _Window(WRAM_START + WRAM_BANK_SIZE, WRAM_BANK_SIZE, Memory.WRAM, banked=True, lowest_bank=1),
    _Window(OAM_START, ADDRESS_END - OAM_START, Memory.HIGH),
)


def spans(address: int, size: int, bank: int) -> Iterator[Span]:
    """The pieces of `size` bytes from `address`. At $4000 and $D000, bank 0 stands for bank 1."""
    if size < 0 or bank < 0:
        raise CartsmithError("a size or a bank cannot be negative")
    end = address + size
    while address < end:
        window = next((w for w in _WINDOWS if w.start <= address < w.start + w.size), None)
        if window is None:
            raise CartsmithError(f"no memory lies at ${address:04X}")
        first = max(bank, window.lowest_bank) * window.size if window.banked else 0
        piece = min(end, window.start + window.size) - address
        yield Span(window.memory, first + address - window.start, piece)
        address += piece
