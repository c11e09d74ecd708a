"""Works out where everything went: from the linker's addresses to regions and sized symbols.

The linker's `.noi` file has a line `DEF NAME 0xVALUE` for each global symbol, and `s_AREA` and
`l_AREA` for the start and length of each area. Bits 16 and up of an address are its bank. Static
symbols are not there, but an area is its objects' shares in link order, which places them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.header import BANK_SIZE, KIB, SMALLEST_ROM
from cartsmith.rom.symbols import Symbol
from cartsmith.rom.usage import HRAM, ROM, SRAM, WRAM, Region, Usage, bank_of
from cartsmith.toolchain.objects.banking import BANKREF_LABEL, rom_bank_of
from cartsmith.toolchain.objects.object_file import Object, is_debug_symbol

BANK_SHIFT = 16
ADDRESS_MASK = 0xFFFF
SRAM_START = 0xA000
SRAM_BANK_SIZE = 8 * KIB

_RAM = {SRAM: (SRAM_START, SRAM_BANK_SIZE), WRAM: (0xC000, 8 * KIB), HRAM: (0xFF80, 127)}
# Known by name, since an overflow may push their addresses anywhere.
_UNBANKED_AREAS = {
    **dict.fromkeys(("_CODE", "_HOME", "_BASE", "_CODE_0", "_LIT"), ROM),
    **dict.fromkeys(("_INITIALIZER", "_GSINIT", "_GSFINAL"), ROM),
    **dict.fromkeys(("_DATA", "_BSS", "_INITIALIZED", "_HEAP", "_HEAP_END"), WRAM),
}
_SRAM_AREA = re.compile(r"_DATA_(\d+)")
_DEFINITION = re.compile(r"^DEF (\S+) 0x([0-9A-Fa-f]+)$", re.MULTILINE)
KNOWN_SIZES = {"_shadow_OAM": 160}

Place = tuple[str, int]
# For each object, by the number of each area that it uses: the address that offsets count from.
Starts = dict[Object, dict[int, int]]


class _Label(NamedTuple):
    name: str
    address: int
    is_global: bool


class _Share(NamedTuple):
    """A stretch of one region that one object fills, or the libraries."""

    place: Place | None
    start: int
    end: int
    labels: list[_Label]
    owner: Object | None = None
    is_packed: bool = True


def sram_bank_of(area_name: str) -> int | None:
    found = _SRAM_AREA.fullmatch(area_name)
    return int(found[1]) if found else None


def read_addresses(noi_text: str) -> dict[str, int]:
    return {
        name: int(value, 16)
        for name, value in _DEFINITION.findall(noi_text)
        if "$" not in name or not is_debug_symbol(name)
    }


def lay_out(objects: Sequence[Object], values: dict[str, int]) -> tuple[Usage, Starts]:
    """`objects` are all that were linked before the libraries, in order."""
    starts: Starts = {}
    shares = [share for share in _shares(objects, values, starts) if share.place]
    names = Counter(label.name for share in shares for label in share.labels)
    by_place: dict[Place | None, list[_Share]] = defaultdict(list)
    for share in shares:
        by_place[share.place].append(share)

    last_bank = max((place[1] for place in by_place if place and place[0] == ROM), default=0)
    # The ROM's size is a power of two, so it may end in empty banks.
    places = {(ROM, bank) for bank in range(1 << last_bank.bit_length())}
    places |= {(WRAM, 0), *filter(None, by_place)}
    ordered = sorted(places, key=lambda place: ([ROM, *_RAM].index(place[0]), place[1]))
    regions = (_region(*place, by_place[place], last_bank, names) for place in ordered)
    return Usage(tuple(regions)), starts


def _shares(objects: Sequence[Object], values: dict[str, int], starts: Starts) -> Iterator[_Share]:
    filled: dict[str, int] = {}
    for each in objects:
        own_starts = starts[each] = {}
        for number, area in enumerate(each.areas):
            if not (area.size or area.has_contents):
                if area.fixed_at is None and area.name not in filled:
                    filled[area.name] = values.get(f"s_{area.name}", 0)
                continue
            if area.fixed_at is None:
                start = base = filled.get(area.name, values.get(f"s_{area.name}", 0))
                filled[area.name] = start + area.size
                place = _place_of_area(area.name, start)
            else:
                start, base = area.fixed_at, 0
                place = _place_of_address(start)
            own_starts[number] = base
            labels = [
                _Label(label.name, base + label.offset, label.is_global) for label in area.labels
            ]
            if area.has_contents and (place is None or place[0] != ROM):
                raise CartsmithError(
                    f"area {area.name} holds code or data, but lies outside the ROM, at ${start:X}",
                    file=each.source,
                    hint="put them in `.area _CODE`; an area of RAM can hold only `.ds`",
                )
            if area.size:
                yield _Share(place, start, start + area.size, labels, each, area.fixed_at is None)
        yield from _variables_at_fixed_addresses(each.constants)

    known = {name for each in objects for name in each.definitions()}
    areas = {name[2:] for name in values if name.startswith("s_") and f"l_{name[2:]}" in values}
    known |= {prefix + area for area in areas for prefix in ("s_", "l_")}
    rest = {name: value for name, value in values.items() if name not in known}
    for area_name in sorted(areas & (filled.keys() | _UNBANKED_AREAS.keys())):
        start = filled.get(area_name, values[f"s_{area_name}"])
        end = values[f"s_{area_name}"] + values[f"l_{area_name}"]
        inside = [name for name, value in rest.items() if start <= value < end]
        labels = [_Label(name, rest.pop(name), is_global=True) for name in inside]
        if start < end:
            yield _Share(_place_of_area(area_name, start), start, end, labels)
    yield from _variables_at_fixed_addresses(rest)


def _variables_at_fixed_addresses(constants: dict[str, int]) -> Iterator[_Share]:
    """C's `__at`, which the linker knows only as a number: it has no size."""
    for name, value in constants.items():
        place = _place_of_address(value) if value >= SRAM_START else None
        if place and place[0] != ROM and name.startswith("_"):
            end = value + KNOWN_SIZES.get(name, 0)
            yield _Share(place, value, end, [_Label(name, value, is_global=True)], is_packed=False)


