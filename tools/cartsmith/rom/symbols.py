"""Symbol files, as BGB, Emulicious and SameBoy load them.

One `BB:AAAA Name` a line, in hexadecimal; `;` starts a comment. A comment line `; N bytes`
gives the size of the symbol after it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text

MAX_FILE_BYTES = 16 * 1024 * 1024

_SYMBOL = re.compile(r"(?:([0-9A-Fa-f]{1,4}):)?([0-9A-Fa-f]{1,4})\s+(\S+)")
_SIZE = re.compile(r"; ([0-9]{1,8}) bytes")


@dataclass(frozen=True)
class Symbol:
    """A label under the linker's name for it: C's `main` is `_main`. An unknown size is 0."""

    name: str
    bank: int
    address: int
    size: int = 0


def format_symbols(symbols: Iterable[Symbol]) -> str:
    lines = []
    for symbol in sorted(symbols, key=lambda symbol: (symbol.bank, symbol.address, symbol.name)):
        if symbol.size:
            lines.append(f"; {symbol.size} bytes\n")
        lines.append(f"{symbol.bank:02X}:{symbol.address:04X} {symbol.name}\n")
    return "".join(lines)


def parse_symbols(text: str, file: Path | str) -> dict[str, Symbol]:
    symbols: dict[str, Symbol] = {}
    size = 0
    for number, line in enumerate(text.split("\n"), 1):
        if sized := _SIZE.fullmatch(line.strip()):
            size = int(sized[1])
        content = line.partition(";")[0].strip()
        if not content:
            continue
        found = _SYMBOL.fullmatch(content)
        if not found:
            raise CartsmithError("expected `BANK:ADDRESS NAME`", file=file, line=number)
        symbol = Symbol(found[3], int(found[1] or "0", 16), int(found[2], 16), size)
        first = symbols.setdefault(symbol.name, symbol)
        if (first.bank, first.address) != (symbol.bank, symbol.address):
            raise CartsmithError(f"{symbol.name} has two addresses", file=file, line=number)
        size = 0
    return symbols


def read_symbols(path: Path) -> dict[str, Symbol]:
    """The symbols of a `.sym` file, by name."""
    return parse_symbols(read_text(path, MAX_FILE_BYTES), path)
