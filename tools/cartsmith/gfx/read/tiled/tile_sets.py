"""Finds the tile that a number stands for. An image is opened only if a tile of it is drawn."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageChops

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.formats import MAX_PIXELS
from cartsmith.gfx.read.loading import load_picture
from cartsmith.gfx.read.tiled.cells import TILE_BITS
from cartsmith.gfx.read.tiled.documents import Files, Node, whole
from cartsmith.gfx.read.tiled.properties import Owner, Project, Properties, class_of, owner_of

_MAX_IMAGE_PIXELS = 4 * MAX_PIXELS
_LONGEST_SIDE = 4096

# By file, and the colour that is made transparent.
KnownImages = dict[tuple[Path, tuple[int, ...] | None], Picture]


class Art(NamedTuple):
    """Where a tile's pixels are."""

    picture: Picture
    box: tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class TiledTile:
    """What a tile set says of one tile. `owner` has its class's defaults too, and `own` has not."""

    class_name: str
    own: Properties
    owner: Owner
    # Each frame's tile, and its milliseconds.
    animation: tuple[tuple[int, int], ...]
    has_shapes: bool


class TiledTileSet:
    def __init__(self, node: Node, files: Files, project: Project) -> None:
        self.node = node
        with node.reading("the tile set"):
            self.parsed = parsed = node.as_tile_set()
            self.name = str(parsed.name)
            self.size = whole(parsed.tile_width, 0), whole(parsed.tile_height, 0)
            across, down = parsed.tile_offset or (0, 0)
            self.offset = whole(across), whole(down)
            self.tiles = {whole(id_): tile for id_, tile in (parsed.tiles or {}).items()}
            self.described = {
                whole(each.values["id"]): self._described(each, files, project)
                for each in node.children("tiles", "tile")
            }
            if node.properties():
                self.warn(files, "its own properties are left out", "put them on its tiles")
        if parsed.tile_render_size == "grid":
            self.warn(files, "its tiles are drawn at their own size, not at the grid's")

    def _described(self, node: Node, files: Files, project: Project) -> TiledTile:
        label = f"tile {node.values['id']} of {self.name!r}"
        with node.reading(label):
            frames = node.children("animation", "animation")
            if node.is_xml:
                frames = [frame for each in frames for frame in each.children("", "frame")]
            own, class_name = project.own_properties(node, files), class_of(node)
            defaults = project.defaults(class_name, "tile", files) or {}
            return TiledTile(
                class_name,
                own,
                owner_of(node, label, defaults | own, files),
                tuple((whole(f.values["tileid"]), whole(f.values["duration"], 0)) for f in frames),
                bool(node.children("objectgroup", "objectgroup")),
            )

    def warn(self, files: Files, cause: str, hint: str | None = None) -> None:
        files.warn(self.node, f"in the tile set {self.name!r}, {cause}", hint)

    def art(self, id_: int, images: "Images") -> Art | None:
        """None if there is no such tile."""
        tile = self.tiles.get(id_)
        with self.node.reading("the tile set"):
            if self.parsed.image is not None:
                return self._from_sheet(id_, images)
            if tile is None or tile.image is None:
                return None
            picture = images.load(self.node, tile.image, None)
            left, top = whole(tile.x, 0), whole(tile.y, 0)
            # Unless it is a part of its image, a tile follows an image that has been resized.
            if (tile.width, tile.height) == (tile.image_width, tile.image_height):
                return Art(picture, (0, 0, *picture.image.size))
            width, height = (whole(n, 1, _LONGEST_SIDE) for n in (tile.width, tile.height))
            return Art(picture, (left, top, left + width, top + height))

    def _from_sheet(self, id_: int, images: "Images") -> Art | None:
        parsed, (width, height) = self.parsed, (whole(n, 1, _LONGEST_SIDE) for n in self.size)
        key = parsed.transparent_color
        picture = images.load(self.node, parsed.image, key[:3] if key else None)
        margin, spacing = whole(parsed.margin, 0), whole(parsed.spacing, 0)
        lefts = range(margin, picture.image.width - width + 1, width + spacing)
        tops = range(margin, picture.image.height - height + 1, height + spacing)
        if parsed.image_width and parsed.columns not in (0, len(lefts)):
            self.warn(
                images.files,
                f"the image now has {len(lefts)} columns, not {parsed.columns}, so tiles moved",
                "open the map in Tiled, let it adjust the tiles, and save both",
            )
        if id_ >= len(lefts) * len(tops):
            return None
        left, top = lefts[id_ % len(lefts)], tops[id_ // len(lefts)]
        return Art(picture, (left, top, left + width, top + height))


class Images:
    """The images that one map draws. `known` has those that any map has read."""

    def __init__(self, files: Files, options: Options | None, known: KnownImages) -> None:
        self.files, self._options, self._known = files, options, known
        self.pictures: KnownImages = {}
        self._room = _MAX_IMAGE_PIXELS

    def load(self, node: Node, written: object, clear: tuple[int, ...] | None) -> Picture:
        """`clear` is a colour to make transparent."""
        path = self.files.find(node, written, "image")
        if (path, clear) not in self.pictures:
            picture = self._known.get((path, clear)) or load_picture(path, self._options)
            self.files.warnings |= {str(each): each for each in picture.warnings}
            self._room -= picture.image.width * picture.image.height
            if self._room < 0:
                cause = f"with this, the map's images are over {_MAX_IMAGE_PIXELS:,} pixels"
                raise CartsmithError(cause, file=path)
            if clear and (path, clear) not in self._known:
                picture = replace(picture, image=_without(picture.image, clear))
            self.pictures[path, clear] = self._known[path, clear] = picture
        return self.pictures[path, clear]


def _without(image: Image.Image, color: tuple[int, ...]) -> Image.Image:
    *channels, alpha = image.split()
    differs = Image.new("L", image.size)
    for channel, level in zip(channels, color, strict=True):
        differs = ImageChops.lighter(
            differs, channel.point([255 * (n != level) for n in range(256)])
        )
    return Image.merge("RGBA", (*channels, ImageChops.darker(alpha, differs)))


@dataclass(frozen=True)
class TileSets:
    """The tile sets of a map or a template, each with the number of its first tile."""

    firsts: list[int]
    sets: list[TiledTileSet]

    @property
    def described(self) -> list[TiledTile]:
        return [tile for each in dict.fromkeys(self.sets) for tile in each.described.values()]

    def find(self, number: int) -> tuple[TiledTileSet, int] | None:
        """The tile set, and the tile's id in it."""
        index = bisect_right(self.firsts, number & TILE_BITS) - 1
        return (self.sets[index], (number & TILE_BITS) - self.firsts[index]) if index >= 0 else None


def read_tile_sets(
    nodes: list[Node], files: Files, project: Project, known: dict[Path, TiledTileSet]
) -> TileSets:
    """`known` holds the outside tile sets that have been read."""
    found = {}
    for node in nodes:
        with node.reading("the tile set"):
            first = whole(node.values["firstgid"], 1)
            if "source" not in node.values:
                found[first] = TiledTileSet(node, files, project)
                continue
            path = files.find(node, node.values["source"], "tile set")
        if path not in known:
            known[path] = TiledTileSet(files.open(path, "tileset"), files, project)
        found[first] = known[path]
    return TileSets(sorted(found), [found[first] for first in sorted(found)])
