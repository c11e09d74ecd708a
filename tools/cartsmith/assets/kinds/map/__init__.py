"""`kind: map`: a background of any size, from a picture or a Tiled map. See docs/guide/maps.md."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import FurtherFiles, Link
from cartsmith.assets.kinds.map.description import description
from cartsmith.assets.kinds.map.keys import (
    PROJECT_PATTERN,
    TILED_KEYS,
    read_tiled_options,
    tiled_links,
)
from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.assets.kinds.picture.keys import some_kinds_keys
from cartsmith.assets.usage import Trait
from cartsmith.base.errors import Problem, Severity
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Keys
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import NamedData, Record
from cartsmith.gfx.model.options import Options
from cartsmith.rom.header import BANK_SIZE

if TYPE_CHECKING:
    from cartsmith.gfx.model.picture import Picture
    from cartsmith.gfx.read.tiled.painting import TiledPicture

_KEYS: Keys = {
    **PictureKind.keys,
    **some_kinds_keys("share_tiles", "unique", "flips", "attributes", "structs"),
    **TILED_KEYS,
}
# Before 1.8, Tiled gave a JSON map the last of these.
_TILED_SUFFIXES = (".tmx", ".tmj", ".json")


class _Map(PictureKind):
    name = "map"
    keys = _KEYS
    suffixes = (*PictureKind.suffixes, ".tmx", ".tmj")
    nearby_pattern = PROJECT_PATTERN
    split_hint = "use `metatiles: true`, or split it into maps that share their tiles"

    def read_options(self, fields: dict[str, Node]) -> Options:
        return read_tiled_options(super().read_options(fields), fields)

    def links(self, fields: dict[str, Node]) -> Sequence[Link]:
        return tiled_links(fields)

    def further_files(self, asset: Asset, will_be_made: Callable[[Path], bool]) -> FurtherFiles:
        if not _is_tiled(asset):
            return FurtherFiles()
        from cartsmith.assets.kinds.map.files import files_named_by

        return files_named_by(asset, will_be_made)

    def load(self, asset: Asset) -> "Picture":
        if not _is_tiled(asset):
            return super().load(asset)
        from cartsmith.assets.kinds.map.loading import load_maps

        return load_maps(asset, [asset.file])[0]

    def standing_still(self, asset: Asset) -> Asset:
        if _is_tiled(asset) and asset.options.animated is None:
            return replace(asset, options=replace(asset.options, animated=False))
        return asset

    def relate(self, assets: Sequence[Asset], loaded: list[Sequence["Picture"]]) -> None:
        """Maps that list the same types of object get the same struct for them."""
        groups: dict[object, list[int]] = {}
        for number, asset in enumerate(assets):
            if asset.kind == self.name and _is_tiled(asset):
                own = asset.options
                alike = own.object_types, own.properties, own.metatiles, own.project or asset.nearby
                groups.setdefault(alike if own.object_types else number, []).append(number)
        for numbers in groups.values():
            from cartsmith.assets.kinds.map.layout import Layout

            maps = [cast("TiledPicture", loaded[number][0]) for number in numbers]
            layout = Layout(assets[numbers[0]], maps)
            for number, picture in zip(numbers, layout.pictures, strict=True):
                loaded[number] = [picture]

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        data.define(CS_MAP=description(data, made))
        warnings: list[Problem] = []
        with keeping_warnings(lambda: made.picture.in_frames(warnings)):
            self._add_tables(data, made, warnings)
            if _should_drop_attributes(data, made):
                warnings.append(_drop_attributes(data, made))
            if not made.asset.compress:  # Here, where its animations can still give way.
                data.check_fits_bank(made.asset.file, self.split_hint)
        return made.picture.in_frames(warnings)

    def _add_tables(self, data: NamedData, made: Made, warnings: list[Problem]) -> None:
        from cartsmith.assets.kinds.map.tables import add_layout, laid_out

        options, tiled = made.asset.options, laid_out(made)
        values = add_layout(data, made, warnings) if options.metatiles or tiled else []
        if tiled:
            from cartsmith.assets.kinds.map.single import add_from_tiled

            warnings += add_from_tiled(data, tiled, made.graphics, values)
            return
        for key in "object_types", "properties", "project":
            if getattr(options, key):
                cause = f"'{key}' does nothing, as only a Tiled map has objects"
                warnings.append(Problem.warning(cause, made.asset.file, hint="remove that key"))

    def trait(self, asset: Asset, data: NamedData) -> Trait | None:
        records = (each.element for each in data.arrays if isinstance(each.element, Record))
        record = next((each for each in records if each.name == f"{data.name}_object_t"), None)
        if not (record and asset.options.object_types):
            return None
        fields = " ".join(f"{c_type} {name};" for c_type, name in record.fields)
        hint = "for one struct, make the maps a `world`, or list each property in 'properties'"
        group = repr(asset.options.object_types)
        return Trait(group, f"objects of {{{fields}}}", str(asset.file), hint)

    def facts(self, made: Made) -> Sequence[str]:
        from cartsmith.assets.kinds.map.tables import laid_out, metatiles_of

        facts = []
        if made.asset.options.metatiles:
            facts.append(f"{len(metatiles_of([made], [])[0])} metatiles")
        if tiled := laid_out(made):
            from cartsmith.assets.kinds.map.single import facts_of

            facts += facts_of(tiled, made.graphics)
        return facts


def _is_tiled(asset: Asset) -> bool:
    return asset.file.suffix.lower() in _TILED_SUFFIXES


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
