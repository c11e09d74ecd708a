"""Decides how sprintf and its kin read a format: as GBDK does, or as standard C does.

GBDK has no widths and no `long`, and its `%c` and `%h` take an argument that is cast to one byte.
A game that relies on standard C there keeps SDCC's formatter, and is warned. That formatter cannot
take a one-byte argument, so a `%h` with a cast rules it out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.toolchain.c_text import without_comments
from cartsmith.toolchain.fallback.differences import difference
from cartsmith.toolchain.objects.object_code import code_by_area
from cartsmith.toolchain.objects.object_file import Object

_TAKE_A_FORMAT = {"_sprintf", "_vsprintf", "_printf", "_vprintf", "__print_format"}
PRINTERS = {*_TAKE_A_FORMAT, "___assert"}

_TEXT = re.compile(rb"[^\0]*(?=\0)")
_STRING_LABEL = "___str_"
_CONVERSION = re.compile(r"%[-+#]*\d*(?:\.\d+)?(?:hh?|ll?|[bjtz])?[cdfiopsuxX%]")
_KNOWN_TO_GBDK = re.compile(r"%(h?[duxX]|[cs])")
_TAKES_A_BYTE = re.compile(r"%(c|h.)")
_CAST_ARGUMENT = re.compile(r",[\s(]*\(\s*[A-Za-z_][\w ]*\)\s*[-~!*(\w']")
_HINT = "%d, %u, %x and %s work with and without GBDK; so do %c, %hd, %hu and %hx, with a cast"


@dataclass(frozen=True)
class Formats:
    in_gbdks_way: bool
    warnings: list[Problem]


def read_formats(game: Sequence[Object], root: Path) -> Formats:
    """Looks at the strings of each object that calls one of those functions."""
    printers = _TAKE_A_FORMAT - {name for each in game for name in each.definitions()}
    standard_only: list[tuple[str, str]] = []
    needs_gbdks = False
    for each in game:
        if not each.references & printers:
            continue
        text = without_comments(root / each.source) if each.source.lower().endswith(".c") else ""
        may_cast = not text or _CAST_ARGUMENT.search(text) is not None
        features = []
        for conversions in _formats(each):
            needs_gbdks |= may_cast and any("h" in conversion for conversion in conversions)
            features += [one for one in conversions if not _KNOWN_TO_GBDK.fullmatch(one)]
            if not may_cast:  # The size of the last argument does not matter.
                takers = filter(_TAKES_A_BYTE.fullmatch, conversions[:-1])
                features += [f"{one} without a cast" for one in takers]
        if features:
            standard_only.append((each.source, ", ".join(dict.fromkeys(features))))
    outcome = (
        "nor has this build, since the game uses GBDK's %h"
        if needs_gbdks
        else "so this build uses SDCC's, in which %x and %c also differ"
    )
    warnings = [
        difference("sprintf", f"GBDK's sprintf has no {listed}; {outcome}", _HINT, source)
        for source, listed in standard_only
    ]
    return Formats(needs_gbdks or not standard_only, warnings)


def _formats(module: Object) -> Iterator[list[str]]:
    """The conversions of each string that take an argument."""
    for number, code in code_by_area(module).items():
        for label in module.areas[number].labels:
            if found := _TEXT.match(code.data, label.offset):
                text = found[0].decode("latin-1")
                # Any other label may be of code or of a picture, unless it reads as text.
                is_text = text.isascii() and text.replace("\n", "").isprintable()
                if is_text or label.name.startswith(_STRING_LABEL):
                    yield [one for one in _CONVERSION.findall(text) if not one.endswith("%")]
