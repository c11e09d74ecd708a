"""Puts a mark before each line of assembly source, in either dialect.

Included files are written out in place. A macro or a repeat counts as the one line that uses it.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.rom.debug_info import SourceLine
from cartsmith.toolchain.programs.dependencies import normal, read_input
from cartsmith.toolchain.programs.process import decode_name

MARK = "cs_line_"
# The forms of a mark, in which {0} is its name. The first is sdas's, and the others are rgbasm's.
EQUATE, LOCAL_LABEL, ASSERTION = "{0} == .", ".{0}:", f' ASSERT {MARK}, "{{0}}"'

_STATEMENT = re.compile(rb"(?P<label>[ \t]*[\w.$#@]+[ \t]*::?|)(?P<rest>[ \t]*\.?(?P<word>\w*).*)")
_INCLUDE = re.compile(rb'[ \t]*\.?include[ \t]+"([^"]+)"', re.IGNORECASE)
_OPENS, _CLOSES = {b"macro", b"rept", b"for", b"irp", b"irpc"}, {b"endm", b"endr"}
# After these, rgbasm takes no local label until the next global one.
_ENDS_SCOPE = {b"section", b"pushs", b"pops", b"endsection", b"load", b"endl"}


class Marked(NamedTuple):
    """The mark that ends in the number N stands before `lines[N]`."""

    text: bytes
    lines: list[SourceLine]


def mark_assembly(source: Path, folders: Sequence[Path], form: str) -> Marked:
    texts: list[bytes] = []
    lines: list[SourceLine] = []
    needs_scope = form == LOCAL_LABEL
    depth, has_scope, goes_on = 0, not needs_scope, False
    for line, text in _with_includes([source], folders):
        statement = _STATEMENT.match(text)
        assert statement
        label, word = statement["label"], statement["word"].lower()
        if not depth and not goes_on and word != b"macro":
            has_scope |= bool(label) and not label.lstrip().startswith(b".")
            if word and has_scope:
                texts += [label, form.format(f"{MARK}{len(lines)}").encode()]
                lines.append(line)
                text = b" " * bool(label) + statement["rest"]
        has_scope &= not (needs_scope and word in _ENDS_SCOPE)
        depth += (word in _OPENS) - (word in _CLOSES)
        goes_on = text.rstrip().endswith(b"\\")
        texts.append(text)
    return Marked(b"\n".join([*texts, b""]), lines)


def _with_includes(
    chain: list[Path], folders: Sequence[Path]
) -> Iterator[tuple[SourceLine, bytes]]:
    """The last file of `chain` is the one to read. The others have included it."""
    content = read_input(chain[-1]).removeprefix(codecs.BOM_UTF8)
    for number, text in enumerate(content.splitlines(), 1):
        included = _INCLUDE.match(text)
        places = [normal(each / decode_name(included[1])) for each in folders] if included else []
        if (file := next(filter(Path.is_file, places), None)) and file not in chain:
            yield from _with_includes([*chain, file], folders)
        else:
            yield SourceLine(chain[-1], number), text
