"""What rgbfix's options mean. For a game with C, they become the flags that lcc has for them."""

import re
from collections.abc import Iterator, Sequence

from cartsmith.importer.follow.rgbds_options import number
from cartsmith.importer.model.commands import Option
from cartsmith.rom.check import CARTRIDGE_TYPES, RAM_KIB
from cartsmith.rom.header import RAM_BANK_KIB, VERSION_AT

_AS_LCC_HAS_IT = {
    **{letter: f"-Wm-y{letter}" for letter in "Ccjskl"},
    **{"t": "-Wm-yT", "i": "-Wm-yI", "m": "-Wm-yt", "r": "-Wm-ya", "L": "--logo="},
    "n": f"-Wm-yp{VERSION_AT:#x}=",
}


def lcc_flags(options: Sequence[Option]) -> Iterator[str]:
    """cartsmith always pads the ROM, and sets its logo and checksums."""
    for name, text, _ in options:
        value: object = text or ""
        if name in ("l", "n"):
            value = number(text)
        elif name == "m":
            value = type_code(text) or 0
        elif name == "r":
            value = RAM_KIB.get(number(text) or 0, 0) // RAM_BANK_KIB
        if name in _AS_LCC_HAS_IT:
            yield f"{_AS_LCC_HAS_IT[name]}{value}"


def type_code(text: str | None) -> int | None:
    """From a number, or a name such as MBC5+RAM+BATTERY."""
    named = (code for code, name in CARTRIDGE_TYPES.items() if _parts(name) == _parts(text or ""))
    return next(named, number(text))


def _parts(type_name: str) -> set[str]:
    return set(re.findall(r"[A-Z\d]+", type_name.upper())) - {"ONLY"}
