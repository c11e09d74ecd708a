"""Reads the keys of cart.yaml that name the ROMs and fill in their headers."""

import os
import re
import sys
import unicodedata
from dataclasses import replace
from functools import partial
from typing import Any

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import (
    BOOLEAN,
    TEXT,
    Key,
    Keys,
    ListOf,
    Number,
    OneOf,
    read_value,
)
from cartsmith.rom import Header, Mapper, Target
from cartsmith.rom.header import NO_LICENSEE, TITLE_LENGTH, Market, mapper_of

_MAX_RAM_KIB = 128
_MAX_BYTE = 0xFF

HEADER_KEYS: Keys = {
    "name": Key(TEXT, "Names the ROMs, and their .sym and .map files."),
    "title": Key(TEXT, "The header's title: up to 15 ASCII characters. By default, the name."),
    "game_id": Key(TEXT, "Four characters after the title, which then has room for 11."),
    "targets": Key(
        ListOf(OneOf(tuple(Target))),
        "The ROMs to write: dmg has no colour, dual runs on both consoles, cgb only on a CGB.",
        default=[Target.DUAL],
    ),
    "sgb": Key(BOOLEAN, "Lets a Super Game Boy accept commands.", default=False),
    "licensee": Key(
        TEXT, "The publisher: two characters, or the older byte, as 0x01.", default=NO_LICENSEE
    ),
    "region": Key(OneOf(tuple(Market)), "Where the game is sold.", default=Market.OVERSEAS),
    "version": Key(Number(0, _MAX_BYTE), "The header's version byte.", default=0),
    "mapper": Key(
        OneOf(tuple(Mapper)), "The chip that switches banks. A ROM past 32 KiB needs one."
    ),
    "ram": Key(
        Number(0, _MAX_RAM_KIB),
        "Cartridge RAM in KiB: 8, 32, 64 or 128, as far as the mapper allows.",
        default=0,
    ),
    "battery": Key(BOOLEAN, "Keeps the cartridge RAM while the console is off.", default=False),
    "rtc": Key(BOOLEAN, "MBC3's clock. The mapper is then MBC3 by default.", default=False),
    "rumble": Key(BOOLEAN, "MBC5's motor. The mapper is then MBC5 by default.", default=False),
    "cartridge_type": Key(
        Number(0, _MAX_BYTE), "The header's type byte, in place of `battery`, `rtc` and `rumble`."
    ),
}

_PARTS_OF_THE_TYPE = ("battery", "rtc", "rumble")
# After a mistake in one of these keys, nothing true can be said of the other.
_JUDGED_BY = {
    **dict.fromkeys(("rtc", "rumble"), ("mapper",)),
    "title": ("game_id",),
    "ram": ("mapper", "cartridge_type"),
    "battery": ("mapper", "ram", "rtc"),
}
_OLD_LICENSEE = re.compile(r"0x[0-9a-f]+|\$[0-9a-f]{2,}", re.IGNORECASE)
_FILE_NAME = re.compile(r"\w([\w .+()'-]{0,62}[\w)])?")


def read_name(node: Node) -> str:
    # macOS types an accent as a character of its own.
    name = unicodedata.normalize("NFC", node.text().strip())
    if node.ok and not (_FILE_NAME.fullmatch(name) and _system_can_spell(name)):
        node.problem(
            f"the name {shown(name)} cannot name the ROM's file",
            "use up to 64 letters, digits, spaces, '-' and '_'",
        )
    return name


def _system_can_spell(name: str) -> bool:
    return os.fsdecode(name.encode(sys.getfilesystemencoding(), "replace")) == name


def read_headers(top: dict[str, Node], name: str, *, has_own: bool) -> tuple[Header, ...]:
    """`has_own`: the game's source may write a header, which counts where no key is given."""
    read = partial(read_value, HEADER_KEYS, top)
    parts = {key: read(key) for key in _PARTS_OF_THE_TYPE}
    code = read("cartridge_type")
    for key in (key for key in parts if parts[key] and code is not None):
        top[key].problem(f"'cartridge_type' decides '{key}' too", "leave one of them out")
    given = tuple(key for key in HEADER_KEYS if top[key].present) if has_own else None
    # The source's mapper is not known yet, and MBC5 allows the most.
    mapper = _mapper(top["mapper"], parts, code, Mapper.MBC5 if has_own else Mapper.NONE)
    header, game_id = Header(mapper=mapper, cartridge_type=code, given=given), read("game_id") or ""
    # Header judges one more choice at a time, so that every problem gets its own line.
    choices: dict[str, Any] = {
        "game_id": game_id,
        "title": top["title"].text(default=default_title(name)[: TITLE_LENGTH - len(game_id)]),
        "sgb": read("sgb"),
        "licensee": _licensee(top["licensee"]),
        "region": read("region"),
        "version": read("version"),
        "rtc": parts["rtc"],
        "rumble": parts["rumble"],
        "ram": read("ram"),
        "battery": parts["battery"],
    }
    for key, value in choices.items():
        if all(top[each].ok for each in (key, *_JUDGED_BY.get(key, ()))):
            try:
                header = replace(header, **{"ram_kib" if key == "ram" else key: value})
            except CartsmithError as error:
                top[key].problem(error.problems[0].cause, error.problems[0].hint)
    targets = _targets(top["targets"])
    if not all(top[key].ok for key in HEADER_KEYS):
        return ()
    return tuple(replace(header, target=target) for target in targets)


def _mapper(node: Node, parts: dict[str, bool], code: int | None, usual: Mapper) -> Mapper:
    if code is None:
        implied = Mapper.MBC3 if parts["rtc"] else Mapper.MBC5 if parts["rumble"] else usual
        return node.choice(Mapper, default=implied)
    # Other mappers switch banks as MBC5 does.
    mapper = node.choice(Mapper, default=mapper_of(code) or Mapper.MBC5)
    if node.ok and mapper_of(code) not in (None, mapper):
        cause = f"the cartridge type 0x{code:02X} has the mapper {mapper_of(code)}"
        node.problem(cause, "leave one of the two keys out")
    return mapper


def _licensee(node: Node) -> str | int:
    text = node.text(default=NO_LICENSEE).strip()
    return node.integer(0, _MAX_BYTE) if _OLD_LICENSEE.fullmatch(text) else text


def default_title(name: str) -> str:
    """As much of the name as a header can hold."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return plain.upper()[:TITLE_LENGTH].strip()


def _targets(node: Node) -> list[Target]:
    if not node.present:
        return [Target.DUAL]
    items = node.items()
    targets = [item.choice(Target) for item in items]
    if node.ok and not targets:
        node.problem("'targets' is empty", f"list some of {', '.join(Target)}")
    if all(item.ok for item in items) and {Target.DMG, Target.DUAL} <= set(targets):
        node.problem("dmg and dual would write the same .gb file", "dual runs on a DMG too")
    return list(dict.fromkeys(targets))
