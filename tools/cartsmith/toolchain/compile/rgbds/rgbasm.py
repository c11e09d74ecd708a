"""Runs rgbasm, and finds out what it read."""

import codecs
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.toolchain.compile.rgbds.messages import in_common_form
from cartsmith.toolchain.compile.rgbds.program import VARIABLES
from cartsmith.toolchain.programs.dependencies import normal, read_input, refuse_wide_text
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.process import decode_name, run, scratch_folder


class Assembled(NamedTuple):
    """`data` is the object. `given` is rgbasm's name for the source: it may have read a copy.

    `included` count from the root, and `spellings` are all that the source may have called them.
    """

    data: bytes
    given: str
    included: Sequence[str]
    spellings: tuple[str, ...]
    warnings: tuple[Problem, ...]


def run_rgbasm(
    rgbasm: Path,
    root: Path,
    name: str,
    folders: Sequence[str],
    arguments: Sequence[str],
    working_folder: Path,
    from_root: Callable[[str], str] = str,
    include_flag: str = "--include=",
) -> Assembled:
    """`name` and `folders` count from `working_folder`. `from_root` respells such names."""
    source = normal(working_folder / name)
    prefixes = list(dict.fromkeys(f"{folder.rstrip('/')}/" for folder in folders))
    arguments = [*arguments, *(include_flag + prefix for prefix in prefixes)]
    with scratch_folder(working_folder) as (scratch, _):
        output, rule, given = scratch / "source.obj", scratch / "source.d", name
        if (text := read_input(source)).startswith(codecs.BOM_UTF8):  # rgbasm would stop at it.
            given = (scratch / "source.asm").as_posix()
            Path(given).write_bytes(text.removeprefix(codecs.BOM_UTF8))
        outputs: list[str | Path] = ["-M", rule, "-o", output]
        step = run([rgbasm, *arguments, *outputs, given], working_folder, VARIABLES)
        found = [each for each in _names_in_rule(rule, output) if each != given]
        data = output.read_bytes() if output.exists() else b""
    included = from_root("\n".join(found)).splitlines()
    printed = from_root(step.output.replace(given, name))
    if step.status:
        _refuse_unreadable_text(root, included, printed)
    warnings = warnings_of(step._replace(output=in_common_form(printed)), root, source)
    # rgbasm tries a name as it stands, and then after each prefix. It lists only the result.
    spellings = {
        each.removeprefix(lead) for lead in prefixes for each in found if each.startswith(lead)
    }
    spellings.update(found if working_folder == root else ())
    return Assembled(data, given, included, tuple(sorted(spellings)), tuple(warnings))


def _names_in_rule(rule: Path, target: Path) -> list[str]:
    """rgbasm writes a line `TARGET: NAME` for each file that it reads, with no escapes."""
    lines = decode_name(rule.read_bytes()).splitlines() if rule.exists() else []
    return list(dict.fromkeys(line.removeprefix(f"{target}: ") for line in lines if line))


def _refuse_unreadable_text(root: Path, included: Sequence[str], output: str) -> None:
    """rgbasm's own complaints about such a file do not name the cause."""
    for file in (normal(root / name) for name in included if f"{name}(1)" in output):
        refuse_wide_text([file])
        if read_input(file).startswith(codecs.BOM_UTF8):
            raise byte_order_mark_error(file)


def byte_order_mark_error(file: Path) -> CartsmithError:
    cause = "rgbasm cannot read a byte-order mark"
    return CartsmithError(cause, file=file, line=1, hint="save the file as UTF-8 without one")
