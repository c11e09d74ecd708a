"""`kind: map`: a background of any size, from a picture or a Tiled map. See docs/guide/maps.md."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import FurtherFiles
from cartsmith.assets.kinds.map.description import description
from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.assets.kinds.picture.keys import some_kinds_keys
from cartsmith.base.errors import Problem, Severity
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXTS, Key, Keys, read_value
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import Options
from cartsmith.rom.header import BANK_SIZE

if TYPE_CHECKING:
    from cartsmith.gfx.model.picture import Picture
    from cartsmith.gfx.read.tiled.painting import TiledPicture

_KEYS: Keys = {
    **PictureKind.keys,
    **some_kinds_keys("share_tiles", "unique", "flips", "attributes", "structs"),
    "metatiles": Key(
        BOOLEAN, "Stores a byte for each 16x16 square, not for each tile.", default=False
    ),
    "object_types": Key(TEXTS, "The types of Tiled's objects, so that all maps number them alike."),
}
# Before 1.8, Tiled gave a JSON map the last of these.
_TILED_SUFFIXES = (".tmx", ".tmj", ".json")


@dataclass(frozen=True)
class _Options(Options):
    metatiles: bool = False
    object_types: tuple[str, ...] | None = None


class _Map(PictureKind):
    name = "map"
    keys = _KEYS
    suffixes = (*PictureKind.suffixes, ".tmx", ".tmj")
    split_hint = "use `metatiles: true`, or split it into maps that share their tiles"

    def read_options(self, fields: dict[str, Node]) -> Options:
        types = fields["object_types"]
        options = _Options(
            **vars(super().read_options(fields)),
            metatiles=read_value(_KEYS, fields, "metatiles"),
            object_types=tuple(n.text().strip() for n in types.items()) if types.present else None,
        )
        if options.metatiles and options.structs:
            fields["metatiles"].problem("ZGB's structs have no metatiles")
        if options.object_types and len({*options.object_types}) < len(options.object_types):
            types.problem("a type is listed twice")
        return options

    def further_files(self, asset: Asset, will_be_made: Callable[[Path], bool]) -> FurtherFiles:
        if not _is_tiled(asset):
            return FurtherFiles()
        from cartsmith.assets.kinds.map.files import files_named_by

        return files_named_by(asset, will_be_made)

    def load(self, asset: Asset) -> "Picture":
        if not _is_tiled(asset):
            return super().load(asset)
        from cartsmith.gfx.read.tiled.painting import load_tiled

        picture = load_tiled(asset.file, asset.options, asset.locate)
        # Metatiles that differ in their properties can still share their tiles.
        has_tables_by_tile = picture.properties and not asset.options.metatiles
        return replace(picture, marks=picture.values) if has_tables_by_tile else picture

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        data.define(CS_MAP=description(data, made))
        warnings: list[Problem] = []
        with keeping_warnings(lambda: made.picture.in_frames(warnings)):
            self._add_tables(data, made, warnings)
        if _should_drop_attributes(data, made):
            warnings.append(_drop_attributes(data, made))
        return made.picture.in_frames(warnings)

    def _add_tables(self, data: NamedData, made: Made, warnings: list[Problem]) -> None:
        options, tiled = made.asset.options, _tiled(made)
        if options.metatiles or tiled:
            from cartsmith.assets.kinds.map.tables import add_layout, add_properties

            values = add_layout(data, made, tiled, warnings)
        if tiled:
            from cartsmith.assets.kinds.map.objects import add_objects

            add_properties(data, tiled, values)
            add_objects(data, tiled.level, options.object_types)
        elif options.object_types is not None:
            cause = "'object_types' does nothing, as only a Tiled map has objects"
            warnings.append(Problem.warning(cause, made.asset.file, hint="remove that key"))

    def facts(self, made: Made) -> Sequence[str]:
        facts, tiled = [], _tiled(made)
        if made.asset.options.metatiles:
            from cartsmith.assets.kinds.map.tables import metatiles_of

            facts.append(f"{len(metatiles_of(made, tiled, [])[0])} metatiles")
        if tiled and tiled.properties:
            facts.append("tile properties: " + ", ".join(tiled.properties))
        if tiled and (layers := tiled.level.object_layers):
            facts.append("objects: " + ", ".join(f"{len(o)} in {name}" for name, _, o in layers))
        return facts


def _is_tiled(asset: Asset) -> bool:
    return asset.file.suffix.lower() in _TILED_SUFFIXES


def _tiled(made: Made) -> "TiledPicture | None":
    return cast("TiledPicture", made.picture) if _is_tiled(made.asset) else None


def _should_drop_attributes(data: NamedData, made: Made) -> bool:
    """Only if no bank would hold them: a game's own code may be loading the array."""
    asset, options = made.asset, made.asset.options
    # `cgb` is set when the entry asks for attributes by name.
    if asset.bank is None or asset.compress or options.metatiles or options.structs or options.cgb:
        return False
    is_stored = options.attributes and made.graphics.options.cgb
    return is_stored and data.rom_bytes > BANK_SIZE and not any(made.graphics.attrmap)


def _drop_attributes(data: NamedData, made: Made) -> Problem:
    array = f"{data.name}_map_attributes"
    data.arrays[:] = [each for each in data.arrays if each.name != array]
    data.define(
        MAP_ATTRIBUTES=0,
        # An undefined name, which the compiler's error shows.
        map_attributes=f"{data.name}_has_no_attributes_as_all_are_0",
        CS_MAP=description(data, made, attributes="CS_MAP_ALL_0"),
    )
    cause = f"{array} is not stored: every attribute is 0, and no bank has room for them"
    return Problem(cause, made.asset.file, severity=Severity.NOTE)


KINDS = (_Map(),)
