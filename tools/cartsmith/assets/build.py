"""Runs an asset job of any kind, and tells the build what came of it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from cartsmith.assets.job import AssetJob
from cartsmith.assets.kind import Converted, IllustratedError, Portrait, Targets, kind_of
from cartsmith.base.atomic import write_if_changed
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen import source


@dataclass(frozen=True)
class AssetUsage:
    """What an asset stores. Shared tiles and palettes count for their owner alone."""

    name: str
    kind: str
    tiles: int
    palettes: int
    rom_bytes: int


def write_asset(job: AssetJob, folder: Path, *, dmg: bool, cgb: bool = True) -> list[Converted]:
    """Writes `job.outputs(folder)`. `dmg` and `cgb` say which consoles the game is for.

    After an error that has a picture, it writes only `job.error_picture(folder)`.
    """
    picture = job.error_picture(folder)
    picture.unlink(missing_ok=True)
    try:
        converted = kind_of(job).convert(job, Targets(dmg, cgb))
    except IllustratedError as error:
        write_if_changed(picture, error.figure.png)
        pointer = Problem(f"shows {error.figure.caption}", picture)
        raise CartsmithError([*error.problems, pointer]) from None

    for asset, made in zip(job.assets, converted, strict=True):
        made.data.check_fits_bank(asset.file, kind_of(job).split_hint)
    usage = []
    for asset, made in zip(job.assets, converted, strict=True):
        write_if_changed(asset.output(folder, ".h"), source.header(made.data))
        write_source = source.c_source if asset.is_c else source.assembly
        write_if_changed(asset.source(folder), write_source(made.data))
        counts = AssetUsage(asset.name, asset.kind, made.tiles, made.palettes, made.data.rom_bytes)
        usage.append(asdict(counts))
    write_if_changed(job.summary(folder), json.dumps(usage, indent=1) + "\n")
    return converted


def build_asset(job: AssetJob, folder: Path, *, dmg: bool, cgb: bool = True) -> tuple[Problem, ...]:
    """As `write_asset`, but returns only the warnings."""
    converted = write_asset(job, folder, dmg=dmg, cgb=cgb)
    return tuple(warning for made in converted for warning in made.warnings)


def read_usage(job: AssetJob, folder: Path) -> tuple[AssetUsage, ...]:
    """The counts that `build_asset` left in `folder`."""
    summary = job.summary(folder)
    try:
        return tuple(AssetUsage(**each) for each in json.loads(summary.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        hint = "delete it and build again"
        raise CartsmithError("missing or damaged", file=summary, hint=hint) from error


def portray_assets(job: AssetJob, *, dmg: bool, cgb: bool = True) -> list[Portrait]:
    return kind_of(job).portray(job, Targets(dmg, cgb))
