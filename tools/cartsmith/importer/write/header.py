"""Turns makebin's flags into the keys of cart.yaml that give the same header."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from cartsmith.base.errors import CartsmithError
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Link
from cartsmith.importer.write.flags import FOR_THE_HEADER
from cartsmith.importer.write.yaml_text import Hex
from cartsmith.rom import header as at
from cartsmith.rom.header import Header, Mapper, Target

# These are left out, unless a variant must undo a key.
DEFAULTS: dict[str, object] = {
    **{"mapper": "none", "ram": 0, "licensee": at.NO_LICENSEE, "version": 0},
    **dict.fromkeys(("battery", "rtc", "rumble", "sgb"), False),
    **{"region": "overseas", "targets": ["dual"]},
}
# The letter after -y, with the byte that it sets and any value that it implies.
_BYTES = {"t": at.TYPE_AT, "l": at.LICENSEE_AT}
_SWITCHES = {
    "c": (at.CGB_FLAG_AT, at.CGB_FLAGS[Target.DUAL]),
    "C": (at.CGB_FLAG_AT, at.CGB_FLAGS[Target.CGB]),
    "s": (at.SGB_FLAG_AT, at.SGB_SUPPORTED),
    "j": (at.DESTINATION_AT, at.OVERSEAS),
}
_CAN_BE_SET = (at.CGB_FLAG_AT, at.SGB_FLAG_AT, at.TYPE_AT, at.DESTINATION_AT, at.LICENSEE_AT)


def header_keys(link: Link, notes: Notes) -> dict[str, object]:
    values: dict[int, int] = {}
    texts: dict[str, str] = {}
    ram = None
    for found in filter(None, map(FOR_THE_HEADER.fullmatch, link.flags)):
        letter, typed = found[1], found[2]
        numbers = [_number(part) for part in typed.split("=")]
        if letter in _SWITCHES:
            values.update([_SWITCHES[letter]])
        elif letter in "nkTI":
            # makebin writes a title in capitals. rgbfix, whose title comes as -yT, does not.
            text = "".join(re.findall("[ -~]", typed))
            texts[letter.replace("T", "n")] = text.upper() if letter == "n" else text
        elif letter == "a":
            ram = numbers[0] * at.RAM_BANK_KIB
        elif letter in _BYTES:
            values[_BYTES[letter]] = numbers[0] & 0xFF
        elif letter == "p" and numbers[0] in (*_CAN_BE_SET, at.VERSION_AT):
            values[numbers[0]] = numbers[-1] & 0xFF
        elif letter not in "oSN":
            notes.warn(found[0], "cartsmith has no counterpart")

    keys: dict[str, object] = {}
    if "n" in texts or "k" in texts or at.LICENSEE_AT in values:
        # A CGB picks the colours of a DMG game by its title and its licensee.
        keys["title"] = title = texts.get("n", "")[: at.TITLE_LENGTH]
        if title != texts.get("n", ""):
            notes.warn(texts["n"], f"a header holds only {at.TITLE_LENGTH} characters of a title")
    if len(game_id := texts.get("I", "")[: at.GAME_ID_LENGTH]) == at.GAME_ID_LENGTH:
        keys["title"] = texts.get("n", "")[: at.TITLE_LENGTH - at.GAME_ID_LENGTH]
        keys["game_id"] = game_id
    flag = values.get(at.CGB_FLAG_AT, 0)
    keys["targets"] = ["cgb" if flag == 0xC0 else "dual" if flag & 0x80 else "dmg"]
    keys |= _cartridge(values.get(at.TYPE_AT, 0), ram, link, notes)
    old_licensee = values.get(at.LICENSEE_AT, at.NEW_LICENSEE)
    if old_licensee != at.NEW_LICENSEE:
        keys["licensee"] = Hex(old_licensee)
    elif "k" in texts:
        keys["licensee"] = texts["k"][:2].ljust(2, "0")
    if values.get(at.SGB_FLAG_AT) == at.SGB_SUPPORTED and old_licensee == at.NEW_LICENSEE:
        keys["sgb"] = True
    elif at.SGB_FLAG_AT in values:
        notes.warn("the Super Game Boy flag", "a Super Game Boy would ignore it in this header")
    if at.DESTINATION_AT in values:
        keys["region"] = "overseas" if values[at.DESTINATION_AT] else "japan"
    keys["version"] = values.get(at.VERSION_AT, 0)
    return {key: value for key, value in keys.items() if value != DEFAULTS.get(key)}


def _number(text: str) -> int:
    """As C's strtoul reads it."""
    found = re.match(r"0x([0-9a-f]{1,8})|0([0-7]{1,8})|([0-9]{1,8})|", text.strip(), re.IGNORECASE)
    digits = zip(found.groups() if found else (), (16, 8, 10), strict=False)
    return next((int(each, base) for each, base in digits if each), 0)


def _cartridge(code: int, ram: int | None, link: Link, notes: Notes) -> dict[str, object]:
    """`ram` is None if the build gives no size."""
    choices = {header.ram_kib for header in _cartridges() if header.type_code == code}
    if ram is None:
        size = _nearest(sorted(choices) or [0], _ram_in_use(link))
        if size:
            notes.warn(f"ram: {size}", "the build gave no size, but this cartridge has RAM")
    else:
        # MBC2's RAM is its own, and has no size in the header.
        size = 0 if at.mapper_of(code) is Mapper.MBC2 else _nearest(sorted(at.RAM_SIZE_CODES), ram)
        if size != ram:
            reason = f"the build gave {ram} KiB, which does not suit this cartridge"
            notes.warn(f"ram: {size}", reason)
    return cartridge_keys(code, size)


def cartridge_keys(code: int, ram: int) -> dict[str, object]:
    # A clock always has a battery, and the last of two such headers says so.
    fitting = [each for each in _cartridges() if (each.type_code, each.ram_kib) == (code, ram)]
    if not fitting:
        return {"cartridge_type": Hex(code), "ram": ram}
    header = fitting[-1]
    return {
        **{"mapper": str(header.mapper), "ram": ram, "battery": header.battery},
        **{"rtc": header.rtc, "rumble": header.rumble},
    }


def _ram_in_use(link: Link) -> int:
    flags = (flag for unit in link.units for flag in unit.flags)
    banks = [int(found[1]) for flag in flags if (found := re.fullmatch(r"-Wf-ba(\d{1,2})", flag))]
    return (max(banks, default=-1) + 1) * at.RAM_BANK_KIB


def _nearest(sizes: list[int], wanted: int) -> int:
    return next((size for size in sizes if size >= wanted), sizes[-1])


def _cartridges() -> Iterator[Header]:
    parts = product((False, True), repeat=3)
    for mapper, size, (battery, rtc, rumble) in product(Mapper, at.RAM_SIZE_CODES, parts):
        with suppress(CartsmithError):
            yield Header("", mapper, size, battery, rtc=rtc, rumble=rumble)
