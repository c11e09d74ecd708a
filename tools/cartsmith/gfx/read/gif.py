"""A GIF's frames, as a web browser plays them. Numbers are little-endian.

header     "GIF89a", width, height (2 bytes each), flags, 2 bytes more, perhaps a palette
extension  "!", its label, sub-blocks. $F9 controls the next image; $FF may give the loop count
image      ",", x, y, width, height (2 each), flags, perhaps a palette, LZW code size, sub-blocks
end        ";"

A sub-block is its length (1 byte) and its data; an empty one is the last. Pillow undoes the LZW,
but the blocks are read here: its own reader keeps the palette's order for the first frame alone.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from cartsmith.gfx.model.clip import Clip
from cartsmith.gfx.model.color import TRANSPARENT, from_rgb
from cartsmith.gfx.model.frame_info import FOREVER
from cartsmith.gfx.read.formats import (
    Cursor,
    DamagedError,
    check_frame_count,
    check_size,
    naming_damage,
)
from cartsmith.gfx.read.patches import Disposal, Patch, painted
from cartsmith.gfx.read.png import indexed_picture

_HAS_PALETTE, _INTERLACED, _HAS_TRANSPARENCY = 0x80, 0x40, 0x01
_CONTROL, _APPLICATION = b"\xf9", b"\xff"
_DISPOSALS = {2: Disposal.CLEAR, 3: Disposal.RESTORE}
# In hundredths of a second. Browsers take a delay under the first to be the second.
_SHORTEST_DELAY, _DEFAULT_DELAY = 2, 10


class _Control(NamedTuple):
    delay: int = 0
    disposal: Disposal = Disposal.KEEP
    transparent: int | None = None


class _Image(NamedTuple):
    corner: tuple[int, int]
    size: tuple[int, int]
    palette: bytes
    interlaced: bool
    code_size: int
    pixels: bytes
    control: _Control


def read_gif(data: bytes, file: Path | str) -> Clip:
    with naming_damage("GIF", file):
        cursor = Cursor(data)
        width, height, flags = cursor.numbers("6xHHB2x")
        check_size((width, height), file)
        images, plays = _blocks(cursor, _palette(cursor, flags), file)
        if not images:
            raise DamagedError("it has no image")
        for number, ((x, y), (across, down), *_) in enumerate(images, 1):
            if not (x < x + across <= width and y < y + down <= height):
                raise DamagedError(f"frame {number} is empty, or lies outside the picture")
    frames = painted(_patches(images, file), (width, height))
    first = next(frames)
    return Clip(first.picture, len(images), chain([first], frames), plays)


def _palette(cursor: Cursor, flags: int) -> bytes:
    return cursor.take(3 * (2 << (flags & 7))) if flags & _HAS_PALETTE else b""


def _sub_blocks(cursor: Cursor) -> bytes:
    """With their lengths, as Pillow's decoder takes them."""
    data = bytearray()
    while (length := cursor.take(1)) != b"\0":
        data += length + cursor.take(length[0])
    return bytes(data) + b"\0"


def _blocks(cursor: Cursor, shared_palette: bytes, file: Path | str) -> tuple[list[_Image], int]:
    images: list[_Image] = []
    control, plays = _Control(), 1
    while (start := cursor.take(1)) != b";":
        if start == b",":
            x, y, width, height, flags = cursor.numbers("4HB")
            palette = _palette(cursor, flags) or shared_palette
            interlaced, code_size = bool(flags & _INTERLACED), cursor.take(1)[0]
            pixels = _sub_blocks(cursor)
            images.append(
                _Image((x, y), (width, height), palette, interlaced, code_size, pixels, control)
            )
            check_frame_count(len(images), file)
            control = _Control()
        elif start == b"!":
            label, body = cursor.take(1), Cursor(_sub_blocks(cursor))
            if label == _CONTROL:
                flags, delay, index = body.numbers("xBHB")
                disposal = _DISPOSALS.get(flags >> 2 & 7, Disposal.KEEP)
                control = _Control(delay, disposal, index if flags & _HAS_TRANSPARENCY else None)
            elif label == _APPLICATION and (loop := body.rest()).startswith(b"\x0bNETSCAPE2.0\3\1"):
                repeats = int.from_bytes(loop[14:16], "little")
                plays = repeats + 1 if repeats else FOREVER
        elif start != b"\0":  # Some programs leave a spare zero between blocks.
            raise DamagedError("a block is of no known kind")
    return images, plays


def _patches(images: list[_Image], file: Path | str) -> Iterator[Patch]:
    with naming_damage("GIF", file):
        for number, image in enumerate(images, 1):
            delay, disposal, transparent = image.control
            try:
                indices = Image.frombytes(
                    "P", image.size, image.pixels, "gif", image.code_size, image.interlaced
                )
            except ValueError as error:
                raise DamagedError(f"the pixels of frame {number} cannot be decoded") from error
            rgb = [image.palette[start : start + 3] for start in range(0, len(image.palette), 3)]
            # The transparent index need not be in the palette.
            padded = rgb + [bytes(3)] * ((transparent or 0) + 1 - len(rgb))
            colors = [c + (b"\0" if n == transparent else b"\xff") for n, c in enumerate(padded)]
            # In later frames, the transparent index only means "unchanged", and may be any.
            clear = images[0].control.transparent
            entries = tuple(TRANSPARENT if n == clear else from_rgb(*c) for n, c in enumerate(rgb))
            picture = indexed_picture(indices, colors, file)
            if clear is not None and clear != transparent and clear < len(rgb):
                entries = () if indices.histogram()[clear] else entries
            seconds = Fraction(delay if delay >= _SHORTEST_DELAY else _DEFAULT_DELAY, 100)
            yield Patch(picture, image.corner, seconds, disposal, False, entries)
