"""Reads the code of an object: its bytes, and the places that the linker will fill in.

An `R` line names the area of the `T` line before it. Then it has four bytes for each such place:

    MODE   PLACE IN THE T LINE   AREA OR SYMBOL (low, high)

The `T` line holds a whole address there, even if the linker is to keep only one byte of it.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from cartsmith.toolchain.objects import Object

_ONE_BYTE_OF_AN_ADDRESS, _BY_SYMBOL = 0x09, 0x02
_LONG_MODE = 0xF0  # A mode that starts so has a second byte.
_CONTENTS = re.compile(r"^T (.*)\nR (.*)", re.MULTILINE)
_SYMBOL = re.compile(r"^S (\S+) ", re.MULTILINE)


@dataclass(frozen=True)
class Use:
    """At offset `at` of its area, the code uses the address of `name`."""

    at: int
    name: str


@dataclass
class AreaCode:
    """`data` starts at offset 0, and has zeros for each `.ds`."""

    data: bytearray = field(default_factory=bytearray)
    uses: list[Use] = field(default_factory=list)


def code_by_area(module: Object) -> dict[int, AreaCode]:
    """The keys count through `module.areas`."""
    address_size = _address_size(module)
    symbols = _SYMBOL.findall(module.code)
    labels = {
        (number, label.offset): label.name
        for number, area in enumerate(module.areas)
        for label in area.labels
    }
    areas: dict[int, AreaCode] = defaultdict(AreaCode)
    for text_line, places_line in _CONTENTS.findall(module.code):
        # A damaged line is left for the linker to report.
        with suppress(ValueError, IndexError):
            text, places = bytes.fromhex(text_line), bytes.fromhex(places_line)
            number, start = _number(places[2:4]), _number(text[:2])
            if number >= len(module.areas):
                continue
            area = areas[number]
            data, taken, at = bytearray(), address_size, 4
            while at < len(places):
                at += places[at] & _LONG_MODE == _LONG_MODE
                mode, place, target = places[at], places[at + 1], _number(places[at + 2 : at + 4])
                at += 4
                data += text[taken:place]
                offset = _number(text[place : place + 2])
                if name := symbols[target] if mode & _BY_SYMBOL else labels.get((target, offset)):
                    area.uses.append(Use(start + len(data), name))
                is_byte = mode & _ONE_BYTE_OF_AN_ADDRESS == _ONE_BYTE_OF_AN_ADDRESS
                taken = place + (address_size - 1 if is_byte else 0)
            data += text[taken:]
            area.data += bytes(max(start - len(area.data), 0))
            area.data[start : start + len(data)] = data
    return areas


def leading_gap(module: Object) -> int:
    """The bytes that `.ds` reserves at the start of the first area."""
    rest = _address_size(module) - 2
    found = re.search(rf"^T (.. ..)(?: ..){{{rest}}} .*\nR 00 00 00 00", module.code, re.MULTILINE)
    return _number(bytes.fromhex(found[1])) if found else module.areas[0].size


def _address_size(module: Object) -> int:
    return int(module.code.lstrip()[len("XL")].strip() or 2)


def _number(low_byte_first: bytes) -> int:
    return int.from_bytes(low_byte_first, "little")
