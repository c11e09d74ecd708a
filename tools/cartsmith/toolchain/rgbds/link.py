"""rgbasm's objects in; the image, the `.sym` and the `.map` that rgblink makes of them out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import Problem, Severity
from cartsmith.base.text.textfile import decode
from cartsmith.rom.check import ENTRY_AT, fatal_faults, header_faults
from cartsmith.rom.header import HEADER_END, LOGO_AT
from cartsmith.rom.own_header import has_room_for_logo
from cartsmith.rom.rgblink import PlacedSection, placed_sections
from cartsmith.toolchain.check_names import LINKER_WARNING, ROM_HEADER
from cartsmith.toolchain.compile.rgbds.messages import in_common_form
from cartsmith.toolchain.compile.rgbds.program import VARIABLES, Rgbds
from cartsmith.toolchain.programs.dependencies import normal, read_input, relative
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.process import decode_name, run, scratch_folder
from cartsmith.toolchain.rgbds.assemble import Places
from cartsmith.toolchain.rgbds.flags import sort_flags, take_values

_SCRIPT_INCLUDE = re.compile(rb'^\s*INCLUDE\s*"([^"]+)"', re.IGNORECASE | re.MULTILINE)
_ENTRY_HINT = 'start with `SECTION "Header", ROM0[$100]`, `jp Start` and `ds $150 - @, 0`'
_NO_ROOM = re.compile(r"Unable to place .*ROM0")
_NO_ROOM_HINT = "ROM0 holds 16 KiB. Move a section to ROMX, or give an asset `bank: auto`"


class LinkedImage(NamedTuple):
    """`image` has no header yet, and may not have a cartridge's size."""

    image: bytes
    symbols: bytes
    map: bytes
    sections: Sequence[PlacedSection]
    warnings: Sequence[Problem]


def link(
    rgbds: Rgbds, places: Places, objects: Sequence[Path], flags: Iterable[str]
) -> LinkedImage:
    root = places.root
    with scratch_folder(root) as (scratch, _):
        image, symbols, map_file = (scratch / f"game.{suffix}" for suffix in ("gb", "sym", "map"))
        outputs: list[str | Path] = ["-o", image, "-n", symbols, "-m", map_file]
        names = [relative(file, root) for file in objects]
        step = run([rgbds.rgblink, *sort_flags(flags).linker, *outputs, *names], root, VARIABLES)
        step = step._replace(output=in_common_form(places.from_root(step.output)))
        said = warnings_of(step, root, None, _explained)
        text = read_input(map_file)
        sections = list(placed_sections(decode(text)))
        return LinkedImage(read_input(image), read_input(symbols), text, sections, said)


def scripts_of(flags: Iterable[str], root: Path) -> list[Path]:
    """The linker script, and those that it includes."""
    names = take_values(sort_flags(flags).linker, "-l", "--linkerscript")
    files = [normal(root / name) for name in names]
    for file in files:  # This list grows as it is walked.
        included = _SCRIPT_INCLUDE.findall(read_input(file)) if file.is_file() else []
        files += {normal(root / decode_name(name)) for name in included}.difference(files)
    return files


def overlays_of(flags: Iterable[str], root: Path) -> list[Path]:
    return [
        normal(root / name) for name in take_values(sort_flags(flags).linker, "-O", "--overlay")
    ]


def entry_problems(
    image: bytes, sections: Sequence[PlacedSection], *, has_overlay: bool
) -> Iterator[Problem]:
    """rgblink knows nothing of the header, and puts a section there if there is room."""
    inside = [
        each
        for each in sections
        if each.memory == "ROM0" and each.start < HEADER_END and each.start + each.size > ENTRY_AT
    ]
    if not (has_overlay or any(each.start <= ENTRY_AT for each in inside)):
        cause = "nothing is at $0100, where a console starts"
        yield Problem.warning(cause, hint=_ENTRY_HINT, check=ROM_HEADER)
    if not has_room_for_logo(image):
        names = ", ".join(f'"{each.name}"' for each in inside if each.start + each.size > LOGO_AT)
        cause = f"the section {names} lies where the header's logo must be, so no console starts"
        hint = "keep $0104 to $014F free, with `ds $150 - @, 0` after the jump at $0100"
        yield Problem(cause, hint=hint, check=ROM_HEADER)


def header_problems(rom: bytes, file: Path) -> Iterator[Problem]:
    """The source may write any header, so only one that cannot work is an error."""
    hint, fatal = "cart.yaml's keys, such as `mapper` and `ram`, set the header", fatal_faults(rom)
    for fault in header_faults(rom):
        severity = Severity.ERROR if fault in fatal else Severity.WARNING
        yield Problem(fault, file, hint=hint, severity=severity, check=ROM_HEADER)


def _explained(problem: Problem) -> Problem:
    if problem.is_warning:
        return replace(problem, check=LINKER_WARNING)
    return replace(problem, hint=_NO_ROOM_HINT) if _NO_ROOM.search(problem.cause) else problem
