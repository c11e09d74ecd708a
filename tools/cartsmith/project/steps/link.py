"""The step that makes the ROMs."""

from collections.abc import Iterator
from functools import cache

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.plan import Plan
from cartsmith.project.steps import COMPILE, COMPILE_COMMANDS, LINK, SCHEMAS, Provider, generators
from cartsmith.project.steps.bank_room import check_bank_room
from cartsmith.project.steps.compile import object_of
from cartsmith.project.steps.usage_line import usage_line
from cartsmith.toolchain.link.libraries import linker_flags
from cartsmith.toolchain.link.linker import link, link_outputs
from cartsmith.toolchain.programs.flags import library_flags


def _steps(plan: Plan) -> Iterator[Step]:
    files = {source: object_of(plan, source) for source in plan.sources}
    files |= {source: source.path for source in plan.cart.sources if source.is_prebuilt}
    always = [source for source in files if not source.in_library]
    check_bank_room(plan, {source.path for source in always})
    objects = [files[source] for source in always if not source.is_prebuilt]
    prebuilt = [files[source] for source in always if source.is_prebuilt]
    # The linker takes an object for a library of one module.
    modules = [f"-Wl-l{file}" for source, file in files.items() if source.in_library]
    # Makefiles often pass every flag to every source.
    own = dict.fromkeys(flag for source in plan.sources for flag in library_flags(source.flags))
    flags = (*modules, *plan.flags, *own)
    summaries = [job.summary(plan.generated) for job in plan.jobs]

    def link_roms() -> Outcome:
        linked = link(
            plan.compiler,
            objects,
            plan.roms,
            flags=flags,
            debug=plan.is_debug,
            prebuilt=prebuilt,
            root=plan.cart.root,
            reserve=plan.cart.reserve,
            silence=plan.cart.silence,
            assets={
                asset.source(plan.generated): asset.name
                for job in plan.jobs
                for asset in job.assets
            },
        )
        usage = usage_line(linked.usage, plan.asset_usage(), dmg=plan.runs_on_dmg)
        summary = f"{plan.compiler}\n{usage}"
        return Outcome(linked.dependencies, warnings=linked.warnings, summary=summary)

    named = cache(lambda: linker_flags(flags, plan.cart.root).paths)

    yield Step(
        LINK,
        "",
        [*files.values(), *summaries],
        list(dict.fromkeys([*plan.roms, *link_outputs(plan.roms, plan.is_debug)])),
        lambda: {
            "the toolchain": plan.compiler.identity,
            "the headers": plan.roms,
            "the flags": flags,
            "the reserved room": plan.cart.reserve,
            "the silenced warnings": plan.cart.silence,
        },
        link_roms,
        after=[*generators(plan), COMPILE, COMPILE_COMMANDS, SCHEMAS],
        may_read=lambda file: file in named(),
        version=plan.variant,
    )


PROVIDER = Provider(LINK, "link the ROMs, then write and check their headers", _steps)
