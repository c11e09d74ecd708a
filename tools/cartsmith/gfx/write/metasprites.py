"""Frames as GBDK metasprites.

A metasprite is four bytes an object: dy and dx from the object before (the first from the pivot),
the tile, and the OAM flags. A dy of -128 ends it.

With `stream`, each frame's tiles are stored together, and its objects count from the first of them.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, Record, in_rows
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.object_shades import USES_OBP1, shading
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILE_SIDE, TILES_PER_BANK

END = -128
_METASPRITE = Record(
    "metasprite_t", (("int8_t", "dy"), ("int8_t", "dx"), ("uint8_t", "dtile"), ("uint8_t", "props"))
)


class Item(NamedTuple):
    dy: int
    dx: int
    tile: int
    props: int


def describe_frames(graphics: Graphics, data: NamedData, file: Path | str) -> None:
    """Adds the macros and arrays that only sprites have."""
    (x, y), (width, height) = pivot(graphics), graphics.options.hitbox or graphics.frame
    data.define(PIVOT_X=x, PIVOT_Y=y, PIVOT_W=width, PIVOT_H=height)
    for key, value in zip(("OBP", "OBP1"), shading(graphics).values, strict=False):
        data.define(**{key: f"0x{value:02X}"})
    frames = [
        Array(_METASPRITE, f"{data.name}_metasprite{n}", [*items, (END, 0, 0, 0)], in_header=False)
        for n, items in enumerate(metasprites(graphics, file))
    ]
    pointers = [(frame.name,) for frame in frames]
    data.arrays.extend(
        [*frames, Array("metasprite_t* const", f"{data.name}_metasprites", pointers)]
    )


def describe_stream(graphics: Graphics, data: NamedData) -> Graphics:
    """Adds the tiles, frame by frame. Returns the graphics with each frame's own tile numbers."""
    options, name = graphics.options, data.name
    tiles_each, tile_bytes = options.cell_height // TILE_SIDE, TILE_SIDE * options.bpp
    # An empty frame takes a tile too, since set_sprite_data reads a count of 0 as 256.
    runs = [tuple(sorted({each.tile for each in frame})) or (0,) for frame in graphics.frames]
    starts: dict[Sequence[int], int] = {}
    stored: list[bytes] = []
    for run in dict.fromkeys(runs):
        starts[run] = len(stored) * tiles_each * tile_bytes
        stored += [graphics.tiles[number] for number in run]

    in_order = replace(graphics, tiles=tuple(stored))
    counts = [len(run) * tiles_each for run in runs]
    data.define(TILE_COUNT=in_order.tile_count, MAX_FRAME_TILES=max(counts))
    pointers = [(f"{name}_tiles+{starts[run]}",) for run in runs]
    data.arrays.extend(
        [
            Array("uint8_t", f"{name}_tiles", in_rows(in_order.tile_data, tile_bytes)),
            Array("uint8_t* const", f"{name}_frame_tiles", pointers),
            Array(
                "uint8_t",
                f"{name}_frame_tile_counts",
                in_rows([count % TILES_PER_BANK for count in counts]),
            ),
        ]
    )
    layout = (
        tuple(each._replace(tile=run.index(each.tile)) for each in frame)
        for frame, run in zip(graphics.frames, runs, strict=True)
    )
    return replace(graphics, layout=tuple(layout))


def pivot(graphics: Graphics) -> tuple[int, int]:
    return graphics.options.pivot or (graphics.frame[0] // 2, graphics.frame[1] // 2)


def metasprites(graphics: Graphics, file: Path | str) -> list[list[Item]]:
    options, registers = graphics.options, shading(graphics).registers
    frames: list[list[Item]] = []
    for objects in graphics.frames:
        last_x, last_y = pivot(graphics)
        items = []
        for x, y, tile, palette, flip in objects:
            if max(abs(x - last_x), abs(y - last_y)) >= -END:
                raise CartsmithError(
                    f"frame {len(frames)} has a step of ({x - last_x}, {y - last_y}) pixels "
                    f"from its pivot or between objects, but a metasprite's limit is {-END - 1}",
                    file=file,
                    hint="give the size of one frame, in pixels, as 'frame'",
                )
            props = options.props | flip | USES_OBP1 * registers[palette]
            props |= (palette + options.base_palette) % HARDWARE_PALETTES
            items.append(
                Item(y - last_y, x - last_x, tile * options.cell_height // TILE_SIDE, props)
            )
            last_x, last_y = x, y
        frames.append(items)
    return frames
