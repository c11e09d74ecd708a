"""Warnings about pictures that convert, but perhaps not as the artist meant."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from cartsmith.base.errors import Problem
from cartsmith.gfx.cells import Sheet
from cartsmith.gfx.color import TRANSPARENT, color_name, darkness, is_opaque
from cartsmith.gfx.export_mistakes import scale_note
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.options import TILE_SIDE, TILES_PER_BANK

SCREEN = (160, 144)
# Transparency is taken for a slip when it is one pixel, or at most this share of the picture.
_STRAY_SHARE = 1 / 256
# Closer than this, in shades, two colours are the same grey to the eye.
_SAME_SHADE = 32 / 85
# A few cells can be made of 2x2 squares by chance.
_CELLS_TO_JUDGE_SCALE = 4


def warnings_about(
    sheets: Sequence[Sheet], converted: Sequence[Graphics], tile_sets: Sequence[int]
) -> list[list[Problem]]:
    """For each of the pictures that were converted together."""
    return [_about_one(*pair) for pair in zip(sheets, converted, strict=True)]


def _about_one(sheet: Sheet, graphics: Graphics) -> list[Problem]:
    found = [stray_transparency(sheet), _scaled(sheet), _wraps(sheet, graphics)]
    if sheet.options.dmg and not sheet.options.quantize:
        found += [*_same_shades(sheet), _out_of_order(sheet, graphics)]
    return [problem for problem in found if problem is not None]


def stray_transparency(sheet: Sheet) -> Problem | None:
    clear = {
        number: shape.count(colors.index(TRANSPARENT))
        for number, (colors, shape, _) in enumerate(sheet.cells)
        if TRANSPARENT in colors
    }
    if not clear or sheet.options.kind == "sprites":
        return None
    count = sum(clear.get(number, 0) * uses for number, uses in Counter(sheet.grid).items())
    if count > max(1, len(sheet.grid) * TILE_SIDE**2 * _STRAY_SHARE):
        return None
    which = "this pixel is" if count == 1 else f"this pixel and {count - 1} more are"
    return Problem(
        f"only {which} transparent, which takes colour 0 of a palette",
        sheet.picture.file,
        at=sheet.pixel_of(sheet.grid.index(min(clear)), TRANSPARENT),
        hint="a background has no transparency: paint it over, or convert the picture as sprites",
    )


def _scaled(sheet: Sheet) -> Problem | None:
    width, height = sheet.picture.image.size
    # Chunky art is a style, and a build repeats its warnings: there, say so only of large pictures.
    fits_screen = width <= SCREEN[0] and height <= SCREEN[1]
    if len(sheet.cells) < _CELLS_TO_JUDGE_SCALE or (sheet.options.kind and fits_screen):
        return None
    # A scaled picture repeats its rows. Few others do throughout, so this spares them the test.
    if not all(_repeats_a_row(cell.shape) for cell in sheet.cells):
        return None
    note = scale_note(sheet.picture.image)
    return Problem(note, sheet.picture.file) if note else None


def _repeats_a_row(shape: bytes) -> bool:
    return any(above == below for above, below in pairwise(memoryview(shape).cast("Q")))


def _wraps(sheet: Sheet, graphics: Graphics) -> Problem | None:
    base = sheet.options.base_tiles[0]
    if (
        sheet.options.kind is None
        or not 0 < TILES_PER_BANK - base < graphics.tile_count
        or not base
    ):
        return None
    cause = f"{graphics.tile_count} tiles from tile {base} run past 255, and go on from tile 0"
    return Problem(cause, sheet.picture.file)


def _same_shades(sheet: Sheet) -> list[Problem]:
    first_cells: dict[tuple[int, ...], int] = {}
    for number, cell in enumerate(sheet.cells):
        first_cells.setdefault(cell.colors, number)
    pairs: dict[tuple[int, int], int] = {}
    for colors, number in first_cells.items():
        for light, dark in pairwise(sorted(filter(is_opaque, sorted({*colors})), key=darkness)):
            if darkness(dark) - darkness(light) < _SAME_SHADE:
                pairs.setdefault((light, dark), number)
    return [
        Problem(
            f"{color_name(light)} and {color_name(dark)} in this tile become the same shade "
            "of grey; they were kept apart, so a DMG shows one of them too light or too dark",
            sheet.picture.file,
            at=sheet.origin(sheet.grid.index(number)),
            hint="make one of them lighter or darker",
        )
        for (light, dark), number in pairs.items()
    ]


def _out_of_order(sheet: Sheet, graphics: Graphics) -> Problem | None:
    """Only given palettes can be out of order."""
    first = int(sheet.options.kind == "sprites")
    for number in sorted({placement.palette for placement in graphics.placements}):
        for light, dark in pairwise(filter(is_opaque, graphics.palettes[number][first:])):
            if darkness(light) - darkness(dark) >= _SAME_SHADE:
                return Problem(
                    f"palette {number} has {color_name(light)} before the lighter "
                    f"{color_name(dark)}, so a DMG with the usual palette shows them swapped",
                    sheet.picture.file,
                )
    return None
