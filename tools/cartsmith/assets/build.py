"""Runs an asset job, and tells the build what came of it.

The converter is imported only when a job runs, so that a build with nothing to do loads no Pillow.
"""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.assets.job import AssetJob
from cartsmith.base.atomic import write_if_changed
from cartsmith.base.errors import CartsmithError, Problem

if TYPE_CHECKING:
    from cartsmith.gfx.graphics import Graphics


@dataclass(frozen=True)
class AssetUsage:
    """What an asset stores. Shared tiles and palettes count for their owner alone."""

    name: str
    kind: str
    tiles: int
    palettes: int
    rom_bytes: int


@dataclass(frozen=True)
class AssetPictures:
    """PNG files: the stored tiles and palettes, and the picture on each screen."""

    name: str
    tiles: bytes
    palettes: bytes
    cgb: bytes
    dmg: bytes


def build_asset(job: AssetJob, folder: Path, *, dmg: bool) -> tuple[Problem, ...]:
    """Writes `job.outputs(folder)` and returns the warnings. `dmg`: the ROM also runs on a DMG.

    When tiles do not fit, it writes only `NAME.errors.png`, with those tiles outlined.
    """
    from cartsmith.codegen import source
    from cartsmith.gfx.picture_errors import PictureError
    from cartsmith.gfx.symbols import describe

    outlined = folder / f"{job.name}.errors.png"
    outlined.unlink(missing_ok=True)
    try:
        converted = _convert(job, dmg)
    except PictureError as error:
        write_if_changed(outlined, error.outlined())
        raise CartsmithError([*error.problems, Problem("shows those tiles", outlined)]) from None

    files: dict[Path, str] = {}
    usage = []
    for asset, graphics in zip(job.assets, converted, strict=True):
        owner = None if asset.name == job.name else job.name
        made = describe(
            graphics,
            asset.name,
            asset.file,
            bank=asset.bank,
            tiles_of=owner if asset.share_tiles else None,
            palettes_of=owner,
        )
        files[folder / f"{asset.name}.h"] = source.header(made)
        files[folder / f"{asset.name}.s"] = source.assembly(made)
        tiles = 0 if asset.share_tiles else graphics.tile_count
        palettes = 0 if owner else len(graphics.palettes)
        usage.append(
            AssetUsage(asset.name, str(asset.options.kind), tiles, palettes, made.rom_bytes)
        )
    files[job.summary(folder)] = json.dumps([asdict(each) for each in usage], indent=1) + "\n"
    for path, text in files.items():
        write_if_changed(path, text)
    return tuple(warning for graphics in converted for warning in graphics.warnings)


def read_usage(job: AssetJob, folder: Path) -> tuple[AssetUsage, ...]:
    """The counts that `build_asset` left in `folder`."""
    summary = job.summary(folder)
    try:
        return tuple(AssetUsage(**each) for each in json.loads(summary.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        hint = "delete it and build again"
        raise CartsmithError("missing or damaged", file=summary, hint=hint) from error


def draw_assets(job: AssetJob, *, dmg: bool) -> tuple[AssetPictures, ...]:
    from cartsmith.gfx.drawing import preview, render_palettes, render_tiles
    from cartsmith.gfx.png import png_bytes

    return tuple(
        AssetPictures(
            asset.name,
            png_bytes(render_tiles(graphics)),
            png_bytes(render_palettes(graphics)),
            png_bytes(preview(graphics, "cgb")),
            png_bytes(preview(graphics, "dmg")),
        )
        for asset, graphics in zip(job.assets, _convert(job, dmg), strict=True)
    )


def _convert(job: AssetJob, dmg: bool) -> list["Graphics"]:
    from cartsmith.gfx.pipeline import convert, convert_together
    from cartsmith.gfx.png import load_picture

    pictures = [(load_picture(a.file), replace(a.options, dmg=dmg)) for a in job.assets]
    if len(pictures) == 1:
        return [convert(*pictures[0])]
    tile_sets = [0 if asset.share_tiles else n for n, asset in enumerate(job.assets)]
    return convert_together(pictures, tile_sets)
