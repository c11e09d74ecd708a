"""Reads the keys of cart.yaml that name the ROMs and fill in their headers."""

import os
import re
import sys
import unicodedata
from functools import partial

from cartsmith.base.errors import CartsmithError
from cartsmith.base.yamlfile import Node, shown
from cartsmith.rom import Header, Mapper, Target
from cartsmith.rom.header import TITLE_LENGTH

HEADER_KEYS = ("name", "title", "mapper", "ram", "battery", "sgb", "targets")

_MAX_RAM_KIB = 128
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


def read_headers(top: dict[str, Node], name: str) -> tuple[Header, ...]:
    title = top["title"].text(default=default_title(name))
    mapper = top["mapper"].choice(Mapper, default=Mapper.NONE)
    ram = top["ram"].integer(0, _MAX_RAM_KIB, default=0)
    battery = top["battery"].boolean(default=False)
    sgb = top["sgb"].boolean(default=False)
    targets = _targets(top["targets"])
    # Header judges each choice alone, so that every problem gets its own line.
    choices = {"title": partial(Header, title=title)}
    if top["mapper"].ok and top["ram"].ok:
        choices["ram"] = partial(Header, mapper=mapper, ram_kib=ram)
        if not ram:
            choices["battery"] = partial(Header, battery=battery)
    for key, make_header in choices.items():
        try:
            make_header()
        except CartsmithError as error:
            top[key].problem(error.problems[0].cause, error.problems[0].hint)
    if not all(top[key].ok for key in HEADER_KEYS):
        return ()
    return tuple(Header(title, mapper, ram, battery, target, sgb) for target in targets)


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
