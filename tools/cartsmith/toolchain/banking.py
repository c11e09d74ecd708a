"""Gives each object of bank 255 a real bank.

Such an object has its code and constants in the area `_CODE_255`, and the constants `b_NAME` (of
a banked function) and `___bank_NAME` (of BANKREF or an asset) set to 255. Moving it is renaming
the area and changing those constants.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.rom.header import BANK_SIZE, MAX_BANKS, Mapper
from cartsmith.toolchain.objects import Area, Object

AUTOMATIC = 255
# BANKREF makes an empty function, which shares its address with whatever comes next.
BANKREF_LABEL = "___func_"
# The routines through which a BANKED function is called.
FAR_CALLS = ("___sdcc_bcall_ehl", "___sdcc_bcall")

_BANKED_AREA = re.compile(r"_CODE_([1-9]\d*)")
_SWITCHES_AT_2000 = {*FAR_CALLS, "_rROMB0", "__current_bank"}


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
    """Whether anything lies in a switchable bank, or is BANKED."""
    return any(
        any(area.size and switchable_bank_of(area) for area in each.areas)
        or any(name[:2] == "b_" and BANKREF_LABEL not in name for name in each.constants)
        or not each.references.isdisjoint(FAR_CALLS)
        for each in objects
    )


def assign_banks(
    objects: Sequence[Object], mapper: Mapper, reserve: Mapping[int, int]
) -> list[Area]:
    """Largest first, each into the first bank with room, as GBDK's bankpack does.

    `reserve` gives the bytes that this leaves free, by bank. Returns the areas that it placed.
    """
    banks = min(MAX_BANKS[mapper], AUTOMATIC)
    used = Counter(reserve)
    automatic: list[tuple[Object, Area]] = []
    for each in objects:
        for area in each.areas:
            bank = rom_bank_of(area.name)
            if bank is None and not area.fixed_at:
                continue
            fixed_bank, address = divmod(area.fixed_at or 0, 0x10000)
            if fixed_bank >= banks and address < 2 * BANK_SIZE and area.size:
                raise _too_few_banks(f"it asks for bank {fixed_bank}", each, mapper, banks)
            if mapper is Mapper.NONE and bank in (1, AUTOMATIC):
                # All 32 KiB are always in view, so nothing need start at $4000.
                _move(each, area, bank, "_CODE_0", 1)
            elif bank == AUTOMATIC:
                automatic.append((each, area))
            elif bank is not None and area.size:
                if bank >= banks:
                    raise _too_few_banks(f"it asks for bank {bank}", each, mapper, banks)
                used[bank] += area.size
    for each, area in sorted(automatic, key=lambda pair: -pair[1].size):
        # One that no bank can hold gets an empty bank, where the overflow check will explain it.
        size = min(area.size, BANK_SIZE)
        bank = next((bank for bank in range(1, banks) if used[bank] + size <= BANK_SIZE), None)
        if bank is None:
            raise _too_few_banks(f"no bank has {area.size:,} bytes left", each, mapper, banks)
        used[bank] += area.size
        _move(each, area, AUTOMATIC, f"_CODE_{bank}", bank)
    return [area for _, area in automatic]


def switching_warnings(objects: Sequence[Object], mapper: Mapper) -> Iterator[Problem]:
    """MBC2 picks its register by bit 8 of the address, and takes $2000 for the RAM's switch."""
    banks = {rom_bank_of(area.name) for each in objects for area in each.areas if area.size}
    users = [each.source for each in objects if each.references & _SWITCHES_AT_2000]
    if mapper is Mapper.MBC2 and users and banks - {None, 1}:
        yield Problem.warning(
            "BANKED calls and SWITCH_ROM write to $2000, which switches no bank on MBC2",
            users[0],
            hint="write the bank's number to $2100 yourself, or use another mapper",
        )


def _move(moved: Object, area: Area, old_bank: int, new_area: str, new_bank: int) -> None:
    moved.code = moved.code.replace(f"\nA {area.name} ", f"\nA {new_area} ")
    area.name = new_area
    moved.code = (
        re.sub(
            rf"^(S (?:b_|___bank_)\S+ Def)(0*{old_bank:X})$",
            lambda symbol: f"{symbol[1]}{new_bank:0{len(symbol[2])}X}",
            moved.code[: (first_area := moved.code.index("\nA "))],
            flags=re.MULTILINE,
        )
        + moved.code[first_area:]
    )


def _too_few_banks(cause: str, culprit: Object, mapper: Mapper, banks: int) -> CartsmithError:
    return CartsmithError(
        f"{cause}, and the last bank of mapper {mapper} is {banks - 1}",
        file=culprit.source,
        hint=None if mapper is Mapper.MBC5 else "`mapper: MBC5` in cart.yaml has the most banks",
    )
