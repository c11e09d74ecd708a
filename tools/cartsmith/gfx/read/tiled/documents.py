"""Tiled's files as trees of nodes, which pytiled-parser parses one node at a time.

Its `parse_map` is not used. That opens and unpacks files of any size without saying which, gives
no place for an error, and lets a JSON template overrule the object that was made from it.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pytiled_parser.layer import Layer
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tiled_object as json_object
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import tiled_object as xml_object
from pytiled_parser.parsers.tmx import tileset as xml_tileset
from pytiled_parser.tiled_object import TiledObject
from pytiled_parser.tileset import Tileset

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.base.text.textfile import read_text
from cartsmith.gfx.read.named_files import Locate, beside

MAX_BYTES = 16 << 20
_MAX_PROPERTY_VALUES = 1 << 18
RESAVE = "open it in Tiled, and save it again"

# What pytiled-parser insists on, though a file may leave it out.
_LAYER_DEFAULTS = {"name": "", "opacity": 1, "visible": 1, "offsetx": 0, "offsety": 0}
_OBJECT_DEFAULTS = {"name": "", "visible": 1} | dict.fromkeys(
    ("id", "x", "y", "width", "height", "rotation"), 0
)
_TILE_SET_DEFAULTS = {"name": ""} | dict.fromkeys(("tilecount", "columns", "margin", "spacing"), 0)
_LAYER_TAGS = ("layer", "objectgroup", "imagelayer", "group")
_SHAPE_TAGS = ("ellipse", "point", "polygon", "polyline", "text")
# What Python raises when a value is missing, or of the wrong type.
_MISREADINGS = (LookupError, ValueError, TypeError, AttributeError, OverflowError, RuntimeError)
_STRING_OR_BRACE = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}]')


class _LinedElement(Element):
    line: int


class _LinedObject(dict[str, Any]):
    line: int


class Node:
    """An XML element, or a JSON object. The `as_` methods leave out its custom properties."""

    def __init__(self, raw: Any, file: Path) -> None:
        self.raw, self.file = raw, file
        self.is_xml = isinstance(raw, Element)
        self.values: dict[str, Any] = raw.attrib if self.is_xml else dict(raw.items())
        self.line: int | None = getattr(raw, "line", None)
        self.tag = raw.tag if self.is_xml else self.values.get("type")

    def children(self, json_key: str, *xml_tags: str) -> list["Node"]:
        if self.is_xml:
            return [Node(child, self.file) for child in self.raw if child.tag in xml_tags]
        found = self.values.get(json_key, [])
        return [Node(each, self.file) for each in (found if isinstance(found, list) else [found])]

    def layers(self) -> list["Node"]:
        return self.children("layers", *_LAYER_TAGS)

    def properties(self) -> list["Node"]:
        groups = self.children("", "properties") if self.is_xml else [self]
        return [each for group in groups for each in group.children("properties", "property")]

    def error(self, cause: str, hint: str | None = RESAVE) -> CartsmithError:
        return CartsmithError(cause, file=self.file, line=self.line, hint=hint)

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except _MISREADINGS as error:
            how = f"lacks {error}" if isinstance(error, KeyError) else "has a wrong value"
            detail = f" ({str(error)[:100]})" if isinstance(error, ValueError) else ""
            raise self.error(f"{what} {how}{detail}") from error

    def as_layer(self) -> Layer:
        """Only what all layers have, so it is parsed as an empty group."""
        if self.is_xml:
            return xml_layer.parse(self._element("group", _LAYER_DEFAULTS), "utf-8")
        return json_layer.parse(self._object(_LAYER_DEFAULTS, type="group", layers=[]), "utf-8")

    def as_object(self) -> TiledObject:
        """Without its template."""
        if self.is_xml:
            element = self._element("object", _OBJECT_DEFAULTS, *_SHAPE_TAGS)
            element.attrib.pop("template", None)
            return xml_object.parse(element, "utf-8")
        return json_object.parse(self._object(_OBJECT_DEFAULTS, template=None), "utf-8")

    def as_tile_set(self) -> Tileset:
        """Collision shapes are left out, since their templates would be opened unchecked."""
        tiles = self.children("tiles", "tile")
        if not self.is_xml:
            bare = [tile._object({}, objectgroup=None, animation=None) for tile in tiles]
            values = self._object(_TILE_SET_DEFAULTS, wangsets=None, tiles=bare)
            return json_tileset.parse(values, 1, "utf-8")
        for image in self.raw.iter("image"):
            image.attrib = {"width": "0", "height": "0"} | image.attrib
        element = self._element("tileset", _TILE_SET_DEFAULTS, "image", "tileoffset")
        element.extend([tile._element("tile", {}, "image") for tile in tiles])
        return xml_tileset.parse(element, 1, "utf-8")

    def _element(self, tag: str, defaults: dict[str, Any], *kept: str) -> Element:
        element = Element(tag, {key: str(value) for key, value in defaults.items()} | self.values)
        element.extend([child for child in self.raw if child.tag in kept])
        return element

    def _object(self, defaults: dict[str, Any], **replaced: Any) -> Any:
        values = defaults | self.values | replaced
        values.pop("properties", None)
        return values


class Files:
    """Opens a map's files, and keeps their list and the warnings about them."""

    def __init__(self, locate: Locate = beside) -> None:
        self._locate = locate
        self.read: dict[Path, None] = {}
        self.warnings: dict[str, Problem] = {}
        self._roots: dict[Path, Node] = {}
        self._room, self._properties = MAX_BYTES, 0

    def warn(self, node: Node, cause: str, hint: str | None = None) -> None:
        """Each cause is given once, at its first place."""
        problem = Problem.warning(cause, node.file, node.line, hint=hint)
        self.warnings.setdefault(cause, problem)

    def note(self, node: Node, cause: str) -> None:
        """For what only informs."""
        problem = Problem(cause, node.file, node.line, severity=Severity.NOTE)
        self.warnings.setdefault(cause, problem)

    def count_properties(self, count: int, node: Node) -> None:
        """Classes and templates give a map more of them than its text has."""
        self._properties += count
        if self._properties > _MAX_PROPERTY_VALUES:
            cause = f"its objects and tiles have more than {_MAX_PROPERTY_VALUES:,} values in all"
            raise node.error(cause, "split the map")

    def find(self, node: Node, written: Any, noun: str) -> Path:
        """The file that `node` names."""
        if not (path := self.find_if_there(node, written)):
            hint = f"its path counts from the folder of {node.file.name}"
            raise node.error(f"there is no {noun} {str(written)!r}", hint)
        return path

    def find_if_there(self, node: Node, written: Any) -> Path | None:
        path = self._locate(node.file.parent, os.fspath(written))
        self.read[path] = None
        return path if os.path.isfile(path) else None

    def open(self, path: Path, tag: str) -> Node:
        if path not in self._roots:
            text = read_text(path, MAX_BYTES)
            self._room -= len(text)
            if self._room < 0:
                cause = f"with this, the map's files are over the limit of {MAX_BYTES:,} bytes"
                raise CartsmithError(cause, file=path)
            # Of Tiled's JSON files, only that of object types is a list.
            is_list = tag == "objecttypes" and text.lstrip().startswith("[")
            self._roots[path] = Node(
                _parse(f'{{"items": {text}}}' if is_list else text, path), path
            )
        root = self._roots[path]
        if root.tag not in (tag, None):
            raise root.error(f"this is not a {tag} of Tiled's, but a {str(root.tag)[:40]!r}", None)
        return root


