"""The step that makes the ROMs."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cartsmith.engine.step import Outcome, Step
from cartsmith.project.code import LINK
from cartsmith.project.code.settings import CodeSettings
from cartsmith.rom import Header
from cartsmith.rom.header import code_checksum
from cartsmith.toolchain.programs.dependencies import relative


class LinkSettings(NamedTuple):
    """`libraries` are the objects that `flags` name, which are linked only if they are used."""

    roms: Mapping[Path, Header]
    outputs: Sequence[Path]
    objects: Sequence[Path]
    # The flags of each object's source.
    own_flags: Sequence[tuple[str, ...]]
    prebuilt: Sequence[Path]
    libraries: Sequence[Path]
    flags: tuple[str, ...]
    reserve: Mapping[int, int]
    variant: str
    runs_on_dmg: bool
    # The name of the asset in each generated source, and the files that say how much they store.
    assets: Mapping[Path, str]
    asset_summaries: Sequence[Path]


def link_step(
    code: CodeSettings,
    linking: LinkSettings,
    after: Sequence[str] = (),
    may_read: Callable[[Path], bool] | None = None,
) -> Step:
    return Step(
        LINK,
        "",
        [*linking.objects, *linking.prebuilt, *linking.libraries, *linking.asset_summaries],
        linking.outputs,
        lambda: {
            "the toolchain": code.compiler.identity,
            "the headers": linking.roms,
            "the flags": linking.flags,
            "the reserved room": linking.reserve,
            "the silenced warnings": code.silence,
            "how its sources are compiled": (
                code.include,
                code.defines,
                code.flags,
                linking.own_flags,
            ),
        },
        partial(_link, code, linking),
        after=after,
        may_read=may_read,
        version=linking.variant,
        remake=partial(link_step, code, linking),
        prepare=partial(_prepare, linking),
    )


def _prepare(linking: LinkSettings) -> None:
    from cartsmith.toolchain.link.linker import prepare_to_link

    prepare_to_link(linking.objects)


def _link(code: CodeSettings, linking: LinkSettings) -> Outcome:
    # These are not imported before the compiler has been started.
    from cartsmith.assets.usage import read_usage
    from cartsmith.project.code.link_record import LinkedObject, LinkRecord
    from cartsmith.project.code.usage_line import usage_line
    from cartsmith.toolchain.link.linker import link

    linked = link(
        code.compiler,
        linking.objects,
        linking.roms,
        flags=linking.flags,
        debug=code.is_debug,
        prebuilt=linking.prebuilt,
        root=code.root,
        reserve=linking.reserve,
        silence=code.silence,
        assets=linking.assets,
        cache=code.cache,
    )
    objects = [
        LinkedObject(relative(file, code.build_dir), flags, [*starts.items()])
        for file, flags, starts in zip(
            linking.objects, linking.own_flags, linked.starts, strict=True
        )
    ]
    record = LinkRecord(code_checksum(linked.image), code.portable, objects)
    record.write(next(iter(linking.roms)))
    assets = [usage for summary in linking.asset_summaries for usage in read_usage(summary)]
    summary = f"{code.compiler}\n{usage_line(linked.usage, assets, dmg=linking.runs_on_dmg)}"
    return Outcome(linked.dependencies, warnings=linked.warnings, summary=summary)
