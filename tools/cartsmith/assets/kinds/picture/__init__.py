"""What all kinds of picture share, and the plainest of them: `tiles`. `gfx` does the converting."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import (
    Converted,
    Entry,
    Figure,
    Kind,
    Portrait,
    Targets,
    kinds,
)
from cartsmith.assets.kinds.picture import keys as picture_keys
from cartsmith.assets.kinds.picture import sharing as picture_sharing
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Keys
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.model import options

if TYPE_CHECKING:
    from cartsmith.gfx.model.graphics import Graphics
    from cartsmith.gfx.model.picture import Picture


class Made(NamedTuple):
    """One asset's picture, and what it was converted to.

    `owner` is the asset that holds its palettes, and its tiles if it shares those. `others` are the
    asset's further pictures, if it has many.
    """

    asset: Asset
    picture: "Picture"
    graphics: "Graphics"
    owner: Asset
    others: Sequence["Made"] = ()


def _group(entries: dict[str, Entry]) -> list[AssetJob]:
    """An entry without tiles has nothing to share, and is a job by itself."""
    for entry in entries.values():
        picture_kind(entry.asset).check_keys(entry)
    tiled = {name: e for name, e in entries.items() if picture_kind(e.asset).has_tiles(e.asset)}
    alone = [AssetJob((entry.asset,)) for name, entry in entries.items() if name not in tiled]
    return [*picture_sharing.group_sharing(tiled), *alone]


class PictureKind(Kind):
    """Kinds of picture can be converted together, so each adds its own part through these steps:
    `read_options`, `load`, `add_to` and `facts`.
    """

    keys: Keys = picture_keys.KEYS
    suffixes: Sequence[str] = (".png", ".aseprite", ".ase", ".gif")
    noun = "picture"
    split_hint = "split it into pictures that share their tiles"
    group = staticmethod(_group)

    def name_in_c(self, typed: str) -> str:
        """A picture's name only starts its symbols, so it may be a keyword, such as `switch`."""
        return c_prefix(typed)

    @property
    def converted_as(self) -> options.Kind:
        """The kind that `gfx` takes it for."""
        return cast(options.Kind, self.name)

    def read_options(self, fields: dict[str, Node]) -> options.Options:
        return picture_keys.read_options(self.converted_as, fields)

    def other_files(self, fields: dict[str, Node]) -> Sequence[Node]:
        return [fields["palettes"]] if picture_keys.names_a_file(fields["palettes"]) else []

    def check_keys(self, entry: Entry) -> None:
        """Notes the keys that do not suit the entry's file, which `read_options` is not told."""

    def has_tiles(self, asset: Asset) -> bool:
        return True

    def palette_file(self, asset: Asset) -> Path | None:
        return asset.other_files[0] if asset.other_files else None

    def load_all(self, asset: Asset) -> Sequence["Picture"]:
        """The pictures of one asset share their tiles and palettes."""
        return [self.load(asset)]

    def load(self, asset: Asset) -> "Picture":
        from cartsmith.gfx.read.loading import load_picture

        return load_picture(asset.file, asset.options)

    def relate(self, assets: Sequence[Asset], loaded: list[Sequence["Picture"]]) -> None:
        """Sees the pictures of each of a job's assets, and may replace those of its own kind."""

    def warnings(self, made: Made) -> Sequence[Problem]:
        """Those from reading and converting the asset's pictures."""
        return made.graphics.warnings

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        """Adds this kind's own macros and arrays to png2asset's. Returns any warnings."""
        return ()

    def facts(self, made: Made) -> Sequence[str]:
        """For the report."""
        return ()

    def figures(self, made: Made) -> Sequence[Figure]:
        """For the report, after those that every picture has."""
        return ()

    def portrait(self, made: Made) -> Portrait:
        figures = [*art_figures(made), *_screen_figures(made), *self.figures(made)]
        return Portrait(self.facts(made), figures)

    def standing_still(self, asset: Asset) -> Asset:
        """The asset without any tile animations that its entry did not ask for."""
        return asset

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        from cartsmith.assets.kinds.picture.converting import convert_job

        return convert_job(job, targets)[1]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        from cartsmith.assets.kinds.picture.converting import convert_job

        portraits = []
        for made in convert_job(job, targets)[0]:
            asset = made.asset
            shared = "tiles and palettes" if asset.share_tiles else "palettes"
            facts = [] if asset.name == job.name else [f"uses the {shared} of {job.name}"]
            own = picture_kind(asset).portrait(made)
            portraits.append(own._replace(facts=[*facts, *own.facts]))
        return portraits


class _Tiles(PictureKind):
    name = "tiles"
    keys = picture_keys.KEYS | picture_keys.some_kinds_keys("unique", "structs")


def picture_kind(asset: Asset) -> PictureKind:
    return cast(PictureKind, kinds()[asset.kind])


def art_figures(made: Made) -> list[Figure]:
    from cartsmith.gfx.read.png import png_bytes
    from cartsmith.gfx.write.drawing import render_palettes, render_tiles

    return [
        Figure("tiles", png_bytes(render_tiles(made.graphics)), _zoom(made)),
        Figure("palettes", png_bytes(render_palettes(made.graphics)), 2),
    ]


def _screen_figures(made: Made) -> list[Figure]:
    from cartsmith.gfx.read.png import png_bytes
    from cartsmith.gfx.write.drawing import preview

    return [
        Figure("on a DMG's screen", png_bytes(preview(made.graphics, "dmg")), _zoom(made)),
        Figure("on a CGB's screen", png_bytes(preview(made.graphics, "cgb")), _zoom(made)),
    ]


def _zoom(made: Made) -> int:
    return 2 if made.graphics.options.kind in ("map", "font") else 3


KINDS = (_Tiles(),)
