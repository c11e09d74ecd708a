"""Warnings about pictures that convert, but perhaps not as the artist meant."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cartsmith.base.errors import Problem, Severity, display_path
from cartsmith.gfx.cells.cutting import Sheet, cut
from cartsmith.gfx.cells.export_mistakes import scale_note
from cartsmith.gfx.diagnose.rounded_colors import rounding_warnings
from cartsmith.gfx.model.color import TRANSPARENT, color_name, darkness, is_opaque
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.motion import MovingTile
from cartsmith.gfx.model.options import TILE_SIDE, TILES_PER_BANK

SCREEN = (160, 144)
# Transparency is taken for a slip when it is one pixel, or at most this share of the picture.
_STRAY_SHARE = 1 / 256
# Closer than this, in shades, two colours are the same grey to the eye.
_SAME_SHADE = 32 / 85
# A few cells can be made of 2x2 squares by chance, and a cursor or an icon by design.
_CELLS_TO_JUDGE_SCALE, _PLACES_TO_JUDGE_SCALE = 4, 8
_MAX_LISTED_PAIRS = 3
_SILENCE = "add `silence: true`"


def warnings_about(
    sheet: Sheet, graphics: Graphics, owner: Sheet, owners_graphics: Graphics
) -> Iterator[Problem]:
    """`owner` is the first of the pictures that share this one's tiles, and may be this one."""
    options = sheet.options
    found = [
        stray_transparency(sheet),
        _nothing_keyed(sheet),
        _scaled(sheet),
        _wraps(sheet, graphics),
        _glyphs_left_out(sheet),
        _not_in_tile_set(sheet, graphics, owner, owners_graphics),
    ]
    if options.dmg and not options.quantize:
        found += [
            *_same_shades(sheet),
            _pale_on_clear(sheet, graphics),
            _out_of_order(sheet, graphics),
        ]
    yield from filter(None, found)
    yield from rounding_warnings(sheet)
    if options.kind == "sprites":
        from cartsmith.gfx.diagnose.sprite_warnings import sprite_warnings

        yield from sprite_warnings(sheet, graphics)


def stray_transparency(sheet: Sheet) -> Problem | None:
    if sheet.options.is_background and sheet.options.keep_palette_order:
        return None  # There, the transparent entry is drawn with as any other is.
    if sheet.clear_as != TRANSPARENT:
        sheet = cut(sheet.picture, sheet.options)
    clear = {
        number: shape.count(colors.index(TRANSPARENT))
        for number, (colors, shape, _) in enumerate(sheet.cells)
        if TRANSPARENT in colors and colors.index(TRANSPARENT) in shape
    }
    if not clear or sheet.options.kind == "sprites":
        return None
    count = sum(clear.get(number, 0) * uses for number, uses in Counter(sheet.grid).items())
    if count > max(1, len(sheet.grid) * TILE_SIDE**2 * _STRAY_SHARE):
        return None
    which = "this pixel is" if count == 1 else f"this pixel and {count - 1} more are"
    return Problem.warning(
        f"only {which} transparent, which takes colour 0 of a palette",
        sheet.picture.file,
        at=sheet.pixel_of(sheet.grid.index(min(clear)), TRANSPARENT),
        hint="a background has no transparency: paint it over, or convert the picture as sprites",
    )


def _nothing_keyed(sheet: Sheet) -> Problem | None:
    color = sheet.options.transparent
    if color is None:
        return None
    unkeyed = cut(sheet.picture, replace(sheet.options, transparent=None, keep_palette_order=False))
    if unkeyed.first_with(color) is not None:
        return None
    x, y = sheet.origin(0)
    corner = sheet.picture.image.crop((x, y, x + 1, y + 1)).tobytes()
    if not corner[3]:
        return None  # The file has transparency of its own.
    return Problem.warning(
        "no pixel has the colour that is given as transparent",
        sheet.picture.file,
        hint=f"the top left pixel is #{corner[:3].hex()}",
    )


def _glyphs_left_out(sheet: Sheet) -> Problem | None:
    characters = sheet.options.characters
    if characters is None or len(characters) == sheet.columns * sheet.rows:
        return None
    whole = cut(sheet.picture, replace(sheet.options, characters=None))
    spare = range(len(characters), len(whole.grid))
    drawn = [place for place in spare if len(whole.cells[whole.grid[place]].colors) > 1]
    if not drawn:
        return None
    more = f", and so are {len(drawn) - 1} more" if drawn[1:] else ""
    return Problem.warning(
        f"this tile is past the font's {len(characters)} characters and is left out{more}",
        sheet.picture.file,
        at=whole.origin(drawn[0]),
        hint="give all the sheet's characters, in order, as 'characters'",
    )


def _not_in_tile_set(
    sheet: Sheet, graphics: Graphics, owner: Sheet, owners_graphics: Graphics
) -> Problem | None:
    """Maps that share with one another are meant to add tiles, but a sheet of tiles is finished."""
    if sheet.options.kind != "map" or owner.options.kind not in ("tiles", "font"):
        return None
    known = {placed.tile for placed in owners_graphics.placements}
    known |= {n for n, tile in enumerate(graphics.tiles) if isinstance(tile, MovingTile)}
    added = {
        p.tile: n for n, p in reversed([*enumerate(graphics.placements)]) if p.tile not in known
    }
    if not added:
        return None
    first, *others = sorted(added.values())
    places = ", ".join(sheet.picture.named_place(sheet.origin(n)) for n in others[:3])
    more = f"; so were those at {places}" if others else ""
    return Problem.warning(
        f"this tile is not in the tile set {display_path(owner.picture.file)}, "
        f"and was added{more}" + (f" and {len(others) - 3} more" if others[3:] else ""),
        sheet.picture.file,
        at=sheet.origin(first),
        hint=f"redraw it or add it to the set; if it is meant, {_SILENCE}",
    )


