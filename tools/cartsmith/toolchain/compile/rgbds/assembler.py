"""One RGBDS source in, the text of one cartsmith object out."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.search import Search
from cartsmith.toolchain.compile.rgbds import reader
from cartsmith.toolchain.compile.rgbds.messages import Sources
from cartsmith.toolchain.compile.rgbds.options import bank_named, folders_named, rgbasm_flags
from cartsmith.toolchain.compile.rgbds.placement import Banks
from cartsmith.toolchain.compile.rgbds.program import (
    FOLDER_VARIABLE,
    find_rgbasm,
    install_hint,
    rgbasm_search,
    version_of,
)
from cartsmith.toolchain.compile.rgbds.rgbasm import byte_order_mark_error, run_rgbasm
from cartsmith.toolchain.compile.rgbds.writer import translate
from cartsmith.toolchain.programs.dependencies import Compiled, normal
from cartsmith.toolchain.programs.flags import Flags


def assemble_rgbds(
    root: Path, name: str, folders: Sequence[str], flags: Flags
) -> tuple[str, Compiled]:
    """The source's `name` and the `folders` to search count from `root`, where rgbasm works."""
    source = normal(root / name)
    if (rgbasm := find_rgbasm()) is None:
        cause = "this is RGBDS source, and rgbasm is not installed"
        raise CartsmithError(cause, file=source, hint=install_hint())
    banks = Banks(bank_named(flags.compiler, "-bo"), bank_named(flags.compiler, "-ba"))
    folders = [*folders, *folders_named(flags.assembler)]
    arguments = rgbasm_flags(flags.assembler, partial(version_of, rgbasm))
    data, given, included, spellings, warnings = run_rgbasm(
        rgbasm, root, name, folders, arguments, root
    )
    module = _read(data, rgbasm, source)
    # An old release's __FILE__ would put the copy's name into the ROM.
    if given != name and any(os.fsencode(given) in each.data for each in module.sections):
        raise byte_order_mark_error(source)

    sources = Sources(root, (name, *included), given)
    text_of_object, more_warnings = translate(module, banks, sources)
    files = dict.fromkeys([source, *(normal(root / each) for each in included), rgbasm])
    searched = dict.fromkeys(str(normal(root / folder)) for folder in ("", *folders))
    searches = (Search(tuple(searched), spellings), rgbasm_search())
    return text_of_object, Compiled(tuple(files), (*warnings, *more_warnings), searches)


def _read(data: bytes, rgbasm: Path, source: Path) -> reader.Module:
    revision = reader.revision_of(data)
    if revision is not None and revision not in reader.REVISIONS:
        raise CartsmithError(
            f"{version_of(rgbasm)} writes objects of revision {revision}, unknown to cartsmith",
            file=source,
            hint=f"use RGBDS {reader.RELEASES}; the variable {FOLDER_VARIABLE} can name its folder",
        )
    try:
        return reader.read_module(data)
    except reader.DamagedError:
        cause = f"the object that {rgbasm} wrote is missing or damaged"
        raise CartsmithError(cause, file=source, hint="is the disk full?") from None
