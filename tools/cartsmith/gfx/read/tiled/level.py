"""Walks a map's layers and groups, and warns of what a Game Boy's background cannot hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from pytiled_parser.layer import Layer
from pytiled_parser.util import parse_color

from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.read.formats import MAX_PIXELS
from cartsmith.gfx.read.tiled.cells import blocks_of
from cartsmith.gfx.read.tiled.documents import Files, Node, whole
from cartsmith.gfx.read.tiled.objects import MapObject, ObjectReader
from cartsmith.gfx.read.tiled.properties import Owner, Project, owner_of
from cartsmith.gfx.read.tiled.tile_sets import TiledTileSet, TileSets, read_tile_sets

MAX_CELLS = 1 << 21
_DEEPEST_GROUP = 32


class TileLayer(NamedTuple):
    """`cells` are (column, row, number), in the order in which they are drawn."""

    name: str
    node: Node
    offset: tuple[int, int]
    is_drawn: bool
    cells: list[tuple[int, int, int]]


class ImageLayer(NamedTuple):
    """`source` is its image's path as written, and `clear` a colour to make transparent."""

    name: str
    node: Node
    offset: tuple[int, int]
    source: str
    clear: tuple[int, ...] | None
    repeats: tuple[bool, bool]


class ObjectLayer(NamedTuple):
    name: str
    line: int | None
    objects: list[MapObject]


@dataclass(frozen=True)
class Level:
    """`origin` is the pixel, as Tiled counts, at the top left. Objects count from there."""

    root: Node
    size: tuple[int, int]
    grid: tuple[int, int]
    origin: tuple[int, int]
    background: tuple[int, ...] | None
    tile_sets: TileSets
    drawn_layers: list[TileLayer | ImageLayer]
    object_layers: list[ObjectLayer]
    owner: Owner
    project: Project

    @property
    def objects(self) -> list[MapObject]:
        return [each for layer in self.object_layers for each in layer.objects]

    def canvas(self, size: tuple[int, int]) -> tuple[Image.Image, Image.Image]:
        """An image and its indices, before anything is drawn on them."""
        color = (*self.background, 255) if self.background else 0
        return Image.new("RGBA", size, color), Image.new("P", size)


def read_level(
    path: Path, files: Files, project: Project, known: dict[Path, TiledTileSet]
) -> Level:
    """`known` holds the outside tile sets that have been read."""
    root = files.open(path, "map")
    with root.reading("the map"):
        values = root.values
        if (orientation := values["orientation"]) != "orthogonal":
            hint = "make it orthogonal, or export it as an image"
            raise root.error(f"the map is {orientation}, and a background is a square grid", hint)
        grid = whole(values["tilewidth"], 1), whole(values["tileheight"], 1)
        if grid[0] % TILE_SIDE or grid[1] % TILE_SIDE:
            cause = f"its tiles are {grid[0]}x{grid[1]}, which is not a multiple of {TILE_SIDE}"
            raise root.error(cause, "use tiles of 8x8 or 16x16")
        defaults = project.defaults(str(values.get("class", "")), "map", files) or {}
        owner = owner_of(root, "the map", defaults | project.own_properties(root, files), files)
        color = values.get("backgroundcolor")
        background = parse_color(color)[:3] if color else None
        walk = _Walk(root, files, project, known)
        walk.through(root, (0, 0), is_drawn=True, depth=0)
        left, top, columns, rows = walk.bounds()

    size, origin = (columns * grid[0], rows * grid[1]), (left * grid[0], top * grid[1])
    if size[0] * size[1] > MAX_PIXELS:
        cause = f"the map is {size[0]}x{size[1]}, past the limit of {MAX_PIXELS:,} pixels"
        raise root.error(cause, "split it")
    for _, _, objects in walk.object_layers:
        objects[:] = [o._replace(x=o.x - origin[0], y=o.y - origin[1]) for o in objects]
    layers = walk.drawn_layers, walk.object_layers
    return Level(root, size, grid, origin, background, walk.tile_sets, *layers, owner, project)


