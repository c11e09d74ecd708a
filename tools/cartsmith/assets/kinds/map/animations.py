"""A map's animated tiles, as NAME_tile_animations for <cartsmith/tiles.h>.

Tiles that change at the same moments have one clock. An offset is two bytes, low first, and counts
from the array's start.

header  the number of clocks, then the offset of each one's first step
step    how many screen frames it lasts (1 to 255), the offset of the next step, that of its tiles
tiles   for each: its VRAM bank, its number, and its 16 bytes. Then 255
"""

import struct
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from cartsmith.assets.kinds.map.names import Names
from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, in_rows
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.motion import STAND_STILL, MovingTile, Timing
from cartsmith.gfx.model.tiles import encode_tiles
from cartsmith.rom.header import BANK_SIZE

# As in tiles.s.
MAX_CLOCKS = 32
_NO_MORE_TILES = b"\xff"
_STEP = struct.Struct("<BHH")

# By a tile's index in `Graphics.tiles`.
_Tiles = dict[int, MovingTile]


def moving_tiles(maps: Sequence[Graphics]) -> _Tiles:
    """Those that any of the maps, which share their tiles, shows."""
    tiles = {n: tile for n, tile in enumerate(maps[0].tiles) if isinstance(tile, MovingTile)}
    used = {placed.tile for each in maps for placed in each.placements} if tiles else set()
    return {number: tile for number, tile in tiles.items() if number in used}


def animation_facts(maps: Sequence[Graphics]) -> list[str]:
    """For the report."""
    tiles = moving_tiles(maps)
    size = len(_encoded(tiles, maps[0], None))
    return [f"animated tiles: {len(tiles)}, in {size:,} bytes"] if tiles else []


def add_animations(
    data: NamedData,
    maps: Sequence[Graphics],
    part: NamedData | None = None,
    file: Path | str | None = None,
) -> None:
    """The array goes in `part`, if that is given. `file` is for an error."""
    if not (tiles := moving_tiles(maps)):
        data.define(CS_TILES="0, 0")
        return
    holder = part or data
    name = Names(data, []).new("tile_animations", "the animations", file or data.name)
    holder.arrays.append(Array("uint8_t", name, in_rows(_encoded(tiles, maps[0], file))))
    data.define(CS_TILES=f"BANK({holder.name}), {name}")


def _encoded(tiles: _Tiles, graphics: Graphics, file: Path | str | None) -> bytes:
    clocks: dict[Timing, _Tiles] = defaultdict(dict)
    for number, tile in tiles.items():
        clocks[tile.timing][number] = tile
    if len(clocks) > MAX_CLOCKS:
        cause = f"its tile animations have {len(clocks)} timings, over the limit of {MAX_CLOCKS}"
        hint = f"give more of them the same durations; {STAND_STILL}"
        raise CartsmithError(cause, file=file, hint=hint)
    header, steps, frames = bytearray([len(clocks)]), bytearray(), bytearray()
    steps_start = 1 + 2 * len(clocks)
    frames_start = steps_start + _STEP.size * sum(len(timing.ticks) for timing in clocks)
    offsets: dict[bytes, int] = {}
    for (ticks, loop), own in clocks.items():
        first = steps_start + len(steps)
        header += first.to_bytes(2, "little")
        for step, length in enumerate(ticks):
            frame = b"".join(
                bytes(graphics.place_in_vram(number)) + encode_tiles(tile.frames[step], 2)
                for number, tile in own.items()
            )
            if frame not in offsets:
                offsets[frame] = frames_start + len(frames)
                frames += frame + _NO_MORE_TILES
            if frames_start + len(frames) > BANK_SIZE:
                cause = f"its tile animations take more than the {BANK_SIZE:,} bytes of a bank"
                hint = f"use fewer frames, or animate fewer tiles; {STAND_STILL}"
                raise CartsmithError(cause, file=file, hint=hint)
            later = step + 1 if step + 1 < len(ticks) else loop
            steps += _STEP.pack(length, first + later * _STEP.size, offsets[frame])
    return bytes(header + steps + frames)
