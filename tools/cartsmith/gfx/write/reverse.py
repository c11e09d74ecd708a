"""Tiles, maps and palettes, in rgbgfx's formats, back to a picture."""

import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.color import channels, darkness, from_rgb, is_opaque
from cartsmith.gfx.model.graphics import SECOND_BANK, Graphics, Placement
from cartsmith.gfx.model.options import (
    HARDWARE_PALETTES,
    TILE_SIDE,
    TILES_PER_BANK,
    Options,
    Palette,
)
from cartsmith.gfx.model.tiles import FLIP_X, FLIP_Y, TILE_AREA, decode_tiles
from cartsmith.gfx.palettes.ordering import packed
from cartsmith.gfx.palettes.palette_spec import USUAL_BGP, bgp_shades
from cartsmith.gfx.read.formats import MAX_PIXELS
from cartsmith.gfx.write.drawing import render, render_indexed

MAX_TILES = MAX_PIXELS // TILE_AREA
_PNG_ENTRIES = 256


def greys(size: int, bgp: int = USUAL_BGP) -> Palette:
    shades = [shade for shade in bgp_shades(bgp) if shade in (0, 3, 2, 1)[:size]]
    return tuple(from_rgb(*[255 - 85 * shade] * 3) for shade in shades)


def read_tiles(data: bytes, options: Options, file: Path | str | None) -> list[bytes]:
    tile_bytes = TILE_SIDE * options.bpp
    if len(data) % tile_bytes:
        cause = f"{len(data)} bytes are not whole tiles of {tile_bytes}"
        raise CartsmithError(cause, file=file, hint="-d gives the bits a pixel")
    return decode_tiles(data, options.bpp)


def from_bytes(
    tile_data: bytes,
    columns: int,
    options: Options | None = None,
    *,
    tilemap: bytes | None = None,
    attrmap: bytes | None = None,
    palmap: bytes | None = None,
    file: Path | str | None = None,
) -> Graphics:
    """`options.palettes` colours it, or else greys do. With 0 `columns` it is near to square."""
    options = options or Options()
    size = options.palette_size
    tiles = read_tiles(tile_data, options, file) + [bytes(TILE_AREA)] * options.trim
    if size < 1 << options.bpp and (slot := max(b"".join(tiles), default=0)) >= size:
        cause = f"the tiles use colour {slot}, but a palette's last is {size - 1}"
        raise CartsmithError(cause, file=file, hint="give the same -s as when converting")
    count = len(tiles if tilemap is None else tilemap)
    if not 0 < count <= MAX_TILES:
        raise CartsmithError(f"there must be 1 to {MAX_TILES} tiles, not {count}", file=file)
    for name, other in (("attribute map", attrmap), ("palette map", palmap)):
        if other is not None and len(other) != count:
            raise CartsmithError(f"the {name} has {len(other)} bytes for {count} tiles", file=file)
    if not columns:
        columns = count // max(n for n in range(1, math.isqrt(count) + 1) if count % n == 0)
    if count % columns:
        hint = f"-x {options.trim - count % -columns} adds blank tiles" if tilemap is None else None
        raise CartsmithError(f"{count} tiles do not fill rows of {columns}", file=file, hint=hint)

    rows = count // columns
    attributes = attrmap or bytes(count)
    numbers = range(count) if tilemap is None else _tile_numbers(tilemap, attributes, options)
    palettes = tuple(packed(p[:size], size) for p in options.palettes or [greys(size)])
    if options.palettes is None or (palmap is None and attrmap is None):
        homes = [0] * count
    elif palmap is not None:
        homes = [(number - options.base_palette) % 256 for number in palmap]
    else:
        homes = [(attribute - options.base_palette) % HARDWARE_PALETTES for attribute in attributes]

    for what, used, known, flags in (
        ("tile", numbers, len(tiles), "-b, -N and -x"),
        ("palette", homes, len(palettes), "-l"),
    ):
        place = next((place for place, number in enumerate(used) if number >= known), None)
        if place is not None:
            x, y = divmod(place, rows) if options.columns else divmod(place, columns)[::-1]
            raise CartsmithError(
                f"the map asks for {what} {used[place]}, but the last is {known - 1}",
                file=file,
                at=(x * TILE_SIDE, y * TILE_SIDE),
                hint=f"give the same {flags} as when converting",
            )
    flips = (attribute & (FLIP_X | FLIP_Y) for attribute in attributes)
    placements = tuple(map(Placement, numbers, homes, flips))
    first_homes = dict(zip(reversed(numbers), reversed(homes), strict=True))
    tile_palettes = tuple(first_homes.get(number, 0) for number in range(len(tiles)))
    frame = columns * TILE_SIDE, rows * TILE_SIDE
    return Graphics(
        options, tuple(tiles), tile_palettes, palettes, placements, columns, rows, frame
    )


def _tile_numbers(tilemap: bytes, attributes: bytes, options: Options) -> Sequence[int]:
    starts = 0, options.max_tiles[0] if options.max_tiles else TILES_PER_BANK
    banks = (int(attribute & SECOND_BANK != 0) for attribute in attributes)
    return [
        starts[bank] + (number - options.base_tiles[bank]) % TILES_PER_BANK
        for number, bank in zip(tilemap, banks, strict=True)
    ]


def editable(graphics: Graphics) -> Image.Image:
    """The picture in the form that converts back to the same slots: grey, or else indexed."""
    colors = [color for palette in graphics.palettes for color in palette]
    opaque = list(filter(is_opaque, colors))
    grey = all(len(set(channels(color))) == 1 for color in opaque)
    if len(colors) > _PNG_ENTRIES or (grey and opaque == sorted(opaque, key=darkness)):
        return render(graphics)
    return render_indexed(graphics)
