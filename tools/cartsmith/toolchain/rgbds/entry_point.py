"""Tells a game that starts itself from assembly that the C toolchain's start-up code calls."""

import codecs
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from cartsmith.toolchain.compile.rgbds.dialect import is_sdas
from cartsmith.toolchain.programs.dependencies import normal, read_input
from cartsmith.toolchain.programs.process import decode_name

_AT_ENTRY = re.compile(
    rb"^[^;\n]*SECTION\b[^;\n]*ROM0\s*\[\s*((\$|0x)0*100|256)\s*\]", re.IGNORECASE | re.MULTILINE
)
_INCLUDE = re.compile(rb'^[^;\n"]*\bINCLUDE\s*"([^"]+)"', re.IGNORECASE | re.MULTILINE)


def find_entry_point(
    sources: Sequence[Path], folders: Sequence[Path]
) -> tuple[bool, Sequence[Path]]:
    """Whether all are RGBDS source, and one has a section at $0100; and the files that tell so."""
    if other := next((file for file in sources if is_sdas(_text(file))), None):
        return False, [other]
    files = list(sources)
    for file in files:  # This list grows as it is walked.
        if _AT_ENTRY.search(_text(file)):
            return True, [file]
        files += [each for each in included_by(file, folders) if each not in files]
    return False, files


def included_by(file: Path, folders: Sequence[Path]) -> Iterator[Path]:
    for name in dict.fromkeys(map(decode_name, _INCLUDE.findall(_text(file)))):
        places = (normal(folder / name) for folder in (*folders, file.parent))
        yield from islice(filter(Path.is_file, places), 1)


def _text(file: Path) -> bytes:
    data = read_input(file) if file.is_file() else b""
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"\n")
