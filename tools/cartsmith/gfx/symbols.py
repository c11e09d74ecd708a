"""A converted picture as png2asset's macros and arrays, to be written as C or assembly."""

import re
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import SYMBOL_NAME, Array, Element, NamedData, in_rows
from cartsmith.codegen.source import c_source, header
from cartsmith.gfx.color import BLACK, EMPTY, TRANSPARENT, WHITE
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.metasprites import END, metasprites, pivot
from cartsmith.gfx.options import HARDWARE_PALETTES, TILE_SIDE

_STAND_INS = {TRANSPARENT: WHITE, EMPTY: BLACK}


def describe(
    graphics: Graphics,
    name: str,
    file: Path | str,
    *,
    bank: int | None = None,
    tiles_of: str | None = None,
    palettes_of: str | None = None,
) -> NamedData:
    """`tiles_of` and `palettes_of` name the asset that holds that data for this one."""
    if not re.fullmatch(SYMBOL_NAME, name):
        hint = "use up to 48 letters, digits and _, starting with a letter"
        raise CartsmithError(f"{name!r} cannot start a name in C", file=file, hint=hint)
    options = graphics.options
    made = NamedData(name, bank, [f"{palettes_of}.h"] if palettes_of else [])

    def define(**macros: int | str) -> None:
        made.macros.update({f"{name}_{key}": value for key, value in macros.items()})

    def add(element: Element, suffix: str, rows: list[tuple[int, ...]]) -> None:
        made.arrays.append(Array(element, f"{name}_{suffix}", rows))

    define(
        TILE_ORIGIN=options.base_tiles[0],
        TILE_W=TILE_SIDE,
        TILE_H=options.cell_height,
        WIDTH=graphics.frame[0],
        HEIGHT=graphics.frame[1],
        TILE_COUNT=graphics.tile_count,
        PALETTE_ORIGIN=options.base_palette,
        PALETTE_COUNT=len(graphics.palettes),
        COLORS_PER_PALETTE=options.palette_size,
        TOTAL_COLORS=len(graphics.palettes) * options.palette_size,
    )
    if palettes_of:
        define(palettes=f"{palettes_of}_palettes")
    else:
        colors = [tuple(_STAND_INS.get(c, c) for c in palette) for palette in graphics.palettes]
        add("palette_color_t", "palettes", colors)
    if tiles_of:
        define(tiles=f"{tiles_of}_tiles")
    elif not graphics.tile_count:
        raise CartsmithError("there are no tiles to write: nothing is drawn", file=file)
    else:
        add("uint8_t", "tiles", in_rows(graphics.tile_data, TILE_SIDE * options.bpp))

    line = graphics.rows if options.columns else graphics.columns
    if options.kind == "sprites":
        (x, y), (width, height) = pivot(graphics), options.hitbox or graphics.frame
        define(PIVOT_X=x, PIVOT_Y=y, PIVOT_W=width, PIVOT_H=height)
        frames = metasprites(graphics, file)
        for number, items in enumerate(frames):
            add("metasprite_t", f"metasprite{number}", [*items, (END, 0, 0, 0)])
        pointers: list[tuple[str, ...]] = [(f"{name}_metasprite{n}",) for n in range(len(frames))]
        made.arrays.append(Array("metasprite_t* const", f"{name}_metasprites", pointers))
    elif options.kind in ("tiles", "font"):
        add("uint8_t", "tile_pals", _tile_palettes(graphics))
    elif not options.attributes:
        # As png2asset has it, so that code which is shared with other consoles still compiles.
        define(MAP_ATTRIBUTES=0, map_attributes=f"{name}_map")
        add("uint8_t", "map", in_rows(graphics.tilemap, line))
        if options.structs and not tiles_of:
            add("uint8_t", "tile_pals", _tile_palettes(graphics))
    else:
        define(
            MAP_ATTRIBUTES=f"{name}_map_attributes",
            MAP_ATTRIBUTES_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_HEIGHT=graphics.rows,
            MAP_ATTRIBUTES_PACKED_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_PACKED_HEIGHT=graphics.rows,
        )
        add("uint8_t", "map", in_rows(graphics.tilemap, line))
        add("uint8_t", "map_attributes", in_rows(graphics.attrmap, line))

    made.check_fits_bank(file, hint="split it into pictures that share their tiles")
    return made


def _tile_palettes(graphics: Graphics) -> list[tuple[int, ...]]:
    base = graphics.options.base_palette
    numbers = bytes((number + base) % HARDWARE_PALETTES for number in graphics.tile_palettes)
    return in_rows(numbers[: graphics.tile_count], graphics.columns)


def c_files(graphics: Graphics, name: str, bank: int | None = None) -> dict[str, str]:
    """NAME.h and NAME.c, by file name. Bank 255 lets the linker choose."""
    data = describe(graphics, name, f"{name}.c", bank=bank)
    return {f"{name}.h": header(data), f"{name}.c": c_source(data)}
