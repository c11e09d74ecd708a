"""`kind: font`: glyphs for `text` entries, from a sheet or a font file. A sheet can also be tiles,
one for each character, for a game that prints by itself.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Converted, Entry, Figure, Portrait, Surroundings, Targets
from cartsmith.assets.kinds.font import keys as font_keys
from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.yamlfile import Node
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.model.typeface import FONT_SUFFIXES, Typeface

if TYPE_CHECKING:
    from cartsmith.gfx.model.picture import Picture


def typeface_of(font: Asset) -> Typeface:
    from cartsmith.gfx.read.fonts.loading import load_typeface

    return load_typeface(font.file, font.options.typeface)


class _Font(PictureKind):
    name = "font"
    keys = font_keys.KEYS
    suffixes = (*PictureKind.suffixes, *FONT_SUFFIXES)
    noun = "font"

    def read_options(self, fields: dict[str, Node]) -> Options:
        return font_keys.with_font_keys(super().read_options(fields), fields)

    def check_keys(self, entry: Entry) -> None:
        font_keys.check_keys(entry)

    def has_tiles(self, asset: Asset) -> bool:
        return font_keys.has_tiles(asset)

    def in_game(self, job: AssetJob, surroundings: Surroundings) -> AssetJob:
        """A sheet that a text draws with has no tiles, unless something shows a use for them."""
        asset, *sharers = job.assets
        if sharers or asset.options.asks_for_tiles or asset.name not in surroundings.linked:
            return job
        return AssetJob((replace(asset, options=replace(asset.options, tiles=False)),))

    def load(self, asset: Asset) -> "Picture":
        from cartsmith.gfx.read.fonts.layout import layout_of
        from cartsmith.gfx.read.fonts.sheet import without_marks

        picture = super().load(asset)
        layout = layout_of(picture, asset.options.typeface)
        if not layout.is_gb_studios:
            return picture
        picture = without_marks(picture, asset.options.typeface)
        return replace(picture, characters=layout.characters, read=picture.read + layout.read)

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        from cartsmith.assets.kinds.font.charmap import add_charmap

        return add_charmap(data, made)

    def figures(self, made: Made) -> Sequence[Figure]:
        with suppress(CartsmithError):  # The sheet may serve only as tiles.
            return _portrait(made.asset).figures
        return ()

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        asset = job.assets[0]
        if self.has_tiles(asset):
            return super().convert(job, targets)
        # Each text entry stores the glyphs that it uses.
        typeface, data = typeface_of(asset), NamedData(asset.name, None)
        data.define(LINE_HEIGHT=typeface.height)
        return [Converted(data, warnings=typeface.warnings, read=typeface.read)]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        asset = job.assets[0]
        return super().portray(job, targets) if self.has_tiles(asset) else [_portrait(asset)]


def _portrait(asset: Asset) -> Portrait:
    from cartsmith.assets.kinds.font.specimen import specimen

    typeface, options = typeface_of(asset), asset.options.typeface
    facts = [f"from {asset.file.name}", *typeface.facts, f"{typeface.height} pixels high"]
    facts += ["proportional"] if options.proportional else []
    return Portrait(facts, [specimen(typeface)])


KINDS = (_Font(),)