def _parse(text: str, file: Path) -> Any:
    start = text.lstrip()[:1]
    if start == "<":
        return _parse_xml(text, file)
    if start != "{":
        cause = "this is neither XML nor a JSON object" if start else "the file is empty"
        raise CartsmithError(cause, file=file, hint="save it from Tiled, as TMX or JSON")
    lines = _lines_of_objects(text)

    def lined(values: dict[str, Any]) -> _LinedObject:
        made = _LinedObject(values)
        made.line = next(lines)
        return made

    try:
        return json.loads(text, object_hook=lined)
    except json.JSONDecodeError as error:
        cause = f"the JSON is damaged: {error.msg}"
        raise CartsmithError(cause, file=file, line=error.lineno, hint=RESAVE) from error
    except (ValueError, RecursionError) as error:
        raise CartsmithError(f"the JSON is damaged: {error}", file=file, hint=RESAVE) from error


def _lines_of_objects(text: str) -> Iterator[int]:
    """The line on which each JSON object starts, in the order in which they end."""
    starts, line, counted = [], 1, 0
    for token in _STRING_OR_BRACE.finditer(text):
        if token[0] == "{":
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            starts.append(line)
        elif token[0] == "}":
            yield starts.pop()


def _parse_xml(text: str, file: Path) -> Element:
    parser, builder = expat.ParserCreate(), TreeBuilder(element_factory=_LinedElement)

    def start(tag: str, values: dict[str, str]) -> None:
        element: Any = builder.start(tag, values)
        element.line = parser.CurrentLineNumber + skipped_lines

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares an entity, which Tiled never does")

    parser.StartElementHandler, parser.EndElementHandler = start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    parser.buffer_text = True
    skipped_lines = text.count("\n", 0, text.index("<"))
    try:
        parser.Parse(text.lstrip(), True)
    except (expat.ExpatError, ValueError) as error:
        how = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
        line = parser.CurrentLineNumber + skipped_lines
        raise CartsmithError(
            f"the XML is damaged: {how}", file=file, line=line, hint=RESAVE
        ) from error
    return builder.close()


def whole(value: Any, least: int = -(1 << 31), most: int = (1 << 31) - 1) -> int:
    """For use inside `Node.reading`, which reports the ValueError."""
    number = int(value)
    if number != float(value) or not least <= number <= most:
        raise ValueError(f"{value} is not a whole number from {least} to {most}")
    return number
