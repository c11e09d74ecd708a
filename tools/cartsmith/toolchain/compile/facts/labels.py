"""What SDCC's assembly says of its labels, which the watchdog needs to follow pointers."""

import re

_FUNCTION = re.compile(rb"\n; Function (\w+)")
_LABEL = re.compile(rb"\n(_\w+):")
_SUM = re.compile(rb"(_\w+)((?:\)* ?[-+] ?\d\w*)+)")
_TERM = re.compile(rb"([-+]) ?(0x[0-9a-fA-F]+|\d+)")
_COMMENT = re.compile(rb";.*")


def functions_in(assembly: bytes) -> list[str]:
    return [f"_{name.decode()}" for name in _FUNCTION.findall(assembly)]


def offsets_in(assembly: bytes) -> dict[str, list[int]]:
    offsets: dict[str, set[int]] = {}
    labels = set(_LABEL.findall(assembly))
    for name, terms in set(_SUM.findall(_COMMENT.sub(b"", assembly))):
        numbers = (
            int(sign + each, 16 if b"x" in each else 10) for sign, each in _TERM.findall(terms)
        )
        if (offset := sum(numbers)) and name in labels:
            offsets.setdefault(name.decode(), set()).add(offset)
    return {name: sorted(offsets[name]) for name in sorted(offsets)}
