"""What all kinds of picture share, and the plainest of them: `tiles`. `gfx` does the converting."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import (
    Converted,
    Entry,
    Figure,
    IllustratedError,
    Kind,
    Portrait,
    Targets,
    kinds,
)
from cartsmith.assets.kinds.picture import keys as picture_keys
from cartsmith.assets.kinds.picture import sharing as picture_sharing
from cartsmith.base.errors import Problem, suspecting
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Keys
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.names import c_prefix
from cartsmith.gfx.model import options

if TYPE_CHECKING:
    from cartsmith.gfx.model.graphics import Graphics
    from cartsmith.gfx.model.picture import Picture


class Made(NamedTuple):
    """One asset's picture, and what it was converted to."""

    asset: Asset
    picture: "Picture"
    graphics: "Graphics"


def _group(entries: dict[str, Entry]) -> list[AssetJob]:
    """An entry without tiles has nothing to share, and is a job by itself."""
    for entry in entries.values():
        _kind(entry.asset).check_keys(entry)
    tiled = {name: e for name, e in entries.items() if _kind(e.asset).has_tiles(e.asset)}
    alone = [AssetJob((entry.asset,)) for name, entry in entries.items() if name not in tiled]
    return [*picture_sharing.group_sharing(tiled), *alone]


class PictureKind(Kind):
    """Kinds of picture can be converted together, so each adds its own part through these steps:
    `read_options`, `load`, `add_to` and `facts`.
    """

    name: options.Kind
    keys: Keys = picture_keys.KEYS
    suffixes: Sequence[str] = (".png", ".aseprite", ".ase", ".gif")
    noun = "picture"
    split_hint = "split it into pictures that share their tiles"
    group = staticmethod(_group)

    def name_in_c(self, typed: str) -> str:
        """A picture's name only starts its symbols, so it may be a keyword, such as `switch`."""
        return c_prefix(typed)

    def read_options(self, fields: dict[str, Node]) -> options.Options:
        return picture_keys.read_options(self.name, fields)

    def other_files(self, fields: dict[str, Node]) -> Sequence[Node]:
        return [fields["palettes"]] if picture_keys.names_a_file(fields["palettes"]) else []

    def check_keys(self, entry: Entry) -> None:
        """Notes the keys that do not suit the entry's file, which `read_options` is not told."""

    def has_tiles(self, asset: Asset) -> bool:
        return True

    def load(self, asset: Asset) -> "Picture":
        from cartsmith.gfx.read.loading import load_picture

        return load_picture(asset.file, asset.options)

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        """Adds this kind's own macros and arrays to png2asset's. Returns any warnings."""
        return ()

    def facts(self, made: Made) -> Sequence[str]:
        """For the report."""
        return ()

    def figures(self, made: Made) -> Sequence[Figure]:
        """For the report, after those that every picture has."""
        return ()

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        from cartsmith.gfx.diagnose.picture_errors import PictureError

        pictures = _load(job)
        with suspecting(file for picture in pictures for file in picture.read):
            try:
                with keeping_warnings(lambda: (w for each in pictures for w in each.warnings)):
                    made = _make(job, targets, pictures)
            except PictureError as error:
                raise IllustratedError.of(error.problems, "those tiles", error.outlined()) from None
            so_far = [warning for each in made for warning in each.graphics.warnings]
            converted = []
            with keeping_warnings(lambda: so_far):
                for each in made:
                    converted.append(_named(each, job.assets[0]))
                    so_far += converted[-1].warnings
            return converted

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        portraits = []
        for made in _make(job, targets, _load(job)):
            asset = made.asset
            shared = "tiles and palettes" if asset.share_tiles else "palettes"
            facts = [] if asset.name == job.name else [f"uses the {shared} of {job.name}"]
            figures = [*_figures(made), *_kind(asset).figures(made)]
            portraits.append(Portrait([*facts, *_kind(asset).facts(made)], figures))
        return portraits


class _Tiles(PictureKind):
    name = "tiles"
    keys = picture_keys.KEYS | picture_keys.some_kinds_keys("unique", "structs")


def _kind(asset: Asset) -> PictureKind:
    return cast(PictureKind, kinds()[asset.kind])


def _figures(made: Made) -> list[Figure]:
    from cartsmith.gfx.read.png import png_bytes
    from cartsmith.gfx.write.drawing import preview, render_palettes, render_tiles

    graphics, zoom = made.graphics, 2 if made.asset.kind in ("map", "font") else 3
    return [
        Figure("tiles", png_bytes(render_tiles(graphics)), zoom),
        Figure("palettes", png_bytes(render_palettes(graphics)), 2),
        Figure("on a DMG's screen", png_bytes(preview(graphics, "dmg")), zoom),
        Figure("on a CGB's screen", png_bytes(preview(graphics, "cgb")), zoom),
    ]


def _load(job: AssetJob) -> list["Picture"]:
    pictures: list[Picture] = []
    with keeping_warnings(lambda: (warning for each in pictures for warning in each.warnings)):
        for asset in job.assets:
            pictures.append(_kind(asset).load(asset))
    return pictures


def _make(job: AssetJob, targets: Targets, loaded: Sequence["Picture"]) -> list[Made]:
    from cartsmith.gfx.pipeline import convert, convert_together

    pictures = [(p, _options(a, targets)) for p, a in zip(loaded, job.assets, strict=True)]
    if len(pictures) == 1:
        converted = [convert(*pictures[0])]
    else:
        tile_sets = [0 if asset.share_tiles else n for n, asset in enumerate(job.assets)]
        converted = convert_together(pictures, tile_sets)
    return list(map(Made, job.assets, (picture for picture, _ in pictures), converted))


def _options(asset: Asset, targets: Targets) -> options.Options:
    own: options.Options = asset.options
    if asset.other_files:
        from cartsmith.gfx.palettes.palette_spec import read_palettes

        own = replace(own, palettes=read_palettes(asset.other_files[0], own))
    return replace(own, dmg=targets.dmg, cgb=targets.cgb or own.cgb)


def _named(made: Made, owner: Asset) -> Converted:
    from cartsmith.assets.kinds.picture.structs import structs_of
    from cartsmith.gfx.write.symbols import describe

    asset, picture, graphics = made
    shares = asset is not owner
    data = describe(
        graphics,
        asset.name,
        asset.file,
        bank=asset.bank,
        tiles_of=owner.name if asset.share_tiles else None,
        palettes_of=owner.name if shares else None,
    )
    if shares:
        data.includes[0] = f'"{owner.header_seen_from(asset)}"'
    warnings = [*graphics.warnings, *_kind(asset).add_to(data, made)]
    if asset.options.structs:
        data.structs.extend(structs_of(asset, data, owner if asset.share_tiles else asset))
    return Converted(
        data,
        tiles=0 if asset.share_tiles else graphics.tile_count,
        palettes=0 if shares else len(graphics.palettes),
        warnings=warnings,
        read=picture.read,
    )


KINDS = (_Tiles(),)
