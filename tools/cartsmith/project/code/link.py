"""The step that makes the ROMs."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.code import LINK
from cartsmith.project.code.link_commands import LinkCommands
from cartsmith.project.code.settings import CodeSettings, LinkSettings
from cartsmith.project.code.toolchains import toolchain_of


def link_step(
    code: CodeSettings,
    linking: LinkSettings,
    after: Sequence[str] = (),
    may_read: Callable[[Path], bool] | None = None,
) -> Step:
    toolchain, objects = toolchain_of(code), [each.file for each in linking.objects]
    return Step(
        LINK,
        "",
        [*objects, *linking.libraries, *linking.asset_summaries],
        linking.outputs,
        lambda: {
            "the toolchain": toolchain.identity(),
            "the headers": (linking.roms, linking.pad),
            "the flags": (code.flags, linking.own_flags, linking.libraries),
            "the reserved room": linking.reserve,
            "the silenced warnings": code.silence,
            "the game's commands": (linking.before_header, linking.finish),
            "how its sources are compiled": (
                code.include,
                code.defines,
                [(each.flags, each.measures) for each in linking.objects],
            ),
        },
        partial(_link, code, linking),
        after=after,
        may_read=may_read,
        version=linking.variant,
        remake=partial(link_step, code, linking),
        prepare=partial(toolchain.prepare_to_link, linking),
    )


def _link(code: CodeSettings, linking: LinkSettings) -> Outcome:
    # These are not imported before the compiler has been started.
    from cartsmith.assets.usage import disagreements, read_usage
    from cartsmith.project.code.save_layout import check_saves
    from cartsmith.project.code.usage_line import usage_line

    toolchain, commands = toolchain_of(code), LinkCommands(code, linking)
    linked = toolchain.link(linking, commands)
    linked.record.write(next(iter(linking.roms)))
    moved, saves = check_saves(linking.roms, linked.sram_layout, code.silence)
    assets = [usage for summary in linking.asset_summaries for usage in read_usage(summary)]
    summary = f"{toolchain}\n{usage_line(linked.usage, assets, dmg=linking.runs_on_dmg)}"
    return Outcome(
        [*linked.read, *commands.read, *saves],
        warnings=[*linked.warnings, *moved, *disagreements(assets)],
        printed=commands.printed,
        summary=summary,
        may_read_more=commands.may_read_more,
    )
