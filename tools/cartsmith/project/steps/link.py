"""Works out what the link takes. `code/link.py` makes its step."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cartsmith.engine.step import Step
from cartsmith.project.cart.sources import Source
from cartsmith.project.code import COMPILE, LINK
from cartsmith.project.code.compile import object_of
from cartsmith.project.code.link import link_step
from cartsmith.project.code.link_record import record_file
from cartsmith.project.code.settings import Command, LinkSettings, ObjectFile
from cartsmith.project.generate.link_command import LinkCommandRunner
from cartsmith.project.plan import Plan
from cartsmith.project.steps import COMPILE_COMMANDS, SCHEMAS, Provider, generators
from cartsmith.project.steps.bank_room import check_bank_room


def _steps(plan: Plan) -> Iterator[Step]:
    cart, toolchain = plan.cart, plan.toolchain
    files = {
        each: each.path if each.is_prebuilt else object_of(plan.code, plan.files.shown(each.path))
        for each in dict.fromkeys([*cart.sources, *plan.sources])
    }
    always = [source for source in files if not source.in_library]
    check_bank_room(plan, {source.path for source in always})
    objects = [_object(plan, each, files[each]) for each in always]
    outputs = [
        *plan.roms,
        *toolchain.link_outputs(plan.roms),
        *map(record_file, plan.roms),
        *(each.measured_file for each in objects if each.measures),
    ]
    linking = LinkSettings(
        roms=plan.roms,
        outputs=list(dict.fromkeys(outputs)),
        objects=objects,
        own_flags=list(dict.fromkeys(flag for source in plan.sources for flag in source.flags)),
        libraries=[file for source, file in files.items() if source.in_library],
        reserve=cart.reserve,
        pad=cart.pad,
        before_header=[_located(plan, command) for command in cart.before_header],
        finish=[_located(plan, command) for command in cart.finish],
        run=LinkCommandRunner(cart.file, cart.root, plan.build_dir, cart.toolchain),
        variant=plan.variant,
        runs_on_dmg=plan.runs_on_dmg,
        assets={each.source(plan.generated): each.name for job in plan.jobs for each in job.assets},
        asset_summaries=[job.summary(plan.generated) for job in plan.jobs],
    )
    commands = [*linking.before_header, *linking.finish]
    commands += (words for each in objects for _, words in each.measures)
    named = cache(
        lambda: {*toolchain.link_inputs(linking), *(cart.root / w for c in commands for w in c)}
    )
    after = [*generators(plan), COMPILE, COMPILE_COMMANDS, SCHEMAS]
    yield link_step(plan.code, linking, after, may_read=lambda file: file in named())


def _object(plan: Plan, source: Source, file: Path) -> ObjectFile:
    measures = tuple((name, _located(plan, command)) for name, command in source.measures)
    name = "" if source.is_prebuilt else plan.files.relative(source.path)
    return ObjectFile(file, name, source.flags, measures)


def _located(plan: Plan, command: Command) -> Command:
    """Users always write build/generated, even when a build has another folder."""
    files = plan.files
    return tuple(
        files.relative(files.path(w)) if files.path(w) in files.outputs else w for w in command
    )


PROVIDER = Provider(LINK, "link the ROMs, then write and check their headers", _steps)
