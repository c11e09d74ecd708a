"""Draws a map's layers as one picture, and notes the properties of each 8x8 square."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.model.options import TILE_SIDE, Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import MAX_PIXELS
from cartsmith.gfx.read.named_files import Locate, beside
from cartsmith.gfx.read.tiled.cells import (
    FLIPPED_ACROSS,
    FLIPPED_DIAGONALLY,
    FLIPPED_DOWN,
    TILE_BITS,
)
from cartsmith.gfx.read.tiled.documents import Files, Node
from cartsmith.gfx.read.tiled.level import ImageLayer, Level, TileLayer, read_level
from cartsmith.gfx.read.tiled.tile_sets import Art, Images

MAX_PROPERTIES = 64
_MAX_PAINTED_PIXELS = 8 * MAX_PIXELS
_PIXEL = re.compile(r"\(\d+, \d+\)")
# In the order in which Tiled applies them.
_FLIPS = {
    FLIPPED_DIAGONALLY: Image.Transpose.TRANSPOSE,
    FLIPPED_ACROSS: Image.Transpose.FLIP_LEFT_RIGHT,
    FLIPPED_DOWN: Image.Transpose.FLIP_TOP_BOTTOM,
}


class _Stamp(NamedTuple):
    """A tile, flipped as its number says. `corner` counts from the top left of its cell."""

    number: int
    art: Art
    image: Image.Image
    indices: Image.Image | None
    is_opaque: bool
    corner: tuple[int, int]
    properties: dict[str, int]


class _Stroke(NamedTuple):
    """`cell` is None for an image layer."""

    layer: str
    cell: tuple[int, int] | None
    stamp: _Stamp
    left: int
    top: int


@dataclass(frozen=True, kw_only=True)
class TiledPicture(Picture):
    """`values` has, for each 8x8 square in turn, a number for each of `properties`."""

    level: Level
    properties: tuple[str, ...]
    values: list[tuple[int, ...]]
    strokes: dict[int, list[_Stroke]] = field(repr=False)

    def in_frames(self, problems: Iterable[Problem]) -> tuple[Problem, ...]:
        """Names the cell and the tile set's pixel. A tile that is used again is named once."""
        placed, seen = [], set()
        for problem in problems:
            if problem.at and problem.file == self.file and (strokes := self._under(*problem.at)):
                x, y = problem.at
                look = tuple((each.stamp.number, x - each.left, y - each.top) for each in strokes)
                if (key := (look, _PIXEL.sub("", problem.cause))) in seen:
                    continue
                seen.add(key)
                sources = ", over ".join(_source(each, x, y) for each in reversed(strokes))
                problem = replace(problem, cause=f"{problem.cause}; it is {sources}")
            placed.append(problem)
        return tuple(placed)

    def _under(self, x: int, y: int) -> list[_Stroke]:
        square = y // TILE_SIDE * (self.image.width // TILE_SIDE) + x // TILE_SIDE
        return self.strokes.get(square, [])


def _source(stroke: _Stroke, x: int, y: int) -> str:
    stamp = stroke.stamp
    left, top, right, bottom = stamp.art.box
    if stroke.cell is None:
        at = max(x - stroke.left, 0) % right, max(y - stroke.top, 0) % bottom
        return f"{display_path(stamp.art.picture.file)} at {at}, in layer {stroke.layer!r}"
    is_flipped = stamp.number > TILE_BITS
    if not is_flipped:
        left, top = left + max(x - stroke.left, 0), top + max(y - stroke.top, 0)
    what = "a flip of the tile in " if is_flipped else ""
    return (
        f"{what}{display_path(stamp.art.picture.file)} at ({left}, {top}), "
        f"in cell {stroke.cell} of layer {stroke.layer!r}"
    )


def load_tiled(path: Path, options: Options | None = None, locate: Locate = beside) -> TiledPicture:
    """`options` decide what becomes of a tile set's image that has several frames."""
    files = Files(locate)
    try:
        with keeping_warnings(files.warnings.values):
            return _Painter(read_level(path, files), files, options).paint()
    except CartsmithError as error:
        error.suspects = tuple(files.read)
        raise


