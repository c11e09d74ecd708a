"""Gives each object of bank 255 a real bank, and sees that each bank can be reached.

Such an object has its code and constants in the area `_CODE_255`. Moving it is renaming the area,
and changing the numbers of bank_numbers.py. An asset that is larger than a bank also has an area
`_CODE_255_PART` for each of its parts, and those are moved one by one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.rom.header import BANK_SIZE, MAX_BANKS, Mapper
from cartsmith.toolchain.check_names import MBC2_SWITCH
from cartsmith.toolchain.objects.bank_numbers import (
    DATA_BANK,
    FAR_CALLS,
    FUNCTION_BANK,
    bank_constants,
    define_bank_references,
    label_of,
    set_constants,
    set_own_calls,
)
from cartsmith.toolchain.objects.object_file import Area, Object, parse_object

AUTOMATIC = 255
# BANKREF makes an empty function, which shares its address with whatever comes next.
BANKREF_LABEL = "___func_"
MAIN, BANK_REGISTER, CURRENT_BANK = "_main", "_rROMB0", "__current_bank"

_BANKED_AREA = re.compile(r"_CODE_([1-9]\d*)(?:(?<=_255)_(\w+))?")
_SWITCHES_AT_2000 = {*FAR_CALLS, BANK_REGISTER, CURRENT_BANK}
_OWN = "cartsmith's switch to the bank of main"
# The start-up code runs the area _GSINIT just before main, after a reset too. All mappers hear
# $2100. The code is: ld a, #bank; ld (__current_bank), a; ld (0x2100), a
_SWITCH_BEFORE_MAIN = """XL3
H 1 areas 1 global symbols
M main_bank
S __current_bank Ref000000
A _GSINIT size 8 flags 0 addr 0
T 00 00 00 3E {bank:02X} EA 00 00 EA 00 21
R 00 00 00 00 02 06 00 00
"""


@cache
def rom_bank_of(area_name: str) -> int | None:
    found = _BANKED_AREA.fullmatch(area_name)
    return int(found[1]) if found else None


def switchable_bank_of(area: Area) -> int:
    """0 for an area that is always in view."""
    if area.fixed_at is None:
        return rom_bank_of(area.name) or 0
    bank, address = divmod(area.fixed_at, 0x10000)
    return bank if BANK_SIZE <= address < 2 * BANK_SIZE else 0


def uses_banks(objects: Sequence[Object]) -> bool:
    """Whether anything lies in a switchable bank, is BANKED, or switches banks."""
    return any(
        any(area.size and switchable_bank_of(area) for area in each.areas)
        or any(name[:2] == "b_" and BANKREF_LABEL not in name for name in each.constants)
        or not each.references.isdisjoint(_SWITCHES_AT_2000)
        for each in objects
    )


def assign_banks(objects: list[Object], mapper: Mapper, reserve: Mapping[int, int]) -> list[Area]:
    """Changes the objects, and may add one. Returns the areas whose bank it chose.

    `reserve` gives the bytes that those must leave free, by bank.
    """
    automatic = _place(objects, mapper, reserve)
    if mapper is Mapper.MBC5:
        _avoid_bank_0(objects)
    define_bank_references(objects)
    for area in [area for each in objects for area in each.areas if area.labels]:
        if any(label.name == MAIN and label.is_global for label in area.labels):
            bank = switchable_bank_of(area)
            if bank and mapper is not Mapper.NONE and (bank == 1 or area in automatic):
                code = _SWITCH_BEFORE_MAIN.format(bank=bank)
                objects.append(parse_object(code, _OWN))
    return automatic


def _place(objects: Sequence[Object], mapper: Mapper, reserve: Mapping[int, int]) -> list[Area]:
    """Largest first, each into the first bank with room, as GBDK's bankpack does."""
    banks = last_bank(mapper) + 1
    used = Counter(reserve)
    automatic: list[tuple[Object, Area]] = []
    for each in objects:
        for area in each.areas:
            bank = rom_bank_of(area.name)
            if bank is None and not area.fixed_at:
                continue
            fixed_bank, address = divmod(area.fixed_at or 0, 0x10000)
            if fixed_bank >= banks and address < 2 * BANK_SIZE and area.size:
                raise too_few_banks(f"it asks for bank {fixed_bank}", mapper, each.source)
            if mapper is Mapper.NONE and bank in (1, AUTOMATIC):
                # All 32 KiB are always in view, so nothing need start at $4000.
                _move(each, area, bank, "_CODE_0", 1)
            elif bank == AUTOMATIC:
                automatic.append((each, area))
            elif bank is not None and area.size:
                if bank >= banks:
                    raise too_few_banks(f"it asks for bank {bank}", mapper, each.source)
                used[bank] += area.size
    placed = []
    for each, area in sorted(automatic, key=lambda pair: -pair[1].size):
        # One that no bank can hold gets an empty bank, where the overflow check will explain it.
        size = min(area.size, BANK_SIZE)
        bank = next((bank for bank in range(1, banks) if used[bank] + size <= BANK_SIZE), None)
        if bank is None:
            raise too_few_banks(f"no bank has {area.size:,} bytes left", mapper, each.source)
        used[bank] += area.size
        placed.append(_move(each, area, AUTOMATIC, f"_CODE_{bank}", bank))
    return placed


