"""Converts a picture to a Super Game Boy border. The formats are from Pan Docs.

tiles      32 bytes each: a Game Boy tile of each pixel's bits 0 and 1, then one of bits 2 and 3
map        32x28 words, low byte first: YX01 PP00 NNNN NNNN. Y and X flip tile N, and P counts
           from the SNES's palette 4
palettes   16 colours each. Colour 0 is never shown: it is transparent
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.cells.cutting import HALF_TRANSPARENT, Cell, Sheet, cut
from cartsmith.gfx.cells.export_mistakes import scale_note
from cartsmith.gfx.diagnose.error_picture import Marked
from cartsmith.gfx.diagnose.picture_errors import MAX_LISTED_TILES, PictureError
from cartsmith.gfx.diagnose.rounded_colors import rounding_warnings
from cartsmith.gfx.model.color import BLACK, WHITE, color_name, is_opaque, light_first, to_rgb
from cartsmith.gfx.model.graphics import Placement
from cartsmith.gfx.model.options import TILE_SIDE, Options, Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.model.tiles import (
    FLIP_X,
    FLIP_Y,
    TILE_AREA,
    TileSet,
    encode_tiles,
    mirror_images,
)
from cartsmith.gfx.sgb import palettes as sgb_palettes
from cartsmith.gfx.sgb.palettes import COLORS, PALETTES

WIDTH, HEIGHT = 256, 224
COLUMNS, ROWS = WIDTH // TILE_SIDE, HEIGHT // TILE_SIDE
PALETTE_SIZE = COLORS + 1
MAX_TILES = 256
# Where the Game Boy's screen shows through: left, top, right and bottom.
WINDOW = 48, 40, 208, 184

_FIRST_PALETTE = 4
_FLIPS = 0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y
_LOW_BITS, _HIGH_BITS = bytes(n & 3 for n in range(256)), bytes(n >> 2 for n in range(256))

# A palette's number, and a slot in it for each of a cell's colours.
_Seat = tuple[int, bytes]


@dataclass(frozen=True)
class Border:
    """`tiles` hold a byte a pixel."""

    tiles: Sequence[bytes]
    palettes: Sequence[Palette]
    placements: Sequence[Placement]
    warnings: Sequence[Problem] = ()

    @property
    def tile_data(self) -> bytes:
        halves = (tile.translate(bits) for tile in self.tiles for bits in (_LOW_BITS, _HIGH_BITS))
        return encode_tiles(b"".join(halves), 2)

    @property
    def map_data(self) -> bytes:
        return b"".join(
            bytes((tile, (_FIRST_PALETTE + palette) << 2 | flip << 1))
            for tile, palette, flip in self.placements
        )

    def render(self) -> Image.Image:
        rgba = [[bytes(4), *(bytes((*to_rgb(c), 255)) for c in p[1:])] for p in self.palettes]
        image = Image.new("RGBA", (WIDTH, HEIGHT))
        for place, (tile, palette, flip) in enumerate(self.placements):
            pixels = b"".join(rgba[palette][slot] for slot in mirror_images(self.tiles[tile])[flip])
            image.paste(Image.frombytes("RGBA", (TILE_SIDE, TILE_SIDE), pixels), _box(place))
        return image


def convert_border(picture: Picture, transparent: int | None = None) -> Border:
    """`transparent` is a colour to be read as transparent."""
    if picture.image.size != (WIDTH, HEIGHT):
        width, height = picture.image.size
        scaled = width * HEIGHT == height * WIDTH and scale_note(picture.image)
        raise CartsmithError(
            f"the picture is {width}x{height}, but a border is {WIDTH}x{HEIGHT}",
            file=picture.file,
            hint=scaled or f"resize its canvas, and leave 160x144 transparent at {WINDOW[:2]}",
        )
    sheet = cut(picture, Options(kind="map", transparent=transparent))
    _check_colors(sheet)
    border = _in_the_files_palettes(sheet) or _in_new_palettes(sheet)
    if len(border.tiles) > MAX_TILES:
        raise _too_many_tiles(sheet, border)
    warnings = *picture.warnings, *_warnings(sheet), *rounding_warnings(sheet)
    return replace(border, warnings=warnings)


def _in_the_files_palettes(plain: Sheet) -> Border | None:
    """An indexed picture that was drawn in rows of 16 colours keeps them, as with png2asset."""
    if plain.picture.indices is None:
        return None
    sheet = cut(plain.picture, replace(plain.options, keep_palette_order=True))
    seats = []
    for cell in sheet.cells:
        entries = [e if is_opaque(c) else 0 for c, e in zip(cell.colors, cell.entries, strict=True)]
        drawn = [e for c, e in zip(cell.colors, entries, strict=True) if is_opaque(c)]
        row = min(drawn, default=0) // PALETTE_SIZE
        if row >= PALETTES or not all(0 < e - row * PALETTE_SIZE <= COLORS for e in drawn):
            return None
        seats.append([(row, bytes(entry % PALETTE_SIZE for entry in entries))])
    rows = range(max(row for ((row, _),) in seats) + 1)
    palettes = [plain.picture.entries[row * PALETTE_SIZE + 1 :][:COLORS] for row in rows]
    border = _assemble(sheet, palettes, seats)
    return border if len(border.tiles) <= MAX_TILES else None


def _in_new_palettes(sheet: Sheet) -> Border:
    try:
        groups = sgb_palettes.share_out(map(_opaque, sheet.cells))
    except sgb_palettes.GaveUp:
        raise _too_many_palettes(sheet, "no way was found to fit them in") from None
    if groups is None:
        raise _too_many_palettes(sheet, "they do not fit in")
    # In this order, a tile and a recoloured copy of it often have the same slots.
    palettes = [sorted(group, key=light_first) for group in groups]
    seats = [
        [
            (number, bytes(palette.index(c) + 1 if is_opaque(c) else 0 for c in cell.colors))
            for number, palette in enumerate(palettes)
            if _opaque(cell) <= groups[number]
        ]
        for cell in sheet.cells
    ]
    return _assemble(sheet, palettes, seats)


def _assemble(
    sheet: Sheet, palettes: Sequence[Sequence[int]], seats: Sequence[Sequence[_Seat]]
) -> Border:
    """`seats` has each cell's choices. It takes the first in which it needs no new tile."""
    store, stored = TileSet(), set[bytes]()
    if not all(map(_opaque, sheet.cells)):
        store.find_or_append(bytes(TILE_AREA), 0, _FLIPS)  # a map of zeros then shows nothing
    placed = []
    for cell, choices in zip(sheet.cells, seats, strict=True):
        drawn = [(cell.shape.translate(slots.ljust(256)), number) for number, slots in choices]
        tile, palette = next((each for each in drawn if each[0] in stored), drawn[0])
        stored.update(mirror_images(tile).values())
        number, flip = store.find_or_append(tile, palette, _FLIPS)
        placed.append(Placement(number, palette, flip))
    filled = [
        (WHITE, *(c if is_opaque(c) else BLACK for c in colors), *[BLACK] * (COLORS - len(colors)))
        for colors in palettes
    ]
    return Border(store.tiles, filled, [placed[cell] for cell in sheet.grid])


