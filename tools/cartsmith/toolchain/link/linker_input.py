"""Writes the objects for the linker, in the form that it gets through fastest.

To list the symbols, the linker looks through all of them twice for each share of each area.
In a game of 500 files that is most of its time. So it runs twice at once: on the real objects, with
no listing, and for the listing on a skeleton. That is one object with no code, in which all shares
of an area are joined. Its symbols get the same addresses.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from cartsmith.toolchain.objects.bank_numbers import DATA_BANK, FUNCTION_BANK
from cartsmith.toolchain.objects.object_file import Object, declarations

_REFERENCE = re.compile(r"\nS \S+ Ref.*")
_CONSTANT = re.compile(r"\nS \S+ Def.*")
_DEFINITION = re.compile(r"\nS (\S+) Def(\w+)")
_BANK_CONSTANTS = (f"\nS {FUNCTION_BANK}", f"\nS {DATA_BANK}")
# The flags of an area whose shares the linker puts one after another.
_PACKED = "0"


class _Area:
    def __init__(self, name: str, flags: str, address: str) -> None:
        self.name, self.flags, self.address = name, flags, address
        self.size, self.labels = 0, list[str]()

    def __str__(self) -> str:
        head = f"\nA {self.name} size {self.size:X} flags {self.flags} addr {self.address}"
        return head + "".join(self.labels)


def write_objects(objects: Sequence[Object], file: Path) -> None:
    with file.open("wb") as stream:
        stream.writelines(each.code.encode() for each in objects)


def skeleton_of(objects: Sequence[Object], flags: str) -> tuple[bytes, bytes]:
    """The object, and the debug records that go beside it. `flags` may name symbols."""
    # The order of first mention decides that of the library's modules, and that of the areas.
    references: dict[str, None] = {}
    constants: dict[str, None] = {}
    areas: dict[object, _Area] = {}
    seen: set[str] = set()
    for each in objects:
        text = declarations(each.code)
        references |= dict.fromkeys(_REFERENCE.findall(text))
        head, *shares = text.split("\nA ")
        constants |= dict.fromkeys(_CONSTANT.findall(head))
        for share in shares:
            if share not in seen:
                _add_share(share, areas)
                if " size 0 " in share and "\n" not in share and share.endswith(" addr 0"):
                    seen.add(share)  # SDCC opens ten areas in every file, and most stay empty.
    # Half of a banked game's symbols give banks. No library needs them, and they are slow to list.
    banks = {line.split()[1] for line in constants if line.startswith(_BANK_CONSTANTS)}
    banks -= {*re.findall(r"\w+", flags), *re.findall(r"(?<=-g)\w+", flags)}
    named = [line for line in (*references, *constants) if line.split()[1] not in banks]
    symbols = len(named) + sum(len(each.labels) for each in areas.values())
    number_format = objects[-1].code.split(maxsplit=1)[0]
    head = f"{number_format}\nH {len(areas):X} areas {symbols:X} global symbols\nM skeleton"
    skeleton = "".join([head, *named, *map(str, areas.values()), "\n"])
    records = "".join(f"{record}\n" for each in objects for record in each.debug_records)
    return skeleton.encode(), records.encode()


def _add_share(share: str, areas: dict[object, _Area]) -> None:
    name, _, size, _, flags, _, address = share.partition("\n")[0].split()
    area = areas.setdefault(name if flags == _PACKED else len(areas), _Area(name, flags, address))
    start = area.size
    area.labels += [
        f"\nS {label} Def{start + int(offset, 16):08X}"
        for label, offset in _DEFINITION.findall(share)
    ]
    area.size += int(size, 16)