def _avoid_bank_0(objects: Sequence[Object]) -> None:
    """Asked for bank 0, other mappers show bank 1. MBC5 obeys, and so hides the ROM from $4000.

    Beside switchable banks BANK() stays 0, by which a game knows that it need not switch.
    """
    has_banks = any(area.size and switchable_bank_of(area) for o in objects for area in o.areas)
    for each in objects:
        if names := bank_constants(each, 0):
            # RGBDS source has these constants for its variables too.
            in_rom = {label.name: area.has_contents for area in each.areas for label in area.labels}
            names = [
                name
                for name in names
                if in_rom.get(label_of(name), not name.startswith(FUNCTION_BANK))
                and (name.startswith(FUNCTION_BANK) or not has_banks)
            ]
            set_constants(each, names, 1)
        set_own_calls(each, 0, 1)


def switching_warnings(objects: Sequence[Object], mapper: Mapper) -> Iterator[Problem]:
    """MBC2 picks its register by bit 8 of the address, and takes $2000 for the RAM's switch."""
    if mapper is not Mapper.MBC2:
        return
    users = [
        each for each in objects if each.references & _SWITCHES_AT_2000 and each.source != _OWN
    ]
    banks = {rom_bank_of(area.name) for each in objects for area in each.areas if area.size}
    if not users or banks <= {None, 1}:
        return
    constants = [constant for each in objects for constant in each.constants.items()]
    far = {name for name, bank in constants if name.startswith(FUNCTION_BANK) and bank > 1}
    callers = [each for each in users if each.references & far and each.references & {*FAR_CALLS}]
    # A game may bring a far call of its own, or write to $2100 as well.
    is_sure = callers and not any({*FAR_CALLS} & {*each.definitions()} for each in objects)
    yield Problem(
        "BANKED calls and SWITCH_ROM write to $2000, which switches no bank on MBC2",
        (callers or users)[0].source,
        hint="write the bank's number to $2100 yourself, or use another mapper",
        severity=Severity.ERROR if is_sure else Severity.WARNING,
        check=MBC2_SWITCH,
    )


def _move(moved: Object, area: Area, old_bank: int, new_area: str, new_bank: int) -> Area:
    moved.code = moved.code.replace(f"\nA {area.name} ", f"\nA {new_area} ")
    renamed = Area(new_area, area.size, area.fixed_at, area.labels, area.has_contents)
    moved.areas[:] = [renamed if each is area else each for each in moved.areas]
    if constant := _constant_of_part(area.name):
        set_constants(moved, [constant], new_bank)
    else:
        of_parts = {_constant_of_part(each.name) for each in moved.areas}
        names = [name for name in bank_constants(moved, old_bank) if name not in of_parts]
        set_constants(moved, names, new_bank)
        set_own_calls(moved, old_bank, new_bank)
    return renamed


def _constant_of_part(area_name: str) -> str | None:
    found = _BANKED_AREA.fullmatch(area_name)
    return DATA_BANK + found[2] if found and found[2] else None


def last_bank(mapper: Mapper) -> int:
    return min(MAX_BANKS[mapper], AUTOMATIC) - 1


def too_few_banks(
    cause: str, mapper: Mapper, file: Path | str | None, line: int | None = None
) -> CartsmithError:
    return CartsmithError(
        f"{cause}, and the last bank of mapper {mapper} is {last_bank(mapper)}",
        file=file,
        line=line,
        hint="no mapper has more: choose a lower bank, or make room, as with an asset's `compress`"
        if mapper is Mapper.MBC5
        else "`mapper: MBC5` in cart.yaml has the most banks",
    )