def _opaque(cell: Cell) -> frozenset[int]:
    return frozenset(filter(is_opaque, cell.colors))


def _box(place: int) -> tuple[int, int, int, int]:
    y, x = (TILE_SIDE * n for n in divmod(place, COLUMNS))
    return x, y, x + TILE_SIDE, y + TILE_SIDE


def _error(sheet: Sheet, problems: Sequence[Problem], places: Sequence[int]) -> PictureError:
    error = PictureError(problems)
    error.marked = [Marked(sheet.picture, list(map(_box, places)), ())]
    return error


def _check_colors(sheet: Sheet) -> None:
    file, faults = sheet.picture.file, {}
    for place, number in enumerate(sheet.grid):
        cell = sheet.cells[number]
        if HALF_TRANSPARENT in cell.colors:
            at, hint = sheet.pixel_of(place, HALF_TRANSPARENT), "make it opaque or transparent"
            faults[place] = Problem("this pixel is half transparent", file, at=at, hint=hint)
        elif len(colors := _opaque(cell)) > COLORS:
            rarest = min(sorted(colors), key=lambda c: cell.shape.count(cell.colors.index(c)))
            cause = f"this tile has {len(colors)} colours, and a border's palette has {COLORS}"
            name, at = sheet.color_as_saved(place, rarest), sheet.pixel_of(place, rarest)
            hint = f"the rarest is {name}, at {at}"
            faults[place] = Problem(cause, file, at=sheet.origin(place), hint=hint)
    if faults:
        problems = list(faults.values())[:MAX_LISTED_TILES]
        if len(faults) > MAX_LISTED_TILES:
            problems.append(Problem(f"and {len(faults) - MAX_LISTED_TILES} more tiles", file))
        raise _error(sheet, problems, list(faults))