class _Walk:
    def __init__(
        self, root: Node, files: Files, project: Project, known: dict[Path, TiledTileSet]
    ) -> None:
        self.tile_sets = read_tile_sets(root.children("tilesets", "tileset"), files, project, known)
        self.drawn_layers: list[TileLayer | ImageLayer] = []
        self.object_layers: list[ObjectLayer] = []
        self._root, self._files, self._room = root, files, MAX_CELLS
        self._objects = ObjectReader(files, project, self.tile_sets, known)
        self._is_infinite = bool(whole(root.values.get("infinite", 0)))

    def bounds(self) -> tuple[int, int, int, int]:
        """The first column and row, and how many. An infinite map is cut to its tiles."""
        values = self._root.values
        cells = [c for each in self.drawn_layers if isinstance(each, TileLayer) for c in each.cells]
        has_image = any(isinstance(each, ImageLayer) for each in self.drawn_layers)
        if not cells and (self._is_infinite or not has_image):
            raise self._root.error("no visible layer has a tile", "draw one, or show a layer")
        if not self._is_infinite:
            return 0, 0, whole(values["width"], 1), whole(values["height"], 1)
        columns, rows = {cell[0] for cell in cells}, {cell[1] for cell in cells}
        return min(columns), min(rows), max(columns) - min(columns) + 1, max(rows) - min(rows) + 1

    def through(self, group: Node, offset: tuple[float, float], is_drawn: bool, depth: int) -> None:
        if depth > _DEEPEST_GROUP:
            raise group.error(f"groups are nested more than {_DEEPEST_GROUP} deep", None)
        for node in group.layers():
            name = str(node.values.get("name", ""))
            with node.reading(f"layer {name!r}"):
                layer = node.as_layer()
                if not layer.visible:
                    self._leave_out(node, name)
                    continue
                self._warn_of_effects(node, layer)
                moved = offset[0] + layer.offset.x, offset[1] + layer.offset.y
                shows = is_drawn and layer.opacity > 0
                pixels = whole(round(moved[0])), whole(round(moved[1]))
                if node.tag == "group":
                    self.through(node, moved, shows, depth + 1)
                elif node.tag == "objectgroup":
                    read = (
                        self._objects.read(n, moved) for n in node.children("objects", "object")
                    )
                    self.object_layers.append(ObjectLayer(name, node.line, [*filter(None, read)]))
                elif node.tag in ("layer", "tilelayer"):
                    cells = self._cells(node)
                    self.drawn_layers.append(TileLayer(name, node, pixels, shows, cells))
                elif node.tag == "imagelayer":
                    if shows and (image := _image_layer(node, name, pixels)):
                        self.drawn_layers.append(image)
                else:
                    raise ValueError(f"the type {node.tag!r} is unknown")

    def _leave_out(self, node: Node, name: str) -> None:
        """The picture is then as Tiled shows it, but objects and tile properties may be missed."""
        cause = f"layer {name!r} is hidden, so it is left out"
        has_properties = any(tile.owner.properties for tile in self.tile_sets.described)
        if node.tag in ("group", "objectgroup") or (node.tag != "imagelayer" and has_properties):
            hint = "for objects, or tiles that give their properties unseen, set its opacity to 0"
            self._files.warn(node, cause, hint)
        else:
            self._files.note(node, cause)

    def _warn_of_effects(self, node: Node, layer: Layer) -> None:
        has_pixels = node.tag != "objectgroup"
        effects = {
            "opacity": has_pixels and 0 < layer.opacity < 1,
            "tint": has_pixels and layer.tint_color not in (None, (255, 255, 255, 255)),
            "blend mode": has_pixels and node.values.get("mode", "normal") != "normal",
            "parallax": tuple(layer.parallax_factor) != (1, 1),
            "own properties": node.properties(),
        }
        if found := [name for name, is_used in effects.items() if is_used]:
            cause = f"layer {layer.name!r} is used without its {' and '.join(found)}"
            self._files.warn(node, cause, "reset that in Tiled, or add `silence: true`")

    def _cells(self, layer: Node) -> list[tuple[int, int, int]]:
        cells: list[tuple[int, int, int]] = []
        for block in blocks_of(layer, self._is_infinite):
            self._room -= block.width * block.height
            if self._room < 0:
                cause = f"its layers have more than the limit of {MAX_CELLS:,} cells in all"
                raise layer.error(cause, "split the map")
            cells += block.cells()
        # The order matters where tiles are larger than the grid, and overlap.
        order = str(self._root.values.get("renderorder", ""))
        across, down = -1 if "left" in order else 1, -1 if "up" in order else 1
        return sorted(cells, key=lambda cell: (cell[1] * down, cell[0] * across))


def _image_layer(node: Node, name: str, offset: tuple[int, int]) -> ImageLayer | None:
    """None if no image has been chosen for it."""
    if node.is_xml:
        image = next((each.values for each in node.children("", "image")), {})
        source, key = image.get("source"), image.get("trans")
    else:
        source, key = node.values.get("image"), node.values.get("transparentcolor")
    across, down = (bool(whole(node.values.get(each, 0))) for each in ("repeatx", "repeaty"))
    clear = parse_color(key)[:3] if key else None
    return ImageLayer(name, node, offset, str(source), clear, (across, down)) if source else None
