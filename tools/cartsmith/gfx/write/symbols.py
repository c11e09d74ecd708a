"""A converted picture as png2asset's macros and arrays, to be written as C or assembly."""

from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, in_rows
from cartsmith.codegen.names import c_prefix
from cartsmith.codegen.source import c_source, header
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILE_SIDE
from cartsmith.gfx.write.metasprites import describe_frames, describe_stream

SPLIT_HINT = "split it into pictures that share their tiles"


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
    if name != c_prefix(name):
        hint = "use up to 48 letters, digits and _, starting with a letter"
        raise CartsmithError(f"{name!r} cannot start a name in C", file=file, hint=hint)
    options = graphics.options
    made = NamedData(name, bank, [f'"{palettes_of}.h"'] if palettes_of else [])
    made.define(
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
        made.define(palettes=f"{palettes_of}_palettes")
    else:
        colors = [
            tuple(graphics.color_on_screen(number, slot) for slot in range(len(palette)))
            for number, palette in enumerate(graphics.palettes)
        ]
        made.arrays.append(Array("palette_color_t", f"{name}_palettes", colors))
    if tiles_of:
        made.define(tiles=f"{tiles_of}_tiles")
    elif not graphics.tile_count:
        raise CartsmithError("there are no tiles to write: nothing is drawn", file=file)
    elif options.stream:
        graphics = describe_stream(graphics, made)
    else:
        made.add_bytes("tiles", graphics.tile_data, TILE_SIDE * options.bpp)

    line = graphics.rows if options.columns else graphics.columns
    if options.kind == "sprites":
        describe_frames(graphics, made, file)
    elif options.kind in ("tiles", "font"):
        made.arrays.append(_tile_palettes(graphics, name))
    elif not options.attributes:
        # As png2asset has it, so that code which is shared with other consoles still compiles.
        made.define(MAP_ATTRIBUTES=0, map_attributes=f"{name}_map")
        made.add_bytes("map", graphics.tilemap, line)
        if options.structs and not tiles_of:
            made.arrays.append(_tile_palettes(graphics, name))
    else:
        made.define(
            MAP_ATTRIBUTES=f"{name}_map_attributes",
            MAP_ATTRIBUTES_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_HEIGHT=graphics.rows,
            MAP_ATTRIBUTES_PACKED_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_PACKED_HEIGHT=graphics.rows,
        )
        made.add_bytes("map", graphics.tilemap, line)
        if options.cgb:
            made.add_bytes("map_attributes", graphics.attrmap, line)
        else:
            # A DMG has no VRAM bank 1, so code that loads attributes writes the map once more.
            made.arrays[-1] = made.arrays[-1]._replace(aliases=[f"{name}_map_attributes"])
    return made


def _tile_palettes(graphics: Graphics, name: str) -> Array:
    base = graphics.options.base_palette
    numbers = bytes((number + base) % HARDWARE_PALETTES for number in graphics.tile_palettes)
    return Array(
        "uint8_t", f"{name}_tile_pals", in_rows(numbers[: graphics.tile_count], graphics.columns)
    )


def c_files(graphics: Graphics, name: str, bank: int | None = None) -> dict[str, str]:
    """NAME.h and NAME.c, by file name. Bank 255 lets the linker choose."""
    data = describe(graphics, name, f"{name}.c", bank=bank)
    data.check_fits_bank(f"{name}.c", SPLIT_HINT)
    return {f"{name}.h": header(data), f"{name}.c": c_source(data)}
