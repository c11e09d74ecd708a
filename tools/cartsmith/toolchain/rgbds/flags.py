"""Sorts a project's flags between rgbasm and rgblink. All of them are passed on."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# -Wall is one of rgbasm's own, and no `-Wa` with `ll`.
_LEAD = re.compile(r"-W([al])(?:,|(?=-))")


class Flags(NamedTuple):
    assembler: list[str]
    linker: list[str]


def sort_flags(flags: Iterable[str]) -> Flags:
    """`-Wl` leads a flag for rgblink. A word that is no flag goes with the one before it."""
    sorted_flags = Flags([], [])
    words = sorted_flags.assembler
    for flag in flags:
        lead = _LEAD.match(flag)
        if flag.startswith("-"):
            words = sorted_flags.linker if lead and lead[1] == "l" else sorted_flags.assembler
        rest = flag[lead.end() :] if lead else flag
        words += rest.split(",") if lead and lead[0].endswith(",") else [rest]
    return sorted_flags


def take_values(words: list[str], *options: str) -> list[str]:
    """Removes those options from `words`, and returns their values, joined to them or not."""
    values, rest, pending = [], [], iter(words)
    for word in pending:
        if option := next(filter(word.startswith, options), None):
            values.append(word.removeprefix(option).removeprefix("=") or next(pending, ""))
        else:
            rest.append(word)
    words[:] = rest
    return values
