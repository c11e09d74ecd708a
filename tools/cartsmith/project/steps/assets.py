"""A step for each job of assets.yaml."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from cartsmith.assets.build import further_files, write_asset
from cartsmith.assets.ids import Ids
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import kinds
from cartsmith.assets.languages import RGBASM
from cartsmith.assets.links import read_ids
from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.engine.step import Outcome, Step
from cartsmith.gfx.read.named_files import beside
from cartsmith.project.files.layout import GENERATED_NAME
from cartsmith.project.plan import Plan
from cartsmith.project.steps import ASSET, TIDY, Provider


def _steps(plan: Plan) -> Iterator[Step]:
    _check_namesakes(plan)
    converted = {file for job in plan.jobs for file in job.outputs(plan.generated)}
    locate, stored_ids = partial(_locate, plan), partial(_stored_ids, plan)
    linked = {each.name: each for job in plan.jobs for each in job.linked}
    with_ids = {name: each for name, each in linked.items() if kinds()[each.kind].has_ids}
    for asset in with_ids.values():
        yield _ids_step(plan, asset)
    for job in plan.jobs:
        assets = (replace(asset, locate=locate, read_ids=stored_ids) for asset in job.assets)
        yield _step(plan, AssetJob(tuple(assets)), converted, with_ids)


def _ids_step(plan: Plan, asset: Asset) -> Step:
    """With the ids in a file of their own, entries can refer to each other in a circle, and a
    changed line of dialogue converts no map.
    """
    file = asset.ids_file(plan.generated)

    def write() -> Outcome:
        write_if_changed(file, json.dumps(read_ids(asset).names, indent=0) + "\n")
        return Outcome()

    return Step(
        ASSET,
        f"{asset.name}.ids",
        asset.files,
        [file],
        lambda: {"its entry in assets.yaml": asset},
        write,
        after=[TIDY],
        place=(plan.cart.assets or plan.cart.file, asset.line),
    )


def _stored_ids(plan: Plan, asset: Asset) -> Ids:
    return Ids(asset.name, json.loads(asset.ids_file(plan.generated).read_bytes()))


def _check_namesakes(plan: Plan) -> None:
    """rgbasm finds a generated file first, which would hide the game's own of that name."""
    folders = {
        plan.cart.root,
        *plan.cart.include,
        *(each.path.parent for each in plan.cart.sources),
    }
    for asset in (each for job in plan.jobs for each in job.assets if each.language == RGBASM):
        name = asset.headers(plan.generated)[0].relative_to(plan.generated)
        for file in (folder / name for folder in folders):
            if not file.is_relative_to(plan.generated) and plan.files.exists(file):
                cause = f"the {name.as_posix()} that this makes would hide {plan.files.shown(file)}"
                hint = "rename the entry; the file's own name goes in 'file'"
                raise CartsmithError(cause, file=plan.cart.assets, line=asset.line, hint=hint)


def _locate(plan: Plan, folder: Path, name: str) -> Path:
    """Files are named as if the generated ones were in build/generated, wherever they are."""
    if folder.is_relative_to(plan.generated):
        folder = plan.cart.root / GENERATED_NAME / folder.relative_to(plan.generated)
    return plan.files.path(str(beside(folder, name)))


def _step(
    plan: Plan, job: AssetJob, converted: Collection[Path], with_ids: Collection[str]
) -> Step:
    """`converted` are the outputs of all the assets, none of which reads another's."""
    # It waits for its own ids too, so that a mistake in them is reported once.
    inputs = [
        file
        for each in (*job.assets, *job.linked)
        for file in ([each.ids_file(plan.generated)] if each.name in with_ids else each.files)
    ]
    sgb = any(header.sgb or header.leaves_to_source("sgb") for header in plan.cart.headers)

    @cache
    def further() -> tuple[set[Path], set[str]]:
        found = further_files(job, plan.generated_files.__contains__)
        files = {file for each in found for file in each.named}
        # A task's target may be the folder that a file is in.
        places = {place for file in files for place in (file, *file.parents)}
        return places, {suffix for each in found for suffix in each.suffixes}

    def may_read(file: Path) -> bool:
        places, suffixes = further()
        return file not in converted and (file in places or file.suffix.lower() in suffixes)

    def convert() -> Outcome:
        converted = write_asset(
            job,
            plan.generated,
            dmg=plan.runs_on_dmg,
            cgb=plan.has_color,
            sgb=sgb,
            cache=plan.code.cache,
        )
        return Outcome(
            read=[file for each in converted for file in each.read],
            warnings=[warning for each in converted for warning in each.warnings],
        )

    return Step(
        ASSET,
        job.name,
        [*dict.fromkeys((*job.inputs, *inputs))],
        job.outputs(plan.generated),
        lambda: {
            "its entry in assets.yaml": job,
            "the targets": (plan.runs_on_dmg, plan.has_color, sgb),
        },
        convert,
        after=[TIDY],
        may_read=may_read,
        byproducts=[job.error_picture(plan.generated)],
        place=(plan.cart.assets or plan.cart.file, job.assets[0].line),
    )


PROVIDER = Provider(ASSET, "convert the assets", _steps)
