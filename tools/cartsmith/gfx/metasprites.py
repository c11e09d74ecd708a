"""Frames as GBDK metasprites.

A metasprite is four bytes an object: dy and dx from the object before (the first from the pivot),
the tile, and the OAM flags. A dy of -128 ends it.
"""

from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.graphics import NOTHING, Graphics
from cartsmith.gfx.options import HARDWARE_PALETTES, TILE_SIDE

END = -128


class Item(NamedTuple):
    dy: int
    dx: int
    tile: int
    props: int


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
