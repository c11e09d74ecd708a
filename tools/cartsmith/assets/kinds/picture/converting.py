"""Takes a job's pictures through `gfx`, and through the steps of their kinds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Converted, IllustratedError, Targets
from cartsmith.assets.kinds.picture import Made, picture_kind
from cartsmith.assets.kinds.picture.structs import structs_of
from cartsmith.base.errors import CartsmithError, Problem, Severity, suspecting
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.diagnose.picture_errors import PictureError
from cartsmith.gfx.model import options
from cartsmith.gfx.model.motion import STAND_STILL
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.pipeline import convert, convert_together
from cartsmith.gfx.write.symbols import describe


def convert_job(job: AssetJob, targets: Targets) -> tuple[list[Made], list[Converted]]:
    """Tile animations that no entry asked for give way, where they would stop the build."""
    still = AssetJob(tuple(picture_kind(asset).standing_still(asset) for asset in job.assets))
    if still == job:
        return _converted(job, targets)
    try:
        made, converted = _converted(job, targets)
    except CartsmithError as error:
        made, converted = _converted(still, targets)
        at = next(n for n, asset in enumerate(job.assets) if asset != still.assets[n])
        converted[at] = _with_reason(converted[at], error)
    return made, converted


def _with_reason(still: Converted, error: CartsmithError) -> Converted:
    errors = [each for each in error.problems if each.severity is Severity.ERROR]
    place = next((each for each in errors if each.at), errors[0])
    cause = f"tile animations are left out: {errors[0].cause}"
    hint = f"`animated: true` makes this an error that says more; {STAND_STILL}, with no warning"
    warning = Problem.warning(cause, place.file, place.line, place.at, hint)
    return still._replace(warnings=[*still.warnings, warning], read=[*still.read, *error.suspects])


def _converted(job: AssetJob, targets: Targets) -> tuple[list[Made], list[Converted]]:
    loaded = _load(job)
    pictures = [picture for own in loaded for picture in own]
    with suspecting(file for picture in pictures for file in picture.read):
        try:
            with keeping_warnings(lambda: (w for each in pictures for w in each.warnings)):
                made = _make(job, targets, loaded)
        except PictureError as error:
            raise IllustratedError.of(error.problems, "those tiles", error.outlined()) from None
        so_far = [warning for each in made for warning in picture_kind(each.asset).warnings(each)]
        converted = []
        with keeping_warnings(lambda: so_far):
            for each in made:
                converted.append(_named(each))
                so_far += converted[-1].warnings
        return made, converted


def _load(job: AssetJob) -> list[Sequence[Picture]]:
    """Each asset's pictures."""
    loaded: list[Sequence[Picture]] = []
    with keeping_warnings(lambda: (w for own in loaded for each in own for w in each.warnings)):
        for asset in job.assets:
            loaded.append(picture_kind(asset).load_all(asset))
        for kind in dict.fromkeys(map(picture_kind, job.assets)):
            kind.relate(job.assets, loaded)
    return loaded


def _make(job: AssetJob, targets: Targets, loaded: Sequence[Sequence[Picture]]) -> list[Made]:
    pictures: list[tuple[Picture, options.Options]] = []
    tile_sets: list[int] = []
    for number, (asset, own) in enumerate(zip(job.assets, loaded, strict=True)):
        pictures += zip(own, repeat(_options(asset, targets)))
        tile_sets += [0 if asset.share_tiles else number] * len(own)
    is_alone = len(pictures) == 1
    converted = iter([convert(*pictures[0])] if is_alone else convert_together(pictures, tile_sets))
    made = []
    for asset, own in zip(job.assets, loaded, strict=True):
        first, *others = (Made(asset, picture, next(converted), job.assets[0]) for picture in own)
        made.append(first._replace(others=others))
    return made


def _options(asset: Asset, targets: Targets) -> options.Options:
    own: options.Options = replace(asset.options, kind=picture_kind(asset).converted_as)
    if file := picture_kind(asset).palette_file(asset):
        from cartsmith.gfx.palettes.palette_spec import read_palettes

        own = replace(own, palettes=read_palettes(file, own))
    return replace(own, dmg=targets.dmg, cgb=targets.cgb or own.cgb)


def _named(made: Made) -> Converted:
    asset, graphics, owner = made.asset, made.graphics, made.owner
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
    warnings = [*picture_kind(asset).warnings(made), *picture_kind(asset).add_to(data, made)]
    if asset.options.structs:
        data.structs.extend(structs_of(asset, data, owner if asset.share_tiles else asset))
    return Converted(
        data,
        tiles=0 if asset.share_tiles else graphics.tile_count,
        palettes=0 if shares else len(graphics.palettes),
        warnings=warnings,
        read=[*dict.fromkeys(f for each in (made, *made.others) for f in each.picture.read)],
    )
