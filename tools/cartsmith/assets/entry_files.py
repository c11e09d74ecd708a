"""Finds the files of an entry of assets.yaml, and says which one may have been meant."""

import os
import posixpath
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.assets.kind import Kind
from cartsmith.base.text import yamlfile
from cartsmith.base.text.yamlfile import Node, shown

# Given a folder and a name that counts from it: the file, or None if there is none.
FindFile = Callable[[Path, str], Path | None]
# The same for a pattern: the files that match it.
MatchFiles = Callable[[Path, str], Sequence[Path]]

_NEARBY_FOLDERS = 4


def find_on_disk(folder: Path, name: str) -> Path | None:
    # Unlike Path.is_file, this raises nothing for a name that is too long.
    return folder / name if os.path.isfile(folder / name) else None


def match_on_disk(folder: Path, pattern: str) -> Sequence[Path]:
    return [*filter(Path.is_file, folder.glob(pattern))]


def files_of(
    fields: dict[str, Node],
    node: Node,
    kind: Kind,
    stem: str,
    usual_files: list[str],
    find: FindFile,
    match: MatchFiles,
) -> list[Path]:
    """At least one. `stem` is the entry's name, and `usual_files` are what it reads by default."""
    if not (kind.takes_first_suffix or fields["file"].present):
        there = [each for each in usual_files if find(node.file.parent, each)]
        if len(there) > 1:
            node.problem(
                f"both {shown(there[0])} and {shown(there[1])} are there", "name one in 'file'"
            )
    files = _many_files(fields, node, kind, stem, usual_files, find, match) or [
        _inline(fields, kind) or _file(fields["file"], node, kind.noun, usual_files, find)
    ]
    return files + [_file(each, node, "file", [], find) for each in kind.other_files(fields)]


def nearby_files(
    file: Path, pattern: str | None, find: FindFile, match: MatchFiles
) -> tuple[Path, ...]:
    """The search ends at the game's own folder."""
    for folder in file.parents[:_NEARBY_FOLDERS] if pattern else ():
        found = tuple(sorted(match(folder, str(pattern))))
        if found or find(folder, "cart.yaml"):
            return found
    return ()


def _many_files(
    fields: dict[str, Node],
    entry: Node,
    kind: Kind,
    stem: str,
    usual_files: list[str],
    find: FindFile,
    match: MatchFiles,
) -> list[Path]:
    """In the patterns' order, and by name within each. Empty if the entry has one plain file."""
    if kind.files_key is None:
        return []
    field, folder = fields[kind.files_key], entry.file.parent
    if not field.present:
        if fields["file"].present or any(find(folder, name) for name in usual_files):
            return []
        patterns = [stem + each for each in kind.usual_patterns]
        files = sorted((file for each in patterns for file in match(folder, each)), key=str)
        if not files and not usual_files:
            hint = f"name its files in '{kind.files_key}'"
            entry.problem(f"no file matches {' or '.join(map(shown, patterns))}", hint)
            return [folder / stem]
        return files
    if fields["file"].present:
        fields["file"].problem(f"the entry has both 'file' and '{kind.files_key}'", "keep one")
    files = []
    for each in field.items():
        files += (found := sorted(match(folder, each.text().strip().replace("\\", "/")), key=str))
        if each.ok and not found:
            hint = "paths start at this file's folder"
            each.problem(f"no file matches {shown(each.text())}", hint)
    if field.ok and not field.items():
        field.problem(f"'{kind.files_key}' names no file")
    return [*dict.fromkeys(files)] or [folder / stem]


def _inline(fields: dict[str, Node], kind: Kind) -> Path | None:
    if kind.inline_key is None or not fields[kind.inline_key].present:
        return None
    if fields["file"].present:
        fields["file"].problem(f"the entry has both 'file' and '{kind.inline_key}'", "keep one")
    return fields[kind.inline_key].file


def _file(field: Node, entry: Node, noun: str, usual: list[str], find: FindFile) -> Path:
    typed = [field.text().strip()] if field.present else usual
    folder, names = entry.file.parent, [each.replace("\\", "/") for each in typed]
    file = next(filter(None, (find(folder, name) for name in names)), None)
    place = field if field.present else entry
    if place.ok and file is None:
        nearest = _nearest(folder, names[0], {Path(n).suffix.lower() for n in (*names, *usual)})
        if field.present:
            hint = f"did you mean '{nearest}'?" if nearest else "paths start at this file's folder"
        else:
            guess = f"did you mean '{nearest}'? Then name it" if nearest else "name its file"
            hint = f"{guess} in 'file'"
        *others, last = map(shown, typed)
        listed = f"{', '.join(others)} or {last}" if others else last
        place.problem(f"there is no {noun} {listed}", hint)
    return file or folder / names[0]


def _nearest(folder: Path, name: str, suffixes: set[str]) -> str | None:
    """A file in the folder that `name` leads to, or else in `folder`. The suffix does not count."""
    for inner in dict.fromkeys([posixpath.dirname(name), ""]):
        with suppress(OSError, ValueError):
            files = sorted(f for f in (folder / inner).iterdir() if f.suffix.lower() in suffixes)
            by_stem = {file.stem: posixpath.join(inner, file.name) for file in files}
            if stem := yamlfile.suggest(Path(name).stem, by_stem):
                return by_stem[stem]
    return None
