"""What to make of a picture. The build reads this on every run, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["tiles", "font", "map", "sprites"]
Palette = tuple[int, ...]

TILE_SIDE = 8
TILES_PER_BANK = 256
HARDWARE_PALETTES = 8
ASCII = "".join(map(chr, range(32, 127)))
ODD_BASE = "8x16 objects ignore bit 0 of a tile's number, so the first tile must be even"


@dataclass(frozen=True)
class Options:
    """The defaults are rgbgfx's. docs/reference/python.md describes each field."""

    kind: Kind | None = None
    bpp: int = 2
    unique: bool = False
    flip_x: bool = False
    flip_y: bool = False
    dmg: bool = False
    max_palettes: int = HARDWARE_PALETTES
    base_palette: int = 0
    palettes: tuple[Palette, ...] | None = None
    keep_palette_order: bool = False
    transparent: int | None = None
    colors_per_palette: int | None = None
    backdrop: int | None = None
    input_tiles: tuple[bytes, ...] | None = None
    max_tiles: tuple[int, int] | None = None
    base_tiles: tuple[int, int] = (0, 0)
    trim: int = 0
    columns: bool = False
    region: tuple[int, int, int, int] | None = None
    characters: str | None = None
    tall: bool = False
    frame: tuple[int, int] | None = None
    pivot: tuple[int, int] | None = None
    hitbox: tuple[int, int] | None = None
    props: int = 0
    quantize: bool = False
    dither: bool = False
    attributes: bool = True
    structs: bool = False
    optimize: bool = False
    stream: bool | None = None
    favor_color: bool = False
    cgb: bool = True
    animated: bool | None = None

    def __post_init__(self) -> None:
        if self.bpp not in (1, 2) or self.max_palettes < 1 or self.trim < 0:
            raise ValueError("bpp must be 1 or 2, max_palettes positive, and trim not negative")
        if self.kind != "sprites" and (self.tall or self.frame or self.optimize or self.stream):
            raise ValueError("only sprites are tall, have frames, or are optimized or streamed")
        if not 0 < self.palette_size <= 1 << self.bpp:
            raise ValueError("colors_per_palette must be 1 to 4, or 1 to 2 at 1bpp")

    @property
    def palette_size(self) -> int:
        return self.colors_per_palette or 1 << self.bpp

    @property
    def is_background(self) -> bool:
        """A picture of no stated kind may be objects."""
        return self.kind in ("tiles", "font", "map")

    @property
    def has_fixed_palettes(self) -> bool:
        return self.palettes is not None or self.keep_palette_order

    @property
    def cell_height(self) -> int:
        return 2 * TILE_SIDE if self.tall else TILE_SIDE

    @property
    def bank_sizes(self) -> tuple[int, int] | None:
        """How many tiles each VRAM bank may take; None for no limit."""
        sizes = self.max_tiles
        if sizes is None and (
            self.kind in ("map", "sprites") or (self.dmg and self.unique and not self.kind)
        ):
            sizes = TILES_PER_BANK, TILES_PER_BANK
        one_bank = self.dmg or self.kind == "sprites" or not self.attributes
        return (sizes[0], 0) if sizes is not None and one_bank else sizes
