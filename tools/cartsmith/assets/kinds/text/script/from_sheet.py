"""Reads a script from a sheet that has a column `id`, and one for each language."""

import re

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.text.script.languages import chosen, is_known, language_name
from cartsmith.assets.kinds.text.script.lines import Script, id_problems, line_of
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.sheet import NOTE_MARK, Cell, Sheet, raise_problems, read_sheet
from cartsmith.base.text.yamlfile import shown

# A column with one of these words in its name is for the people who write and translate.
_NOTES = re.compile(
    r"(note|comment|remark|context|description|speaker|character|char|npc|who|actor|portrait|scene"
    r"|location|status|max|limit|length|tag|todo|ref|sfx)s?"
)
_HOW_TO_TELL = f"name the languages in 'languages', or start this name with \"{NOTE_MARK}\""


def read_ids(asset: Asset) -> list[str]:
    return [row["id"].text for row in _read(asset).rows]


def read_script(asset: Asset) -> Script:
    sheet, wanted = _read(asset), asset.options.languages
    titles = _language_titles(sheet, set(map(language_name, wanted or ())))
    languages = chosen(wanted, titles, asset.file, "add a column for it")
    known = [name for name in titles if is_known(name) or (wanted and name in languages)]
    source = known[0] if known else languages[0]
    warnings: list[Problem] = []
    for name in languages if known and not wanted else ():
        if name == languages[0] != source:
            cause = "this may be the first language, or a column of notes"
            raise CartsmithError([titles[name].problem(cause, _HOW_TO_TELL)])
        if name not in known:
            warnings.append(titles[name].warning("this is taken for a language", _HOW_TO_TELL))
    columns = {name: titles[name].column.name for name in (*languages, source)}
    lines = (
        line_of(row["id"].text, {name: (row[at].text, row[at]) for name, at in columns.items()})
        for row in sheet.rows
    )
    return Script(tuple(languages), source, tuple(lines), tuple(warnings))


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
    texts = [name for name in sheet.header if not _is_for_notes(name)]
    sheet.rows[:] = [row for row in sheet.rows if any(row[name].text for name in texts)]
    ids = ((row["id"].text, row["id"]) for row in sheet.rows)
    raise_problems(id_problems(ids, "give each row an id of its own"))
    return sheet


def _is_for_notes(column_name: str) -> bool:
    return any(map(_NOTES.fullmatch, column_name.split("_")))


def _language_titles(sheet: Sheet, wanted: set[str]) -> dict[str, Cell]:
    """The cells of the header that may name a language, by its name."""
    titles: dict[str, Cell] = {}
    for column, cell in sheet.header.items():
        name = language_name(cell.text)
        if column == "id" or (_is_for_notes(column) and name not in wanted):
            continue
        if titles.setdefault(name, cell) is not cell:
            cause = f"this is the same language as {shown(titles[name].text)}"
            raise CartsmithError([cell.problem(cause, "keep one")])
    if not titles:
        cause = "there is no column for a language"
        raise CartsmithError([sheet.header["id"].problem(cause, "add one, such as 'en'")])
    return titles
