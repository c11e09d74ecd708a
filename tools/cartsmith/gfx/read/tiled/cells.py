"""A tile layer's numbers, in every encoding. Nothing is unpacked past the layer's stated size.

pytiled-parser sets no such limit, and reads neither the XML encoding nor, by itself, zstd.
"""

import base64
import struct
import sys
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartsmith.gfx.read.tiled.documents import Node, whole

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A cell's number is a tile's, with these bits above it. The fourth is for hexagonal maps.
FLIPPED_ACROSS = 1 << 31
FLIPPED_DOWN = 1 << 30
FLIPPED_DIAGONALLY = 1 << 29
TILE_BITS = (1 << 28) - 1

_LARGEST_NUMBER = (1 << 32) - 1
_ZLIB_WINDOWS = {"zlib": zlib.MAX_WBITS, "gzip": zlib.MAX_WBITS | 16}


class Block(NamedTuple):
    """A rectangle of cells: a whole layer, or a chunk of an infinite one."""

    left: int
    top: int
    width: int
    height: int
    node: Node
    encoding: str | None
    compression: str | None

    def cells(self) -> Iterator[tuple[int, int, int]]:
        """The column, row and number of each cell that is not empty."""
        numbers, count = _numbers(self), self.width * self.height
        if len(numbers) != count:
            found = "more" if len(numbers) > count else len(numbers)
            raise ValueError(f"{self.width}x{self.height} is {count} cells, but there are {found}")
        for place, number in enumerate(numbers):
            if number & TILE_BITS:
                yield self.left + place % self.width, self.top + place // self.width, number


def blocks_of(layer: Node, infinite: bool) -> Iterator[Block]:
    for data in layer.children("", "data") if layer.is_xml else [layer]:
        form = data.values.get("encoding"), data.values.get("compression")
        chunks = data.children("chunks", "chunk")
        for chunk in chunks:
            yield Block(
                whole(chunk.values["x"]), whole(chunk.values["y"]), *_size(chunk), chunk, *form
            )
        is_blank = not (len(data.raw) or (data.raw.text or "").strip()) if data.is_xml else None
        if not chunks and not (infinite and (is_blank or "chunks" in data.values)):
            yield Block(0, 0, *_size(layer), data, *form)


def _size(node: Node) -> tuple[int, int]:
    return whole(node.values["width"], 0), whole(node.values["height"], 0)


def _numbers(block: Block) -> Sequence[int]:
    node = block.node
    data = (node.raw.text or "") if node.is_xml else node.values["data"]
    if block.encoding == "base64":
        packed = base64.b64decode("".join(data.split()), validate=True)
        # A cell more than is due shows that there are too many.
        plain = _unpack(packed, block.compression, 4 * (block.width * block.height + 1))
        return struct.unpack_from(f"<{len(plain) // 4}I", plain)
    if block.encoding not in ("csv", None):
        raise ValueError(f"the encoding {block.encoding!r} is unknown")
    if node.is_xml:
        is_csv = block.encoding == "csv"
        data = data.split(",") if is_csv else [tile.get("gid", 0) for tile in node.raw]
    elif not isinstance(data, list):
        raise ValueError("its data is not a list")
    return [whole(number, 0, _LARGEST_NUMBER) for number in data]


def _unpack(packed: bytes, compression: str | None, most: int) -> bytes:
    if not compression:
        return packed
    if compression != "zstd" and compression not in _ZLIB_WINDOWS:
        raise ValueError(f"the compression {compression!r} is unknown")
    window = _ZLIB_WINDOWS.get(compression)
    stream = zlib.decompressobj(window) if window else zstd.ZstdDecompressor()
    try:
        plain = stream.decompress(packed, most)
    except (zlib.error, zstd.ZstdError) as error:
        raise ValueError(f"its {compression} data is damaged") from error
    if len(plain) < most and not stream.eof:
        raise ValueError(f"its {compression} data ends early")
    return plain
