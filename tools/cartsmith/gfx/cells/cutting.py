"""Cuts a picture into cells: its 8x8 (or 8x16) squares, before they have palettes.

The work is done with Pillow, long numbers and string methods, whose loops are in C. That keeps
numpy, which takes longer to import than most pictures take to convert, out of a rebuild.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from struct import Struct
from typing import NamedTuple

from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.cells.export_mistakes import scale_note
from cartsmith.gfx.model.color import TRANSPARENT, color_name, is_opaque
from cartsmith.gfx.model.motion import Motion, MovingTile, Timing, all_pixels
from cartsmith.gfx.model.options import TILE_SIDE, Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.png import ALPHA_OPAQUE, ALPHA_VISIBLE

HALF_TRANSPARENT = TRANSPARENT + 1
MAX_FRAMES = 4096
# An error looks closely at this many of the tiles that are wrong.
MAX_STUDIED_TILES = 1024
_BAND_PIXELS = 1 << 18

Box = tuple[int, int, int, int]

# A pixel is one UTF-16 character: its colour plus this, clear of the labels that replace it.
_CHARACTER_BASE = 0x100
_ALL_LABELS = "".join(map(chr, range(2 * TILE_SIDE**2)))
# Each label, and the labels up to it.
_LABELS = [(label, _ALL_LABELS[: count + 1]) for count, label in enumerate(_ALL_LABELS)]
# What each channel adds to the low and the high byte of that character.
_RED_LOW = bytes(level >> 3 for level in range(256))
_GREEN_LOW = bytes((level >> 3 & 7) << 5 for level in range(256))
_GREEN_HIGH = bytes((level >> 6) + (_CHARACTER_BASE >> 8) for level in range(256))
_BLUE_HIGH = bytes(level >> 3 << 2 for level in range(256))
_ENTRY_HIGH = bytes([_CHARACTER_BASE >> 8]) * 256
# By alpha: whether a pixel keeps its colour, and if not, the character that it gets.
_OPAQUE_MASK = bytes(ALPHA_OPAQUE).ljust(256, b"\xff")
_CLEAR = [
    _CHARACTER_BASE + (TRANSPARENT if alpha < ALPHA_VISIBLE else HALF_TRANSPARENT)
    for alpha in range(ALPHA_OPAQUE)
]
_CLEAR_LOW = bytes(character & 0xFF for character in _CLEAR).ljust(256, b"\0")
_CLEAR_HIGH = bytes(character >> 8 for character in _CLEAR).ljust(256, b"\0")


class Cell(NamedTuple):
    """`shape` has a byte a pixel: an index into `colors`, which are in order of appearance.

    `entries` are those colours' numbers in the PNG's palette, when that order is being kept.
    An animated cell has the colours of all its frames, so that one palette draws them all.
    """

    colors: tuple[int, ...]
    shape: bytes
    entries: tuple[int, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """A picture's distinct `cells`. `grid` says which is at each place, in output order.

    `columns` and `rows` count the cells of one frame; only sprites have more than one frame.
    """

    picture: Picture
    options: Options
    cells: list[Cell]
    grid: list[int]
    columns: int
    rows: int
    box: Box
    frame: tuple[int, int]
    # The colour that transparent pixels were read as.
    clear_as: int = TRANSPARENT

    def origin(self, place: int) -> tuple[int, int]:
        """The pixel at the top left of `grid[place]`."""
        left, top, right, _ = self.box
        frame, place = divmod(place, self.columns * self.rows)
        frame_row, frame_column = divmod(frame, (right - left) // self.frame[0])
        if self.options.columns:
            column, row = divmod(place, self.rows)
        else:
            row, column = divmod(place, self.columns)
        return (
            left + frame_column * self.frame[0] + column * TILE_SIDE,
            top + frame_row * self.frame[1] + row * self.options.cell_height,
        )

    def pixel_of(self, place: int, color: int) -> tuple[int, int]:
        """The first pixel of `color` in `grid[place]`."""
        cell = self.cells[self.grid[place]]
        at = all_pixels(cell.shape).index(cell.colors.index(color))
        down, across = divmod(at % len(cell.shape), TILE_SIDE)
        x, y = self.origin(place)
        return x + across, y + down

    def first_with(self, color: int) -> int | None:
        """The first place that has `color`."""
        cells = (number for number, cell in enumerate(self.cells) if color in cell.colors)
        return next(map(self.grid.index, cells), None)

    def color_as_saved(self, place: int, color: int) -> str:
        """The colour as the artist's editor shows it, before it was cut to 15 bits."""
        colors, shape, _ = self.cells[self.grid[place]]
        is_in_later_frame = color in colors and colors.index(color) not in shape
        if not is_opaque(color) or color == self.clear_as or is_in_later_frame:
            return color_name(color)
        x, y = self.pixel_of(place, color)
        return "#" + self.picture.image.crop((x, y, x + 1, y + 1)).tobytes()[:3].hex()


