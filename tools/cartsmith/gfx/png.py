"""Any valid PNG to 8-bit RGBA. Colour-space chunks are ignored: the stored values are the colours.

Pillow undoes the compression, filters and interlacing, but the chunks are read here. Its own PNG
reader clips 16-bit grey, drops the low bytes that a 16-bit tRNS colour is compared with, and
leaves rows black when the data ends early.
"""

import io
import struct
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageChops

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.color import TRANSPARENT, from_rgb
from cartsmith.gfx.picture import Picture

MAX_PIXELS = 4096 * 4096
MAX_FILE_BYTES = 256 << 20
# rgbgfx's thresholds: an alpha between the two is neither transparent nor opaque.
ALPHA_VISIBLE = 16
ALPHA_OPAQUE = 240

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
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
_OTHER_FORMATS = {
    b"\xff\xd8\xff": "a JPEG",
    b"GIF8": "a GIF",
    b"BM": "a BMP",
    b"RIFF": "a WebP",
    b"8BPS": "a Photoshop file",
    b"gimp xcf": "a GIMP file",
    b"II*\0": "a TIFF",
    b"MM\0*": "a TIFF",
    b"version https://git-lfs": "a Git LFS pointer",
}
_FORMAT_HINTS = {
    "a JPEG": "JPEG blurs colours, and converting it keeps the blur: export the original as PNG",
    "a Git LFS pointer": "run `git lfs pull`",
}


class _Header(NamedTuple):
    width: int
    height: int
    depth: int
    color_type: int
    compression: int
    filter: int
    interlaced: int


class _DamagedError(Exception):
    pass


def read_picture(stream: BinaryIO, file: Path | str) -> Picture:
    try:
        _check_signature(stream, file)
        header = _read_header(stream, file)
        return _decode(header, _read_chunks(stream), file)
    except _DamagedError as error:
        raise CartsmithError(
            f"the PNG is damaged: {error}", file=file, hint="export it again"
        ) from error


def png_bytes(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    data = stream.getvalue()
    stamp = len(_STAMP[4:]).to_bytes(4) + _STAMP + zlib.crc32(_STAMP).to_bytes(4)
    return data[:_HEADER_END] + stamp + data[_HEADER_END:]


def is_artwork(path: Path) -> bool:
    """Whether the file is a PNG that `png_bytes` did not make."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        start = stream.read(_HEADER_END + 4 + len(_STAMP))
    return start.startswith(_SIGNATURE) and not start.endswith(_STAMP)


def _check_signature(stream: BinaryIO, file: Path | str) -> None:
    start = stream.read(len(_SIGNATURE))
    if start == _SIGNATURE:
        return
    if not start:
        raise CartsmithError("the file is empty", file=file, hint="export it again")
    if start[1:4] == b"PNG":
        raise _DamagedError("it was cut short, or copied as text")
    start += stream.read(max(map(len, _OTHER_FORMATS)))
    found = next((name for magic, name in _OTHER_FORMATS.items() if start.startswith(magic)), "")
    raise CartsmithError(
        f"this is {found}, not a PNG" if found else "this is not a PNG",
        file=file,
        hint=_FORMAT_HINTS.get(found, "export it as PNG; renaming a file does not convert it"),
    )


def _read_chunk(stream: BinaryIO, room: int) -> tuple[bytes, bytes]:
    start = stream.read(8)
    length, name = int.from_bytes(start[:4]), start[4:]
    if length > room:
        raise _DamagedError(f"its chunks claim more than {MAX_FILE_BYTES >> 20} MiB")
    data, checksum = stream.read(length), stream.read(4)
    if len(checksum) < 4:
        raise _DamagedError("the file ends early")
    if zlib.crc32(data, zlib.crc32(name)) != int.from_bytes(checksum):
        raise _DamagedError("a checksum is wrong")
    return name, data


def _read_header(stream: BinaryIO, file: Path | str) -> _Header:
    layout = struct.Struct(">IIBBBBB")
    name, data = _read_chunk(stream, MAX_FILE_BYTES)
    if name != b"IHDR" or len(data) != layout.size:
        raise _DamagedError("it has no header")
    header = _Header(*layout.unpack(data))
    if header.width * header.height > MAX_PIXELS:
        raise CartsmithError(
            f"the picture is {header.width}x{header.height}, "
            f"past the limit of {MAX_PIXELS:,} pixels (4096x4096)",
            file=file,
            hint="export it at 100%, or split it",
        )
    if (
        header.color_type not in _CHANNELS
        or header.depth not in _SMALL_DEPTHS.get(header.color_type, (8, 16))
        or 0 in (header.width, header.height)
        or header.compression
        or header.filter
        or header.interlaced > 1
    ):
        raise _DamagedError("its header is not valid")
    return header


def _read_chunks(stream: BinaryIO) -> dict[bytes, bytearray]:
    chunks: dict[bytes, bytearray] = {}
    room = MAX_FILE_BYTES
    while True:
        name, data = _read_chunk(stream, room)
        room -= len(data) + 12
        if name == b"IEND":
            return chunks
        if not name.isalpha():
            raise _DamagedError("a chunk has no name")
        if name in (b"IDAT", b"PLTE", b"tRNS"):
            chunks.setdefault(name, bytearray()).extend(data)


def _checked_stream(header: _Header, data: bytes) -> bytes:
    """The same zlib stream, whole, and stored so that Pillow need not inflate it again."""
    bits = header.depth * _CHANNELS[header.color_type]
    expected = 0
    for left, top, across, down in _ADAM7 if header.interlaced else ((0, 0, 1, 1),):
        if width := len(range(left, header.width, across)):
            expected += len(range(top, header.height, down)) * (1 + (width * bits + 7) // 8)
    try:
        rows = zlib.decompressobj().decompress(data, expected + 1)
    except zlib.error as error:
        raise _DamagedError("its pixels cannot be decompressed") from error
    if len(rows) < expected:
        raise _DamagedError("some rows are missing")
    return zlib.compress(rows, 0)


def _unpack(header: _Header, data: bytes, mode: str, layout: str) -> Image.Image:
    try:
        return Image.frombytes(mode, header[:2], data, "zip", layout, header.interlaced)
    except ValueError as error:
        raise _DamagedError("its pixels cannot be decoded") from error


def _decode(header: _Header, chunks: dict[bytes, bytearray], file: Path | str) -> Picture:
    data, plte, trns = (bytes(chunks.get(name, b"")) for name in (b"IDAT", b"PLTE", b"tRNS"))
    data = _checked_stream(header, data)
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
    if any(indices.histogram()[len(colors) :]):
        raise _DamagedError(f"a pixel is past the {len(colors)} entries of its palette")
    indices.putpalette(b"".join(colors), "RGBA")
    image = indices.convert("RGBA")
    if header.color_type == _GREY:
        return Picture(file, image)
    entries = (from_rgb(*rgb) if alpha >= ALPHA_VISIBLE else TRANSPARENT for *rgb, alpha in colors)
    return Picture(file, image, indices, tuple(entries))
