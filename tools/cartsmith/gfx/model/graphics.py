"""A converted picture, and its bytes in rgbgfx's formats.

palettes  little-endian 15-bit colours; $8000 is transparent and $FFFF an empty slot
tilemap   a byte a place: the tile's number within its VRAM bank, plus that bank's base
attrmap   a byte a place: bits 0-2 palette, 3 VRAM bank, 5 flip X, 6 flip Y
palmap    a byte a place: the palette's whole number
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from cartsmith.base.errors import Problem
from cartsmith.gfx.model.color import BLACK, EMPTY, TRANSPARENT, WHITE
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILE_SIDE, Options, Palette
from cartsmith.gfx.model.tiles import encode_tiles

SECOND_BANK = 0x08


class Placement(NamedTuple):
    """What is drawn at one place. The numbers count from 0, whatever the bases are."""

    tile: int
    palette: int
    flip: int


NOTHING = Placement(-1, 0, 0)


class Sprite(NamedTuple):
    """One hardware object. `x` and `y` count from its frame's top left."""

    x: int
    y: int
    tile: int
    palette: int
    flip: int


@dataclass(frozen=True)
class Graphics:
    """`tiles` hold a byte a pixel; an 8x16 object is one of them.

    `placements` run through each frame in turn, `columns` by `rows`; only sprites have several
    frames, and only sprites have NOTHING at a place. Sprites that are off the grid have a `layout`
    in place of them.
    """

    options: Options
    tiles: tuple[bytes, ...]
    tile_palettes: tuple[int, ...]
    palettes: tuple[Palette, ...]
    placements: tuple[Placement, ...]
    columns: int
    rows: int
    frame: tuple[int, int]
    warnings: tuple[Problem, ...] = ()
    layout: tuple[tuple[Sprite, ...], ...] | None = field(default=None, kw_only=True)
    # What a background shows in the transparent slot of each palette, if that is not white.
    clear_colors: tuple[int, ...] = field(default=(), kw_only=True)

    def color_on_screen(self, palette: int, slot: int) -> int:
        """The colour that a CGB is given for a slot, which may be transparent or empty."""
        color = self.palettes[palette][slot]
        if color == TRANSPARENT:
            return self.clear_colors[palette] if self.clear_colors and not slot else WHITE
        return BLACK if color == EMPTY else color

    @property
    def frames(self) -> tuple[tuple[Sprite, ...], ...]:
        """The objects of each frame of sprites."""
        if self.layout is not None:
            return self.layout
        count, height = self.columns * self.rows, self.options.cell_height
        return tuple(
            tuple(
                Sprite(place % self.columns * TILE_SIDE, place // self.columns * height, *placed)
                for place, placed in enumerate(self.placements[start : start + count])
                if placed != NOTHING
            )
            for start in range(0, len(self.placements), count)
        )

    @property
    def tile_count(self) -> int:
        """The 8x8 tiles in `tile_data`."""
        return max(len(self.tiles) * (2 if self.options.tall else 1) - self.options.trim, 0)

    @property
    def tile_data(self) -> bytes:
        data = encode_tiles(b"".join(self.tiles), self.options.bpp)
        return data[: self.tile_count * 8 * self.options.bpp]

    @property
    def palette_data(self) -> bytes:
        return b"".join(color.to_bytes(2, "little") for row in self.palettes for color in row)

    @property
    def tilemap(self) -> bytes:
        split, (first, second) = self._first_bank_size, self.options.base_tiles
        numbers = [
            (tile + first if (tile := placed.tile) < split else tile - split + second) & 0xFF
            for placed in self.placements
        ]
        return bytes(numbers)

    @property
    def attrmap(self) -> bytes:
        split, base = self._first_bank_size, self.options.base_palette
        attributes = [
            (placed.palette + base) % HARDWARE_PALETTES
            | placed.flip
            | (SECOND_BANK if placed.tile >= split else 0)
            for placed in self.placements
        ]
        return bytes(attributes)

    def place_in_vram(self, tile: int) -> tuple[int, int]:
        """The VRAM bank of one of `tiles`, and its number there."""
        bank = int(tile >= self._first_bank_size)
        return bank, (tile - bank * self._first_bank_size + self.options.base_tiles[bank]) & 0xFF

    @property
    def palmap(self) -> bytes:
        base = self.options.base_palette
        return bytes((palette + base) % 256 for _, palette, _ in self.placements)

    @property
    def _first_bank_size(self) -> int:
        banks = self.options.bank_sizes
        return len(self.tiles) if banks is None else banks[0]
