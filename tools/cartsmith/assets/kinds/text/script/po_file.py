"""Reads one .po or .pot file through polib, and finds out which language it is in."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib

from cartsmith.assets.kinds.text.script.languages import is_code, is_known, language_name
from cartsmith.assets.kinds.text.script.lines import FilePlace, id_problems
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text import textfile
from cartsmith.base.text.sheet import raise_problems
from cartsmith.base.text.yamlfile import shown

_MAX_BYTES = 16 << 20
_KEYWORD = r"(?:(?:msgctxt|msgid|msgid_plural|msgstr|msgstr\[[0-9]\])\s+)?"
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STATEMENT, _OPENING = re.compile(_KEYWORD + _STRING), re.compile(f'{_KEYWORD}"')


class Message(NamedTuple):
    """`text` is empty if the entry is untranslated or fuzzy. `place` is that of the msgstr."""

    id: str
    has_context: bool
    msgid: str
    msgid_place: FilePlace
    text: str
    place: FilePlace


class Catalog(NamedTuple):
    """`language` is None for a template. `source` is that of its msgids, if the file tells."""

    file: Path
    language: str | None
    source: str | None
    messages: list[Message]


def read_catalog(file: Path, entry_name: str) -> Catalog:
    lines = _without_comments(_text_of(file))
    raise_problems(_syntax_problems(lines, file))
    try:
        entries = polib.pofile("\n".join(lines) + "\n", encoding="utf-8")
    except OSError as error:
        number = re.search(r"line (\d+)", str(error))
        raise CartsmithError(
            "this line cannot come here",
            file=file,
            line=int(number[1]) if number else None,
            hint="an entry is perhaps a msgctxt, then one msgid, then one msgstr",
        ) from error
    msgids, msgstrs = (_lines_with(keyword, lines) for keyword in ("msgid", "msgstr"))

    def place(numbers: list[int], entry: polib.POEntry) -> FilePlace:
        return FilePlace(file, numbers[bisect_left(numbers, entry.linenum or 0)])

    messages = [
        Message(
            (entry.msgctxt or entry.msgid).strip(),
            bool(entry.msgctxt),
            entry.msgid,
            place(msgids, entry),
            "" if entry.fuzzy else entry.msgstr.strip(),
            place(msgstrs, entry),
        )
        for entry in entries
        if not entry.obsolete
    ]
    ids = ((message.id, message.msgid_place) for message in messages)
    raise_problems(id_problems(ids, "an entry's id is its msgctxt, or else its msgid"))
    header = {key.strip().lower(): language_name(value) for key, value in entries.metadata.items()}
    language, source = header.get("language"), header.get("x-source-language")
    if file.suffix.lower() == ".pot":
        return Catalog(file, None, source or language, messages)
    return Catalog(file, language or _language_in_path(file, entry_name), source, messages)


def _text_of(file: Path) -> str:
    data = textfile.read_bytes(file, _MAX_BYTES)
    # An editor that saves a file as UTF-8 leaves the header's charset as it was.
    if textfile.STRAY in textfile.decode(data):
        charset = polib.detect_encoding(str(file))
        try:
            data = data.decode(charset, "replace").encode()
        except (LookupError, UnicodeError):
            raise CartsmithError(f"{shown(charset)} is not a charset", file=file) from None
    return textfile.checked_text(data, file)


def _without_comments(text: str) -> list[str]:
    """polib refuses some comments that gettext allows. Flags and obsolete entries stay."""
    lines = [line.strip() for line in text.split("\n")]
    return [re.sub(r"^#(?!,.*\w|~ +(msg|\")).*", "", line) for line in lines]


def _syntax_problems(lines: list[str], file: Path) -> Iterator[Problem]:
    """polib would take the last letter of a line for its closing quote."""
    for number, line in enumerate(lines, 1):
        place = FilePlace(file, number)
        if line.startswith("msgid_plural"):
            hint = "make an entry for each form, and let the game choose between them"
            yield place.problem("a line cannot have plural forms", hint)
        elif not line or line[0] == "#" or _STATEMENT.fullmatch(line):
            continue
        elif _OPENING.match(line):
            cause = "there is more after" if _STATEMENT.match(line) else "this line lacks"
            yield place.problem(f"{cause} the closing quote", 'write \\" for a quote in the text')
        else:
            hint = 'write it as: msgstr "text", with straight quotes; a comment starts with #'
            yield place.problem(f"{shown(line)} is not a line of a .po file", hint)


def _lines_with(keyword: str, lines: list[str]) -> list[int]:
    """The last line's number comes last, for an entry that the end of the file cuts short."""
    return [*(n for n, line in enumerate(lines, 1) if line.startswith(keyword)), len(lines)]


def _language_in_path(file: Path, entry_name: str) -> str:
    """As in fr.po, lines.fr.po, lines_fr.po, fr/lines.po and fr/LC_MESSAGES/lines.po."""
    folder = file.parent.parent if file.parent.name == "LC_MESSAGES" else file.parent
    stem = re.sub(rf"(?i)^{re.escape(entry_name)}([-_]|$)", "", file.stem).rpartition(".")[2]
    for name in map(language_name, (stem, folder.name)):
        if (is_code(name) or is_known(name)) and name != "po":
            return name
    hint = 'name it as fr.po, or put "Language: fr\\n" in its header'
    raise CartsmithError("nothing tells which language this file is in", file=file, hint=hint)
