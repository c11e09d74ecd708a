"""Reads assets.yaml, as docs/assets-yaml.md describes it. Each kind reads its own keys."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Entry, Kind, kinds
from cartsmith.base import yamlfile
from cartsmith.base.yamlfile import Node, shown
from cartsmith.codegen.data import AUTO_BANK, SYMBOL_NAME

# Given a folder and a name that counts from it: the file, or None if there is none.
FindFile = Callable[[Path, str], Path | None]

_COMMON_KEYS = ("kind", "file", "bank")
_FOLDERS = r"(?:\w(?:[\w .-]{0,62}\w)?/){0,8}"
_TAKEN_NAME = re.compile(r"std[a-z]+|string|types|con|prn|aux|nul|(com|lpt)[1-9]", re.IGNORECASE)


def _on_disk(folder: Path, name: str) -> Path | None:
    # Unlike Path.is_file, this raises nothing for a name that is too long.
    return folder / name if os.path.isfile(folder / name) else None


def load_manifest(path: Path, find: FindFile = _on_disk) -> tuple[AssetJob, ...]:
    """Raises CartsmithError with every problem in the file.

    A build passes `find` so that an entry can name a file that another step is yet to make.
    """
    keys = dict.fromkeys([*_COMMON_KEYS, *(key for kind in kinds().values() for key in kind.keys)])
    with yamlfile.read(path) as root:
        nodes = root.entries(required=False)
        _check_names(nodes)
        groups: dict[Callable[[dict[str, Entry]], list[AssetJob]], dict[str, Entry]] = {}
        positions: dict[str, int] = {}
        for typed, node in nodes.items():
            entry = _entry(typed, node, node.fields(*keys), find)
            groups.setdefault(kinds()[entry.asset.kind].group, {})[entry.asset.name] = entry
            positions[entry.asset.name] = len(positions)
        jobs = [job for group, entries in groups.items() for job in group(entries)]
    return tuple(sorted(jobs, key=lambda job: positions[job.name]))


def _check_names(nodes: dict[str, Node]) -> None:
    seen: dict[str, str] = {}
    for typed, node in nodes.items():
        name = typed.rpartition("/")[2]
        if not re.fullmatch(_FOLDERS + SYMBOL_NAME, typed):
            node.problem(
                f"{shown(typed)} cannot start a name in C",
                "use up to 48 letters, digits and _, starting with a letter, after any folders; "
                "the file's own name goes in 'file'",
            )
        elif _TAKEN_NAME.fullmatch(name):
            node.problem(
                f"'{name}.h' is the name of a compiler's header or of a Windows device",
                "rename the entry; the file's own name goes in 'file'",
            )
        elif (other := seen.setdefault(name.lower(), typed)).rpartition("/")[2] != name:
            node.problem(
                f"'{typed}' and '{other}' differ only in case",
                "their files would be the same on Windows and macOS",
            )
        elif other != typed:
            node.problem(f"'{typed}' and '{other}' would have the same names in C", "rename one")


def _entry(typed: str, node: Node, fields: dict[str, Node], find: FindFile) -> Entry:
    kind = kinds()[fields["kind"].choice(kinds())]
    for key, field in fields.items():
        if field.present and fields["kind"].ok and key not in (*_COMMON_KEYS, *kind.keys):
            *most, last = (other.name for other in kinds().values() if key in other.keys)
            takers = f"{', '.join(most)} and {last}" if most else last
            field.problem(f"'{key}' is for {takers}, but this is {kind.name}")
    folder, _, name = typed.rpartition("/")
    file = _file(fields["file"], node, kind, typed, find)
    options, bank = kind.read_options(fields), _bank(fields["bank"])
    return Entry(Asset(name, file, options, bank, folder=folder, line=node.line), fields)


def _file(field: Node, entry: Node, kind: Kind, entry_name: str, find: FindFile) -> Path:
    typed = field.text(default=f"{entry_name}{kind.suffix}").strip()
    folder, name = entry.file.parent, typed.replace("\\", "/")
    file = find(folder, name)
    place = field if field.present else entry
    if place.ok and file is None:
        beside = [path.name for path in folder.iterdir() if path.suffix.lower() == kind.suffix]
        nearest = yamlfile.suggest(typed, sorted(beside))
        hint = f"did you mean '{nearest}'?" if nearest else "paths start at this file's folder"
        place.problem(f"there is no {kind.noun} {shown(typed)}", hint)
    return file or folder / name


def _bank(field: Node) -> int | None:
    if not field.present:
        return None
    if str(field.data()).strip().lower() == "auto":
        return AUTO_BANK
    if isinstance(field.data(), str) and str(field.data()).strip().isalpha():
        field.choice(["auto"])
    return field.integer(0, AUTO_BANK) or None
