"""Lays recipes out as the keys of one cart.yaml: the first ROM's, then the others as variants."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.write.header import DEFAULTS
from cartsmith.importer.write.patterns import cover, exact_cover
from cartsmith.importer.write.recipe import Recipe, Use
from cartsmith.importer.write.yaml_text import Hex
from cartsmith.project.cart.header import default_title

ASSETS_FILE = "assets.yaml"

Keys = dict[str, object]

_LONGEST_NAME, _LONGEST_VARIANT = 60, 28


def cart_keys(roms: Sequence[tuple[Path, Recipe]], disk: Disk, notes: Notes) -> Keys:
    (rom, first), *others = roms
    name = _tidy(rom.stem, _LONGEST_NAME) or _tidy(disk.root.name, _LONGEST_NAME) or "game"
    sources, excluded = _sources(first.sources, disk, may_exclude=True)
    keys: Keys = {
        "name": name,
        **first.header,
        "sources": sources,
        "exclude": [*exact_cover(excluded, disk), *first.exclude],
        "include": first.include,
        "defines": first.defines,
        "flags": first.flags,
        "reserve": {bank: Hex(size) for bank, size in first.reserve.items()},
        "assets": ASSETS_FILE if first.assets else None,
        "aliases": first.aliases,
        "rules": first.rules,
    }
    variants: dict[str, Keys] = {}
    for other_rom, recipe in others:
        changes = _changes(first, recipe, disk, default_title(name))
        if changes is None:
            reason = "a variant cannot say how it differs; import it alone, by naming its goal"
            notes.warn(other_rom.name, reason)
        elif changes and changes not in variants.values():
            variants[_variant_name(rom, other_rom, list(variants))] = changes
    return _without_empty(keys | {"variants": variants})


def _without_empty(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value not in (None, [], {})}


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


def _sources(
    uses: Mapping[Path | str, Use], disk: Disk, *, may_exclude: bool
) -> tuple[list[object], list[Path]]:
    """A source with flags of its own is named again after the pattern that takes it in."""
    files = {file: use for file, use in uses.items() if isinstance(file, Path)}
    plain = [file for file, use in files.items() if not use.in_library]
    names, excluded = cover(plain, disk, files if may_exclude else None)
    groups: dict[Use, list[Path | str]] = {}
    for file, use in uses.items():
        groups.setdefault(use, []).append(file)
    more: list[object] = []
    repeated = set[str]()
    for use, alike in groups.items():
        generated = [file for file in alike if isinstance(file, str)]
        if own := _without_empty({"flags": list(use.flags), "library": use.in_library or None}):
            paths = exact_cover((file for file in alike if isinstance(file, Path)), disk)
            repeated.update(paths)
            more += [{"path": path, **own} for path in (*paths, *generated)]
        else:
            more += generated
    return [*(name for name in names if name not in repeated), *more], excluded


def _changes(first: Recipe, other: Recipe, disk: Disk, title: str) -> Keys | None:
    """None if the other takes away something that a variant cannot."""
    added = {file: use for file, use in other.sources.items() if first.sources.get(file) != use}
    undone = {key: (DEFAULTS | {"title": title}).get(key) for key in first.header}
    header = {k: v for k, v in (undone | other.header).items() if v != first.header.get(k)}
    if (
        (first.rules, first.assets, first.exclude) != (other.rules, other.assets, other.exclude)
        or not {*first.defines} <= {*other.defines}
        or not {*first.flags} <= {*other.flags}
        or any(first.sources.get(file, Use()) != Use() for file in added)
        or any(isinstance(file, str) for file in first.sources.keys() - other.sources.keys())
        or None in header.values()
        or (first.reserve and not other.reserve)
    ):
        return None
    gone = [file for file in first.sources if file not in other.sources and isinstance(file, Path)]
    changes: Keys = {
        "sources": _sources(added, disk, may_exclude=False)[0],
        "exclude": exact_cover(gone, disk),
        "include": [folder for folder in other.include if folder not in first.include],
        "defines": {k: v for k, v in other.defines.items() if first.defines.get(k) != v},
        "flags": [flag for flag in other.flags if flag not in first.flags],
        "reserve": other.reserve if other.reserve != first.reserve else None,
        "aliases": {k: v for k, v in other.aliases.items() if first.aliases.get(k) != v},
    }
    return header | _without_empty(changes)
