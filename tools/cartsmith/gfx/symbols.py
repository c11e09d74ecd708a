"""A converted picture as png2asset's macros and arrays, to be written as C or assembly."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from cartsmith.errors import CartsmithError
from cartsmith.gfx.color import BLACK, EMPTY, TRANSPARENT, WHITE
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.metasprites import END, metasprites, pivot
from cartsmith.gfx.options import HARDWARE_PALETTES, SYMBOL_NAME, TILE_SIDE

ROM_BANK_BYTES = 0x4000
POINTERS = "metasprite_t* const"
Element = Literal["uint8_t", "palette_color_t", "metasprite_t", "metasprite_t* const"]

_ELEMENT_BYTES = {"uint8_t": 1, "palette_color_t": 2, "metasprite_t": 4, POINTERS: 2}
_STAND_INS = {TRANSPARENT: WHITE, EMPTY: BLACK}


class Array(NamedTuple):
    """`rows` are lines of the source. A row of a metasprite is one element."""

    element: Element
    name: str
    rows: list[tuple[int, ...]] | list[tuple[str, ...]]

    @property
    def length(self) -> int:
        return len(self.rows) if self.element == "metasprite_t" else sum(map(len, self.rows))


@dataclass(frozen=True)
class Symbols:
    """`bank` is None when unbanked, and 255 when the linker chooses."""

    name: str
    bank: int | None
    includes: list[str] = field(default_factory=list)
    macros: dict[str, int | str] = field(default_factory=dict)
    arrays: list[Array] = field(default_factory=list)

    @property
    def rom_bytes(self) -> int:
        return sum(array.length * _ELEMENT_BYTES[array.element] for array in self.arrays)


def describe(
    graphics: Graphics,
    name: str,
    file: Path | str,
    *,
    bank: int | None = None,
    tiles_of: str | None = None,
    palettes_of: str | None = None,
) -> Symbols:
    """`tiles_of` and `palettes_of` name the asset that holds that data for this one."""
    if not re.fullmatch(SYMBOL_NAME, name):
        hint = "use up to 48 letters, digits and _, starting with a letter"
        raise CartsmithError(f"{name!r} cannot start a name in C", file=file, hint=hint)
    options = graphics.options
    made = Symbols(name, bank, [f"{palettes_of}.h"] if palettes_of else [])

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
        add("uint8_t", "tiles", _rows(graphics.tile_data, TILE_SIDE * options.bpp))

    if options.kind == "sprites":
        (x, y), (width, height) = pivot(graphics), options.hitbox or graphics.frame
        define(PIVOT_X=x, PIVOT_Y=y, PIVOT_W=width, PIVOT_H=height)
        frames = metasprites(graphics, file)
        for number, items in enumerate(frames):
            add("metasprite_t", f"metasprite{number}", [*items, (END, 0, 0, 0)])
        pointers: list[tuple[str, ...]] = [(f"{name}_metasprite{n}",) for n in range(len(frames))]
        made.arrays.append(Array("metasprite_t* const", f"{name}_metasprites", pointers))
    elif options.kind in ("tiles", "font"):
        numbers = ((n + options.base_palette) % HARDWARE_PALETTES for n in graphics.tile_palettes)
        add("uint8_t", "tile_pals", _rows(bytes(numbers)[: graphics.tile_count], graphics.columns))
    else:
        define(
            MAP_ATTRIBUTES=f"{name}_map_attributes",
            MAP_ATTRIBUTES_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_HEIGHT=graphics.rows,
            MAP_ATTRIBUTES_PACKED_WIDTH=graphics.columns,
            MAP_ATTRIBUTES_PACKED_HEIGHT=graphics.rows,
        )
        line = graphics.rows if options.columns else graphics.columns
        add("uint8_t", "map", _rows(graphics.tilemap, line))
        add("uint8_t", "map_attributes", _rows(graphics.attrmap, line))

    if bank is not None and made.rom_bytes > ROM_BANK_BYTES:
        raise CartsmithError(
            f"its data is {made.rom_bytes} bytes, "
            f"{made.rom_bytes - ROM_BANK_BYTES} more than a ROM bank holds",
            file=file,
            hint="split it into pictures that share their tiles",
        )
    return made


def _rows(data: bytes, length: int) -> list[tuple[int, ...]]:
    length = min(length, 32)
    return [tuple(data[start : start + length]) for start in range(0, len(data), length)]
