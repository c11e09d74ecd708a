"""The frames of a sprite as sets of pixels, and the objects that can be drawn in them.

An object holds only pixels that the frame has there, so objects may overlap, and it never matters
which is on top. A set of pixels is a long number with a bit for each, row after row. A blank margin
above and to the left lets an object hang over the frame's edge.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from cartsmith.gfx.model.options import TILE_SIDE, Palette
from cartsmith.gfx.model.tiles import mirror_images

# A part of a sprite moves by up to this many pixels from one frame to another.
_MAX_SHIFT = 3
_SHIFTS_KEPT = 3
_BITS_A_STEP = 8192


class Piece(NamedTuple):
    """An object. `at` is the bit of its top left, and `pixels` are those that it draws."""

    at: int
    palette: int
    tile: bytes
    flip: int
    pixels: int


class Canvas:
    """What all the frames have in common. `steps` counts the work done, to bound it."""

    def __init__(self, width: int, height: int, object_height: int, flips: tuple[int, ...]) -> None:
        self.stride, self.object_height, self.flips = width + TILE_SIDE, object_height, flips
        self.lines = height + 2 * object_height
        self.column = sum(1 << y * self.stride for y in range(object_height))
        self.window = self.column * 0xFF
        self.steps = 0
        self._step_size = 1 + self.lines * self.stride // _BITS_A_STEP
        self._offsets: dict[bytes, list[tuple[int, int]]] = {}

    def spend(self, operations: int) -> None:
        self.steps += operations * self._step_size

    def bit(self, x: int, y: int) -> int:
        return (y + self.object_height) * self.stride + x + TILE_SIDE

    def point(self, bit: int) -> tuple[int, int]:
        y, x = divmod(bit, self.stride)
        return x - TILE_SIDE, y - self.object_height

    def offsets(self, tile: bytes) -> list[tuple[int, int]]:
        """For each opaque pixel: how many bits it lies past the tile's top left, and its slot."""
        if tile not in self._offsets:
            self._offsets[tile] = [
                (place // TILE_SIDE * self.stride + place % TILE_SIDE, slot)
                for place, slot in enumerate(tile)
                if slot
            ]
        return self._offsets[tile]

    def most_on_a_line(self, pieces: Iterable[Piece]) -> int:
        return most_on_a_line([piece.at // self.stride for piece in pieces], self.object_height)


def most_on_a_line(tops: Iterable[int], height: int) -> int:
    """Every line of an object counts for the hardware, even a transparent one."""
    ordered, most = sorted(tops), 0
    for last, top in enumerate(ordered):
        most += top - ordered[last - most] < height
    return most


class FramePixels:
    """`colors` has the pixels of each opaque colour."""

    def __init__(
        self, canvas: Canvas, colors: Mapping[int, int], palettes: Sequence[Palette]
    ) -> None:
        self._canvas, self.colors = canvas, colors
        self.opaque = sum(colors.values())
        self._slots = [[0, *(colors.get(color, 0) for color in each[1:])] for each in palettes]
        self.drawable = [sum(set(slots)) for slots in self._slots]
        self._matches: dict[bytes, list[Piece]] = {}
        self._likeness: dict[FramePixels, list[int]] = {}

    def piece(self, at: int, palette: int, pixels: int) -> Piece:
        """Of a tile's mirror images the least is stored, so that equal tiles are found equal."""
        canvas = self._canvas
        drawn = bytearray(TILE_SIDE * canvas.object_height)
        for slot, colored in enumerate(self._slots[palette]):
            for bit in _bits((colored & pixels) >> at):
                drawn[bit // canvas.stride * TILE_SIDE + bit % canvas.stride] = slot
        images = mirror_images(bytes(drawn))
        tile, flip = min((images[flip], flip) for flip in canvas.flips)
        canvas.spend(pixels.bit_count() // 2)
        return Piece(at, palette, tile, flip, pixels)

    def piece_at(self, at: int, palette: int) -> Piece:
        return self.piece(at, palette, self.drawable[palette] & self._canvas.window << at)

    def in_bands(self, overhang: int) -> list[Piece]:
        """Rows of objects, each filled from the left. The first starts `overhang` lines early."""
        canvas, left, pieces = self._canvas, self.opaque, []
        stride, height = canvas.stride, canvas.object_height
        first_line = lowest_bit(left) // stride - overhang
        for start in range(first_line * stride, left.bit_length(), height * stride):
            for at in range(start, start + stride):
                while edge := left & canvas.column << at:
                    window = left & canvas.window << at
                    palette = max(
                        (n for n, drawable in enumerate(self.drawable) if drawable & edge),
                        key=lambda n: (self.drawable[n] & window).bit_count(),
                    )
                    pieces.append(self.piece(at, palette, self.drawable[palette] & window))
                    left ^= pieces[-1].pixels
            canvas.spend(stride)
        return pieces

    def fewest_on_a_line(self) -> int:
        """No cover can do better than its hardest line needs alone."""
        stride, most = self._canvas.stride, 0
        for start in range(0, self.opaque.bit_length(), stride):
            line, count = self.opaque >> start & (1 << stride) - 1, 0
            while line:
                line, count = line >> lowest_bit(line) + TILE_SIDE, count + 1
            most = max(most, count)
        return most

    def matches(self, tile: bytes) -> list[Piece]:
        """Everywhere that the tile can be drawn, at any flip and in any palette."""
        if tile not in self._matches:
            canvas, images = self._canvas, mirror_images(tile)
            found = self._matches[tile] = []
            for image, flip in {images[flip]: flip for flip in reversed(canvas.flips)}.items():
                offsets = canvas.offsets(image)
                for palette, slots in enumerate(self._slots):
                    if places := self._places(offsets, slots):
                        shape = sum(1 << offset for offset, _ in offsets)
                        found += [Piece(n, palette, tile, flip, shape << n) for n in _bits(places)]
            canvas.spend(len(found))
        return self._matches[tile]

    def _places(self, offsets: Sequence[tuple[int, int]], slots: Sequence[int]) -> int:
        places, tried = -1, 0
        while places and tried < len(offsets):
            offset, slot = offsets[tried]
            places, tried = places & slots[slot] >> offset, tried + 1
        self._canvas.spend(1 + tried // 4)
        return places

    def likeness(self, other: "FramePixels") -> list[int]:
        """The pixels that the other frame has too, at each of the few shifts that fit best."""
        if other not in self._likeness:
            nearby = range(-_MAX_SHIFT, _MAX_SHIFT + 1)
            pairs = [(mine, other.colors.get(color, 0)) for color, mine in self.colors.items()]
            shared = [
                sum(mine & (its << shift if shift > 0 else its >> -shift) for mine, its in pairs)
                for shift in (y * self._canvas.stride + x for y in nearby for x in nearby)
            ]
            self._likeness[other] = nlargest(_SHIFTS_KEPT, shared, key=int.bit_count)
            self._canvas.spend(len(shared) * len(pairs) // 2)
        return self._likeness[other]


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _bits(bits: int) -> Iterator[int]:
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1
