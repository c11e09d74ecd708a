"""A map's metatiles, and a table for each property of its tiles.

NAME_metatiles            four tiles each: top left, top right, bottom left, bottom right
NAME_metatile_attributes  their attributes, in the same order
NAME_map                  with metatiles, a byte for each 16x16 square: its metatile's number
NAME_PROPERTY             a number for each value that NAME_map can hold
"""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cartsmith.assets.kinds.picture import Made
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.data import Array, NamedData, in_rows
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.model.options import TILE_SIDE, TILES_PER_BANK

if TYPE_CHECKING:
    from cartsmith.gfx.read.tiled.painting import TiledPicture

MAX_METATILES = 256
_METATILE_SIDE = 2 * TILE_SIDE
_C_TYPES = {
    "uint8_t": range(0x100),
    "int8_t": range(-0x80, 0x80),
    "int16_t": range(-0x8000, 0x8000),
    "uint16_t": range(0x10000),
}

# A number for each property.
Values = tuple[int, ...]


class Metatile(NamedTuple):
    tiles: bytes
    attributes: bytes
    values: Values


def add_layout(
    data: NamedData, made: Made, tiled: "TiledPicture | None", warnings: list[Problem]
) -> list[Values]:
    """Returns the properties of each value that NAME_map can hold."""
    graphics, name = made.graphics, data.name
    if tiled and not made.asset.options.metatiles:
        data.define(COLUMNS=graphics.columns, ROWS=graphics.rows)
        return _values_by_tile(made, tiled)
    metatiles, cells = metatiles_of(made, tiled, warnings)
    replaced = f"{name}_map", f"{name}_map_attributes"
    data.arrays[:] = [array for array in data.arrays if array.name not in replaced]
    for macro in [m for m in data.macros if m.startswith((f"{name}_MAP_ATTRIBUTES", replaced[1]))]:
        del data.macros[macro]
    data.define(COLUMNS=graphics.columns // 2, ROWS=graphics.rows // 2)
    data.define(METATILE_COUNT=len(metatiles))
    data.add_bytes("map", cells, graphics.columns // 2)
    tiles = Array("uint8_t", f"{name}_metatiles", [each.tiles for each in metatiles])
    attributes = f"{name}_metatile_attributes"
    if not graphics.options.attributes:
        data.arrays.append(tiles)
    elif graphics.options.cgb:
        data.arrays.extend([tiles, Array("uint8_t", attributes, [m.attributes for m in metatiles])])
    else:
        # As with NAME_map_attributes: a DMG has no VRAM bank 1 to write them to.
        data.arrays.append(tiles._replace(aliases=[attributes]))
    return [each.values for each in metatiles]


def metatiles_of(
    made: Made, tiled: "TiledPicture | None", warnings: list[Problem]
) -> tuple[list[Metatile], bytes]:
    """The metatiles in order of first use, and which is at each place."""
    graphics, file = made.graphics, made.asset.file
    columns, options = graphics.columns, graphics.options
    if columns % 2 or graphics.rows % 2:
        width, height = graphics.frame
        cause = f"the map is {width}x{height}, and metatiles need a multiple of {_METATILE_SIDE}"
        raise CartsmithError(cause, file=file, hint="resize it, or remove 'metatiles'")
    tiles = graphics.tilemap
    attributes = graphics.attrmap if options.attributes and options.cgb else bytes(len(tiles))
    numbers: dict[Metatile, int] = {}
    cells: list[int] = []
    corners: list[tuple[int, int]] = []
    mixed: dict[str, tuple[int, int]] = {}
    for row in range(0, graphics.rows, 2):
        for column in range(0, columns, 2):
            top, at = row * columns + column, (column * TILE_SIDE, row * TILE_SIDE)
            four = top, top + 1, top + columns, top + columns + 1
            metatile = Metatile(
                bytes(tiles[n] for n in four),
                bytes(attributes[n] for n in four),
                _one_value_each(tiled, four, at, mixed) if tiled else (),
            )
            cells.append(numbers.setdefault(metatile, len(numbers)))
            if len(numbers) > len(corners):
                corners.append(at)
    if len(numbers) > MAX_METATILES:
        problem = Problem(
            f"the map needs {len(numbers)} metatiles, and this is the first past the limit of "
            f"{MAX_METATILES}",
            file,
            at=corners[MAX_METATILES],
            hint="repeat more of its 16x16 squares, split it, or remove 'metatiles'",
        )
        raise CartsmithError(made.picture.in_frames([problem]))
    for name, at in mixed.items():
        cause = f"{name!r} differs within a metatile, which takes the value farthest from 0"
        warnings.append(Problem.warning(cause, file, at=at, hint="keep to a 16x16 grid"))
    return list(numbers), bytes(cells)


def _one_value_each(
    tiled: "TiledPicture",
    four: tuple[int, ...],
    at: tuple[int, int],
    mixed: dict[str, tuple[int, int]],
) -> Values:
    """`mixed` gathers the first place at which each property differs between the four."""
    quarters = dict.fromkeys(tiled.values[n] for n in four)
    if len(quarters) == 1:
        return next(iter(quarters))
    by_property = list(zip(*quarters, strict=True))
    for name, values in zip(tiled.properties, by_property, strict=True):
        if len({*values}) > 1:
            mixed.setdefault(name, at)
    return tuple(max(values, key=abs) for values in by_property)


def _values_by_tile(made: Made, tiled: "TiledPicture") -> list[Values]:
    graphics = made.graphics
    found: dict[int, Values] = {}
    for number, values in zip(graphics.tilemap, tiled.values, strict=True):
        if found.setdefault(number, values) != values:
            raise CartsmithError(
                f"with {graphics.tile_count} tiles, two that differ in their properties are both "
                f"{number} in the map, one in each VRAM bank",
                file=tiled.file,
                hint=f"use `metatiles: true`, at most {TILES_PER_BANK} tiles, or no 'share_tiles'",
            )
    length = min(graphics.options.base_tiles[0] + graphics.tile_count, TILES_PER_BANK)
    return [found.get(number, (0,) * len(tiled.properties)) for number in range(length)]


def add_properties(data: NamedData, tiled: "TiledPicture", values: list[Values]) -> None:
    for name, table in zip(tiled.properties, zip(*values, strict=True), strict=True):
        what = f"the tile property {name!r}"
        symbol = new_symbol(data, name, what, tiled.file)
        data.arrays.append(Array(c_type(table, what, tiled.file), symbol, in_rows(table)))


def c_type(values: Collection[int], what: str, file: Path | str) -> str:
    """The smallest that holds them all."""
    least, most = min(values, default=0), max(values, default=0)
    for name, held in _C_TYPES.items():
        if least in held and most in held:
            return name
    raise CartsmithError(f"{what} runs from {least} to {most}, more than 16 bits hold", file=file)


def new_symbol(
    data: NamedData, suffix: str, what: str, file: Path | str, line: int | None = None
) -> str:
    """NAME_SUFFIX as C can spell it, which must not be taken."""
    symbol = f"{data.name}_{c_prefix(f'_{suffix}')[1:]}"
    arrays = (name for array in data.arrays for name in (array.name, *array.aliases))
    # These are added later.
    reserved = (f"{data.name}_{each}" for each in ("object_t", "tiles_info"))
    if symbol in data.macros or symbol in arrays or symbol in reserved:
        cause = f"{what} would be {symbol} in C, and that name is taken"
        raise CartsmithError(cause, file=file, line=line, hint="rename it in Tiled")
    return symbol