def _place_of_area(name: str, start: int) -> Place | None:
    if (bank := rom_bank_of(name)) is not None:
        return ROM, bank
    if (bank := sram_bank_of(name)) is not None:
        return SRAM, bank
    return (_UNBANKED_AREAS[name], 0) if name in _UNBANKED_AREAS else _place_of_address(start)


def _place_of_address(value: int) -> Place | None:
    bank, address = value >> BANK_SHIFT, value & ADDRESS_MASK
    if address < SMALLEST_ROM:
        return ROM, bank
    for kind, (start, size) in _RAM.items():
        if start <= address < start + size:
            return kind, bank if kind == SRAM else 0
    return None


def _region(
    kind: str, bank: int, shares: list[_Share], last_bank: int, names: Counter[str]
) -> Region:
    if kind == ROM:
        start, capacity = BANK_SIZE if bank else 0, BANK_SIZE if last_bank else SMALLEST_ROM
    else:
        start, capacity = _RAM[kind]
    # The linker packs areas one after another: all below their end is spent, gaps included.
    origin = (bank << BANK_SHIFT) + start
    top = max((share.end for share in shares if share.is_packed), default=origin)
    beyond = sum(
        share.end - share.start for share in shares if not share.is_packed and share.start >= top
    )
    symbols = [symbol for share in shares for symbol in _symbols(share, kind, bank, names)]
    symbols.sort(key=lambda symbol: (symbol.address, symbol.name))
    return Region(kind, bank, start, capacity, top - origin + beyond, tuple(symbols))


def _symbols(share: _Share, kind: str, bank: int, names: Counter[str]) -> Iterator[Symbol]:
    """Each runs to the next. Of several at one address, only one has the size."""
    end = share.end
    for label in sorted(share.labels, key=_claim_to_size):
        address = label.address & ADDRESS_MASK
        name = label.name
        # Assembly's `draw` would pass for C's `_draw`, and a profile would add up the two.
        if share.owner and not label.is_global and (names[name] > 1 or f"_{name}" in names):
            name = _unused_name(f"{name}@{share.owner.module}", names)
        yield Symbol(name, bank_of(kind, bank, address), address, max(end - label.address, 0))
        end = label.address


def _claim_to_size(label: _Label) -> tuple[int, bool, bool, str]:
    return -label.address, label.name.startswith(BANKREF_LABEL), not label.is_global, label.name


def _unused_name(name: str, names: Counter[str]) -> str:
    names[name] += 1
    return name if names[name] == 1 else f"{name}#{names[name]}"
