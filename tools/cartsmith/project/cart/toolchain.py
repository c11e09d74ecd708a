"""Reads `toolchain`. Without it, a game that is all RGBDS and starts itself gets RGBDS."""

from collections.abc import Sequence
from pathlib import Path

from cartsmith.base.text.yamlfile import shown
from cartsmith.project.cart.sources import SourceList
from cartsmith.project.cart.values import Layers, last
from cartsmith.project.files.future import ProjectFiles
from cartsmith.toolchain.install.choice import ANY, Choice, parse_choice
from cartsmith.toolchain.programs.installation import GBDK, RGBDS, SDCC

_ONLY_FOR_C = ["reserve"], "games with C"
_ONLY_FOR_RGBDS = ["pad", "before_header"], f"`toolchain: {RGBDS}`"
_HINT = f"use {GBDK}, {SDCC} or {RGBDS}, or fix GBDK's version, as in `{GBDK} 4.5.0`"


def read_toolchain(
    layers: Layers, listed: SourceList, include: Sequence[Path], files: ProjectFiles
) -> Choice:
    node = last(layers, "toolchain")
    if not node.present:
        choice = Choice(RGBDS) if _starts_itself(listed, include, files) else ANY
    elif node.text().strip().lower() == RGBDS:
        choice = Choice(RGBDS)
    elif (parsed := parse_choice(node.text())) is None:
        if node.ok:
            node.problem(f"there is no toolchain {shown(node.text())}", _HINT)
        return ANY
    else:
        choice = parsed
    keys, user = _ONLY_FOR_C if choice.name == RGBDS else _ONLY_FOR_RGBDS
    for key in (each for each in keys if last(layers, each).present):
        last(layers, key).problem(f"'{key}' is only for {user}", "leave it out, or set `toolchain`")
    return choice


def _starts_itself(listed: SourceList, include: Sequence[Path], files: ProjectFiles) -> bool:
    if (sources := listed.assembly_alone()) is None:
        return False
    from cartsmith.toolchain.rgbds.entry_point import find_entry_point

    written = [file for file in sources if not files.will_be_made(file)]
    is_found, evidence = find_entry_point(written, [files.root, *include])
    for file in evidence:
        files.will_read(file)
    return is_found
