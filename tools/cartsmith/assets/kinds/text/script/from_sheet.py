"""Reads a script from a sheet that has a column `id`, and one for each language."""

import re

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text.script.languages import chosen, is_known, language_name
from cartsmith.assets.kinds.text.script.lines import Script, id_problems, line_of
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.sheet import (
    NOTE_MARK,
    Cell,
    Sheet,
    column_name,
    raise_problems,
    read_sheet,
)
from cartsmith.base.text.yamlfile import shown

# A column with one of these words in its name is for the people who write and translate.
_NOTES = re.compile(
    r"(note|comment|remark|context|description|speaker|character|char|npc|who|actor|portrait|scene"
    r"|location|status|max|limit|length|tag|todo|ref|sfx)s?"
)
# As in "English (max 36 characters)".
_LIMIT = re.compile(r"(?<=.)\((max|[0-9])[^()]*\)$", re.IGNORECASE)
_HOW_TO_TELL = f"name the languages in 'languages', or start this name with \"{NOTE_MARK}\""


def read_ids(asset: Asset) -> list[str]:
    return [row["id"].text for row in _read(asset).rows]


def read_script(asset: Asset) -> Script:
    sheet, wanted = _read(asset), asset.options.languages
    titles = _language_titles(sheet, set(map(language_name, wanted or ())))
    languages = chosen(wanted, titles, asset.file, "add a column for it")
    known = [
        name
        for name, title in titles.items()
        if (is_known(name) and not _has_only_numbers(sheet, title))
        or (name in languages and (wanted or len(titles) == 1))
    ]
    if known and languages[0] not in known:
        cause = "this may be the first language, or a column of notes"
        raise CartsmithError([titles[languages[0]].problem(cause, _HOW_TO_TELL)])
    source = (known or languages)[0]
    warnings = tuple(
        titles[name].warning("this is taken for a language", _HOW_TO_TELL)
        for name in languages
        if name not in known
    )
    columns = {name: titles[name].column.name for name in (*languages, source)}
    lines = (
        line_of(row["id"].text, {name: (row[at].text, row[at]) for name, at in columns.items()})
        for row in sheet.rows
    )
    return Script(tuple(languages), source, tuple(lines), warnings)


def _read(asset: Asset) -> Sheet:
    sheet = read_sheet(asset.file, sheet=asset.options.sheet, usual_sheet=asset.name)
    if "id" not in sheet.header:
        titles = ", ".join(shown(column.title) for column in sheet.columns[:6])
        raise CartsmithError(
            f"there is no column 'id', only {titles or 'notes'}",
            file=asset.file,
            line=next((cell.line for cell in sheet.header.values()), None),
            hint="name the columns as in: id, en, fr",
        )
    # A row with nothing but notes is a heading.
    texts = [name for name, cell in sheet.header.items() if not _is_for_notes(cell)]
    sheet.rows[:] = [row for row in sheet.rows if any(row[name].text for name in texts)]
    ids = ((row["id"].text, row["id"]) for row in sheet.rows)
    raise_problems(id_problems(ids, "give each row an id of its own"))
    return sheet


def _is_for_notes(title: Cell) -> bool:
    return any(map(_NOTES.fullmatch, column_name(_LIMIT.sub("", title.text)).split("_")))


def _has_only_numbers(sheet: Sheet, title: Cell) -> bool:
    """As under "No.", which would be Norwegian."""
    return "".join(row[title.column.name].text for row in sheet.rows).isdigit()


def _language_titles(sheet: Sheet, wanted: set[str]) -> dict[str, Cell]:
    """The cells of the header that may name a language, by its name."""
    titles: dict[str, Cell] = {}
    for column, cell in sheet.header.items():
        name = language_name(_LIMIT.sub("", cell.text))
        if column == "id" or (_is_for_notes(cell) and name not in wanted):
            continue
        if titles.setdefault(name, cell) is not cell:
            cause = f"this is the same language as {shown(titles[name].text)}"
            raise CartsmithError([cell.problem(cause, "keep one")])
    if not titles:
        cause = "there is no column for a language"
        raise CartsmithError([sheet.header["id"].problem(cause, "add one, such as 'en'")])
    return titles
