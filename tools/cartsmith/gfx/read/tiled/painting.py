"""Draws a map's layers as one picture, and notes the properties of each 8x8 square."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem, display_path
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.model.motion import STAND_STILL
from cartsmith.gfx.model.options import TILE_SIDE, Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import MAX_PIXELS
from cartsmith.gfx.read.named_files import Locate, beside
from cartsmith.gfx.read.tiled.animating import motions_of
from cartsmith.gfx.read.tiled.cells import TILE_BITS
from cartsmith.gfx.read.tiled.documents import Files, Node
from cartsmith.gfx.read.tiled.level import ImageLayer, Level, TileLayer, read_level
from cartsmith.gfx.read.tiled.properties import Project
from cartsmith.gfx.read.tiled.stamps import Stamp, Stroke, is_opaque, stamp_of
from cartsmith.gfx.read.tiled.tile_sets import Art, Images, KnownImages, TiledTile, TiledTileSet

_MAX_PAINTED_PIXELS = 8 * MAX_PIXELS
_MAX_PIXELS_IN_ALL = 4 * MAX_PIXELS
_PIXEL = re.compile(r"\(\d+, \d+\)")

# The tiles in one square that have properties, from the lowest layer up.
Stack = tuple[TiledTile, ...]


@dataclass(frozen=True, kw_only=True)
class TiledPicture(Picture):
    """`stacks` has one for each 8x8 square in turn."""

    level: Level
    stacks: list[Stack] = field(repr=False)
    strokes: dict[int, list[Stroke]] = field(repr=False)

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

    def _under(self, x: int, y: int) -> list[Stroke]:
        square = y // TILE_SIDE * (self.image.width // TILE_SIDE) + x // TILE_SIDE
        return self.strokes.get(square, [])


def _source(stroke: Stroke, x: int, y: int) -> str:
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


def load_tiled(
    paths: Iterable[Path],
    options: Options | None = None,
    locate: Locate = beside,
    project_file: Path | None = None,
) -> list[TiledPicture]:
    """The project, and each tile set and image, are read once for all the maps.

    `options` decide whether tiles move, and what becomes of an image that has several frames.
    """
    pictures: list[TiledPicture] = []
    project, tile_sets, images = None, dict[Path, TiledTileSet](), KnownImages()
    room = _MAX_PIXELS_IN_ALL
    for path in paths:
        files = Files(locate)
        try:
            with keeping_warnings(files.warnings.values):
                project = project or Project(project_file, files)
                level = read_level(path, files, project, tile_sets)
                room -= level.size[0] * level.size[1]
                if room < 0:
                    cause = (
                        f"with this, the maps are past the limit of {_MAX_PIXELS_IN_ALL:,} pixels"
                    )
                    raise level.root.error(cause, "split the world in two")
                pictures.append(_Painter(level, Images(files, options, images), options).paint())
        except CartsmithError as error:
            error.suspects = (*files.read, *(file for each in pictures for file in each.read))
            raise
    return pictures


class _Painter:
    def __init__(self, level: Level, images: Images, options: Options | None) -> None:
        self._level, self._files, self._images = level, images.files, images
        self._stamps: dict[int, Stamp] = {}
        self._room = _MAX_PAINTED_PIXELS
        self._image, self._indices = level.canvas(level.size)
        self._strokes: dict[int, list[Stroke]] = defaultdict(list)
        self._stacks: list[Stack] = [()] * (level.size[0] * level.size[1] // TILE_SIDE**2)
        self._merged: dict[tuple[Stack, TiledTile], Stack] = {}
        self._is_animated = not (options and options.animated is False) and any(
            tile.animation for tile in level.tile_sets.described
        )
        self._is_1bpp = bool(options and options.bpp == 1)
        self._drawn: list[Stroke] = []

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
            stacks=self._stacks,
            motions=motions_of(self._level, self._drawn),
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
        self._apply(Stroke(layer.name, (column, row), stamp, left, top), box, layer.is_drawn)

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
        stamp = Stamp(number, art, image, indices, is_opaque(image), (0, 0))
        self._apply(Stroke(layer.name, None, stamp, left, top), (left, top, right, bottom), True)

    def _spend(self, pixels: int, layer: Node) -> None:
        self._room -= max(pixels, TILE_SIDE**2)
        if self._room < 0:
            cause = f"its layers cover more than the limit of {_MAX_PAINTED_PIXELS:,} pixels in all"
            raise layer.error(cause, "split the map")

    def _apply(self, stroke: Stroke, box: tuple[int, int, int, int], is_drawn: bool) -> None:
        stamp, (map_width, map_height) = stroke.stamp, self._level.size
        if is_drawn:
            stamp.draw(self._image, self._indices, *box[:2])
            if self._is_animated:
                self._drawn.append(stroke)
        for y in _squares(box[1], box[3], map_height):
            for x in _squares(box[0], box[2], map_width):
                square = y * (map_width // TILE_SIDE) + x
                if stamp.tile and stamp.tile.owner.properties:
                    self._stacks[square] = self._over(self._stacks[square], stamp.tile)
                if is_drawn and stamp.is_opaque:
                    self._strokes[square] = [stroke]
                elif is_drawn:
                    self._strokes[square].append(stroke)

    def _over(self, below: Stack, tile: TiledTile) -> Stack:
        if (below, tile) not in self._merged:
            # Those that it overrules in everything are dropped, so that a stack stays low.
            own = _typed_names(tile)
            kept = (each for each in below if not _typed_names(each) <= own)
            self._merged[below, tile] = (*kept, tile)
        return self._merged[below, tile]

    def _stamp(self, layer: TileLayer, column: int, row: int, number: int) -> Stamp:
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
        foot = tile_set.offset[0], tile_set.offset[1] + self._level.grid[1]
        stamp = stamp_of(art, number, foot)
        if tile := tile_set.described.get(id_):
            if tile.has_shapes:
                hint = "give those tiles a bool property"
                tile_set.warn(self._files, "collision shapes are left out", hint)
            frames = self._frames(tile_set, tile, number, foot) if self._is_animated else ()
            stamp = stamp._replace(tile=tile, frames=frames)
        self._stamps[number] = stamp
        return stamp

    def _frames(
        self, tile_set: TiledTileSet, tile: TiledTile, number: int, foot: tuple[int, int]
    ) -> tuple[Stamp, ...]:
        if tile.animation and self._is_1bpp:
            hint = f"{STAND_STILL}, with no warning"
            tile_set.warn(self._files, "animations are left out, as the map is 1bpp", hint)
            return ()
        stamps = {}
        for id_ in dict.fromkeys(id_ for id_, _ in tile.animation):
            if id_ < 0 or not (art := tile_set.art(id_, self._images)):
                cause = f"{tile.owner.label} stands still: its frame, tile {id_}, does not exist"
                self._files.warn(tile_set.node, cause, "mend it in Tiled's animation editor")
                return ()
            stamps[id_] = frame = stamp_of(art, number, foot)
            self._spend(frame.image.width * frame.image.height, tile_set.node)
        return tuple(stamps[id_] for id_, _ in tile.animation)


def _typed_names(tile: TiledTile) -> set[tuple[str, str]]:
    return {(name, each.type) for name, each in tile.owner.properties.items()}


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


def _squares(start: int, end: int, limit: int) -> range:
    """The 8x8 squares, along one axis, whose middles lie between these pixels."""
    first, last = ((edge + TILE_SIDE // 2 - 1) // TILE_SIDE for edge in (start, end))
    return range(max(first, 0), min(last, limit // TILE_SIDE))
