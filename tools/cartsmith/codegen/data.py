"""An asset's macros and arrays, before they are written in any language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.header import BANK_SIZE

AUTO_BANK = 255
NOTICE = "Made by cartsmith. Changes here will be lost."
SYMBOL_NAME = r"[A-Za-z_][A-Za-z0-9_]{0,47}"

# A source refers to a bank by this prefix. The link defines the name, once it has chosen the bank.
BANK_OF = "___bankof_"


class BankOf(NamedTuple):
    """A byte: the ROM bank of the asset or the part of that name."""

    name: str


# A string is the name of an array, which stands for its address.
Value = int | str | BankOf

_POINTER_BYTES = 2
_TYPE_BYTES = {
    **dict.fromkeys(("char", "int8_t", "uint8_t"), 1),
    **dict.fromkeys(("int16_t", "uint16_t", "palette_color_t"), 2),
    **dict.fromkeys(("int32_t", "uint32_t"), 4),
}
_LONGEST_ROW = 32


class Record(NamedTuple):
    """A C struct type. `fields` are (type, name), in order; SDCC puts no gaps between them.

    With `is_new`, the asset's header defines the type. Otherwise a header that it includes does.
    """

    name: str
    fields: tuple[tuple[str, str], ...]
    is_new: bool = False

    @property
    def widths(self) -> list[int]:
        return [_width(c_type) for c_type, _ in self.fields]

    @property
    def size(self) -> int:
        return sum(self.widths)


def _width(c_type: str) -> int:
    return _POINTER_BYTES if "*" in c_type else _TYPE_BYTES[c_type]


class Array(NamedTuple):
    """`rows` are lines of the source. A row of records is one element.

    `element` is a record, a pointer type such as `uint8_t* const`, or a type of _TYPE_BYTES.
    """

    element: str | Record
    name: str
    rows: Sequence[Sequence[Value]]
    # Bytes that a game copies to VRAM or RAM, and so may have compressed.
    compressible: bool = False
    in_header: bool = True
    # One record, declared as `NAME` and not as `NAME[1]`.
    is_single: bool = False
    # Further names for the same bytes.
    aliases: Sequence[str] = ()
    # It names the routines of a C toolchain, so a game that has none goes without it.
    is_for_kit: bool = False
    # C's header declares it as `NAME[]`, so that a change of its length compiles no C.
    hides_length: bool = False

    @property
    def length(self) -> int:
        return len(self.rows) if isinstance(self.element, Record) else sum(map(len, self.rows))

    @property
    def rom_bytes(self) -> int:
        return self.length * sum(self._widths)

    def with_widths(self, row: Sequence[Value]) -> Iterator[tuple[Value, int]]:
        """Each value of a row, with the number of bytes that it takes."""
        for value, width in zip(row, cycle(self._widths)):
            if width == 4 and isinstance(value, int):
                # sdasgb has no directive for 32 bits, so a record's field is two words.
                yield from ((value & 0xFFFF, 2), (value >> 16, 2))
            else:
                yield value, width

    @property
    def _widths(self) -> list[int]:
        return self.element.widths if isinstance(self.element, Record) else [_width(self.element)]


class Struct(NamedTuple):
    """A constant of a type that the game defines in TAG.h. Each value is a number, or C."""

    tag: str
    name: str
    values: dict[str, int | str]


@dataclass(frozen=True)
class NamedData:
    """`bank` is None when unbanked, and 255 when the linker chooses.

    `includes` are spelled as after `#include`, with their quotes or angle brackets.

    `parts` is further data, for an asset that is larger than a bank. Of a part, only the name, the
    bank and the arrays count, and the linker places each part apart from the others.
    """

    name: str
    bank: int | None
    includes: list[str] = field(default_factory=list)
    macros: dict[str, int | str] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    # A font's tile for each character, for an assembler that can translate strings.
    charmap: dict[str, int] = field(default_factory=dict)
    parts: list["NamedData"] = field(default_factory=list)
    # Further lines for C's header, which follow its types.
    declarations: list[str] = field(default_factory=list)
    # Bytes of RAM that the kit keeps for this asset, by name. They start as zeros. Only for C.
    variables: dict[str, int] = field(default_factory=dict)

    def define(self, **macros: int | str) -> None:
        """Adds a macro NAME_KEY for each."""
        self.macros.update({f"{self.name}_{key}": value for key, value in macros.items()})

    def add_bytes(self, suffix: str, content: bytes, line: int = _LONGEST_ROW) -> None:
        """Adds the array NAME_SUFFIX, which `compress` applies to."""
        rows = in_rows(content, line)
        self.arrays.append(Array("uint8_t", f"{self.name}_{suffix}", rows, compressible=True))

    @property
    def all_arrays(self) -> list[Array]:
        """Those of its parts too."""
        return [array for piece in (self, *self.parts) for array in piece.arrays]

    @property
    def rom_bytes(self) -> int:
        return sum(array.rom_bytes for array in self.all_arrays)

    def check_fits_bank(self, file: Path | str, hint: str) -> None:
        for piece in (self, *self.parts):
            size = sum(array.rom_bytes for array in piece.arrays)
            if piece.bank is not None and size > BANK_SIZE:
                what = "its data" if piece is self else f"its part {piece.name}"
                cause = f"{what} is {size} bytes, {size - BANK_SIZE} more than a ROM bank holds"
                raise CartsmithError(cause, file=file, hint=hint)


def in_rows(data: Sequence[int], length: int = _LONGEST_ROW) -> list[tuple[int, ...]]:
    length = min(length, _LONGEST_ROW)
    return [tuple(data[start : start + length]) for start in range(0, len(data), length)]
