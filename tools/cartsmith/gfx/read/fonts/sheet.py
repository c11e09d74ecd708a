"""Reads a picture of glyphs in a grid, and tells its ink from its paper.

As in GB Studio, columns of pure magenta or green at the sides of a cell make it narrower.
"""

import math
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.color import TRANSPARENT, channels, color_name, from_rgb
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.model.typeface import TypefaceOptions
from cartsmith.gfx.read.fonts import gb_studio
from cartsmith.gfx.read.fonts.drawings import Drawing, FontFile, Span, trimmed
from cartsmith.gfx.read.fonts.layout import Layout, layout_of

# The colours of a cell's pixels, row by row.
Cell = Sequence[int]
Box = tuple[int, int, int, int]

# Ink differs from the paper by at least this share of what the strongest colour does.
_FAINTEST_INK = 0.25
_FULL, _HALF = 31, 16
_OPAQUE = 128


def read_sheet(picture: Picture, options: TypefaceOptions) -> FontFile:
    layout, (width, height) = layout_of(picture, options), options.cell
    cells = _cells(picture, layout, options)
    counts = Counter(chain.from_iterable(cells))
    marks = _marks(cells, counts, width) - set(options.ink)
    paper = _paper(cells, counts, marks, layout)
    ink = set(options.ink) or _ink(counts.keys() - marks, paper)
    if absent := [color for color in options.ink if color not in counts]:
        seen = ", ".join(color_name(color) for color, _ in counts.most_common(6))
        cause = f"no glyph has the 'ink' {color_name(absent[0])}"
        raise CartsmithError(cause, file=picture.file, hint=f"the sheet has {seen}")

    filler = gb_studio.filler_of(cells) if layout.is_gb_studios else None

    @cache
    def draw(character: str) -> Drawing | None:
        cell = cells[layout.cells[character]] if character in layout.cells else None
        if cell is None or cell == filler:
            return None
        bits = "".join("01"[color in ink] for color in cell)
        rows = [int(bits[start : start + width], 2) for start in range(0, len(bits), width)]
        kept = [x for x in range(width) if not marks.issuperset(cell[x::width])] or [0, -1]
        return trimmed(kept[-1] + 1 - kept[0], -kept[0], -height, width, rows)

    facts = [f"{len(layout.characters):,} cells" + " in GB Studio's order" * layout.is_gb_studios]
    facts.append(f"ink {', '.join(map(color_name, sorted(ink)[:4]))} on {color_name(paper)}")
    read = (*picture.read, *layout.read)
    listed = "".join(layout.cells)
    return FontFile(draw, Span(-height, 0), False, facts, picture.warnings, read, listed)


def without_marks(picture: Picture, options: TypefaceOptions) -> Picture:
    """A tile is always 8 pixels wide, so the columns that mark a narrower cell become paper."""
    layout = layout_of(picture, options)
    cells = _cells(picture, layout, options)
    counts = Counter(chain.from_iterable(cells))
    marks = _marks(cells, counts, options.cell[0])
    if not marks:
        return picture
    paper = _paper(cells, counts, marks, layout)
    colors = _colors(picture, (0, 0, *picture.image.size), options.transparent)
    places = [divmod(n, picture.image.width)[::-1] for n, c in enumerate(colors) if c in marks]
    source = divmod(colors.index(paper), picture.image.width)[::-1]
    image, indices = picture.image.copy(), picture.indices and picture.indices.copy()
    for each in filter(None, (image, indices)):
        for x, y in places:
            each.paste(each.crop((*source, source[0] + 1, source[1] + 1)), (x, y))
    return replace(picture, image=image, indices=indices)


def _cells(picture: Picture, layout: Layout, options: TypefaceOptions) -> list[Cell]:
    (width, height), size, count = options.cell, picture.image.size, len(layout.characters)
    if size[0] % width or size[1] % height:
        cause = f"the picture is {size[0]}x{size[1]}, which is not whole cells of {width}x{height}"
        raise CartsmithError(cause, file=picture.file, hint="give their size as 'cell'")
    across, down = size[0] // width, size[1] // height
    if across * down < count:
        raise CartsmithError(
            f"the font has {count} characters, but the picture has only {across * down} cells",
            file=picture.file,
            hint="give the sheet's characters, in order, as 'characters'",
        )
    corners = ((n % across * width, n // across * height) for n in range(count))
    boxes = ((x, y, x + width, y + height) for x, y in corners)
    return [_colors(picture, box, options.transparent) for box in boxes]


def _colors(picture: Picture, box: Box, transparent: int | None) -> list[int]:
    pixels = memoryview(picture.image.crop(box).tobytes()).cast("I")
    colors = {pixel: _color(pixel, transparent) for pixel in set(pixels)}
    return [colors[pixel] for pixel in pixels]


def _color(pixel: int, transparent: int | None) -> int:
    red, green, blue, alpha = pixel.to_bytes(4, sys.byteorder)
    color = from_rgb(red, green, blue)
    return TRANSPARENT if alpha < _OPAQUE or color == transparent else color


def _is_vivid(color: int) -> bool:
    red, green, blue = channels(color)
    is_magenta = red == blue == _FULL and green < _HALF
    return is_magenta or (green == _FULL and max(red, blue) < _HALF)


def _marks(cells: Sequence[Cell], colors: Collection[int], width: int) -> set[int]:
    """Magenta and green can also be paper or ink. Then they share columns with other colours."""
    vivid = set(filter(_is_vivid, colors))
    if not vivid or len(colors) - len(vivid) < 2:
        return set()
    columns = [set(cell[x::width]) for cell in cells for x in range(width)]
    touched = [column for column in columns if column & vivid]
    drawn = [column for column in columns if len(column) > 1]
    mixed = sum(not column <= vivid for column in touched)
    return vivid if 4 * mixed <= min(len(touched), len(drawn)) else set()


def _paper(cells: Sequence[Cell], counts: Counter[int], marks: set[int], layout: Layout) -> int:
    """A heavy font has more ink than paper, so the space is asked first."""
    space = Counter(cells[layout.cells[" "]] if " " in layout.cells else ())
    commonest = [color for color, _ in counts.most_common() if color not in marks]
    choices = (*(color for color, _ in space.most_common()), TRANSPARENT)
    return next((color for color in choices if color in commonest[:2]), commonest[0])


def _ink(colors: set[int], paper: int) -> set[int]:
    others = colors - {paper, TRANSPARENT}
    if paper == TRANSPARENT:
        return others
    contrast = {color: math.dist(channels(color), channels(paper)) for color in others}
    least = _FAINTEST_INK * max(contrast.values(), default=0)
    return {color for color in others if contrast[color] >= least}
