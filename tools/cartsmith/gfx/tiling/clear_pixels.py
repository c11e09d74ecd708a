"""What a background shows where its picture is transparent. That is colour 0 of a palette."""

from collections.abc import Sequence
from dataclasses import replace

from cartsmith.gfx.cells.cutting import Sheet, cut
from cartsmith.gfx.model.color import TRANSPARENT, WHITE, channels, darkness, is_opaque, light_first
from cartsmith.gfx.model.graphics import Graphics

# Below this darkness, a colour's nearest shade on a DMG is the lightest.
_LIGHTEST_SHADE = 0.5


def joined_with_lightest(sheets: Sequence[Sheet]) -> Sequence[Sheet]:
    """For a DMG, reads transparent as the colour that must have slot 0, so that they share it."""
    options = sheets[0].options
    if not (options.dmg and options.is_background) or options.has_fixed_palettes:
        return sheets
    sets = {frozenset(cell.colors) for sheet in sheets for cell in sheet.cells}
    colors = frozenset[int]().union(*sets)
    opaque = frozenset(filter(is_opaque, colors))
    # A single colour is ink, as in a white font, and nothing would be left of the drawing.
    if TRANSPARENT not in colors or len(opaque) < 2:
        return sheets
    lightest = min(opaque, key=light_first)
    looks_the_same = lightest == _clear_color(sheets) and darkness(lightest) < _LIGHTEST_SHADE
    # Art in a DMG's four shades, whatever their tint.
    is_a_shade = (
        len(opaque) == options.palette_size
        and any(opaque <= each for each in sets)
        and any({TRANSPARENT, lightest} <= each for each in sets)
    )
    if looks_the_same or is_a_shade:
        return [cut(sheet.picture, sheet.options, clear_as=lightest) for sheet in sheets]
    return sheets


def with_clear_colors(graphics: Graphics, sheets: Sequence[Sheet]) -> Graphics:
    """Gives a transparent slot the colour that its entry has in an indexed file."""
    options, saved = sheets[0].options, sheets[0].picture.entry_colors
    if not (options.is_background and saved):
        return graphics
    if not options.keep_palette_order:
        return replace(graphics, clear_colors=(_clear_color(sheets),) * len(graphics.palettes))
    # An editor that has no colour for the entry saves it as black, which must not hide black ink.
    firsts = zip(saved[:: options.palette_size], graphics.palettes, strict=False)
    colors = (WHITE if color in palette else color for color, palette in firsts)
    return replace(graphics, clear_colors=tuple(colors))


def _clear_color(sheets: Sequence[Sheet]) -> int:
    """The transparent entry's own colour, if it can be the lightest shade. Otherwise white."""
    picture = sheets[0].picture
    if TRANSPARENT not in picture.entries or not picture.entry_colors:
        return WHITE
    own = picture.entry_colors[picture.entries.index(TRANSPARENT)]
    # Pure magenta, green or black only marks what is to be left out.
    is_marker = {*channels(own)} <= {0, 31}
    drawn = {c for sheet in sheets for cell in sheet.cells for c in cell.colors if is_opaque(c)}
    return WHITE if is_marker or any(darkness(c) < darkness(own) for c in drawn) else own
