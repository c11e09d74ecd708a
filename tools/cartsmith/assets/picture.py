"""The kinds that come from a PNG: tiles, font, map and sprites. `gfx` does the converting."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, get_args

from cartsmith.assets import picture_keys
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import (
    Converted,
    Entry,
    Figure,
    IllustratedError,
    Kind,
    Portrait,
    kind_of,
)
from cartsmith.base.yamlfile import Node
from cartsmith.gfx import options

if TYPE_CHECKING:
    from cartsmith.gfx.graphics import Graphics


@dataclass(frozen=True)
class AssetPictures:
    """PNG files: the stored tiles and palettes, and the picture on each screen."""

    name: str
    tiles: bytes
    palettes: bytes
    cgb: bytes
    dmg: bytes


class _Picture(Kind):
    name: options.Kind
    suffix = ".png"
    noun = "picture"

    def __init__(self, name: options.Kind) -> None:
        self.name, self.keys = name, picture_keys.keys_of(name)

    def read_options(self, fields: dict[str, Node]) -> options.Options:
        return picture_keys.read_options(self.name, fields)

    @classmethod
    def group(cls, entries: dict[str, Entry]) -> list[AssetJob]:
        return picture_keys.group_sharing(entries)

    def convert(self, job: AssetJob, *, dmg: bool) -> list[Converted]:
        from cartsmith.gfx.picture_errors import PictureError

        try:
            converted = _graphics(job, dmg)
        except PictureError as error:
            raise IllustratedError.of(error.problems, "those tiles", error.outlined()) from None
        return [_named(*pair, job.assets[0]) for pair in zip(job.assets, converted, strict=True)]

    def portray(self, job: AssetJob, *, dmg: bool) -> list[Portrait]:
        portraits = []
        for asset, drawn in zip(job.assets, draw_assets(job, dmg=dmg), strict=True):
            zoom = 2 if asset.kind in ("map", "font") else 3
            figures = [
                Figure("tiles", drawn.tiles, zoom),
                Figure("palettes", drawn.palettes, 2),
                Figure("on a DMG's screen", drawn.dmg, zoom),
                Figure("on a CGB's screen", drawn.cgb, zoom),
            ]
            shared = "tiles and palettes" if asset.share_tiles else "palettes"
            facts = [] if asset.name == job.name else [f"uses the {shared} of {job.name}"]
            portraits.append(Portrait(facts, figures))
        return portraits


def draw_assets(job: AssetJob, *, dmg: bool) -> tuple[AssetPictures, ...]:
    """Nothing for a job that holds no pictures."""
    from cartsmith.gfx.drawing import preview, render_palettes, render_tiles
    from cartsmith.gfx.png import png_bytes

    if not isinstance(kind_of(job), _Picture):
        return ()
    return tuple(
        AssetPictures(
            asset.name,
            png_bytes(render_tiles(graphics)),
            png_bytes(render_palettes(graphics)),
            png_bytes(preview(graphics, "cgb")),
            png_bytes(preview(graphics, "dmg")),
        )
        for asset, graphics in zip(job.assets, _graphics(job, dmg), strict=True)
    )


def _graphics(job: AssetJob, dmg: bool) -> list["Graphics"]:
    from cartsmith.gfx.pipeline import convert, convert_together
    from cartsmith.gfx.png import load_picture

    pictures = [(load_picture(a.file), replace(a.options, dmg=dmg)) for a in job.assets]
    if len(pictures) == 1:
        return [convert(*pictures[0])]
    tile_sets = [0 if asset.share_tiles else n for n, asset in enumerate(job.assets)]
    return convert_together(pictures, tile_sets)


def _named(asset: Asset, graphics: "Graphics", owner: Asset) -> Converted:
    from cartsmith.assets.picture_structs import structs_of
    from cartsmith.gfx.symbols import describe

    shares = asset is not owner
    data = describe(
        graphics,
        asset.name,
        asset.file,
        bank=asset.bank,
        tiles_of=owner.name if asset.share_tiles else None,
        palettes_of=owner.name if shares else None,
    )
    if asset.options.structs:
        data.structs.extend(structs_of(asset, data, owner if asset.share_tiles else asset))
    return Converted(
        replace(data, includes=[owner.header_seen_from(asset)] if shares else []),
        tiles=0 if asset.share_tiles else graphics.tile_count,
        palettes=0 if shares else len(graphics.palettes),
        warnings=graphics.warnings,
    )


KINDS = tuple(map(_Picture, get_args(options.Kind)))
