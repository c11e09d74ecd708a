"""Lays recipes out as the keys of one cart.yaml: the first ROM's, then the others as variants."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse, takewhile
from pathlib import Path

from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.write.patterns import Order, exact_cover
from cartsmith.importer.write.recipe import Recipe, Use
from cartsmith.importer.write.source_entries import source_entries
from cartsmith.importer.write.yaml_text import Hex
from cartsmith.project.cart.header import default_title

ASSETS_FILE = "assets.yaml"

Keys = dict[str, object]

_LONGEST_NAME, _LONGEST_VARIANT = 60, 28
# What a template or a tool calls any game, and the folders that any game has.
_SAYS_NOTHING = re.compile(
    r"(my[_-]?)?(a|app|bin|build|cart|code|example|game|gameboy|gbc?|gbdk|main|out|output|program"
    r"|project|rom|source|src|template|test|title|untitled)[_-]?\d?|",
    re.IGNORECASE,
)


def cart_keys(roms: Sequence[tuple[Path, Recipe]], order: Order, disk: Disk, notes: Notes) -> Keys:
    (rom, first), *others = roms
    name = _name(rom, str(first.header.get("title", "")), disk.root)
    # rgblink's ROM has no title unless it is given one.
    title = default_title(name) if first.defaults else None
    sources, excluded = source_entries(first.sources, order, disk, may_exclude=True)
    keys: Keys = {
        "name": name,
        **{key: value for key, value in first.header.items() if (key, value) != ("title", title)},
        "sources": sources,
        "exclude": [*exact_cover(excluded, disk), *first.exclude],
        "include": first.include,
        "defines": first.defines,
        "flags": first.flags,
        "reserve": {bank: Hex(size) for bank, size in first.reserve.items()},
        "assets": ASSETS_FILE if first.assets else None,
        "aliases": first.aliases,
        "rules": first.rules,
        **first.edits,
    }
    variants: dict[str, Keys] = {}
    for other_rom, recipe in others:
        changes = _changes(first, recipe, order, disk, title)
        if changes is None:
            reason = "a variant cannot say how it differs; import it alone, by naming its goal"
            notes.warn(other_rom.name, reason)
        elif changes and changes not in variants.values():
            variants[_variant_name(rom, other_rom, list(variants))] = changes
    return _without_empty(keys | {"variants": variants})


def _without_empty(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


def _name(rom: Path, title: str, root: Path) -> str:
    # GitHub's archives add the branch to the folder's name.
    folder = re.sub(r"-(main|master)$", "", root.name)
    names = [_tidy(each, _LONGEST_NAME) for each in (rom.stem, title.lower(), folder)]
    return next(filterfalse(_SAYS_NOTHING.fullmatch, names), names[0] or "game")


def _tidy(name: str, longest: int) -> str:
    words = re.sub(r"[^\w.+-]+", "-", unicodedata.normalize("NFC", name))
    return re.sub(r"^[\W_]+|[\W_]+$", "", words[:longest])


def _variant_name(first: Path, rom: Path, taken: list[str]) -> str:
    """The part of its ROM's name that tells it from the first."""
    theirs, own = (re.split(r"(?<=[_. -])", f"{path.stem} ") for path in (first, rom))
    shared = len(list(takewhile(bool, map(str.__eq__, theirs, own))))
    rest = "".join(own[shared:]).removeprefix(first.stem)
    name = _tidy(rest, _LONGEST_VARIANT) or _tidy(rom.suffix, _LONGEST_VARIANT) or "other"
    return f"{name}{len(taken) + 1}" if name.lower() in map(str.lower, taken) else name


def _changes(
    first: Recipe, other: Recipe, order: Order, disk: Disk, title: str | None
) -> Keys | None:
    """None if the other takes away something that a variant cannot."""
    added = {file: use for file, use in other.sources.items() if first.sources.get(file) != use}
    usual = {**first.defaults, "title": title}
    undone = {key: usual.get(key) for key in first.header}
    before = usual | first.header
    header = {k: v for k, v in (undone | other.header).items() if v != before.get(k)}
    if (
        first.edits.keys() != other.edits.keys()
        or (first.rules, first.assets, first.exclude) != (other.rules, other.assets, other.exclude)
        or not {*first.defines} <= {*other.defines}
        or not {*first.flags} <= {*other.flags}
        or any(first.sources.get(file, Use()) != Use() for file in added)
        or any(isinstance(file, str) for file in first.sources.keys() - other.sources.keys())
        or any(commands and not other.edits[key] for key, commands in first.edits.items())
        or None in header.values()
        or (first.reserve and not other.reserve)
    ):
        return None
    gone = [file for file in first.sources if file not in other.sources and isinstance(file, Path)]
    changes: Keys = {
        "sources": source_entries(added, order, disk, may_exclude=False)[0],
        "exclude": exact_cover(gone, disk),
        "include": [folder for folder in other.include if folder not in first.include],
        "defines": {k: v for k, v in other.defines.items() if first.defines.get(k) != v},
        "flags": [flag for flag in other.flags if flag not in first.flags],
        "reserve": other.reserve if other.reserve != first.reserve else None,
        "aliases": {k: v for k, v in other.aliases.items() if first.aliases.get(k) != v},
        **{key: commands for key, commands in other.edits.items() if first.edits[key] != commands},
    }
    return header | _without_empty(changes)
