"""Any valid PNG to 8-bit RGBA. Colour-space chunks are ignored: the stored values are the colours.

Pillow undoes the compression, filters and interlacing, but the chunks are read here. Its own PNG
reader clips 16-bit grey, drops the low bytes that a 16-bit tRNS colour is compared with, and
leaves rows black when the data ends early.
"""

import io
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageChops

from cartsmith.gfx.model.color import TRANSPARENT, from_rgb
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import (
    MAX_FILE_FRAMES,
    DamagedError,
    check_size,
    format_of,
    naming_damage,
)

MAX_FILE_BYTES = 256 << 20
# rgbgfx's thresholds: an alpha between the two is neither transparent nor opaque.
ALPHA_VISIBLE = 16
ALPHA_OPAQUE = 240

_HEADER_END = 33
_STAMP = b"tEXtSoftware\0cartsmith"
_GREY, _RGB, _INDEXED, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
_CHANNELS = {_GREY: 1, _RGB: 3, _INDEXED: 1, _GREY_ALPHA: 2, _RGBA: 4}
_SMALL_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _INDEXED: (1, 2, 4, 8)}
# Each pass of interlacing: first column, first row, column step, row step.
_ADAM7 = (
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
)


class _Header(NamedTuple):
    width: int
    height: int
    depth: int
    color_type: int
    compression: int
    filter: int
    interlaced: int


class Png(NamedTuple):
    """`picture` is the default image. The rest is kept unread, for `apng`.

    `frames` pairs each fcTL chunk with the compressed pixels that follow it.
    """

    picture: Picture
    header: _Header
    chunks: dict[bytes, bytearray]
    frames: list[tuple[bytes, bytearray]]


def read_png(stream: BinaryIO, file: Path | str) -> Png:
    """`stream` is just past the signature."""
    with naming_damage("PNG", file):
        header = _read_header(stream, file)
        chunks, frames = _read_chunks(stream)
        picture = decode(header, chunks.get(b"IDAT", b""), chunks, file)
    return Png(picture, header, chunks, frames)


