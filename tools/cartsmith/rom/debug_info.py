"""What a ROM's bytes mean in its source. A *place* is an offset into the ROM.

`DebugInfo` knows only the `.sym` file beside the ROM. A ROM that cartsmith built gets a subclass
that knows the rest: see project/code/toolchains.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import decode
from cartsmith.rom.c_types import CType
from cartsmith.rom.header import BANK_SIZE, SMALLEST_ROM
from cartsmith.rom.symbols import Symbol, read_constants, read_symbols

# Numbers that only look like addresses: the mapper's registers, banks, and the linker's areas.
NO_ADDRESS = re.compile(r"_r(RAM[GB]|ROMB[01]|MBC7_.*)|[sl]__.*|b_.*|___(bank|func|size)_.*")
# FUNCTION_NAME_LEVEL_BLOCK
_STATIC_LOCAL = re.compile(r"(\w+)_\d{5,}_\d+")


class SourceLine(NamedTuple):
    file: Path
    number: int

    @property
    def text(self) -> str:
        try:
            lines = _lines_of(self.file, self.file.stat().st_mtime_ns)
        except OSError:
            return ""
        return "".join(lines[self.number - 1 : self.number]).strip()


@lru_cache(maxsize=16)
def _lines_of(file: Path, _stamp: int) -> list[str]:
    return decode(file.read_bytes()).split("\n")


class Pointee(NamedTuple):
    """What a pointer was derived from: one of `symbols`, each of which lies within the bounds.

    `bank` is the ROM bank that must be in view, or 0. With a `size` of None, only the bank counts.
    """

    symbols: tuple[Symbol, ...]
    bank: int
    start: int
    size: int | None


@dataclass(frozen=True)
class Layout:
    """`origins` has the index of a pointee for each place that holds the high byte of an address.

    `code` and `c_code` hold the places of all the game's own sources, and of those that are C.
    `has_code_for_zero` says that the source asks for address 0, so a jump there may be meant.
    """

    pointees: Sequence[Pointee] = ()
    origins: Mapping[int, int] = field(default_factory=dict)
    code: Sequence[range] = ()
    c_code: Sequence[range] = ()
    functions: Sequence[Symbol] = ()
    variables: Sequence[Symbol] = ()
    has_code_for_zero: bool = False


def place_of(bank: int, address: int) -> int:
    return address if address < BANK_SIZE else max(bank, 1) * BANK_SIZE + address % BANK_SIZE


def c_name(symbol: Symbol) -> str:
    """The `.sym` file adds `@FILE` to tell two statics apart."""
    return symbol.name.partition("@")[0].removeprefix("_")


class DebugInfo:
    layout = Layout()

    def __init__(self, rom: Path) -> None:
        self.symbol_file = rom.with_suffix(".sym")

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """Raises if there is no such file."""
        return read_symbols(self.symbol_file)

    @cached_property
    def known_symbols(self) -> dict[str, Symbol]:
        return self.symbols if self.symbol_file.is_file() else {}

    @cached_property
    def is_rgbds(self) -> bool:
        """Whether rgblink made it. Then it has no C, and `_Name` is another label than `Name`."""
        with suppress(OSError), self.symbol_file.open("rb") as stream:
            return b"by rgblink" in stream.readline(100)
        return False

    def spelling(self, name: str) -> str:
        """Without the underscore that C adds."""
        return name if self.is_rgbds else name.removeprefix("_")

    def is_address(self, symbol: Symbol) -> bool:
        return self.is_rgbds or not NO_ADDRESS.fullmatch(symbol.name)

    def symbol(self, name: str) -> Symbol:
        linked = name if self.is_rgbds else f"_{name}"
        found = self.symbols.get(linked) or self.symbols.get(name)
        if found is None:
            from difflib import get_close_matches

            near = get_close_matches(linked, self.symbols, n=1)
            raise CartsmithError(
                f"no symbol is named {name}",
                file=self.symbol_file,
                hint=f"did you mean {self.spelling(near[0])}?" if near else None,
            )
        return found

    def name_of(self, symbol: Symbol) -> str:
        """As the source spells it."""
        if self.is_rgbds:
            return symbol.name.partition("@")[0]
        if not (local := _STATIC_LOCAL.fullmatch(c_name(symbol))):
            return c_name(symbol)
        names = (local[1].removeprefix(f"{c_name(each)}_") for each in self.layout.functions)
        return min(names, key=len, default=local[1])

    def labels_at(self, place: int) -> list[Symbol]:
        """The names of the routine or the data that holds a place, the likeliest first."""
        places, labels = self._labels
        index = bisect_right(places, place) - 1
        if index < 0 or places[index] // BANK_SIZE not in (0, place // BANK_SIZE):
            return []
        size = max(label.size for label in labels[places[index]])
        return [] if size and place >= places[index] + size else labels[places[index]]

    def variable_at(self, address: int, bank: int = 1) -> Symbol | None:
        """One in `bank` comes first. Without sizes, only its first byte is known to be its own."""
        within = (
            each
            for each in self.known_symbols.values()
            if each.address >= SMALLEST_ROM and 0 <= address - each.address < max(each.size, 1)
        )
        return max(within, key=lambda each: (each.bank == bank, each.size), default=None)

    def line_at(self, place: int) -> SourceLine | None:
        """The first call for a source may have to compile it."""
        return None

    def code_lines(self) -> list[tuple[range, SourceLine]]:
        """The places of each line of the game's routines. This may compile every source."""
        return []

    def routines(self) -> Sequence[Symbol]:
        """Those that have such lines."""
        return self.layout.functions

    def type_of(self, symbol: Symbol) -> CType | None:
        return None

    def constant(self, name: str) -> int | None:
        """The value of an enum's constant, or of one that RGBDS source exports."""
        return self._exported_constants.get(name)

    @cached_property
    def _exported_constants(self) -> dict[str, int]:
        return read_constants(self.symbol_file)

    @cached_property
    def _labels(self) -> tuple[list[int], dict[int, list[Symbol]]]:
        labels: dict[int, list[Symbol]] = {}
        ranked = sorted(self.known_symbols.values(), key=lambda s: (s.name[0] != "_", not s.size))
        for symbol in ranked:
            is_name = self.is_address(symbol) and not symbol.is_local
            if symbol.address < SMALLEST_ROM and is_name:
                labels.setdefault(place_of(symbol.bank, symbol.address), []).append(symbol)
        return sorted(labels), labels
