"""The step that makes the ROMs."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cartsmith.assets.usage import read_usage
from cartsmith.engine.step import Outcome, Step
from cartsmith.project.code import LINK
from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.code.usage_line import usage_line
from cartsmith.rom import Header, Target


class LinkSettings(NamedTuple):
    """`libraries` are the objects that `flags` name, which are linked only if they are used."""

    roms: Mapping[Path, Header]
    outputs: Sequence[Path]
    objects: Sequence[Path]
    prebuilt: Sequence[Path]
    libraries: Sequence[Path]
    flags: tuple[str, ...]
    reserve: Mapping[int, int]
    variant: str
    # The name of the asset in each generated source, and the files that say how much they store.
    assets: Mapping[Path, str]
    asset_summaries: Sequence[Path]


def link_step(
    code: CodeSettings,
    game: LinkSettings,
    after: Sequence[str] = (),
    may_read: Callable[[Path], bool] | None = None,
) -> Step:
    return Step(
        LINK,
        "",
        [*game.objects, *game.prebuilt, *game.libraries, *game.asset_summaries],
        game.outputs,
        lambda: {
            "the toolchain": code.compiler.identity,
            "the headers": game.roms,
            "the flags": game.flags,
            "the reserved room": game.reserve,
            "the silenced warnings": code.silence,
        },
        partial(_link, code, game),
        after=after,
        may_read=may_read,
        version=game.variant,
        remake=partial(link_step, code, game),
        prepare=partial(_prepare, game),
    )


def _prepare(game: LinkSettings) -> None:
    from cartsmith.toolchain.link.linker import prepare_to_link

    prepare_to_link(game.objects)


def _link(code: CodeSettings, game: LinkSettings) -> Outcome:
    from cartsmith.toolchain.link.linker import link  # Not before the compiler has been started.

    linked = link(
        code.compiler,
        game.objects,
        game.roms,
        flags=game.flags,
        debug=code.is_debug,
        prebuilt=game.prebuilt,
        root=code.root,
        reserve=game.reserve,
        silence=code.silence,
        assets=game.assets,
        cache=code.cache,
    )
    assets = [usage for summary in game.asset_summaries for usage in read_usage(summary)]
    dmg = any(header.target != Target.CGB for header in game.roms.values())
    summary = f"{code.compiler}\n{usage_line(linked.usage, assets, dmg=dmg)}"
    return Outcome(linked.dependencies, warnings=linked.warnings, summary=summary)