def cut(picture: Picture, options: Options, clear_as: int = TRANSPARENT) -> Sheet:
    box = region_box(picture, options)
    size = box[2] - box[0], box[3] - box[1]
    frame = options.frame or size
    check_frames(picture, options, size)
    columns, rows = -(-frame[0] // TILE_SIDE), -(-frame[1] // options.cell_height)

    by_entry = options.keep_palette_order
    bands: Iterable[Image.Image]
    if options.kind == "sprites":
        padded = columns * TILE_SIDE, rows * options.cell_height
        bands = [_stack_frames(_pixels(picture, box, by_entry), frame, padded)]
    else:
        bands = (_pixels(picture, band, by_entry) for band in _bands(box, options.columns))
    texts: Iterable[str] = chain.from_iterable(_cell_texts(band, options) for band in bands)
    if options.characters is not None:
        _check_characters(picture, len(options.characters), columns * rows)
        texts = islice(texts, len(options.characters))

    numbers: dict[str, int] = {}
    grid = [numbers.setdefault(text, len(numbers)) for text in _keyed(texts, options, clear_as)]
    if picture.motions:
        cells, grid = _with_motions(picture, options, clear_as, list(numbers), grid)
    elif by_entry:
        cells = list(map(_label, numbers))
    else:
        layers = options.max_palettes if options.optimize else 1
        cells = _label_all(numbers, options.palette_size * layers)
    if by_entry:
        cells = [_with_entries(cell, picture, options) for cell in cells]
    return Sheet(picture, options, cells, grid, columns, rows, box, frame, clear_as)


def _keyed(texts: Iterable[str], options: Options, clear_as: int) -> Iterable[str]:
    if options.transparent is not None and not options.keep_palette_order:
        texts = _recolored(texts, options.transparent, TRANSPARENT)
    return texts if clear_as == TRANSPARENT else _recolored(texts, TRANSPARENT, clear_as)


def _with_motions(
    picture: Picture, options: Options, clear_as: int, texts: list[str], grid: list[int]
) -> tuple[list[Cell], list[int]]:
    """The cells and the grid, in which squares that move differently have different cells."""
    frames: dict[Motion, tuple[str, ...]] = {}
    for motion in dict.fromkeys(picture.motions.values()):
        strip = replace(picture, image=motion.image, indices=picture.indices and motion.indices)
        pixels = _pixels(strip, (0, 0, *motion.image.size), options.keep_palette_order)
        frames[motion] = tuple(_keyed(_cell_texts(pixels, options), options, clear_as))
    squares = [(number, picture.motions.get(square)) for square, number in enumerate(grid)]
    cells: dict[Cell, int] = {}
    numbers = {}
    for number, moves in dict.fromkeys(squares):
        still = texts[number]
        if moves and {*frames[moves]} != {still}:
            cell = _label_moving(still, frames[moves], moves.timing)
        else:
            cell = _label(still)
        numbers[number, moves] = cells.setdefault(cell, len(cells))
    return list(cells), [numbers[each] for each in squares]


def _label_moving(still: str, frames: tuple[str, ...], timing: Timing) -> Cell:
    # No palette has nearly as many colours as there are labels, so any more can be taken for one.
    colors = [*dict.fromkeys(still + "".join(frames))]
    labels = {ord(color): min(n, len(_ALL_LABELS) - 1) for n, color in enumerate(colors)}
    first, *others = (text.translate(labels).encode() for text in (still, *frames))
    kept = tuple(ord(color) - _CHARACTER_BASE for color in colors[: len(_ALL_LABELS)])
    return Cell(kept, MovingTile(first, others, timing))


def _recolored(texts: Iterable[str], color: int, new_color: int) -> Iterator[str]:
    old, new = chr(_CHARACTER_BASE + color), chr(_CHARACTER_BASE + new_color)
    return (text.replace(old, new) for text in texts)


def _bands(box: Box, upright: bool) -> Iterator[Box]:
    """Parts of `box`, in reading order, that are small enough to stay in the processor's cache."""
    left, top, right, bottom = box
    length = bottom - top if upright else right - left
    step = TILE_SIDE * max(_BAND_PIXELS // TILE_SIDE // length, 1)
    if upright:
        return ((x, top, min(x + step, right), bottom) for x in range(left, right, step))
    return ((left, y, right, min(y + step, bottom)) for y in range(top, bottom, step))


def region_box(picture: Picture, options: Options) -> Box:
    width, height = picture.image.size
    if options.region is None:
        return 0, 0, width, height
    left, top, columns, rows = options.region
    right, bottom = left + columns * TILE_SIDE, top + rows * TILE_SIDE
    if right > width or bottom > height:
        raise CartsmithError(
            f"the slice ends at ({right}, {bottom}), outside the {width}x{height} picture",
            file=picture.file,
            hint="a slice's corner is in pixels, but its size is in tiles",
        )
    return left, top, right, bottom


def check_frames(picture: Picture, options: Options, size: tuple[int, int]) -> None:
    """The picture must be whole frames of sprites, or else whole tiles."""
    frame = options.frame or size
    if options.kind == "sprites":
        unit, unit_names = frame, [f"the frame's {frame[0]}", f"the frame's {frame[1]}"]
    else:
        unit, unit_names = (TILE_SIDE, options.cell_height), [str(TILE_SIDE)] * 2
    wrong = [
        f"its {side} is not a multiple of {name}"
        for side, length, step, name in zip(
            ("width", "height"), size, unit, unit_names, strict=True
        )
        if length % step
    ]
    if wrong:
        padded = "x".join(str(-(-n // step) * step) for n, step in zip(size, unit, strict=True))
        raise CartsmithError(
            f"the picture is {size[0]}x{size[1]}: {' and '.join(wrong)}",
            file=picture.file,
            hint=scale_note(picture.image) or f"crop it, or enlarge its canvas to {padded}",
        )
    frames = size[0] // frame[0] * (size[1] // frame[1])
    if frames > MAX_FRAMES:
        raise CartsmithError(
            f"the sheet has {frames} frames, past the limit of {MAX_FRAMES}",
            file=picture.file,
            hint="a frame's size is in pixels",
        )


def _check_characters(picture: Picture, characters: int, tiles: int) -> None:
    if tiles < characters:
        raise CartsmithError(
            f"the font has {characters} characters, but the picture has only {tiles} tiles",
            file=picture.file,
            hint="give the sheet's characters, in order, as 'characters'",
        )


def _pixels(picture: Picture, box: Box, by_entry: bool) -> Image.Image:
    """RGBA. With `by_entry`, red is the pixel's entry in the file's palette."""
    whole = box == (0, 0, *picture.image.size)
    pixels = picture.image if whole else picture.image.crop(box)
    if not by_entry:
        return pixels
    if picture.indices is None:
        raise CartsmithError(
            "its palette's order cannot be kept, since the picture is not indexed",
            file=picture.file,
            hint="save it as an indexed PNG, or give fixed palettes",
        )
    entries = Image.frombytes("L", pixels.size, picture.indices.crop(box).tobytes())
    return Image.merge("RGBA", (entries, entries, entries, pixels.getchannel("A")))


def _stack_frames(
    pixels: Image.Image, frame: tuple[int, int], padded: tuple[int, int]
) -> Image.Image:
    """The frames one below another, each filled out to whole cells with transparency."""
    corners = [
        (x, y) for y in range(0, pixels.height, frame[1]) for x in range(0, pixels.width, frame[0])
    ]
    stack = Image.new("RGBA", (padded[0], padded[1] * len(corners)))
    for number, (x, y) in enumerate(corners):
        stack.paste(pixels.crop((x, y, x + frame[0], y + frame[1])), (0, number * padded[1]))
    return stack


def _cell_texts(pixels: Image.Image, options: Options) -> Iterator[str]:
    across, area = pixels.width // TILE_SIDE, TILE_SIDE * options.cell_height
    # Seen as a table whose rows are 8 pixels each, a column of cells is every Nth row.
    rows = memoryview(pixels.tobytes()).cast("B", (across * pixels.height, 4 * TILE_SIDE))
    column = Struct(f"{4 * area}s" * (pixels.height // options.cell_height))
    columns = [column.unpack(rows[left::across].tobytes()) for left in range(across)]
    cells = list(chain.from_iterable(columns if options.columns else zip(*columns, strict=True)))

    distinct = dict.fromkeys(cells)
    text = _as_text(b"".join(distinct), options.keep_palette_order)
    texts = [text[start : start + area] for start in range(0, len(text), area)]
    return map(dict(zip(distinct, texts, strict=True)).__getitem__, cells)


def _as_text(rgba: bytes, by_entry: bool) -> str:
    """A character for each pixel."""
    red, green, blue, alpha = (rgba[band::4] for band in range(4))
    if by_entry:
        low, high = int.from_bytes(red), _lookup(red, _ENTRY_HIGH)
    else:
        # Each long number has a byte a pixel, so that one operation does them all.
        low = _lookup(red, _RED_LOW) + _lookup(green, _GREEN_LOW)
        high = _lookup(green, _GREEN_HIGH) + _lookup(blue, _BLUE_HIGH)
    if alpha != b"\xff" * len(alpha):
        opaque = _lookup(alpha, _OPAQUE_MASK)
        low = low & opaque | _lookup(alpha, _CLEAR_LOW)
        high = high & opaque | _lookup(alpha, _CLEAR_HIGH)
    data = bytearray(2 * len(red))
    data[::2], data[1::2] = low.to_bytes(len(red)), high.to_bytes(len(red))
    return data.decode("utf-16-le")


def _lookup(band: bytes, table: bytes) -> int:
    return int.from_bytes(band.translate(table))


def _label_all(texts: Iterable[str], most_colors: int) -> list[Cell]:
    """Past the crowded cells that an error studies, one stands for the rest: a photo has many."""
    cells, crowded = [], list[Cell]()
    # Transparency is not counted, as it may come to share a slot.
    clear = {chr(_CHARACTER_BASE + TRANSPARENT)}
    for text in texts:
        if len(crowded) == MAX_STUDIED_TILES and len(set(text) - clear) > most_colors:
            cells.append(crowded[-1])
            continue
        cells.append(cell := _label(text))
        if len(cell.colors) - (TRANSPARENT in cell.colors) > most_colors:
            crowded.append(cell)
    return cells


def _label(text: str) -> Cell:
    colors, pixel = [], text[0]
    for label, labels in _LABELS:
        colors.append(ord(pixel) - _CHARACTER_BASE)
        text = text.replace(pixel, label)
        if text.isascii():  # only labels are left
            break
        pixel = text.lstrip(labels)[0]
    return Cell(tuple(colors), text.encode())


def _with_entries(cell: Cell, picture: Picture, options: Options) -> Cell:
    def color(entry: int) -> int:
        if not is_opaque(entry):
            return entry
        hidden = options.kind == "sprites" and entry % options.palette_size == 0
        keyed = picture.entries[entry] == options.transparent
        return TRANSPARENT if hidden or keyed else picture.entries[entry]

    return Cell(tuple(map(color, cell.colors)), cell.shape, cell.colors)
