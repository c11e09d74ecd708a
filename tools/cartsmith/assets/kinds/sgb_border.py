"""`kind: sgb_border`: the picture that a Super Game Boy shows around the game."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import (
    COMPRESS,
    Converted,
    Figure,
    IllustratedError,
    Kind,
    Portrait,
    Targets,
)
from cartsmith.assets.kinds.picture import PictureKind
from cartsmith.assets.kinds.picture.keys import read_transparent
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node
from cartsmith.base.text.yamlkeys import Keys
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.codegen.names import c_prefix

if TYPE_CHECKING:
    from cartsmith.gfx.model.picture import Picture
    from cartsmith.gfx.sgb.border import Border

_KEYS: Keys = {"transparent": PictureKind.keys["transparent"], "compress": COMPRESS}
# As <cartsmith/sgb.h> defines it.
_BORDER = Record(
    "cs_sgb_border_t",
    (
        ("void*", "unpack"),
        ("uint8_t*", "tiles"),
        ("uint16_t", "tile_bytes"),
        ("uint8_t*", "map"),
        ("uint16_t*", "palettes"),
        ("uint8_t", "palette_bytes"),
    ),
)


@dataclass(frozen=True)
class _Options:
    kind: str
    transparent: int | None


class _SgbBorder(Kind):
    name = "sgb_border"
    keys = _KEYS
    suffixes = PictureKind.suffixes
    noun = "picture"

    def name_in_c(self, typed: str) -> str:
        return c_prefix(typed)

    def read_options(self, fields: dict[str, Node]) -> _Options:
        return _Options(self.name, read_transparent(fields["transparent"]))

    def convert(self, job: AssetJob, targets: Targets) -> list[Converted]:
        return [_convert(asset, targets) for asset in job.assets]

    def portray(self, job: AssetJob, targets: Targets) -> list[Portrait]:
        return list(map(_portray, job.assets))


def _load(asset: Asset) -> tuple["Picture", "Border"]:
    from cartsmith.gfx.diagnose.picture_errors import PictureError
    from cartsmith.gfx.read.loading import load_picture
    from cartsmith.gfx.sgb.border import convert_border

    picture = load_picture(asset.file)
    try:
        with keeping_warnings(lambda: picture.warnings):
            return picture, convert_border(picture, asset.options.transparent)
    except PictureError as error:
        raise IllustratedError.of(error.problems, "those tiles", error.outlined()) from None


def _convert(asset: Asset, targets: Targets) -> Converted:
    picture, border = _load(asset)
    warnings = [*border.warnings, *_never_shown(asset, targets)]
    # Its tiles and palettes are not counted: they go to the SNES, and take none of the Game Boy's.
    return Converted(_data(asset, border), warnings=warnings, read=picture.read)


def _portray(asset: Asset) -> Portrait:
    from cartsmith.gfx.read.png import png_bytes
    from cartsmith.gfx.sgb.border import MAX_TILES
    from cartsmith.gfx.sgb.palettes import PALETTES

    _, border = _load(asset)
    facts = [
        f"{len(border.tiles)} of a border's {MAX_TILES} tiles",
        f"{len(border.palettes)} of its {PALETTES} palettes",
    ]
    return Portrait(facts, [Figure("on a Super Game Boy", png_bytes(border.render()), 2)])


def _data(asset: Asset, border: "Border") -> NamedData:
    from cartsmith.gfx.model.options import TILE_SIDE
    from cartsmith.gfx.sgb.border import COLUMNS, HEIGHT, PALETTE_SIZE, ROWS, WIDTH

    name, colors, tiles = asset.name, len(border.palettes) * PALETTE_SIZE, border.tile_data
    data = NamedData(name, asset.bank, includes=["<cartsmith/sgb.h>"])
    data.define(
        TILE_ORIGIN=0,
        TILE_W=TILE_SIDE,
        TILE_H=TILE_SIDE,
        WIDTH=WIDTH,
        HEIGHT=HEIGHT,
        TILE_COUNT=len(border.tiles),
        PALETTE_COUNT=len(border.palettes),
        COLORS_PER_PALETTE=PALETTE_SIZE,
        TOTAL_COLORS=colors,
        MAP_ATTRIBUTES=0,
        MAP_ATTRIBUTES_WIDTH=COLUMNS,
        MAP_ATTRIBUTES_HEIGHT=ROWS,
        MAP_ATTRIBUTES_PACKED_WIDTH=COLUMNS,
        MAP_ATTRIBUTES_PACKED_HEIGHT=ROWS,
        map_attributes=f"{name}_map",
    )
    data.arrays.append(Array("palette_color_t", f"{name}_palettes", border.palettes))
    data.add_bytes("tiles", tiles)
    data.add_bytes("map", border.map_data)
    unpack = f"{name}_UNPACK" if asset.compress else 0
    row = unpack, f"{name}_tiles", len(tiles), f"{name}_map", f"{name}_palettes", 2 * colors
    data.arrays.append(Array(_BORDER, f"{name}_sgb", [row], is_single=True, is_for_kit=True))
    return data


def _never_shown(asset: Asset, targets: Targets) -> Iterator[Problem]:
    if not targets.dmg:
        cause = "the game is only for the Game Boy Color, so no Super Game Boy runs it"
        yield Problem.warning(cause, asset.file, hint="add dual or dmg to 'targets' in cart.yaml")
    elif not targets.sgb:
        cause = "a Super Game Boy shows no border unless the cartridge's header asks it to"
        yield Problem.warning(cause, asset.file, hint="add 'sgb: true' to cart.yaml")


KINDS = (_SgbBorder(),)
