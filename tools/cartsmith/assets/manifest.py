"""Reads assets.yaml (docs/reference/assets-yaml.md). Each kind reads its own keys."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import COMPRESS, Entry, Kind, kinds
from cartsmith.assets.languages import LANGUAGES, C
from cartsmith.assets.links import with_links
from cartsmith.base.text import yamlfile
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import (
    BOOLEAN,
    TEXT,
    ChosenBy,
    Either,
    Key,
    Keys,
    Named,
    Number,
    OneOf,
    read_value,
)
from cartsmith.codegen.data import AUTO_BANK

# Given a folder and a name that counts from it: the file, or None if there is none.
FindFile = Callable[[Path, str], Path | None]
# The same for a pattern: the files that match it.
MatchFiles = Callable[[Path, str], Sequence[Path]]

_NEARBY_FOLDERS = 4

# Every entry may have these, and those of its kind.
_COMMON_KEYS: Keys = {
    "kind": Key(OneOf(tuple(kinds())), "What the file is to become.", required=True),
    "file": Key(TEXT, "The file, from this folder. By default it has the entry's name."),
    "bank": Key(
        Either(Number(0, AUTO_BANK), OneOf(["auto"])),
        "The data's ROM bank, or auto for any that has room. By default it is not banked.",
    ),
    "silence": Key(BOOLEAN, "Prints none of this entry's warnings.", default=False),
}
# A file's or folder's name that every system takes, and that can stand in an #include.
_FILE_NAME = r"""(?![. ])[^\x00-\x1f"*/:<>?\\|{}%]{1,120}(?<![. ])"""
_ENTRY_NAME = re.compile(rf"(?:{_FILE_NAME}/){{0,8}}{_FILE_NAME}")
_TAKEN_NAME = re.compile(
    r"std(align|arg|atomic|bit|bool|ckdint|def|int|io|lib|noreturn)|string|types"
    r"|con|prn|aux|nul|(com|lpt)[1-9]",
    re.IGNORECASE,
)


def manifest_shape() -> Named:
    further = {name: kind.keys for name, kind in kinds().items()}
    return Named(ChosenBy("kind", _COMMON_KEYS, further))


def _on_disk(folder: Path, name: str) -> Path | None:
    # Unlike Path.is_file, this raises nothing for a name that is too long.
    return folder / name if os.path.isfile(folder / name) else None


def _matching_on_disk(folder: Path, pattern: str) -> Sequence[Path]:
    return [*filter(Path.is_file, folder.glob(pattern))]


def load_manifest(
    path: Path, find: FindFile = _on_disk, language: str = C, match: MatchFiles = _matching_on_disk
) -> tuple[AssetJob, ...]:
    """Raises CartsmithError with every problem in the file.

    A build passes `find` and `match`, so that an entry can name a file that is yet to be made.
    """
    keys = dict.fromkeys([*_COMMON_KEYS, *(key for kind in kinds().values() for key in kind.keys)])
    with yamlfile.read(path) as root:
        nodes = root.entries(required=False)
        seen: dict[str, tuple[str, str]] = {}
        groups: dict[Callable[[dict[str, Entry]], list[AssetJob]], dict[str, Entry]] = {}
        entries: dict[str, Entry] = {}
        for typed, node in nodes.items():
            entry = _entry(
                typed, node, node.fields(*keys, usual=_usual_keys(node)), find, match, language
            )
            _check_name(typed, entry.asset.name, node, seen)
            entries[entry.asset.name] = entry
        for name, entry in entries.items():
            group = groups.setdefault(kinds()[entry.asset.kind].group, {})
            group[name] = with_links(entry, entries)
        jobs = [job for make_jobs, group in groups.items() for job in make_jobs(group)]
    positions = {name: position for position, name in enumerate(entries)}
    return tuple(sorted(jobs, key=lambda job: positions[job.name]))


def _usual_keys(node: Node) -> Sequence[str]:
    """Those of its kind, if that is spelt right."""
    field = node.entries().get("kind") if node.is_mapping else None
    kind = kinds().get(str(field.data())) if field else None
    return [*_COMMON_KEYS, *kind.keys] if kind else ()


def _check_name(typed: str, name: str, node: Node, seen: dict[str, tuple[str, str]]) -> None:
    """`seen` holds the earlier entries, as typed and as named in C."""
    if not _ENTRY_NAME.fullmatch(typed):
        node.problem(
            f"{shown(typed)} cannot be the name of a header",
            "use letters, digits and _, after any folders; the file's own name goes in 'file'",
        )
        return
    other, others_name = seen.setdefault(name.lower(), (typed, name))
    if _TAKEN_NAME.fullmatch(name):
        node.problem(
            f"'{name}.h' is the name of a compiler's header or of a Windows device",
            "rename the entry; the file's own name goes in 'file'",
        )
    elif others_name != name:
        node.problem(
            f"'{typed}' and '{other}' differ only in case",
            "their files would be the same on Windows and macOS",
        )
    elif other != typed:
        node.problem(f"'{typed}' and '{other}' would have the same names in C", "rename one")


def _entry(
    typed: str,
    node: Node,
    fields: dict[str, Node],
    find: FindFile,
    match: MatchFiles,
    language: str,
) -> Entry:
    kind = kinds()[fields["kind"].choice(kinds())]
    for key, field in fields.items():
        if field.present and fields["kind"].ok and key not in (*_COMMON_KEYS, *kind.keys):
            *most, last = (other.name for other in kinds().values() if key in other.keys)
            takers = f"{', '.join(most)} and {last}" if most else last
            field.problem(f"'{key}' is for {takers}, but this is {kind.name}")
    stem, _, suffix = typed.rpartition(".")
    if stem and f".{suffix.lower()}" in kind.suffixes:
        usual_files = [typed]
    else:
        stem, usual_files = typed, [typed + each for each in kind.suffixes]
    folder, _, spelled = stem.rpartition("/")
    name = kind.name_in_c(spelled)
    if not (kind.takes_first_suffix or fields["file"].present):
        there = [each for each in usual_files if find(node.file.parent, each)]
        if len(there) > 1:
            node.problem(
                f"both {shown(there[0])} and {shown(there[1])} are there", "name one in 'file'"
            )
    file, *files = _many_files(fields, node, kind, stem, usual_files, find, match) or [
        _inline(fields, kind) or _file(fields["file"], node, kind.noun, usual_files, find)
    ]
    files += [_file(each, node, "file", [], find) for each in kind.other_files(fields)]
    asset = Asset(
        name,
        file,
        kind.read_options(fields),
        _bank(fields["bank"]),
        folder=folder,
        compress=read_value({"compress": COMPRESS}, fields, "compress"),
        silence=read_value(_COMMON_KEYS, fields, "silence"),
        other_files=tuple(files),
        spelled=None if spelled.lower() == name.lower() else spelled,
        language=language,
        nearby=_nearby(file, kind.nearby_pattern, find, match),
        line=node.line,
    )
    if asset.is_c and not LANGUAGES[language].structs:
        fields["structs"].problem(f"'structs' are for C, and this game is in {language}")
    return Entry(asset, fields)


def _nearby(file: Path, pattern: str | None, find: FindFile, match: MatchFiles) -> tuple[Path, ...]:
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


def _bank(field: Node) -> int | None:
    if not field.present:
        return None
    if str(field.data()).strip().lower() == "auto":
        return AUTO_BANK
    if isinstance(field.data(), str) and str(field.data()).strip().isalpha():
        field.choice(["auto"])
    return field.integer(0, AUTO_BANK) or None
