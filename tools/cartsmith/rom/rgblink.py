"""Reads the `.map` file that rgblink writes. Its releases differ little in these lines:

ROMX bank #1:
    SECTION: $4000-$4001 ($0002 bytes) ["name"]
             $4000 = Label
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

# The leading newlines make these searches quick, which matters for a map of megabytes.
_BANK = re.compile(r"\n(ROM|[HSVW]RAM|OAM)[0X]?(?: [Bb]ank #(\d+).*|:)")
_SECTION = re.compile(r'SECTION: \$(\w+)\S* \(\$?(\w+) bytes?\) \["(.*)"\]')
# Releases 0.5 and 0.6 also list anonymous labels, as `!0`.
_LABEL = re.compile(r"\$(\w{4}) = ([^!\s]\S*)")
_ESCAPE = re.compile(r"\\(.)")


class PlacedSection(NamedTuple):
    """`memory` is RGBDS's name for it, such as ROMX. `listing` is its part of the map."""

    name: str
    memory: str
    bank: int
    start: int
    size: int
    listing: str

    def labels(self) -> Iterator[tuple[str, int, int, int]]:
        """The name, bank, address and size of each. A local label does not end its parent."""
        found = sorted((int(address, 16), name) for address, name in _LABEL.findall(self.listing))
        end = self.start + self.size
        everyone = [*(address for address, _ in found), end]
        parents = [*(address for address, name in found if "." not in name), end]
        for address, name in found:
            ends = everyone if "." in name else parents
            next_one = min(bisect_right(ends, address), len(ends) - 1)
            yield name, self.bank, address, ends[next_one] - address


def placed_sections(text: str) -> Iterator[PlacedSection]:
    """None for a map that is not rgblink's."""
    _, *banks = _BANK.split(f"\n{text}")
    for memory, bank, body in zip(banks[::3], banks[1::3], banks[2::3], strict=True):
        number = int(bank or 0)
        if memory in ("ROM", "WRAM"):
            memory += "X" if number else "0"
        _, *parts = _SECTION.split(body)
        for at in range(0, len(parts), 4):
            start, size, name, listing = parts[at : at + 4]
            name = _ESCAPE.sub(r"\1", name)
            yield PlacedSection(name, memory, number, int(start, 16), int(size, 16), listing)