def _scaled(sheet: Sheet) -> Problem | None:
    width, height = sheet.picture.image.size
    # Chunky art is a style, and a build repeats its warnings: there, say so only of large pictures.
    fits_screen = width <= SCREEN[0] and height <= SCREEN[1]
    is_small = len(sheet.cells) < _CELLS_TO_JUDGE_SCALE or len(sheet.grid) < _PLACES_TO_JUDGE_SCALE
    if is_small or (sheet.options.kind and fits_screen):
        return None
    # A scaled picture repeats its rows. Few others do throughout, so this spares them the test.
    if not all(_repeats_a_row(cell.shape) for cell in sheet.cells):
        return None
    note = scale_note(sheet.picture.image)
    return Problem.warning(note, sheet.picture.file) if note else None


def _repeats_a_row(shape: bytes) -> bool:
    return any(above == below for above, below in pairwise(memoryview(shape).cast("Q")))


def _wraps(sheet: Sheet, graphics: Graphics) -> Problem | None:
    base = sheet.options.base_tiles[0]
    if (
        sheet.options.kind is None
        or graphics.options.stream
        or not 0 < TILES_PER_BANK - base < graphics.tile_count
        or not base
    ):
        return None
    cause = f"{graphics.tile_count} tiles from tile {base} run past 255, and go on from tile 0"
    hint = f"lower 'base_tile'; if those tiles are free, {_SILENCE}"
    return Problem.warning(cause, sheet.picture.file, hint=hint)


def _same_shades(sheet: Sheet) -> list[Problem]:
    first_cells: dict[tuple[int, ...], int] = {}
    for number, cell in enumerate(sheet.cells):
        first_cells.setdefault(cell.colors, number)
    pairs: dict[tuple[int, int], int] = {}
    for colors, number in first_cells.items():
        ordered = sorted(filter(is_opaque, sorted({*colors})), key=darkness)
        is_stacked = len(ordered) >= sheet.options.palette_size and sheet.options.optimize
        for light, dark in pairwise(() if is_stacked else ordered):
            if darkness(dark) - darkness(light) < _SAME_SHADE:
                pairs.setdefault((light, dark), number)
    warnings = []
    for pair, number in list(pairs.items())[:_MAX_LISTED_PAIRS]:
        place = sheet.grid.index(number)
        one, other = (sheet.color_as_saved(place, color) for color in pair)
        cause = (
            f"{one} and {other} in this tile become the same shade of grey; "
            "they were kept apart, so a DMG shows one of them too light or too dark"
        )
        hint = "make one of them lighter or darker"
        warnings.append(
            Problem.warning(cause, sheet.picture.file, at=sheet.origin(place), hint=hint)
        )
    if unlisted := len(pairs) - len(warnings):
        warnings.append(Problem.warning(f"and so do {unlisted} more pairs", sheet.picture.file))
    return warnings


def _pale_on_clear(sheet: Sheet, graphics: Graphics) -> Problem | None:
    """For a colour that cannot share slot 0 with transparency, since a CGB tells them apart."""
    options = sheet.options
    colors = {color for palette in graphics.palettes for color in palette if is_opaque(color)}
    if not options.is_background or options.has_fixed_palettes or len(colors) < 2:
        return None
    for number, cell in enumerate(sheet.cells):
        pale = [c for c in cell.colors if is_opaque(c) and darkness(c) < _SAME_SHADE]
        if pale and TRANSPARENT in cell.colors:
            place = sheet.grid.index(number)
            return Problem.warning(
                f"transparent pixels take the lightest shade in this tile, so a DMG shows "
                f"{sheet.color_as_saved(place, pale[0])} too dark",
                sheet.picture.file,
                at=sheet.origin(place),
                hint="paint the transparent pixels, or make that colour darker",
            )
    return None


def _out_of_order(sheet: Sheet, graphics: Graphics) -> Problem | None:
    """Only given palettes can be out of order."""
    first = int(sheet.options.kind == "sprites")

    def name(color: int) -> str:
        place = sheet.first_with(color)
        return color_name(color) if place is None else sheet.color_as_saved(place, color)

    for number in sorted({placement.palette for placement in graphics.placements}):
        for light, dark in pairwise(filter(is_opaque, graphics.palettes[number][first:])):
            if darkness(light) - darkness(dark) >= _SAME_SHADE:
                cause = (
                    f"palette {number} has {name(light)} before the lighter "
                    f"{name(dark)}, so a DMG with the usual palette shows them swapped"
                )
                if first:
                    hint = "the header's NAME_OBP is the value to use instead"
                    return Problem(cause, sheet.picture.file, hint=hint, severity=Severity.NOTE)
                hint = f"order it from light to dark; if the game sets its own BGP, {_SILENCE}"
                return Problem.warning(cause, sheet.picture.file, hint=hint)
    return None
