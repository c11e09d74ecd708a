"""Frames as GBDK metasprites.

A metasprite is four bytes an object: dy and dx from the object before (the first from the pivot),
the tile, and the OAM flags. A dy of -128 ends it.
"""

from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.gfx.graphics import NOTHING, Graphics
from cartsmith.gfx.options import HARDWARE_PALETTES, TILE_SIDE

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
    frames = [
        Array(_METASPRITE, f"{data.name}_metasprite{n}", [*items, (END, 0, 0, 0)], in_header=False)
        for n, items in enumerate(metasprites(graphics, file))
    ]
    pointers = [(frame.name,) for frame in frames]
    data.arrays.extend(
        [*frames, Array("metasprite_t* const", f"{data.name}_metasprites", pointers)]
    )


def pivot(graphics: Graphics) -> tuple[int, int]:
    return graphics.options.pivot or (graphics.frame[0] // 2, graphics.frame[1] // 2)


def metasprites(graphics: Graphics, file: Path | str) -> list[list[Item]]:
    options, per_frame = graphics.options, graphics.columns * graphics.rows
    frames: list[list[Item]] = []
    for start in range(0, len(graphics.placements), per_frame):
        last_x, last_y = pivot(graphics)
        items = []
        for place, placement in enumerate(graphics.placements[start : start + per_frame]):
            if placement == NOTHING:
                continue
            row, column = divmod(place, graphics.columns)
            x, y = column * TILE_SIDE, row * options.cell_height
            if max(abs(x - last_x), abs(y - last_y)) >= -END:
                raise CartsmithError(
                    f"frame {len(frames)} has a step of ({x - last_x}, {y - last_y}) pixels "
                    f"from its pivot or between objects, but a metasprite's limit is {-END - 1}",
                    file=file,
                    hint="give the size of one frame, in pixels, as 'frame'",
                )
            tile = placement.tile * options.cell_height // TILE_SIDE
            palette = (placement.palette + options.base_palette) % HARDWARE_PALETTES
            items.append(
                Item(y - last_y, x - last_x, tile, options.props | placement.flip | palette)
            )
            last_x, last_y = x, y
        frames.append(items)
    return frames
