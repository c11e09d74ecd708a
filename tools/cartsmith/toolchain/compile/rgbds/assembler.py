"""One RGBDS source in, the text of one cartsmith object out."""

import codecs
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.search import Search
from cartsmith.toolchain.compile.rgbds import reader
from cartsmith.toolchain.compile.rgbds.messages import Sources, in_common_form
from cartsmith.toolchain.compile.rgbds.options import bank_named, folders_named, rgbasm_flags
from cartsmith.toolchain.compile.rgbds.placement import Banks
from cartsmith.toolchain.compile.rgbds.program import FOLDER_VARIABLE, find_rgbasm, rgbasm_search
from cartsmith.toolchain.compile.rgbds.writer import translate
from cartsmith.toolchain.programs.dependencies import Compiled, normal, read_input, refuse_wide_text
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.flags import Flags
from cartsmith.toolchain.programs.process import decode_name, run, scratch_folder

_TARGET = "object"
# A ROM must not depend on when or where it was built, nor a message on the terminal.
_VARIABLES = {"SOURCE_DATE_EPOCH": "0", "TZ": "UTC0", "FORCE_COLOR": "0"}


def assemble_rgbds(
    root: Path, name: str, folders: Sequence[str], flags: Flags
) -> tuple[str, Compiled]:
    """The source's `name` and the `folders` to search count from `root`, where rgbasm works."""
    source = normal(root / name)
    if (rgbasm := find_rgbasm()) is None:
        raise CartsmithError(
            "this is RGBDS source, and rgbasm is not installed",
            file=source,
            hint=f"install RGBDS (https://rgbds.gbdev.io), and put its folder on PATH or in the "
            f"variable {FOLDER_VARIABLE}",
        )
    banks = Banks(bank_named(flags.compiler, "-bo"), bank_named(flags.compiler, "-ba"))
    folders = [*folders, *folders_named(flags.assembler)]
    prefixes = list(dict.fromkeys(f"{folder.rstrip('/')}/" for folder in folders))
    arguments = rgbasm_flags(flags.assembler, partial(_version, rgbasm))
    # Its short form is -i in old releases, and -I in new ones.
    arguments += [f"--include={prefix}" for prefix in prefixes]

    with scratch_folder(root) as (scratch, _):
        output, rule, given = scratch / "source.obj", scratch / "source.d", name
        if (text := read_input(source)).startswith(codecs.BOM_UTF8):  # rgbasm would stop at it.
            given = (scratch / "source.asm").as_posix()
            Path(given).write_bytes(text.removeprefix(codecs.BOM_UTF8))
        outputs: list[str | Path] = ["-M", rule, "-MT", _TARGET, "-o", output]
        step = run([rgbasm, *arguments, *outputs, given], root, _VARIABLES)
        included = [each for each in _names_in_rule(rule) if each != given]
        if step.status:
            _refuse_unreadable_text(root, included, step.output)
        step = step._replace(output=in_common_form(step.output.replace(given, name)))
        warnings = warnings_of(step, root, source)
        module = _read(output, rgbasm, source)
        # An old release's __FILE__ would put the copy's name into the ROM.
        if given != name and any(os.fsencode(given) in each.data for each in module.sections):
            raise _marked(source)

    sources = Sources(root, (name, *included), given)
    text_of_object, more_warnings = translate(module, banks, sources)
    files = dict.fromkeys([source, *(normal(root / each) for each in included), rgbasm])
    searches = (_search(root, prefixes, included), rgbasm_search())
    return text_of_object, Compiled(tuple(files), (*warnings, *more_warnings), searches)


def _read(output: Path, rgbasm: Path, source: Path) -> reader.Module:
    data = output.read_bytes() if output.exists() else b""
    revision = reader.revision_of(data)
    if revision is not None and revision not in reader.REVISIONS:
        raise CartsmithError(
            f"{_version(rgbasm)} writes objects of revision {revision}, unknown to cartsmith",
            file=source,
            hint=f"use RGBDS {reader.RELEASES}; the variable {FOLDER_VARIABLE} can name its folder",
        )
    try:
        return reader.read_module(data)
    except reader.DamagedError:
        cause = f"the object that {rgbasm} wrote is missing or damaged"
        raise CartsmithError(cause, file=source, hint="is the disk full?") from None


def _version(rgbasm: Path) -> str:
    return run([rgbasm, "-V"]).output.strip().partition("\n")[0] or "this rgbasm"


def _names_in_rule(rule: Path) -> list[str]:
    """rgbasm writes a line `TARGET: NAME` for each file that it reads, with no escapes."""
    lines = decode_name(rule.read_bytes()).splitlines() if rule.exists() else []
    return list(dict.fromkeys(line.removeprefix(f"{_TARGET}: ") for line in lines if line))


def _search(root: Path, prefixes: Sequence[str], included: Sequence[str]) -> Search:
    """rgbasm tries a name as it stands, and then after each prefix. It lists only the result."""
    prefixes = ["", *prefixes]
    names = {each.removeprefix(prefix) for each in included for prefix in prefixes}
    folders = dict.fromkeys(str(normal(root / prefix)) for prefix in prefixes)
    return Search(tuple(folders), tuple(sorted(names)))


def _refuse_unreadable_text(root: Path, included: Sequence[str], output: str) -> None:
    """rgbasm's own complaints about such a file do not name the cause."""
    for file in (normal(root / name) for name in included if f"{name}(1)" in output):
        refuse_wide_text([file])
        if read_input(file).startswith(codecs.BOM_UTF8):
            raise _marked(file)


def _marked(file: Path) -> CartsmithError:
    cause = "rgbasm cannot read a byte-order mark"
    return CartsmithError(cause, file=file, line=1, hint="save the file as UTF-8 without one")
