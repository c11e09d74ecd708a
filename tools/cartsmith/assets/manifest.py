"""Reads assets.yaml (docs/reference/assets-yaml.md). Each kind reads its own keys."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from cartsmith.assets.entry_files import (
    FindFile,
    MatchFiles,
    files_of,
    find_on_disk,
    match_on_disk,
    nearby_files,
)
from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import COMPRESS, Entry, kinds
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


def load_manifest(
    path: Path, find: FindFile = find_on_disk, language: str = C, match: MatchFiles = match_on_disk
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
    file, *files = files_of(fields, node, kind, stem, usual_files, find, match)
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
        nearby=nearby_files(file, kind.nearby_pattern, find, match),
        line=node.line,
    )
    if asset.is_c and not LANGUAGES[language].structs:
        fields["structs"].problem(f"'structs' are for C, and this game is in {language}")
    return Entry(asset, fields)


def _bank(field: Node) -> int | None:
    if not field.present:
        return None
    if str(field.data()).strip().lower() == "auto":
        return AUTO_BANK
    if isinstance(field.data(), str) and str(field.data()).strip().isalpha():
        field.choice(["auto"])
    return field.integer(0, AUTO_BANK) or None