def png_bytes(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    data = stream.getvalue()
    stamp = len(_STAMP[4:]).to_bytes(4) + _STAMP + zlib.crc32(_STAMP).to_bytes(4)
    return data[:_HEADER_END] + stamp + data[_HEADER_END:]


def is_artwork(path: Path) -> bool:
    """Whether the file is a picture that `png_bytes` did not make."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(_HEADER_END + 4 + len(_STAMP))
    return format_of(start) is not None and not start.endswith(_STAMP)


def _read_chunk(stream: BinaryIO, room: int) -> tuple[bytes, bytes]:
    start = stream.read(8)
    length, name = int.from_bytes(start[:4]), start[4:]
    if length > room:
        raise DamagedError(f"its chunks claim more than {MAX_FILE_BYTES >> 20} MiB")
    data, checksum = stream.read(length), stream.read(4)
    if len(checksum) < 4:
        raise DamagedError("the file ends early")
    if zlib.crc32(data, zlib.crc32(name)) != int.from_bytes(checksum):
        raise DamagedError("a checksum is wrong")
    return name, data


def _read_header(stream: BinaryIO, file: Path | str) -> _Header:
    layout = struct.Struct(">IIBBBBB")
    name, data = _read_chunk(stream, MAX_FILE_BYTES)
    if name != b"IHDR" or len(data) != layout.size:
        raise DamagedError("it has no header")
    header = _Header(*layout.unpack(data))
    check_size((header.width, header.height), file)
    if (
        header.color_type not in _CHANNELS
        or header.depth not in _SMALL_DEPTHS.get(header.color_type, (8, 16))
        or 0 in (header.width, header.height)
        or header.compression
        or header.filter
        or header.interlaced > 1
    ):
        raise DamagedError("its header is not valid")
    return header


def _read_chunks(stream: BinaryIO) -> tuple[dict[bytes, bytearray], list[tuple[bytes, bytearray]]]:
    chunks: dict[bytes, bytearray] = {}
    frames: list[tuple[bytes, bytearray]] = []
    room = MAX_FILE_BYTES
    while True:
        name, data = _read_chunk(stream, room)
        room -= len(data) + 12
        if name == b"IEND":
            return chunks, frames
        if not name.isalpha():
            raise DamagedError("a chunk has no name")
        if name in (b"IDAT", b"PLTE", b"tRNS", b"acTL"):
            chunks.setdefault(name, bytearray()).extend(data)
        if name == b"fcTL" and len(frames) <= MAX_FILE_FRAMES:
            frames.append((data, bytearray()))
        elif frames and name in (b"IDAT", b"fdAT"):
            # An fdAT chunk starts with its sequence number.
            frames[-1][1].extend(data[4:] if name == b"fdAT" else data)


def _check_stream(header: _Header, data: bytes) -> None:
    bits = header.depth * _CHANNELS[header.color_type]
    expected = 0
    for left, top, across, down in _ADAM7 if header.interlaced else ((0, 0, 1, 1),):
        if width := len(range(left, header.width, across)):
            expected += len(range(top, header.height, down)) * (1 + (width * bits + 7) // 8)
    try:
        rows = zlib.decompressobj().decompress(data, expected + 1)
    except zlib.error as error:
        raise DamagedError("its pixels cannot be decompressed") from error
    if len(rows) < expected:
        raise DamagedError("some rows are missing")


def _unpack(header: _Header, data: bytes, mode: str, layout: str) -> Image.Image:
    try:
        image = Image.frombytes(mode, header[:2], data, "zip", layout, header.interlaced)
    except ValueError as error:
        _check_stream(header, data)
        raise DamagedError("its pixels cannot be decoded") from error
    # Rows that are missing stay zero, so a last row that is not shows that all are there.
    last_row = image.crop((0, header.height - 1, header.width, header.height))
    if header.interlaced or not any(last_row.tobytes()):
        _check_stream(header, data)
    return image


def decode(
    header: _Header, pixels: bytes | bytearray, chunks: dict[bytes, bytearray], file: Path | str
) -> Picture:
    data, plte, trns = (
        bytes(pixels),
        bytes(chunks.get(b"PLTE", b"")),
        bytes(chunks.get(b"tRNS", b"")),
    )
    wide = header.depth == 16
    if header.color_type == _INDEXED or (header.color_type == _GREY and not wide):
        return _decode_indexed(header, data, plte, trns, file)
    if header.color_type == _RGBA:
        return Picture(file, _unpack(header, data, "RGBA", "RGBA;16B" if wide else "RGBA"))
    if header.color_type == _GREY_ALPHA:
        image = _unpack(header, data, *(("RGBA", "LA;16B") if wide else ("LA", "LA")))
        return Picture(file, image.convert("RGBA"))

    # `samples` pairs the picture's byte planes with the bytes of the transparent colour.
    if header.color_type == _GREY:
        high, low = _unpack(header, data, "LA", "LA").split()
        opaque, samples = high, list(zip((high, low), trns, strict=False))
    else:
        opaque, samples = _unpack(header, data, "RGB", "RGB;16B" if wide else "RGB"), []
        if trns:
            low = _unpack(header, data, "RGB", "RGB;16L") if wide else opaque
            samples = list(zip(low.split(), trns[1::2], strict=False))
            if wide:
                samples += zip(opaque.split(), trns[::2], strict=False)
    image = opaque.convert("RGBA")
    if len(trns) == 2 * _CHANNELS[header.color_type]:
        alpha = Image.new("L", image.size)
        for plane, key in samples:
            differs = plane.point([255 * (value != key) for value in range(256)])
            alpha = ImageChops.lighter(alpha, differs)
        image.putalpha(alpha)
    return Picture(file, image)


def _decode_indexed(
    header: _Header, data: bytes, plte: bytes, trns: bytes, file: Path | str
) -> Picture:
    indices = _unpack(header, data, "P", "P" if header.depth == 8 else f"P;{header.depth}")
    if header.color_type == _GREY:
        last = (1 << header.depth) - 1
        key = int.from_bytes(trns) & last if len(trns) == 2 else None
        colors = [bytes([n * 255 // last] * 3 + [255 * (n != key)]) for n in range(last + 1)]
    else:
        alphas = trns.ljust(256, b"\xff")
        colors = [plte[3 * n : 3 * n + 3] + alphas[n : n + 1] for n in range(len(plte) // 3)[:256]]
    picture = indexed_picture(indices, colors, file)
    return Picture(file, picture.image) if header.color_type == _GREY else picture


def indexed_picture(indices: Image.Image, colors: Sequence[bytes], file: Path | str) -> Picture:
    """`indices` has the mode P. Each of `colors` is red, green, blue and alpha."""
    if any(indices.histogram()[len(colors) :]):
        raise DamagedError(f"a pixel is past the {len(colors)} entries of its palette")
    indices.putpalette(b"".join(colors), "RGBA")
    entries = (from_rgb(*rgb) if alpha >= ALPHA_VISIBLE else TRANSPARENT for *rgb, alpha in colors)
    saved = tuple(from_rgb(*color[:3]) for color in colors)
    return Picture(file, indices.convert("RGBA"), indices, tuple(entries), entry_colors=saved)