def _too_many_palettes(sheet: Sheet, verdict: str) -> PictureError:
    sets = [_opaque(sheet.cells[number]) for number in sheet.grid]
    uses = Counter(color for colors in sets for color in sorted(colors))
    rarest = [color for color, _ in uses.most_common()[::-1]]
    rarest = rarest[: max(len(uses) - PALETTES * COLORS, 1)]
    places = [place for place, colors in enumerate(sets) if not colors.isdisjoint(rarest)]
    first = next(place for place in places if rarest[0] in sets[place])
    problem = Problem(
        f"the border has {len(uses)} colours, and {verdict} {PALETTES} palettes of {COLORS}; "
        f"this one, {sheet.color_as_saved(first, rarest[0])}, is in the fewest tiles",
        sheet.picture.file,
        at=sheet.pixel_of(first, rarest[0]),
        hint="each tile takes all its colours from one palette: use fewer or mix them less, "
        "or save it indexed, with a row of 16 entries for each palette",
    )
    return _error(sheet, [problem], places)


def _too_many_tiles(sheet: Sheet, border: Border) -> PictureError:
    tiles = [placement.tile for placement in border.placements]
    uses = Counter(tiles)
    single = [place for place, tile in enumerate(tiles) if uses[tile] == 1]
    first_extra = tiles.index(MAX_TILES)
    problem = Problem(
        f"the border needs {len(border.tiles)} tiles, and a Super Game Boy holds {MAX_TILES}; "
        "this is the first that does not fit",
        sheet.picture.file,
        at=sheet.origin(first_extra),
        hint=f"repeat or mirror more of them: {len(single)} are used only once",
    )
    return _error(sheet, [problem], single or [first_extra])


def _warnings(sheet: Sheet) -> Iterator[Problem]:
    left, top, right, bottom = WINDOW
    # Each has a place, a colour there, and its number of pixels.
    covering: list[tuple[int, int, int]] = []
    holes: list[tuple[int, int, int]] = []
    for place, number in enumerate(sheet.grid):
        (x, y), cell = sheet.origin(place), sheet.cells[number]
        inside = left <= x < right and top <= y < bottom
        for label, color in enumerate(cell.colors):
            if is_opaque(color) == inside:
                found = covering if inside else holes
                found.append((place, color, cell.shape.count(label)))
    if covering:
        count, colors = sum(n for _, _, n in covering), {color for _, color, _ in covering}
        hint = f"make the 160x144 pixels at {WINDOW[:2]} transparent"
        if len(colors) == 1:
            hint += f", or add 'transparent: \"{color_name(*colors)}\"'"
        yield Problem.warning(
            f"the border covers {count:,} of the game's pixels, starting here",
            sheet.picture.file,
            at=sheet.pixel_of(*covering[0][:2]),
            hint=f"{hint}; if it is meant, add 'silence: true'",
        )
    if holes:
        yield Problem.warning(
            f"the border is transparent at {sum(n for _, _, n in holes):,} of the pixels "
            "outside the game's screen, starting here; they show the screen's colour 0",
            sheet.picture.file,
            at=sheet.pixel_of(*holes[0][:2]),
            hint="paint them; if it is meant, add 'silence: true'",
        )
