"""Warnings about sprites that convert, but will not look as the artist meant."""

from collections.abc import Iterator
from itertools import combinations

from cartsmith.base.errors import Problem
from cartsmith.gfx.cells.cutting import Sheet
from cartsmith.gfx.model.color import TRANSPARENT, is_opaque
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.object_shades import shading
from cartsmith.gfx.model.sprite_pixels import most_on_a_line
from cartsmith.gfx.read.png import ALPHA_VISIBLE

MAX_OBJECTS, MAX_ON_A_LINE = 40, 10


def sprite_warnings(sheet: Sheet, graphics: Graphics) -> Iterator[Problem]:
    yield from _opaque_backdrop(sheet)
    yield from _too_many_objects(sheet, graphics)
    if sheet.options.dmg and sheet.options.optimize:
        yield from _layers_of_one_shade(sheet, graphics)


def _opaque_backdrop(sheet: Sheet) -> Iterator[Problem]:
    options = sheet.options
    colors = {color for cell in sheet.cells for color in cell.colors}
    if options.transparent is not None or len(colors - {TRANSPARENT}) < 2:
        return
    # Cells are filled out with transparency, so they cannot tell whether the picture has any.
    alphas = sheet.picture.image.getchannel("A").histogram()
    if TRANSPARENT in colors and (options.keep_palette_order or any(alphas[:ALPHA_VISIBLE])):
        return
    corner = sheet.color_as_saved(0, sheet.cells[sheet.grid[0]].colors[0])
    yield Problem.warning(
        "nothing is transparent, so each frame is a solid box",
        sheet.picture.file,
        hint=f'if {corner} is the backdrop, add `transparent: "{corner}"` (--transparent)',
    )


def _too_many_objects(sheet: Sheet, graphics: Graphics) -> Iterator[Problem]:
    options, found = sheet.options, []
    for number, frame in enumerate(graphics.frames):
        on_a_line = most_on_a_line([each.y for each in frame], options.cell_height)
        if len(frame) > MAX_OBJECTS or on_a_line > MAX_ON_A_LINE:
            found.append((number, len(frame), on_a_line))
    if not found:
        return
    number, objects, on_a_line = max(found, key=lambda each: each[1:])
    cures = {
        "give the size of one frame as 'frame'": not options.frame,
        "try `sprite_size: 8x16`": not options.tall and on_a_line <= MAX_ON_A_LINE,
        "try `optimize: true`": not options.optimize,
        "draw it as background": True,
    }
    more = f"; {len(found) - 1} more frames are over too" if found[1:] else ""
    yield Problem.warning(
        f"this frame has {objects} objects, {on_a_line} of them on one line, "
        f"but the hardware shows only {MAX_OBJECTS} in all and {MAX_ON_A_LINE} on a line{more}",
        sheet.picture.file,
        at=sheet.origin(number * sheet.columns * sheet.rows),
        hint=", or ".join(cure for cure, helps in cures.items() if helps),
    )


def _layers_of_one_shade(sheet: Sheet, graphics: Graphics) -> Iterator[Problem]:
    shown = shading(graphics)
    shades = {
        color: shown.shade(number, slot)
        for number, palette in enumerate(graphics.palettes)
        for slot, color in enumerate(palette)
        if slot
    }
    for number, cell in enumerate(sheet.cells):
        colors = sorted(filter(is_opaque, set(cell.colors)))
        for pair in combinations(colors if len(colors) >= sheet.options.palette_size else (), 2):
            if shades[pair[0]] == shades[pair[1]]:
                place = sheet.grid.index(number)
                one, other = (sheet.color_as_saved(place, color) for color in pair)
                yield Problem.warning(
                    f"a DMG has only four shades, and shows {one} and {other} as the same",
                    sheet.picture.file,
                    at=sheet.origin(place),
                    hint="if it looks right in the report's DMG picture, add `silence: true`",
                )
                return
