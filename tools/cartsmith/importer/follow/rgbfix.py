"""Spells rgbfix's changes to a header as the flags that lcc has for them."""

import getopt
import re
from collections.abc import Iterator

from cartsmith.importer.model.commands import UnreadableError
from cartsmith.rom.check import CARTRIDGE_TYPES
from cartsmith.rom.header import RAM_BANK_KIB, RAM_SIZE_CODES, VERSION_AT

# By rgbfix's letter: its long name, which ends in = if it takes a value, and lcc's flag.
_OPTIONS = {
    "C": ("color-only", "-Wm-yC"),
    "c": ("color-compatible", "-Wm-yc"),
    "j": ("non-japanese", "-Wm-yj"),
    "s": ("sgb-compatible", "-Wm-ys"),
    "t": ("title=", "-Wm-yT"),
    "k": ("new-licensee=", "-Wm-yk"),
    "l": ("old-licensee=", "-Wm-yl"),
    "m": ("mbc-type=", "-Wm-yt"),
    "r": ("ram-size=", "-Wm-ya"),
    "n": ("rom-version=", f"-Wm-yp{VERSION_AT:#x}="),
    "i": ("game-id=", "--game-id="),
    # cartsmith always pads the ROM, and sets its logo and checksums.
    "f": ("fix-spec=", ""),
    "p": ("pad-value=", ""),
    "v": ("validate", ""),
    "O": ("overwrite", ""),
}


def read_rgbfix(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The flags, and the ROMs that get them."""
    letters = "".join(key + ":" * name.endswith("=") for key, (name, _) in _OPTIONS.items())
    try:
        options, roms = getopt.gnu_getopt(arguments, letters, [n for n, _ in _OPTIONS.values()])
    except getopt.GetoptError as error:
        raise UnreadableError(f"rgbfix's {error.msg}") from error
    return list(_flags(options)), roms


def _flags(options: list[tuple[str, str]]) -> Iterator[str]:
    long = {f"--{name.rstrip('=')}": letter for letter, (name, _) in _OPTIONS.items()}
    for option, value in options:
        letter = long.get(option, option[1])
        if letter in "lmnr":
            value = value.replace("$", "0x")
        if letter == "m":
            named = (
                code for code, name in CARTRIDGE_TYPES.items() if _parts(name) == _parts(value)
            )
            value = str(next(named, value))
        if letter == "r":
            sizes = {code: kib for kib, code in RAM_SIZE_CODES.items()}
            value = str(
                sizes.get(int(value[-1]) if value[-1:].isdecimal() else 0, 0) // RAM_BANK_KIB
            )
        if flag := _OPTIONS[letter][1]:
            yield flag + value


def _parts(type_name: str) -> set[str]:
    return set(re.findall(r"\w+", type_name.upper())) - {"ONLY"}