class _Painter:
    def __init__(self, level: Level, files: Files, options: Options | None) -> None:
        self._level, self._files, self._images = level, files, Images(files, options)
        self._stamps: dict[int, _Stamp] = {}
        self._room = _MAX_PAINTED_PIXELS
        self._image = Image.new(
            "RGBA", level.size, (*level.background, 255) if level.background else 0
        )
        self._indices = Image.new("P", level.size)
        self._strokes: dict[int, list[_Stroke]] = defaultdict(list)
        # Every tile set counts, used or not, so that all maps of a game get the same tables.
        sets = dict.fromkeys(level.tile_sets.sets)
        self._names = tuple(sorted({n for s in sets for own in s.properties.values() for n in own}))
        if len(self._names) > MAX_PROPERTIES:
            cause = f"its tiles have {len(self._names)} properties, over the limit of "
            raise level.root.error(f"{cause}{MAX_PROPERTIES}", None)
        squares = level.size[0] * level.size[1] // TILE_SIDE**2
        self._values: list[tuple[int, ...]] = [(0,) * len(self._names)] * squares
        self._merged: dict[tuple[tuple[int, ...], int], tuple[int, ...]] = {}

    def paint(self) -> TiledPicture:
        for layer in self._level.drawn_layers:
            if isinstance(layer, ImageLayer):
                self._place_image(layer)
            else:
                for cell in layer.cells:
                    self._place(layer, *cell)
        sources = list(self._images.pictures.values())
        # The map is indexed if all that shows in it comes from one palette.
        is_indexed = not self._level.background and all(
            each.indices and each.entries == sources[0].entries for each in sources
        )
        return TiledPicture(
            self._level.root.file,
            self._image,
            self._indices if is_indexed else None,
            sources[0].entries if is_indexed else (),
            entry_colors=sources[0].entry_colors if is_indexed else (),
            warnings=tuple(self._files.warnings.values()),
            read=(*self._files.read, *(file for each in sources for file in each.read)),
            level=self._level,
            properties=self._names,
            values=self._values,
            strokes=self._strokes,
        )

    def _place(self, layer: TileLayer, column: int, row: int, number: int) -> None:
        level = self._level
        stamp = self._stamps.get(number) or self._stamp(layer, column, row, number)
        left = column * level.grid[0] - level.origin[0] + layer.offset[0] + stamp.corner[0]
        top = row * level.grid[1] - level.origin[1] + layer.offset[1] + stamp.corner[1]
        (width, height), (map_width, map_height) = stamp.image.size, level.size
        box = left, top, left + width, top + height
        self._spend(width * height, layer.node)
        if left < 0 or top < 0 or box[2] > map_width or box[3] > map_height:
            cause = f"tiles of layer {layer.name!r} reach past the map's edge, and are cut off"
            self._files.note(layer.node, cause)
            if box[2] <= 0 or box[3] <= 0 or left >= map_width or top >= map_height:
                return
        self._apply(_Stroke(layer.name, (column, row), stamp, left, top), box, layer.is_drawn)

    def _place_image(self, layer: ImageLayer) -> None:
        level = self._level
        with layer.node.reading(f"layer {layer.name!r}"):
            picture = self._images.load(layer.node, layer.source, layer.clear)
        size = picture.image.size
        (left, right), (top, bottom) = (
            _span(layer.offset[n] - level.origin[n], size[n], level.size[n], layer.repeats[n])
            for n in (0, 1)
        )
        if left >= right or top >= bottom or right <= 0 or bottom <= 0:
            return
        covered = right - left, bottom - top
        self._spend(covered[0] * covered[1], layer.node)
        image = _repeated(picture.image, covered)
        indices = picture.indices and _repeated(picture.indices, covered)
        # No tile has a number below 0.
        number = -1 - level.drawn_layers.index(layer)
        art = Art(picture, (0, 0, *size))
        stamp = _Stamp(number, art, image, indices, _is_opaque(image), (0, 0), {})
        self._apply(_Stroke(layer.name, None, stamp, left, top), (left, top, right, bottom), True)

    def _spend(self, pixels: int, layer: Node) -> None:
        self._room -= max(pixels, TILE_SIDE**2)
        if self._room < 0:
            cause = f"its layers cover more than the limit of {_MAX_PAINTED_PIXELS:,} pixels in all"
            raise layer.error(cause, "split the map")

    def _apply(self, stroke: _Stroke, box: tuple[int, int, int, int], is_drawn: bool) -> None:
        stamp, (map_width, map_height) = stroke.stamp, self._level.size
        if is_drawn:
            self._draw(stamp, box)
        for y in _squares(box[1], box[3], map_height):
            for x in _squares(box[0], box[2], map_width):
                square = y * (map_width // TILE_SIDE) + x
                if stamp.properties:
                    self._values[square] = self._over(self._values[square], stamp)
                if is_drawn and stamp.is_opaque:
                    self._strokes[square] = [stroke]
                elif is_drawn:
                    self._strokes[square].append(stroke)

    def _draw(self, stamp: _Stamp, box: tuple[int, int, int, int]) -> None:
        image = stamp.image
        if not stamp.is_opaque:
            image = Image.alpha_composite(self._image.crop(box), image)
        self._image.paste(image, box)
        if stamp.indices:
            self._indices.paste(stamp.indices, box, None if stamp.is_opaque else stamp.image)

    def _over(self, below: tuple[int, ...], stamp: _Stamp) -> tuple[int, ...]:
        """A tile changes only the properties that it has, so grass over a wall stays solid."""
        key = below, stamp.number
        if key not in self._merged:
            self._merged[key] = tuple(map(stamp.properties.get, self._names, below))
        return self._merged[key]

    def _stamp(self, layer: TileLayer, column: int, row: int, number: int) -> _Stamp:
        found = self._level.tile_sets.find(number)
        art = found and found[0].art(found[1], self._images)
        if not found or not art:
            lack = (
                f"tile {found[1]} of {found[0].name!r}" if found else f"tile {number & TILE_BITS}"
            )
            raise layer.node.error(
                f"cell ({column}, {row}) of layer {layer.name!r} has {lack}, which does not exist",
                "Tiled shows it as a red cross: paint over it, or restore the tile set's image",
            )
        tile_set, id_ = found
        image, indices = _cut(art.picture.image, art, number), art.picture.indices
        self._stamps[number] = stamp = _Stamp(
            number,
            art,
            image,
            indices and _cut(indices, art, number),
            _is_opaque(image),
            # A tile that is larger than its cell stands on the cell's bottom left.
            (tile_set.offset[0], tile_set.offset[1] + self._level.grid[1] - image.height),
            tile_set.properties.get(id_, {}),
        )
        return stamp


def _is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema()[0] == 255


def _span(start: int, side: int, limit: int, repeats: bool) -> tuple[int, int]:
    """Along one axis: where an image's first copy starts, and where its last ends in the map."""
    return (-(-start % side), limit) if repeats else (start, min(start + side, limit))


def _repeated(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The image again and again, from the top left, cut to `size`."""
    filled = image.crop((0, 0, *size))
    for x in range(image.width, size[0], image.width):
        filled.paste(image, (x, 0))
    row = filled.crop((0, 0, size[0], min(image.height, size[1])))
    for y in range(image.height, size[1], image.height):
        filled.paste(row, (0, y))
    return filled


def _cut(image: Image.Image, art: Art, number: int) -> Image.Image:
    image = image.crop(art.box)
    for bit, flip in _FLIPS.items():
        if number & bit:
            image = image.transpose(flip)
    return image


def _squares(start: int, end: int, limit: int) -> range:
    """The 8x8 squares, along one axis, whose middles lie between these pixels."""
    first, last = ((edge + TILE_SIDE // 2 - 1) // TILE_SIDE for edge in (start, end))
    return range(max(first, 0), min(last, limit // TILE_SIDE))
