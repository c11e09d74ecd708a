"""The keys that maps and worlds have in common. No map is opened."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.assets.ids import id_key
from cartsmith.assets.kind import Link
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXT, TEXTS, Key, Keys, Named, Text, read_value
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.read.named_files import beside

PROJECT_PATTERN = "*.tiled-project"
# A field takes the first that holds its values.
INTEGER_TYPES = ("uint8_t", "int8_t", "int16_t", "uint16_t", "int32_t", "uint32_t")
# Any other type is the name of an entry.
TYPES = (*INTEGER_TYPES, "bool", "enum", "string", "ignore")

TILED_KEYS: Keys = {
    "metatiles": Key(
        BOOLEAN, "Stores a byte for each 16x16 square, not for each tile.", default=False
    ),
    "object_types": Key(TEXTS, "The types of Tiled's objects, so that all maps number them alike."),
    "properties": Key(
        Named(Text(TYPES)), "The type of each of Tiled's properties, or the entry of its ids."
    ),
    "project": Key(TEXT, "The .tiled-project file, if it is not in the map's folder or above it."),
}


@dataclass(frozen=True)
class TiledOptions(Options):
    """`arrivals` pairs a property that names an object with the one that names its room."""

    metatiles: bool = False
    object_types: tuple[str, ...] | None = None
    properties: tuple[tuple[str, str], ...] = ()
    project: Path | None = None
    arrivals: tuple[tuple[str, str], ...] = ()


def read_tiled_options(plain: Options, fields: dict[str, Node]) -> TiledOptions:
    types, project = fields["object_types"], fields["project"]
    options = TiledOptions(
        **vars(plain),
        metatiles=read_value(TILED_KEYS, fields, "metatiles"),
        object_types=tuple(n.text().strip() for n in types.items()) if types.present else None,
        properties=_properties(fields["properties"]),
        project=beside(project.file.parent, project.text().strip()) if project.present else None,
    )
    if options.metatiles and options.structs:
        fields["metatiles"].problem("ZGB's structs have no metatiles")
    if options.object_types and len({*options.object_types}) < len(options.object_types):
        types.problem("a type is listed twice")
    return options


def tiled_links(fields: dict[str, Node]) -> Sequence[Link]:
    nodes = fields["properties"].entries(required=False).values()
    return [Link(node, other_words=TYPES) for node in nodes if node.text().strip() not in TYPES]


def _properties(field: Node) -> tuple[tuple[str, str], ...]:
    found: dict[str, tuple[str, str]] = {}
    for name, node in field.entries(required=False).items():
        if id_key(name) in found:
            node.problem(f"the property {shown(name)} is listed twice")
        found[id_key(name)] = name.strip(), node.text().strip()
    return tuple(found.values())
