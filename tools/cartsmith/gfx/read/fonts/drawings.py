"""What the readers of fonts give: glyphs as the file draws them, before they are set in a line."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from cartsmith.base.errors import Problem


class Drawing(NamedTuple):
    """The ink alone: `rows` of `width` bits, with the leftmost pixel in the highest bit.

    `left` counts from the pen, and `top` down from the baseline, so it is negative for a letter.
    """

    advance: int
    left: int = 0
    top: int = 0
    width: int = 0
    rows: tuple[int, ...] = ()


class Span(NamedTuple):
    """Rows, counted down from the baseline. `bottom` is the first one that is not included."""

    top: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def joined(self, other: "Span") -> "Span":
        return Span(min(self.top, other.top), max(self.bottom, other.bottom))


class FontFile(NamedTuple):
    """`line` is what the file says that a line takes. With `is_line_loose` that includes the gap
    between lines on paper, which a Game Boy has no room for.
    """

    draw: Callable[[str], Drawing | None]
    line: Span
    is_line_loose: bool = False
    facts: Sequence[str] = ()
    warnings: Sequence[Problem] = ()
    read: Sequence[Path] = ()
    characters: str = ""


def trimmed(advance: int, left: int, top: int, width: int, rows: Sequence[int]) -> Drawing:
    """Takes off the blank rows and columns around the ink."""
    inked = [number for number, row in enumerate(rows) if row]
    if not inked:
        return Drawing(advance)
    columns = reduce(or_, rows)
    after = (columns & -columns).bit_length() - 1
    return Drawing(
        advance,
        left + width - columns.bit_length(),
        top + inked[0],
        columns.bit_length() - after,
        tuple(row >> after for row in rows[inked[0] : inked[-1] + 1]),
    )


def drawing_of(mask: Image.Image, advance: int, left: int, top: int) -> Drawing:
    """`mask` has mode 1, and is set where there is ink."""
    data, stride = mask.tobytes(), -(-mask.width // 8)
    rows = [int.from_bytes(data[y * stride : (y + 1) * stride]) for y in range(mask.height)]
    return trimmed(advance, left, top, 8 * stride, rows)
