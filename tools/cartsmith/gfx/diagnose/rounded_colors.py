"""Warns of what is lost when pixels are cut to the hardware's 15 bits, and to opaque or not."""

from collections.abc import Iterator
from typing import cast

from PIL import Image

from cartsmith.base.errors import Problem
from cartsmith.gfx.cells.cutting import Sheet
from cartsmith.gfx.model.color import from_rgb
from cartsmith.gfx.read.png import ALPHA_VISIBLE

_Rgba = tuple[int, int, int, int]
# Pillow's table is as large as it is told, so the usual case is tried first.
_USUAL_COLORS, _MOST_COLORS = 64, 1 << 16


def rounding_warnings(sheet: Sheet) -> Iterator[Problem]:
    image, file, (left, top, _, _) = sheet.picture.image, sheet.picture.file, sheet.box
    if sheet.box != (0, 0, *image.size):
        image = image.crop(sheet.box)
    counted = image.getcolors(_USUAL_COLORS) or image.getcolors(_MOST_COLORS) or []
    commonest_first = [cast(_Rgba, color) for _, color in sorted(counted, reverse=True)]

    def place(color: _Rgba) -> tuple[int, int]:
        y, x = divmod(_first_pixel(image, color), image.width)
        return left + x, top + y

    if faint := next((color for color in commonest_first if 0 < color[3] < 255), None):
        made = "left out" if faint[3] < ALPHA_VISIBLE else "made opaque"
        cause = f"this pixel has an alpha of {faint[3]}, and such pixels are {made}"
        hint = "use a hard pencil and eraser, and layers at full opacity"
        yield Problem.warning(cause, file, at=place(faint), hint=hint)

    # A file's entries that are kept in their order stay apart, however alike they are.
    if sheet.options.keep_palette_order:
        return
    kept: dict[int, _Rgba] = {}
    merged = [
        (color, first)
        for color in commonest_first
        if color[3] >= ALPHA_VISIBLE
        and (first := kept.setdefault(from_rgb(*color[:3]), color))[:3] != color[:3]
    ]
    if merged:
        one, other = (f"#{bytes(color[:3]).hex()}" for color in merged[0])
        more = f"; {len(merged) - 1} more colours are merged so" if merged[1:] else ""
        yield Problem.warning(
            f"{one} and {other} become one colour, at 5 bits a channel{more}",
            file,
            at=place(merged[0][0]),
            hint="paint with one of them, or make them differ more",
        )


def _first_pixel(image: Image.Image, color: _Rgba) -> int:
    pixels, wanted = image.tobytes(), bytes(color)
    found = pixels.index(wanted)
    while found % len(wanted):
        found = pixels.index(wanted, found + 1)
    return found // len(wanted)
