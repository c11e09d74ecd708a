"""Metatiles, and the tile properties of each value that a map can hold.

NAME_metatiles            four tiles each: top left, top right, bottom left, bottom right
NAME_metatile_attributes  their attributes, in the same order
NAME_map                  with metatiles, a byte for each 16x16 square: its metatile's number

The functions take maps that share their tiles. A single map is a sequence of one.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from cartsmith.assets.kinds.picture import Made
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.data import Array, NamedData
from cartsmith.gfx.model.options import TILE_SIDE, TILES_PER_BANK

if TYPE_CHECKING:
    from cartsmith.assets.kinds.map.layout import LaidOut, Values

MAX_METATILES = 256
_METATILE_SIDE = 2 * TILE_SIDE


class Metatile(NamedTuple):
    tiles: bytes
    attributes: bytes
    values: "Values"


def laid_out(made: Made) -> "LaidOut | None":
    """None for a map from a picture, which needs none of the code for Tiled."""
    return cast("LaidOut", made.picture) if hasattr(made.picture, "layout") else None


def add_layout(data: NamedData, made: Made, warnings: list[Problem]) -> list["Values"]:
    """Returns the properties of each value that NAME_map can hold."""
    graphics, name = made.graphics, data.name
    if not made.asset.options.metatiles:
        data.define(COLUMNS=graphics.columns, ROWS=graphics.rows)
        return values_by_tile([made])
    metatiles, (cells,) = metatiles_of([made], warnings)
    replaced = f"{name}_map", f"{name}_map_attributes"
    data.arrays[:] = [array for array in data.arrays if array.name not in replaced]
    for macro in [m for m in data.macros if m.startswith((f"{name}_MAP_ATTRIBUTES", replaced[1]))]:
        del data.macros[macro]
    data.define(COLUMNS=graphics.columns // 2, ROWS=graphics.rows // 2)
    data.add_bytes("map", cells, graphics.columns // 2)
    add_metatiles(data, made, metatiles)
    return [each.values for each in metatiles]


def add_metatiles(data: NamedData, made: Made, metatiles: Sequence[Metatile]) -> None:
    name, options = data.name, made.graphics.options
    data.define(METATILE_COUNT=len(metatiles))
    tiles = Array("uint8_t", f"{name}_metatiles", [each.tiles for each in metatiles])
    attributes = f"{name}_metatile_attributes"
    if not options.attributes:
        data.arrays.append(tiles)
    elif options.cgb:
        data.arrays.extend([tiles, Array("uint8_t", attributes, [m.attributes for m in metatiles])])
    else:
        # As with NAME_map_attributes: a DMG has no VRAM bank 1 to write them to.
        data.arrays.append(tiles._replace(aliases=[attributes]))


def metatiles_of(
    maps: Sequence[Made], warnings: list[Problem]
) -> tuple[list[Metatile], list[bytes]]:
    """The metatiles in order of first use, and which is at each place of each map."""
    numbers: dict[Metatile, int] = {}
    first_uses: list[tuple[Made, tuple[int, int]]] = []
    cells: list[list[int]] = []
    for made in maps:
        cells.append([])
        for metatile, at in _squares(made, warnings):
            cells[-1].append(numbers.setdefault(metatile, len(numbers)))
            if len(numbers) > len(first_uses):
                first_uses.append((made, at))
    if len(numbers) > MAX_METATILES:
        made, at = first_uses[MAX_METATILES]
        who, whose = ("the map needs", "its") if len(maps) == 1 else ("the maps need", "their")
        problem = Problem(
            f"{who} {len(numbers)} metatiles, and this is the first past the limit of "
            f"{MAX_METATILES}",
            made.picture.file,
            at=at,
            hint=f"repeat more of {whose} 16x16 squares, split it, or remove 'metatiles'",
        )
        raise CartsmithError(made.picture.in_frames([problem]))
    return list(numbers), list(map(bytes, cells))


def _squares(made: Made, warnings: list[Problem]) -> Iterator[tuple[Metatile, tuple[int, int]]]:
    graphics, file, tiled = made.graphics, made.picture.file, laid_out(made)
    columns, options = graphics.columns, graphics.options
    if columns % 2 or graphics.rows % 2:
        width, height = graphics.frame
        cause = f"the map is {width}x{height}, and metatiles need a multiple of {_METATILE_SIDE}"
        raise CartsmithError(cause, file=file, hint="resize it, or remove 'metatiles'")
    tiles = graphics.tilemap
    attributes = graphics.attrmap if options.attributes and options.cgb else bytes(len(tiles))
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
            yield metatile, at
    for name, at in mixed.items():
        cause = f"{name!r} differs within a metatile, which takes the value farthest from 0"
        warnings.append(Problem.warning(cause, file, at=at, hint="keep to a 16x16 grid"))


def _one_value_each(
    tiled: "LaidOut", four: tuple[int, ...], at: tuple[int, int], mixed: dict[str, tuple[int, int]]
) -> "Values":
    """`mixed` gathers the first place at which each property differs between the four."""
    quarters = dict.fromkeys(tiled.values[n] for n in four)
    if len(quarters) == 1:
        return next(iter(quarters))
    chosen = []
    for field, values in zip(tiled.layout.tile_fields, zip(*quarters, strict=True), strict=True):
        if len({*values}) > 1:
            mixed.setdefault(field.name, at)
        own = (each for each in values if each != field.absent)
        chosen.append(
            max(own, key=lambda v: abs(v) if isinstance(v, int) else 0, default=values[0])
        )
    return tuple(chosen)


def values_by_tile(maps: Sequence[Made]) -> list["Values"]:
    graphics = maps[0].graphics
    found: dict[int, Values] = {}
    for made in maps:
        tiled = cast("LaidOut", made.picture)
        for number, values in zip(made.graphics.tilemap, tiled.values, strict=True):
            if found.setdefault(number, values) != values:
                raise CartsmithError(
                    f"with {graphics.tile_count} tiles, two that differ in their properties are "
                    f"both {number} in the map, one in each VRAM bank",
                    file=tiled.file,
                    hint=f"use `metatiles: true`, or at most {TILES_PER_BANK} tiles"
                    + ", or no 'share_tiles'" * made.asset.share_tiles,
                )
    length = min(graphics.options.base_tiles[0] + graphics.tile_count, TILES_PER_BANK)
    absent = tuple(each.absent for each in tiled.layout.tile_fields)
    return [found.get(number, absent) for number in range(length)]
