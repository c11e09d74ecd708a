"""A font as text is drawn with it: glyphs of one colour, which are made when first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import Problem

# The most pixels that a glyph has across or down.
MAX_SIDE = 16
LEFTMOST = 1 << MAX_SIDE - 1
# Of a TrueType font, in pixels to the em. Some pixel fonts fill less than half of that.
MAX_SIZE = 32
FONT_SUFFIXES = ".bdf", ".ttf", ".otf", ".ttc"


class Glyph(NamedTuple):
    """`rows` has the ink of each row of the line, from the top, and of any that hang below it.
    Bit 15 is the leftmost pixel.

    The next glyph starts `advance` pixels to the right, which is at most 17 and past all the ink.
    """

    advance: int
    rows: tuple[int, ...]


@dataclass(frozen=True)
class Typeface:
    """`glyph` gives None for a character that the font lacks, and raises CartsmithError for one
    that is damaged or too large. `read` lists the files that were read besides the font's own.
    """

    height: int
    glyph: Callable[[str], Glyph | None]
    facts: Sequence[str] = ()
    warnings: Sequence[Problem] = ()
    read: Sequence[Path] = ()
    # Those of a sheet. A font file is only ever asked for one at a time.
    characters: str = ""


@dataclass(frozen=True)
class TypefaceOptions:
    """docs/guide/fonts.md describes each field. None leaves the choice to the file."""

    proportional: bool = False
    space: int | None = None
    # For a sheet.
    characters: str | None = None
    cell: tuple[int, int] = (8, 8)
    ink: tuple[int, ...] = ()
    transparent: int | None = None
    # For a font file.
    height: int | None = None
    size: int | None = None


def is_sheet(file: Path) -> bool:
    return file.suffix.lower() not in FONT_SUFFIXES
