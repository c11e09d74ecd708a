"""What fills each bank, and the `.map` file that records it.

    ROM0 at $0000: 1204 of 32768 bytes
      $0150     34  _main

Each region has such a heading, then a line for each symbol: address, size and name.
A game that rgblink links keeps that program's own map, which is read here too.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.rom.header import BANK_SIZE
from cartsmith.rom.rgblink import PlacedSection, placed_sections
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
# By RGBDS's name: the kind, the start and the size of a bank.
_MEMORIES = {
    "ROM0": (ROM, 0x0000, BANK_SIZE),
    "ROMX": (ROM, 0x4000, BANK_SIZE),
    "WRAM0": (WRAM, 0xC000, 0x1000),
    "WRAMX": (WRAM, 0xD000, 0x1000),
    "HRAM": (HRAM, 0xFF80, 0x7F),
    "SRAM": (SRAM, 0xA000, 0x2000),
}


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
        return f"{self.kind}{self.bank}" if self.kind in (ROM, SRAM) or self.bank else self.kind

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


def usage_of(sections: Sequence[PlacedSection], *, with_symbols: bool = True) -> Usage:
    """A ROM has a power of two of banks, and every console has two banks of work RAM."""
    banks: dict[tuple[str, int], list[PlacedSection]] = {("WRAM0", 0): [], ("WRAMX", 1): []}
    for section in (each for each in sections if each.memory in _MEMORIES):
        banks.setdefault((section.memory, section.bank), []).append(section)
    last = max([1, *(bank for memory, bank in banks if memory == "ROMX")])
    banks = {("ROMX", bank): [] for bank in range(1, 1 << last.bit_length())} | banks
    return Usage(tuple(_regions_of(banks, with_symbols)))


def _regions_of(
    banks: dict[tuple[str, int], list[PlacedSection]], with_symbols: bool
) -> Iterator[Region]:
    taken = None
    for memory, bank in sorted(banks, key=lambda key: (list(_MEMORIES).index(key[0]), key[1])):
        (kind, start, capacity), inside = _MEMORIES[memory], banks[memory, bank]
        if start == taken:
            continue
        # With rgblink's -t and -w, the first bank takes the place of the second too.
        if any(each.start + each.size > start + capacity for each in inside):
            taken, capacity = start + capacity, 2 * capacity
        labels = (Symbol(*label) for each in inside if with_symbols for label in each.labels())
        symbols = tuple(each for each in labels if not each.is_local)
        yield Region(kind, bank, start, capacity, sum(each.size for each in inside), symbols)


def read_map(path: Path) -> Usage:
    """The `.map` file that a build leaves beside its ROM."""
    text = read_text(path, MAX_FILE_BYTES)
    sections = list(placed_sections(text))
    return usage_of(sections) if sections else parse_map(text, path)
