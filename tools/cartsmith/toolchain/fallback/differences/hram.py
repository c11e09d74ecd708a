"""Finds `SFR` variables that have no address.

GBDK 4.5 puts those in HRAM. SDCC leaves a gap for each at the start of the file's code, in ROM,
and reaches it with `ldh`, which lands on whichever register has the same low byte.
"""

from collections.abc import Iterator, Sequence

from cartsmith.base.errors import Problem
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.objects.object_code import code_by_area, leading_gap
from cartsmith.toolchain.objects.object_file import Object

_LDH = (b"\xe0", b"\xf0")


def check_hram(game: Sequence[Object]) -> Iterator[Problem]:
    for owner in game:
        for name in _labels_of_a_leading_gap(owner):
            users = [each for each in game if each is owner or name in each.references]
            if any(_reaches_with_ldh(each, name) for each in users):
                yield Problem(
                    f"{name.removeprefix('_')} is an SFR variable with no address, "
                    "which only GBDK 4.5 or newer puts in HRAM",
                    owner.source,
                    hint=f"give it one, as in `SFR AT(0xFFA0) name;`, or {INSTALL_HINT}",
                )


def _labels_of_a_leading_gap(module: Object) -> list[str]:
    area = module.areas[0] if module.areas else None
    if not area or area.name != "_CODE" or not area.size:
        return []
    end = leading_gap(module)
    return [label.name for label in area.labels if label.offset < end]


def _reaches_with_ldh(module: Object, name: str) -> bool:
    return any(
        use.name == name and code.data[use.at - 1 : use.at] in _LDH
        for code in code_by_area(module).values()
        for use in code.uses
    )
