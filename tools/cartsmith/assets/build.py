"""Runs an asset job of any kind, and tells the build what came of it."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from cartsmith.assets.banks import apart_from_owner, joining_the_owner
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import (
    Converted,
    FurtherFiles,
    IllustratedError,
    Portrait,
    Targets,
    kind_of,
    kinds,
)
from cartsmith.assets.languages import LANGUAGES
from cartsmith.assets.usage import AssetUsage
from cartsmith.base.errors import CartsmithError, Problem, suspecting
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import NamedData
from cartsmith.toolchain.compile.object_cache import Cache


def write_asset(
    job: AssetJob,
    folder: Path,
    *,
    dmg: bool,
    cgb: bool = True,
    sgb: bool = True,
    cache: Cache | None = None,
) -> list[Converted]:
    """Writes `job.outputs(folder)`. `dmg`, `cgb` and `sgb` say which consoles the game is for.

    After an error that has a picture, it writes only `job.error_picture(folder)`.
    """
    picture = job.error_picture(folder)
    picture.unlink(missing_ok=True)
    try:
        converted = kind_of(job).convert(job, Targets(dmg, cgb, sgb))
    except IllustratedError as error:
        write_if_changed(picture, error.figure.png)
        pointer = Problem(f"shows {error.figure.caption}", picture)
        with suspecting(error.suspects):
            raise CartsmithError([*error.problems, pointer]) from None

    found = [warning for made in converted for warning in made.warnings]
    with (
        suspecting(file for made in converted for file in made.read),
        keeping_warnings(lambda: found),
    ):
        converted = [_finished(*each, cache) for each in zip(job.assets, converted, strict=True)]
    joining = joining_the_owner(job.assets, [made.data.rom_bytes for made in converted])
    sources: dict[str, list[NamedData]] = {asset.name: [] for asset in job.assets}
    usage = []
    for asset, made in zip(job.assets, converted, strict=True):
        sources[job.name if asset in joining else asset.name].append(made.data)
        counts = made.tiles, made.palettes, made.data.rom_bytes, made.saved_bytes, made.compression
        trait = None if asset.silence else kinds()[asset.kind].trait(asset, made.data)
        usage.append(AssetUsage(asset.name, asset.kind, *counts, trait or ())._asdict())
    for asset, made in zip(job.assets, converted, strict=True):
        header, *other_spellings = asset.headers(folder)
        language = LANGUAGES[asset.language]
        write_if_changed(header, language.header(made.data))
        for other in other_spellings:
            write_if_changed(other, language.forwarding_header(made.data, asset.folder))
        structs = asset.is_c and language.structs
        text = structs(made.data) if structs else language.source(*sources[asset.name])
        write_if_changed(asset.source(folder), text)
    write_if_changed(job.summary(folder), json.dumps(usage, indent=1) + "\n")
    return [
        _with_warnings(asset, made, apart_from_owner(asset, job.assets[0], joining))
        for asset, made in zip(job.assets, converted, strict=True)
    ]


def _finished(asset: Asset, made: Converted, cache: Cache | None) -> Converted:
    if asset.compress:
        from cartsmith.assets.compress import compressed

        made = compressed(asset, made, cache)
    with keeping_warnings(lambda: made.warnings):
        made.data.check_fits_bank(asset.file, kinds()[asset.kind].split_hint)
    return made


def _with_warnings(asset: Asset, made: Converted, more: Sequence[Problem]) -> Converted:
    return made._replace(warnings=() if asset.silence else (*made.warnings, *more))


def further_files(job: AssetJob, will_be_made: Callable[[Path], bool]) -> list[FurtherFiles]:
    return [kinds()[asset.kind].further_files(asset, will_be_made) for asset in job.assets]


def portray_assets(job: AssetJob, *, dmg: bool, cgb: bool = True) -> list[Portrait]:
    return kind_of(job).portray(job, Targets(dmg, cgb))
