"""Reads the code of an object: its bytes, and the places that the linker will fill in.

An `R` line names the area of the `T` line before it. Then it has four bytes for each such place:

    MODE   PLACE IN THE T LINE   AREA OR SYMBOL (low, high)

The `T` line holds a whole address there, even if the linker is to keep only one byte of it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from cartsmith.toolchain.objects.object_file import Label, Object, address_size

# What the linker keeps of an address.
WORD, LOW, HIGH = 0x00, 0x01, 0x81

_ONE_BYTE_OF_AN_ADDRESS, BY_SYMBOL = 0x09, 0x02
LONG_MODE = 0xF0  # A mode that starts so has a second byte.
_SYMBOL = re.compile(r"\nS (\S+) ")


class Use(NamedTuple):
    """At offset `at` of its area, the code uses `part` of the address of `name`, plus `offset`.

    An address in the same object is `offset` in the area `area`, and has a name only at a label.
    """

    at: int
    name: str
    part: int
    area: int | None
    offset: int


class AreaCode(NamedTuple):
    """`data` starts at offset 0, and has zeros for each `.ds`."""

    data: bytearray
    uses: list[Use]


def code_by_area(module: Object) -> Mapping[int, AreaCode]:
    """The keys count through `module.areas`. The result is shared, so it must not be changed."""
    return _code_by_area(module.code, tuple(tuple(area.labels) for area in module.areas))


@lru_cache(maxsize=1024)  # Under `watch`, each link's checks read much the same objects.
def _code_by_area(code: str, area_labels: Sequence[Sequence[Label]]) -> dict[int, AreaCode]:
    size, symbols = address_size(code), _SYMBOL.findall(code)
    labels = {
        (number, label.offset): label.name
        for number, in_area in enumerate(area_labels)
        for label in in_area
    }
    areas: dict[int, AreaCode] = defaultdict(lambda: AreaCode(bytearray(), []))
    for lines in _contents(code):
        try:
            text, places = bytes.fromhex(lines[1]), bytes.fromhex(lines[2])
            number, start = places[2] | places[3] << 8, text[0] | text[1] << 8
            if number >= len(area_labels):
                continue
            whole, uses = areas[number]
            data, taken, at, found = b"", size, 4, []
            while at < len(places):
                at += places[at] >= LONG_MODE
                mode, place, target = (
                    places[at],
                    places[at + 1],
                    places[at + 2] | places[at + 3] << 8,
                )
                at += 4
                data += text[taken:place]
                offset = text[place] | text[place + 1] << 8
                area = None if mode & BY_SYMBOL else target
                name = symbols[target] if area is None else labels.get((area, offset), "")
                is_byte = mode & _ONE_BYTE_OF_AN_ADDRESS == _ONE_BYTE_OF_AN_ADDRESS
                part = mode & HIGH if is_byte else WORD
                found.append(Use(start + len(data), name, part, area, offset))
                taken = place + size - 1 if is_byte else place
        except (ValueError, IndexError):  # A damaged line is left for the linker to report.
            continue
        data += text[taken:]
        uses += found
        if start > len(whole):
            whole += bytes(start - len(whole))
        whole[start : start + len(data)] = data
    return areas


def set_bytes(module: Object, area: int, offsets: Collection[int], value: int) -> None:
    """Changes the object's text at those offsets of an area. The linker must fill in none."""
    size, code = address_size(module.code), module.code
    padded = [use.at for use in code_by_area(module)[area].uses if use.part != WORD]
    for lines in _contents(module.code):
        if lines[2].startswith(f"00 00 {area & 0xFF:02X} {area >> 8:02X}"):
            start = int.from_bytes(bytes.fromhex(lines[1][:5]), "little")
            for offset in (each for each in offsets if 0 <= each - start < len(lines[1]) // 3):
                padding = (size - 1) * sum(start <= at < offset for at in padded)
                at = lines.start(1) + 3 * (size + offset - start + padding)
                if at < lines.end(1):
                    code = f"{code[:at]}{value:02X}{code[at + 2 :]}"
    module.code = code


def _contents(code: str) -> Iterator[re.Match[str]]:
    """Each `T` line with its `R` line, but for a label's, which has only an address."""
    return re.finditer(rf"\nT (.{{{3 * address_size(code)},}})\nR (.*)", code)


def leading_gap(module: Object) -> int:
    """The bytes that `.ds` reserves at the start of the first area."""
    rest = address_size(module.code) - 2
    found = re.search(rf"\nT (.. ..)(?: ..){{{rest}}} .*\nR 00 00 00 00", module.code)
    return int.from_bytes(bytes.fromhex(found[1]), "little") if found else module.areas[0].size
