"""What SDCC's assembly says of its labels, which the watchdog needs to follow pointers."""

import re

_FUNCTION = re.compile(rb"\n; Function (\w+)")
_LABEL = re.compile(rb"\n(_\w+):+(?:\s+\.ds (\d+))?")
_TERMS = rb"(?:\)* ?[-+] ?\d\w*)"
_SUM = re.compile(rb"(_\w+)(%b+)" % _TERMS)
# After a `<`, only the low byte is wanted.
_MENTION = re.compile(rb"[ \t,](#?<?[#>(]*)(_\w+)(%b*)" % _TERMS)
_TERM = re.compile(rb"([-+]) ?(0x[0-9a-fA-F]+|\d+)")
_NO_CODE = re.compile(rb";.*|\.globl.*|\.ascii.*")


def functions_in(assembly: bytes) -> list[str]:
    return [f"_{name.decode()}" for name in _FUNCTION.findall(assembly)]


def offsets_in(assembly: bytes) -> tuple[dict[str, list[int]], list[tuple[str, int]]]:
    """`Facts.offsets` and `Facts.mentions`."""
    code, sizes = _NO_CODE.sub(b"", assembly), dict(_LABEL.findall(assembly))
    offsets: dict[str, set[int]] = {}
    leaves_a_variable = False
    for name, terms in set(_SUM.findall(code)):
        if name in sizes and (offset := _total(terms)):
            offsets.setdefault(name.decode(), set()).add(offset)
            leaves_a_variable |= bool(sizes[name]) and not 0 <= offset < int(sizes[name])
    mentions = [
        (name.decode(), _total(terms))
        for lead, name, terms in (_MENTION.findall(code) if leaves_a_variable else ())
        if sizes.get(name) and b"<" not in lead
    ]
    return {name: sorted(offsets[name]) for name in sorted(offsets)}, mentions


def _total(terms: bytes) -> int:
    return sum(int(sign + each, 16 if b"x" in each else 10) for sign, each in _TERM.findall(terms))
