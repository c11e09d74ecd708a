"""`kind: world`: Tiled maps that share their tiles and their objects' struct, as numbered rooms.

See docs/guide/worlds.md.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.assets.ids import id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Entry, FurtherFiles, Link, Portrait
from cartsmith.assets.kinds.map.keys import (
    PROJECT_PATTERN,
    TILED_KEYS,
    TiledOptions,
    read_tiled_options,
    tiled_links,
)
from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.assets.kinds.picture.keys import names_a_file, some_kinds_keys
from cartsmith.assets.kinds.world.names import room_names
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXT, TEXTS, Key, Keys, Named, read_value
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.names import c_name
from cartsmith.gfx.model.options import Kind, Options

if TYPE_CHECKING:
    from cartsmith.gfx.model.picture import Picture

# The kit draws only 2bpp, and pictures that share their tiles cannot be quantized.
_NOT_FOR_ROOMS = ("bpp", "quantize", "dither")
_KEYS: Keys = {
    "maps": Key(TEXTS, "The rooms' files, as patterns. By default, those in the folder NAME."),
    **{name: key for name, key in PictureKind.keys.items() if name not in _NOT_FOR_ROOMS},
    **some_kinds_keys("share_tiles", "flips", "attributes"),
    **TILED_KEYS,
    "arrivals": Key(
        Named(TEXT),
        "As in {at: to}: the property `at` names an object of the room that `to` names.",
    ),
    "surround": Key(
        BOOLEAN, "Stores a dark tile, to draw around rooms that are small.", default=True
    ),
}


@dataclass(frozen=True)
class WorldOptions(TiledOptions):
    surround: bool = True
    has_palette_file: bool = False


class _World(PictureKind):
    name = "world"
    keys = _KEYS
    suffixes = ()
    noun = "map"
    files_key, usual_patterns = "maps", ("/*.tmx", "/*.tmj")
    has_ids = True
    nearby_pattern = PROJECT_PATTERN
    split_hint = "use `compress: best` or `metatiles: true`, or split the world in two"

    @property
    def converted_as(self) -> Kind:
        return "map"

    def name_in_c(self, typed: str) -> str:
        """The table of rooms has the name alone, so it cannot be a keyword."""
        return c_name(typed)

    def read_options(self, fields: dict[str, Node]) -> Options:
        options = vars(read_tiled_options(super().read_options(fields), fields))
        options = dict(options, kind=self.name, arrivals=_arrivals(fields))
        return WorldOptions(
            **options,
            surround=read_value(_KEYS, fields, "surround"),
            has_palette_file=names_a_file(fields["palettes"]),
        )

    def check_keys(self, entry: Entry) -> None:
        asset = entry.asset
        own_names = {typed for typed, other in asset.links if other.name == asset.name}
        room_keys = {id_key(name) for name, type_ in asset.options.properties if type_ in own_names}
        for node in entry.fields["arrivals"].entries(required=False).values():
            if node.ok and id_key(to := node.text().strip()) not in room_keys:
                hint = f"add `properties: {{{to}: {asset.name}}}`"
                node.problem(f"the property {shown(to)} must hold a room of this world", hint)

    def links(self, fields: dict[str, Node]) -> Sequence[Link]:
        return tiled_links(fields)

    def read_ids(self, asset: Asset) -> Sequence[str]:
        return room_names(asset)

    def further_files(self, asset: Asset, will_be_made: Callable[[Path], bool]) -> FurtherFiles:
        from cartsmith.assets.kinds.map.files import files_named_by

        return files_named_by(asset, will_be_made)

    def palette_file(self, asset: Asset) -> Path | None:
        return asset.files[-1] if asset.options.has_palette_file else None

    def load_all(self, asset: Asset) -> Sequence["Picture"]:
        from cartsmith.assets.kinds.world.rooms import load_rooms

        return load_rooms(asset)

    def warnings(self, made: Made) -> Sequence[Problem]:
        from cartsmith.assets.kinds.world.rooms import warnings_about

        return warnings_about(made)

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        from cartsmith.assets.kinds.world.table import add_world

        return add_world(data, made)

    def portrait(self, made: Made) -> Portrait:
        from cartsmith.assets.kinds.world.portrait import portrait_of

        return portrait_of(made)


def _arrivals(fields: dict[str, Node]) -> tuple[tuple[str, str], ...]:
    arrivals = fields["arrivals"].entries(required=False)
    return tuple((name.strip(), node.text().strip()) for name, node in arrivals.items())


KINDS = (_World(),)
