"""What fills each bank, and the `.map` file that records it.

    ROM0 at $0000: 1204 of 32768 bytes
      $0150     34  _main

Each region has such a heading, then a line for each symbol: address, size and name.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.rom.symbols import MAX_FILE_BYTES, Symbol

ROM, SRAM, WRAM, HRAM = "ROM", "SRAM", "WRAM", "HRAM"
STACK_RESERVE = 256
LARGEST_SHOWN = 5

_HEADING = re.compile(
    r"(?:(ROM|SRAM)([0-9]{1,3})|(WRAM|HRAM)) at \$([0-9A-F]{4}): "
    r"([0-9]{1,8}) of ([1-9][0-9]{0,7}) bytes"
)
_ENTRY = re.compile(r"\$([0-9A-F]{4}) +([0-9]{1,8}) +(\S+)")
_UPPER_HALVES = {ROM: 0x4000, WRAM: 0xD000}


@dataclass(frozen=True)
class Region:
    """One bank of one kind of memory. In a game that has no banks, ROM0 is all 32 KiB."""

    kind: str
    bank: int
    start: int
    capacity: int
    used: int
    symbols: tuple[Symbol, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.kind}{self.bank}" if self.kind in (ROM, SRAM) else self.kind

    def largest(self) -> str:
        """The symbols to look at first when room is short."""
        symbols = sorted(self.symbols, key=lambda symbol: -symbol.size)[:LARGEST_SHOWN]
        return ", ".join(f"{symbol.name} ({symbol.size:,})" for symbol in symbols if symbol.size)


@dataclass(frozen=True)
class Usage:
    regions: tuple[Region, ...]

    def summary(self) -> str:
        """One line: how full the ROM and the work RAM are."""
        return f"ROM {self._fullness(ROM)}, RAM {self._fullness(WRAM)}"

    def _fullness(self, kind: str) -> str:
        regions = [region for region in self.regions if region.kind == kind]
        used = sum(region.used for region in regions)
        capacity = sum(region.capacity for region in regions)
        return f"{used:,} of {capacity:,} bytes ({used / max(capacity, 1):.0%})"


def bank_of(kind: str, bank: int, address: int) -> int:
    """The bank that a debugger sees: the upper half of an unbanked ROM, or of WRAM, is bank 1."""
    return 1 if bank == 0 and kind in _UPPER_HALVES and address >= _UPPER_HALVES[kind] else bank


def format_map(usage: Usage) -> str:
    return "\n".join(
        f"{region.name} at ${region.start:04X}: {region.used} of {region.capacity} bytes\n"
        + "".join(
            f"  ${symbol.address:04X} {symbol.size:6}  {symbol.name}\n" for symbol in region.symbols
        )
        for region in usage.regions
    )


def parse_map(text: str, file: Path | str) -> Usage:
    sections: list[tuple[re.Match[str], list[re.Match[str]]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.fullmatch(line):
            sections.append((heading, []))
        elif sections and (entry := _ENTRY.fullmatch(line)):
            sections[-1][1].append(entry)
        elif line:
            raise CartsmithError(
                "not a line of a cartsmith map", file=file, line=number, hint="build again"
            )
    if not sections:
        raise CartsmithError("the map is empty", file=file, hint="build again")
    return Usage(tuple(_region(*section) for section in sections))


def _region(heading: re.Match[str], entries: list[re.Match[str]]) -> Region:
    kind, bank = heading[1] or heading[3], int(heading[2] or "0")
    symbols = []
    for entry in entries:
        address = int(entry[1], 16)
        symbols.append(Symbol(entry[3], bank_of(kind, bank, address), address, int(entry[2])))
    start, used, capacity = int(heading[4], 16), int(heading[5]), int(heading[6])
    return Region(kind, bank, start, capacity, used, tuple(symbols))


def read_map(path: Path) -> Usage:
    """The `.map` file that a build leaves beside its ROM."""
    return parse_map(read_text(path, MAX_FILE_BYTES), path)
