"""Tiles, a byte a pixel, and their form in VRAM.

2bpp is 16 bytes a tile: for each row the low bits, then the high, with the left pixel in bit 7.
1bpp is the low bits alone.
"""

from array import array
from functools import cache

from cartsmith.gfx.model.motion import MovingTile
from cartsmith.gfx.model.options import TILE_SIDE, Options

# As in a map attribute and in OAM.
FLIP_X = 0x20
FLIP_Y = 0x40
TILE_AREA = TILE_SIDE * TILE_SIDE

_PLANE_DIGITS = [bytes(b"01"[value >> plane & 1] for value in range(256)) for plane in (0, 1)]
_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def allowed_flips(options: Options) -> tuple[int, ...]:
    """In order of preference. A DMG can flip objects, but not the background."""
    if not options.unique or (options.dmg and options.kind != "sprites"):
        return (0,)
    allowed = FLIP_X * options.flip_x | FLIP_Y * options.flip_y
    return tuple(flip for flip in (0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y) if not flip & ~allowed)


def upside_down(tile: bytes) -> bytes:
    return array("Q", tile)[::-1].tobytes()  # a row is one 8-byte item


def mirror_images(tile: bytes) -> dict[int, bytes]:
    if isinstance(tile, MovingTile):
        frames = list(map(mirror_images, tile.frames))
        return {
            flip: MovingTile(still, (each[flip] for each in frames), tile.timing)
            for flip, still in mirror_images(bytes(tile)).items()
        }
    inverted = upside_down(tile)
    return {0: tile, FLIP_X: inverted[::-1], FLIP_Y: inverted, FLIP_X | FLIP_Y: tile[::-1]}


@cache
def recoloring(slots: tuple[int, ...]) -> bytes:
    """A table for bytes.translate that turns label N into `slots[N]`."""
    return bytes(slots).ljust(256, b"\0")


def recolored(tile: bytes, slots: tuple[int, ...]) -> bytes:
    table = recoloring(slots)
    if isinstance(tile, MovingTile):
        return MovingTile(
            tile.translate(table), (f.translate(table) for f in tile.frames), tile.timing
        )
    return tile.translate(table)


def encode_tiles(pixels: bytes, bpp: int) -> bytes:
    rows = len(pixels) // TILE_SIDE
    data = bytearray(rows * bpp)
    for plane in range(bpp if rows else 0):
        data[plane::bpp] = int(pixels.translate(_PLANE_DIGITS[plane]), 2).to_bytes(rows)
    return bytes(data)


def decode_tiles(data: bytes, bpp: int) -> list[bytes]:
    area = len(data) // bpp * TILE_SIDE
    total = 0
    for plane in range(bpp if area else 0):
        digits = f"{int.from_bytes(data[plane::bpp]):0{area}b}".encode()
        total |= int.from_bytes(digits.translate(_DIGIT_VALUES)) << plane
    pixels = total.to_bytes(area)
    return [pixels[start : start + TILE_AREA] for start in range(0, area, TILE_AREA)]


class TileSet:
    """Tiles in order of first use, each with the palette that it was first drawn in."""

    def __init__(self) -> None:
        self.tiles: list[bytes] = []
        self.palettes: list[int] = []
        self._numbers: dict[bytes, int] = {}

    def append(self, tile: bytes, palette: int) -> int:
        self._numbers.setdefault(tile, len(self.tiles))
        self.tiles.append(tile)
        self.palettes.append(palette)
        return len(self.tiles) - 1

    def find_or_append(self, tile: bytes, palette: int, flips: tuple[int, ...]) -> tuple[int, int]:
        """The tile's number, and the flip that turns the stored tile into this one."""
        numbers = self._numbers
        if tile in numbers:
            return numbers[tile], 0
        if len(flips) > 1:
            inverted = upside_down(tile)
            is_known = inverted in numbers or inverted[::-1] in numbers or tile[::-1] in numbers
            if is_known or isinstance(tile, MovingTile):
                images = mirror_images(tile)
                for flip in flips:
                    if images[flip] in numbers:
                        return numbers[images[flip]], flip
        numbers[tile] = number = len(self.tiles)
        self.tiles.append(tile)
        self.palettes.append(palette)
        return number, 0
