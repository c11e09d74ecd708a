"""Writes Aseprite files, from Aseprite's docs/ase-file-specs.md. It shares no code with the reader.

aseprite_bytes(
    (16, 16),
    [Layer("body", [standing, stepping])],  # a Pillow image for each frame
    durations=[400, 120],
    tags=[Tag("walk", 0, 1)],
    slices=[Slice("hitbox", {0: (4, 2, 8, 14)}, pivot=(4, 14))],
)
"""

import struct
import zlib
from typing import NamedTuple

FORWARD, REVERSE, PING_PONG, PING_PONG_REVERSE = range(4)
VISIBLE, EDITABLE, BACKGROUND, REFERENCE = 1, 2, 8, 64
HAS_OPACITY, COMPOSES_GROUPS = 1, 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
BITS = {"P": 8, "LA": 16, "RGBA": 32}


class Cel(NamedTuple):
    """`content` is an image, the number of the frame to link to, or rows of tile numbers."""

    content: object
    x: int = 0
    y: int = 0
    opacity: int = 255
    z_index: int = 0
    raw: bool = False


class Layer(NamedTuple):
    """From the bottom up. `cels` has a Cel, its content or None for each frame; a group has none.

    A group comes before its layers, whose `depth` is one more. `tiles` makes a tile map's layer:
    they are images of one size, and the first is empty.
    """

    name: str
    cels: list | None = None
    flags: int = VISIBLE | EDITABLE
    depth: int = 0
    opacity: int = 255
    blend_mode: int = 0
    tiles: list | None = None


class Tag(NamedTuple):
    name: str
    first: int
    last: int
    direction: int = FORWARD
    repeat: int = 0


class Slice(NamedTuple):
    """`keys` gives (x, y, width, height) from each frame on. `pivot` counts from that corner."""

    name: str
    keys: dict
    pivot: tuple | None = None
    center: tuple | None = None


def aseprite_bytes(
    size,
    layers,
    *,
    durations=(100,),
    mode="RGBA",
    palette=((0, 0, 0, 255),),
    transparent=0,
    tags=(),
    slices=(),
    flags=HAS_OPACITY,
    more_chunks=None,
):
    """`durations` are milliseconds. `palette` has RGBA colours, and `mode` is P for indexed.

    `more_chunks` gives further chunks by frame.
    """
    tilemaps = [layer for layer in layers if layer.tiles]
    frames = []
    for number, duration in enumerate(durations):
        chunks = []
        if number == 0:
            chunks += [chunk(0x2007, pack("HHI8x", 1, 0, 0)), palette_chunk(palette)]  # sRGB
            chunks += [_tile_set(n, layer.tiles) for n, layer in enumerate(tilemaps)]
            chunks += [chunk(0x2018, pack("H8x", len(tags)), *map(_tag, tags))] if tags else []
            chunks += [_layer(layer, tilemaps) for layer in layers]
            chunks += map(_slice, slices)
        for index, layer in enumerate(layers):
            if layer.cels and (cel := layer.cels[number]) is not None:
                chunks.append(_cel(index, cel if isinstance(cel, Cel) else Cel(cel)))
        chunks += (more_chunks or {}).get(number, [])
        body = b"".join(chunks)
        frames.append(
            pack("IHHH2xI", 16 + len(body), 0xF1FA, len(chunks), duration, len(chunks)) + body
        )
    body = b"".join(frames)
    header = pack(
        "IHHHHHIH8x", 128 + len(body), 0xA5E0, len(frames), *size, BITS[mode], flags, durations[0]
    )
    return header + pack("B3xHBBhhHH84x", transparent, len(palette), 1, 1, 0, 0, 8, 8) + body


def pack(layout, *values):
    return struct.pack(f"<{layout}", *values)


def chunk(kind, *parts):
    data = b"".join(parts)
    return pack("IH", 6 + len(data), kind) + data


def palette_chunk(colors):
    entries = (pack("H4B", 0, *color) for color in colors)
    return chunk(0x2019, pack("III8x", len(colors), 0, len(colors) - 1), *entries)


def _string(text):
    return pack("H", len(text.encode())) + text.encode()


def _layer(layer, tilemaps):
    kind = 2 if layer.tiles else 1 if layer.cels is None else 0
    tile_set = b"".join(pack("I", n) for n, each in enumerate(tilemaps) if each is layer)
    start = pack("HHH4xHB3x", layer.flags, kind, layer.depth, layer.blend_mode, layer.opacity)
    return chunk(0x2004, start, _string(layer.name), tile_set)


def _cel(index, cel):
    content = cel.content
    if isinstance(content, int):
        kind, data = 1, pack("H", content)
    elif isinstance(content, list):
        masks = FLIP_DIAGONAL - 1, FLIP_X, FLIP_Y, FLIP_DIAGONAL
        tiles = zlib.compress(b"".join(pack("I", tile) for row in content for tile in row))
        kind, data = 3, pack("HHH4I10x", len(content[0]), len(content), 32, *masks) + tiles
    else:
        pixels = content.tobytes() if cel.raw else zlib.compress(content.tobytes())
        kind, data = 0 if cel.raw else 2, pack("HH", *content.size) + pixels
    return chunk(
        0x2005, pack("HhhBHh5x", index, cel.x, cel.y, cel.opacity, kind, cel.z_index), data
    )


def _tile_set(number, tiles):
    pixels = zlib.compress(b"".join(tile.tobytes() for tile in tiles))
    start = pack("IIIHHh14x", number, 2 | 4, len(tiles), *tiles[0].size, 1)
    return chunk(0x2023, start, _string(""), pack("I", len(pixels)), pixels)


def _tag(tag):
    return pack("HHBH10x", tag.first, tag.last, tag.direction, tag.repeat) + _string(tag.name)


def _slice(piece):
    more = (pack("iiII", *piece.center) if piece.center else b"") + (
        pack("ii", *piece.pivot) if piece.pivot else b""
    )
    flags = bool(piece.center) | bool(piece.pivot) << 1
    keys = (pack("IiiII", frame, *box) + more for frame, box in sorted(piece.keys.items()))
    return chunk(0x2022, pack("II4x", len(piece.keys), flags), _string(piece.name), *keys)
