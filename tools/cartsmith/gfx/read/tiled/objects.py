"""A map's objects, each as the upright rectangle that it covers."""

from pathlib import Path
from typing import Any, NamedTuple

from pytiled_parser import tiled_object as shapes

from cartsmith.gfx.read.tiled.cells import FLIPPED_ACROSS, FLIPPED_DOWN
from cartsmith.gfx.read.tiled.documents import Files, Node, whole
from cartsmith.gfx.read.tiled.properties import Owner, Project, Properties, Property, owner_of
from cartsmith.gfx.read.tiled.tile_sets import TiledTileSet, TileSets, read_tile_sets

_SHAPES_LEFT_OUT = {
    shapes.Ellipse: "an ellipse",
    shapes.Polygon: "a polygon",
    shapes.Polyline: "a polyline",
    shapes.Text: "a text",
}


class MapObject(NamedTuple):
    """`x` and `y` are its top left, in pixels."""

    id: int
    name: str
    type: str
    x: int
    y: int
    width: int
    height: int
    owner: Owner


class _Source(NamedTuple):
    """An object or its template, with the tile sets that its tile's number counts in."""

    node: Node
    parsed: Any
    properties: Properties
    tile_sets: TileSets


class ObjectReader:
    def __init__(
        self, files: Files, project: Project, tile_sets: TileSets, known: dict[Path, TiledTileSet]
    ) -> None:
        self._files, self._project, self._tile_sets, self._known = files, project, tile_sets, known
        self._templates: dict[Path, _Source] = {}

    def read(self, node: Node, offset: tuple[float, float]) -> MapObject | None:
        """None if it is hidden."""
        label = f"object {node.values.get('id', 0)}"
        with node.reading(label):
            sources = [self._source(node, self._tile_sets)]
            if written := node.values.get("template"):
                sources.append(self._template(self._files.find(node, written, "template")))
            if not _giving(sources, "visible").parsed.visible:
                self._files.warn(node, "hidden objects are left out", "show them, or delete them")
                return None
            return self._merged(sources, offset, label)

    def _source(self, node: Node, tile_sets: TileSets) -> _Source:
        properties = self._project.own_properties(node, self._files)
        return _Source(node, node.as_object(), properties, tile_sets)

    def _template(self, path: Path) -> _Source:
        if path not in self._templates:
            root = self._files.open(path, "template")
            with root.reading("the template"):
                node = root.children("object", "object")[0]
                named = root.children("tileset", "tileset")
                sets = read_tile_sets(named, self._files, self._project, self._known)
                self._templates[path] = self._source(node, sets)
        return self._templates[path]

    def _merged(self, sources: list[_Source], offset: tuple[float, float], label: str) -> MapObject:
        node, own, _, _ = sources[0]
        x, y = own.coordinates.x + offset[0], own.coordinates.y + offset[1]
        width = _giving(sources, "width").parsed.size.width
        height = _giving(sources, "height").parsed.size.height
        name = str(_giving(sources, "name").parsed.name)
        type_ = next((each.parsed.class_ for each in sources if each.parsed.class_), "")
        properties: Properties = {}

        tiled = _giving(sources, "gid")
        shape = next((s.parsed for s in sources if type(s.parsed) in _SHAPES_LEFT_OUT), None)
        if isinstance(tiled.parsed, shapes.Tile):
            number = whole(tiled.parsed.gid, 0, (1 << 32) - 1)
            if (found := tiled.tile_sets.find(number)) is None:
                raise node.error(f"{label} shows a tile that is in no tile set")
            tile_set, id_ = found
            tile = tile_set.tiles.get(id_)
            width = width or (tile and tile.width) or tile_set.size[0]
            height = height or (tile and tile.height) or tile_set.size[1]
            across, down = _anchor(tile_set.parsed.alignment)
            x += tile_set.offset[0] - across * width
            y += tile_set.offset[1] - down * height
            if described := tile_set.described.get(id_):
                type_ = type_ or described.class_name
                properties |= described.own
            flips = {"flip_x": FLIPPED_ACROSS, "flip_y": FLIPPED_DOWN}
            properties |= {key: Property("bool", 1) for key, bit in flips.items() if number & bit}
        elif shape:
            cause = f"{_SHAPES_LEFT_OUT[type(shape)]} is stored as the rectangle around it"
            if points := getattr(shape, "points", None):
                self._files.warn(node, cause, "draw rectangles, or a point for each corner")
                xs, ys = zip(*points, strict=True)
                x, y, width, height = x + min(xs), y + min(ys), max(xs) - min(xs), max(ys) - min(ys)
            else:
                self._files.note(node, cause)
        if _giving(sources, "rotation").parsed.rotation:
            self._files.warn(node, f"the rotation of {label} is left out", "set it to 0")
        for source in reversed(sources):
            properties |= source.properties
        defaults = self._project.defaults(str(type_), "object", self._files) or {}
        left, top, across, down = (whole((n + 0.5) // 1) for n in (x, y, width, height))
        owner = owner_of(node, label, defaults | properties, self._files)
        return MapObject(whole(own.id), name, str(type_ or name), left, top, across, down, owner)


def _giving(sources: list[_Source], key: str) -> _Source:
    """An object states only what differs from its template."""
    return sources[0] if key in sources[0].node.values else sources[-1]


def _anchor(alignment: str | None) -> tuple[float, float]:
    """Where in a tile object its position is, as parts of its width and height."""
    name = alignment if alignment and alignment != "unspecified" else "bottomleft"
    across = 0 if name.endswith("left") else 1 if name.endswith("right") else 0.5
    down = 0 if name.startswith("top") else 1 if name.startswith("bottom") else 0.5
    return across, down
