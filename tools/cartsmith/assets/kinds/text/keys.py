"""The keys of a `text` entry."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cartsmith.assets.ids import id_key
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import TEXT, TEXTS, Key, Keys, Named, Number, Text, read_value

PIXEL, LETTER, DIGIT = "pixel", "letter", "digit"
MOST_ROOM = 255
# The sides of a tile map.
_WIDEST_BOX, _MOST_LINES = 256, 32
_MOST_CHARACTERS = 512
_BOX = re.compile(r"([0-9]{1,4})\s*(?:px)?\s*[x*\N{MULTIPLICATION SIGN}]\s*([0-9]{1,4})")
_ROOM = re.compile(rf"([0-9]{{1,3}})\s*(?:px|({PIXEL}|{LETTER}|{DIGIT})s?)?")

KEYS: Keys = {
    "font": Key(TEXT, "The entry of kind font that the lines are drawn in.", required=True),
    "box": Key(
        Text(["144x2"]), "The box's width in pixels, and its height in lines.", required=True
    ),
    "pages": Key(Number(1, 255), "The most pages that a line may take. A label wants 1."),
    "placeholders": Key(
        Named(Text(["48", "8 letters", "3 digits"])),
        "The room that is kept for each {name}: in pixels, letters or digits.",
    ),
    "characters": Key(
        TEXT, "Those that a placeholder's string may have, besides digits. By default, ASCII."
    ),
    "languages": Key(TEXTS, "The languages to build, in order. By default, all that there are."),
    "sheet": Key(TEXT, "Which sheet of a workbook to read."),
    "files": Key(TEXTS, "Patterns of .po files, in place of `file`. By default, NAME/*.po."),
}


class Room(NamedTuple):
    amount: int
    unit: str


@dataclass(frozen=True)
class Options:
    """`rooms` are by the placeholder's name in C. The last two fields come from cart.yaml."""

    kind: str
    font: str
    width: int
    lines: int
    pages: int | None
    rooms: dict[str, Room]
    characters: str | None
    languages: tuple[str, ...] | None
    sheet: str | None
    # `bank: 0` keeps even a large script out of the switchable banks.
    has_bank_key: bool
    manifest: Path = field(repr=False)
    cart_languages: tuple[str, ...] = ()
    has_mapper: bool = True


def read_options(kind: str, fields: dict[str, Node]) -> Options:
    width, lines = _box(fields["box"])
    languages = tuple(item.text().strip() for item in fields["languages"].items(required=False))
    return Options(
        kind,
        fields["font"].text().strip(),
        width,
        lines,
        read_value(KEYS, fields, "pages"),
        _rooms(fields["placeholders"]),
        _characters(fields["characters"]),
        languages or None,
        read_value(KEYS, fields, "sheet"),
        fields["bank"].present,
        fields["kind"].file,
    )


def _box(node: Node) -> tuple[int, int]:
    found = _BOX.fullmatch(node.text().strip().lower())
    width, lines = (int(found[1]), int(found[2])) if found else (0, 0)
    if node.ok and not (0 < width <= _WIDEST_BOX and 0 < lines <= _MOST_LINES):
        node.problem(
            f"{shown(node.text())} is no box of up to {_WIDEST_BOX} pixels by {_MOST_LINES} lines",
            "give its width in pixels and its height in lines, as in 144x2",
        )
    return width, lines


def _rooms(node: Node) -> dict[str, Room]:
    rooms = {}
    for typed, value in node.entries(required=False).items():
        found, name = _ROOM.fullmatch(value.text().strip().lower()), id_key(typed)
        if name in rooms:
            value.problem(f"the placeholder {shown(typed)} is given twice")
        elif found and 0 < int(found[1]) <= MOST_ROOM:
            rooms[name] = Room(int(found[1]), found[2] or PIXEL)
        elif value.ok:
            hint = f"give 1 to {MOST_ROOM} pixels, or write '8 letters' or '3 digits'"
            value.problem(f"{shown(value.text())} is no room for a placeholder", hint)
    return rooms


def _characters(node: Node) -> str | None:
    if not node.present:
        return None
    typed = unicodedata.normalize("NFC", node.text().replace("\n", ""))
    characters = "".join(dict.fromkeys(typed))
    if len(characters) > _MOST_CHARACTERS:
        node.problem(f"'characters' has {len(characters)}, and the limit is {_MOST_CHARACTERS}")
    return characters
