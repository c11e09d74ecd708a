"""The `.cdb` file, with which Emulicious steps through C.

The linker writes it from each object's records and debug symbols. Those name a source file without
its folder, so of several files with one name only the first can be described.
"""

import re
from collections.abc import Sequence
from itertools import count

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import SAME_FILE_NAME
from cartsmith.toolchain.objects.object_file import Object, is_debug_symbol

_HIDDEN = "A$.hidden$"
_SYMBOL_NAME = re.compile(r"(?<=^S )\S+", re.MULTILINE)
# C$FILE$LINE$LEVEL$BLOCK, where it is defined or made global.
_FILE_IN_LINE_SYMBOL = re.compile(
    rb"^(\s*(?:\.globl\s+)?C\$)(.+)(?=\$\d+\$[\d_]+\$\d+)", re.MULTILINE
)


def with_plain_line_symbols(assembly: bytes) -> bytes:
    """SDCC puts a file's name into symbols with its punctuation, which the assembler refuses."""
    if b"C$" not in assembly:
        return assembly
    return _FILE_IN_LINE_SYMBOL.sub(
        lambda found: found[1] + re.sub(rb"[^\w.\x80-\xff]", b"_", found[2]), assembly
    )


def hide_namesakes(objects: Sequence[Object]) -> list[Problem]:
    """Takes the debug data out of each later file of a name, and returns a warning for each."""
    owners: dict[str, Object] = {}
    numbers = count()
    warnings = []
    for each in (each for each in objects if each.debug_records):
        first = owners.setdefault(each.module, each)
        if first is not each:
            each.debug_records = []
            # Relocations refer to symbols by position, so none may be removed.
            each.code = _SYMBOL_NAME.sub(
                lambda name: f"{_HIDDEN}{next(numbers)}" if is_debug_symbol(name[0]) else name[0],
                each.code,
            )
            cause = f"a debugger will not see its C, as {first.source} has the same name"
            warnings.append(
                Problem.warning(cause, each.source, hint="rename one", check=SAME_FILE_NAME)
            )
    return warnings


def without_hidden(records: str) -> str:
    return "".join(line for line in records.splitlines(keepends=True) if _HIDDEN not in line)
