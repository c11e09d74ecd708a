"""An asset's macros and arrays, before they are written in any language."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.header import BANK_SIZE

AUTO_BANK = 255
SYMBOL_NAME = r"[A-Za-z][A-Za-z0-9_]{0,47}"
Element = Literal["uint8_t", "palette_color_t", "metasprite_t", "metasprite_t* const"]

_ELEMENT_BYTES = {"uint8_t": 1, "palette_color_t": 2, "metasprite_t": 4, "metasprite_t* const": 2}
_LONGEST_ROW = 32


class Array(NamedTuple):
    """`rows` are lines of the source. A row of a metasprite is one element."""

    element: Element
    name: str
    rows: list[tuple[int, ...]] | list[tuple[str, ...]]

    @property
    def length(self) -> int:
        return len(self.rows) if self.element == "metasprite_t" else sum(map(len, self.rows))


class Struct(NamedTuple):
    """A constant of a type that the game defines in TAG.h. Each value is a number, or C."""

    tag: str
    name: str
    values: dict[str, int | str]


@dataclass(frozen=True)
class NamedData:
    """`bank` is None when unbanked, and 255 when the linker chooses."""

    name: str
    bank: int | None
    includes: list[str] = field(default_factory=list)
    macros: dict[str, int | str] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)

    @property
    def rom_bytes(self) -> int:
        return sum(array.length * _ELEMENT_BYTES[array.element] for array in self.arrays)

    def check_fits_bank(self, file: Path | str, hint: str) -> None:
        if self.bank is not None and self.rom_bytes > BANK_SIZE:
            raise CartsmithError(
                f"its data is {self.rom_bytes} bytes, "
                f"{self.rom_bytes - BANK_SIZE} more than a ROM bank holds",
                file=file,
                hint=hint,
            )


def in_rows(data: bytes, length: int = _LONGEST_ROW) -> list[tuple[int, ...]]:
    length = min(length, _LONGEST_ROW)
    return [tuple(data[start : start + length]) for start in range(0, len(data), length)]
