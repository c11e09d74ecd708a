"""Works out what the link takes. `code/link.py` makes its step."""

from collections.abc import Iterator
from functools import cache

from cartsmith.engine.step import Step
from cartsmith.project.code import COMPILE, LINK
from cartsmith.project.code.compile import object_of
from cartsmith.project.code.link import LinkSettings, link_step
from cartsmith.project.code.link_record import record_file
from cartsmith.project.plan import Plan
from cartsmith.project.steps import COMPILE_COMMANDS, SCHEMAS, Provider, generators
from cartsmith.project.steps.bank_room import check_bank_room
from cartsmith.toolchain.link.libraries import linker_flags
from cartsmith.toolchain.link.linker import link_outputs
from cartsmith.toolchain.programs.flags import library_flags


def _steps(plan: Plan) -> Iterator[Step]:
    files = {each: object_of(plan.code, plan.files.shown(each.path)) for each in plan.sources}
    files |= {source: source.path for source in plan.cart.sources if source.is_prebuilt}
    always = [source for source in files if not source.in_library]
    check_bank_room(plan, {source.path for source in always})
    libraries = [file for source, file in files.items() if source.in_library]
    # Makefiles often pass every flag to every source.
    own = dict.fromkeys(flag for source in plan.sources for flag in library_flags(source.flags))
    # The linker takes an object for a library of one module.
    flags = (*(f"-Wl-l{file}" for file in libraries), *plan.code.flags, *own)
    compiled = [source for source in always if not source.is_prebuilt]
    outputs = [
        *plan.roms,
        *link_outputs(plan.roms, plan.code.is_debug),
        *map(record_file, plan.roms),
    ]
    linking = LinkSettings(
        roms=plan.roms,
        outputs=list(dict.fromkeys(outputs)),
        objects=[files[source] for source in compiled],
        own_flags=[source.flags for source in compiled],
        prebuilt=[files[source] for source in always if source.is_prebuilt],
        libraries=libraries,
        flags=flags,
        reserve=plan.cart.reserve,
        variant=plan.variant,
        runs_on_dmg=plan.runs_on_dmg,
        assets={each.source(plan.generated): each.name for job in plan.jobs for each in job.assets},
        asset_summaries=[job.summary(plan.generated) for job in plan.jobs],
    )
    named = cache(lambda: linker_flags(flags, plan.cart.root).paths)
    after = [*generators(plan), COMPILE, COMPILE_COMMANDS, SCHEMAS]
    yield link_step(plan.code, linking, after, may_read=lambda file: file in named())


PROVIDER = Provider(LINK, "link the ROMs, then write and check their headers", _steps)
