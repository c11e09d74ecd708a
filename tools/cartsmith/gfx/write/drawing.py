"""Draws converted graphics: exactly, or as a console's screen shows them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from PIL import Image

from cartsmith.gfx.model.color import DARKEST_SHADE, WHITE, channels, is_opaque, to_rgb
from cartsmith.gfx.model.graphics import NOTHING, Graphics, Placement
from cartsmith.gfx.model.object_shades import shading
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.tiles import mirror_images, recoloring

Screen = Literal["dmg", "cgb"]
Rgba = tuple[int, int, int, int]

_CLEAR = (0, 0, 0, 0)
_DMG_SHADES = ((202, 220, 159), (139, 172, 96), (64, 110, 66), (20, 48, 32))
# A CGB's screen is paler than a monitor and its primaries bleed. Each row makes one channel
# from red, green and blue, in 32nds.
_CGB_MIX = ((26, 4, 2), (0, 24, 8), (6, 4, 22))
_CGB_BLACK, _CGB_WHITE = 16, 240
_SHOWN = b"\0".ljust(256, b"\xff")
_SHEET_COLUMNS = 16
_SWATCH_SIDE = 16


def render(graphics: Graphics, screen: Screen | None = None) -> Image.Image:
    """An RGBA picture; frames go side by side. With no `screen`, it is the input at 15 bits."""
    paint = _painter(graphics, screen)
    colors = [
        [paint(number, slot) for slot in range(len(palette))]
        for number, palette in enumerate(graphics.palettes)
    ]
    bands = [_draw(graphics, [[rgba[band] for rgba in row] for row in colors]) for band in range(4)]
    return Image.merge("RGBA", bands)


def render_indexed(graphics: Graphics) -> Image.Image:
    """An indexed picture whose entries are the palettes, which must number 64 at most."""
    size = len(graphics.palettes[0])
    starts = range(0, size * len(graphics.palettes), size)
    image = _draw(graphics, [range(start, start + size) for start in starts])
    used = image.histogram()
    entries: list[int] = []
    for start, palette in zip(starts, graphics.palettes, strict=True):
        # An empty slot repeats a colour, so that it brings in neither a new one nor transparency.
        filler = next(filter(is_opaque, palette), WHITE)
        for slot, color in enumerate(palette):
            entries += _exact(color if is_opaque(color) or used[start + slot] else filler)
    image.putpalette(entries, "RGBA")
    return image


def _draw(graphics: Graphics, values: Sequence[Sequence[int]]) -> Image.Image:
    """One band, in which slot S of palette P has `values[P][S]`."""
    height = graphics.options.cell_height
    tables = [recoloring(tuple(row)) for row in values]
    if graphics.layout is not None:
        return _draw_objects(graphics, tables)
    drawn = {NOTHING: bytes(TILE_SIDE * height)}
    for placement in set(graphics.placements) - {NOTHING}:
        tile = mirror_images(graphics.tiles[placement.tile])[placement.flip]
        drawn[placement] = tile.translate(tables[placement.palette])

    per_frame = graphics.columns * graphics.rows
    frames = -(-len(graphics.placements) // per_frame)
    width = graphics.frame[0]
    image = Image.new("L", (frames * width, graphics.frame[1]))
    for frame in range(frames):
        placed = graphics.placements[frame * per_frame : (frame + 1) * per_frame]
        for column in range(graphics.columns):
            if graphics.options.columns:
                strip = placed[column * graphics.rows : (column + 1) * graphics.rows]
            else:
                strip = placed[column :: graphics.columns]
            pixels = b"".join(map(drawn.__getitem__, strip))
            corner = frame * width + column * TILE_SIDE, 0
            image.paste(Image.frombytes("L", (TILE_SIDE, len(strip) * height), pixels), corner)
    return image


def _draw_objects(graphics: Graphics, tables: Sequence[bytes]) -> Image.Image:
    size, width = (TILE_SIDE, graphics.options.cell_height), graphics.frame[0]
    image = Image.new("L", (len(graphics.frames) * width, graphics.frame[1]))
    for number, objects in enumerate(graphics.frames):
        for x, y, tile, palette, flip in objects:
            slots = mirror_images(graphics.tiles[tile])[flip]
            drawn, mask = (slots.translate(table) for table in (tables[palette], _SHOWN))
            corner = number * width + x, y
            image.paste(Image.frombytes("L", size, drawn), corner, Image.frombytes("L", size, mask))
    return image


def render_tiles(graphics: Graphics) -> Image.Image:
    """The stored tiles, 16 to a row, each in the palette that it was first used with."""
    columns = min(_SHEET_COLUMNS, len(graphics.tiles))
    rows = -(-len(graphics.tiles) // columns)
    sheet = replace(
        graphics,
        options=replace(graphics.options, columns=False),
        placements=tuple(Placement(n, p, 0) for n, p in enumerate(graphics.tile_palettes)),
        layout=None,
        columns=columns,
        rows=rows,
        frame=(columns * TILE_SIDE, rows * graphics.options.cell_height),
    )
    return render(sheet)


def render_palettes(graphics: Graphics) -> Image.Image:
    """A row of square swatches for each palette."""
    colors = [_exact(color) for palette in graphics.palettes for color in palette]
    size = len(graphics.palettes[0]), len(graphics.palettes)
    small = Image.frombytes("RGBA", size, b"".join(map(bytes, colors)))
    return small.resize((size[0] * _SWATCH_SIDE, size[1] * _SWATCH_SIDE), Image.Resampling.NEAREST)


def _exact(color: int) -> Rgba:
    return (*to_rgb(color), 255) if is_opaque(color) else _CLEAR


def _on_cgb(color: int) -> Rgba:
    levels = channels(color)
    red, green, blue = (
        _CGB_BLACK
        + sum(a * b for a, b in zip(mix, levels, strict=True))
        * (_CGB_WHITE - _CGB_BLACK)
        // (32 * 31)
        for mix in _CGB_MIX
    )
    return red, green, blue, 255


def _painter(graphics: Graphics, screen: Screen | None) -> Callable[[int, int], Rgba]:
    """What a slot of a palette looks like."""
    objects = shading(graphics) if graphics.options.kind == "sprites" else None

    def paint(palette: int, slot: int) -> Rgba:
        if slot == 0 and objects:
            return _CLEAR
        if screen == "dmg":
            loaded = slot * DARKEST_SHADE if graphics.options.bpp == 1 else slot
            return (*_DMG_SHADES[objects.shade(palette, loaded) if objects else loaded], 255)
        if screen == "cgb":
            return _on_cgb(graphics.color_on_screen(palette, slot))
        return _exact(graphics.palettes[palette][slot])

    return paint


def preview(graphics: Graphics, screen: Screen) -> Image.Image:
    """As `render`, but a DMG ignores the attribute map, and so a background's flips and bank."""
    if screen == "dmg" and graphics.options.kind != "sprites":
        banks = graphics.options.bank_sizes
        first_bank = banks[0] if banks and banks[0] else len(graphics.tiles)
        placements = (Placement(p.tile % first_bank, 0, 0) for p in graphics.placements)
        graphics = replace(graphics, placements=tuple(placements))
    return render(graphics, screen)
