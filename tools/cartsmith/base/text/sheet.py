"""Reads a sheet with named columns, from CSV or a workbook. See docs/guide/tables.md.

    sheet = read_sheet(path, expected=["id"])
    for row in sheet.rows:
        if not row["id"].text:
            problems.append(row["id"].problem("this row has no id"))

Every cell is text, without the spaces around it, and with "\\n" between its lines. The same sheet
gives the same text in every format.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.base.text import csvfile
from cartsmith.base.text.grid import (
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    Extent,
    Grid,
    GridRow,
    formula_error,
    letters,
)
from cartsmith.base.text.textfile import read_text
from cartsmith.base.text.yamlfile import MAX_PROBLEMS, plain_scalar, shown

WORKBOOK_SUFFIXES = (".xlsx", ".ods")
SUFFIXES = (".csv", *WORKBOOK_SUFFIXES, ".tsv")
# Starts the name of a column of notes. With a space after it, it starts a row that is left out.
NOTE_MARK = "#"
ID = "id"

_OTHER_WORKBOOKS = (".xls", ".xlsb", ".numbers", ".fods", ".gsheet")
_MAX_TITLE_ROWS = 20
# So many characters of a CSV file are enough to tell its delimiter.
_SAMPLE = 65536
# What a spreadsheet exports for a formula that fails, in its commonest languages.
_FORMULA_ERROR = re.compile(
    r"#[¿¡]?(NAME|NOM|NOMBRE|NOME|NAAM|ИМЯ|VALUE|VALEUR|VALORE?|WERT|REF|BEZUG|NUM|DIV/0|ERROR)[?!]"
    r"|#N/A|(Err|Fehler) ?: ?5[0-9][0-9]"
)
_ANY_DELIMITER = re.compile(f"[{''.join(csvfile.DELIMITERS)}]")


class Column(NamedTuple):
    """`title` is as it was typed, such as "Max HP". `name` is its `column_name`, max_hp."""

    file: Path
    sheet: str | None
    position: int
    title: str
    name: str


class Cell(NamedTuple):
    """`row` is the number that a spreadsheet shows. In a CSV file, `line` may be larger."""

    text: str
    row: int
    line: int
    column: Column

    @property
    def place(self) -> str:
        """Such as: row 7, column C "hp"."""
        column = self.column
        sheet = "" if column.sheet is None else f"sheet {shown(column.sheet)}, "
        title = f' "{shown(column.title)[1:-1]}"' if column.title else ""
        return f"{sheet}row {self.row}, column {letters(column.position)}{title}"

    def problem(self, cause: str, hint: str | None = None) -> Problem:
        return Problem(f"{self.place}: {cause}", self.column.file, self.line, hint=hint)

    def warning(self, cause: str, hint: str | None = None) -> Problem:
        return Problem.warning(f"{self.place}: {cause}", self.column.file, self.line, hint=hint)


# A cell for each column, by the column's name.
Row: TypeAlias = dict[str, Cell]


class Sheet(NamedTuple):
    """`header` has the cells that name the columns, from left to right. No row is empty.

    `left_out` has the names of the other columns. `cut_short` has, for each row of a CSV file that
    ends early, the cells that it lacks. They are empty in `rows`.
    """

    file: Path
    header: Row
    rows: list[Row]
    left_out: tuple[str, ...]
    cut_short: list[Cell]

    @property
    def columns(self) -> list[Column]:
        return [cell.column for cell in self.header.values()]


def column_name(title: str) -> str:
    """In lower case, with one "_" for each run of spaces and punctuation inside it."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", title).lower()).strip("_")


def read_sheet(
    path: Path,
    *,
    sheet: str | None = None,
    usual_sheet: str | None = None,
    expected: Iterable[str] = (ID,),
    ignore: Iterable[str] = (),
) -> Sheet:
    """Raises CartsmithError for what cannot be read, or could be read in two ways.

    `sheet` chooses among a workbook's sheets. Without it, the one named `usual_sheet` is taken, or
    the only one. The `expected` columns tell the header from a title, and may be missing. Columns
    in `ignore` are left out, as are those whose title starts with "#".
    """
    ignored = set(map(column_name, ignore))
    known = set(map(column_name, expected)) | ignored
    grid = _read_grid(path, sheet, usual_sheet, known)
    if not grid.rows:
        raise CartsmithError("the sheet is empty", file=path, hint="a row must name its columns")
    top, *body = grid.rows[_header_index(grid.rows, known) :]
    width = max(len(row.cells) for row in (top, *body))
    titles = top.cells + [""] * (width - len(top.cells))
    every = [Column(path, grid.sheet, n, each, column_name(each)) for n, each in enumerate(titles)]
    named = [each for each in every if each.title and not each.title.startswith(NOTE_MARK)]
    columns = [each for each in named if each.name not in ignored]
    if len(named) > 1:
        body = [row for row in body if not _is_left_out(row, named)]
    raise_problems(_header_problems(top, columns))
    raise_problems(_row_problems(top, body, columns, [c for c in every if not c.title], grid))
    return Sheet(
        path,
        {column.name: _cell(top, column) for column in columns},
        [
            {column.name: _cell(row, column) for column in columns}
            for row in body
            if any(_cell(row, column).text for column in columns)
        ],
        tuple(each.name for each in every if each.title and each not in columns),
        [_cell(row, each) for row in body for each in columns if each.position >= len(row.cells)]
        if grid.delimiter
        else [],
    )


def raise_problems(problems: Iterable[Problem]) -> None:
    """Raises the first hundred errors, if there is one. A generator is not run past them."""
    errors = (each for each in problems if each.severity is Severity.ERROR)
    found = list(islice(errors, MAX_PROBLEMS + 1))
    if len(found) > MAX_PROBLEMS:
        found[-1] = Problem(f"stopped after {MAX_PROBLEMS} problems", found[-1].file)
    if found:
        raise CartsmithError(found)


def _read_grid(path: Path, sheet: str | None, usual_sheet: str | None, known: set[str]) -> Grid:
    suffix = path.suffix.lower()
    if suffix in (*WORKBOOK_SUFFIXES, ".xlsm"):
        from cartsmith.base.text import workbook

        return workbook.read_grid(path, sheet, usual_sheet)
    if suffix in _OTHER_WORKBOOKS:
        hint = "save the sheet as .xlsx, .ods or .csv"
        raise CartsmithError(f"{suffix} files cannot be read", file=path, hint=hint)
    delimiter, records = csvfile.split(
        read_text(path, MAX_FILE_BYTES), path, lambda text: _without_title(text, known)
    )
    rows, extent = [], Extent(path)
    for number, (line, cells) in enumerate(records, 1):
        if any(cells):
            extent.reach(number, max(n for n, cell in enumerate(cells, 1) if cell))
            rows.append(GridRow(number, line, cells[:MAX_COLUMNS]))
    return Grid(rows, delimiter=delimiter)


def _without_title(text: str, known: Collection[str]) -> str:
    """Some lines of a CSV file, from the one that is most like a header with any delimiter."""
    lines = text[:_SAMPLE].split("\n")

    def likeness(index: int) -> tuple[int, bool]:
        cells = _ANY_DELIMITER.split(lines[index])
        return _count_known(cells, known), len(cells) > 1

    return "\n".join(lines[max(range(len(lines[:_MAX_TITLE_ROWS])), key=likeness) :])


def _header_index(rows: Sequence[GridRow], known: Collection[str]) -> int:
    """The first row that has the most of the known names, or else the first that is no title."""
    widths = [sum(map(bool, row.cells)) for row in rows]
    first = next((n for n, width in enumerate(widths[:_MAX_TITLE_ROWS]) if width > 1), 0)
    below = widths[first + 1 :]
    # In a sheet of one column, a wider row is a mistake, and the rows above it are no titles.
    if 2 * sum(width > 1 for width in below) < len(below) or not below:
        first = 0
    candidates = range(first, len(rows[:_MAX_TITLE_ROWS]))
    return max(candidates, key=lambda index: _count_known(rows[index].cells, known))


def _count_known(cells: Iterable[str], known: Collection[str]) -> int:
    return len({column_name(cell) for cell in cells}.intersection(known))


def _is_left_out(row: GridRow, columns: Sequence[Column]) -> bool:
    """Other text may well start with the mark, so it counts only alone or in the id."""
    filled = [cell for cell in row.cells if cell]
    ids = [_cell(row, each).text for each in columns if each.name == ID]
    return any(text.startswith(f"{NOTE_MARK} ") for text in (filled if len(filled) == 1 else ids))


def _cell(row: GridRow, column: Column) -> Cell:
    text = row.cells[column.position] if column.position < len(row.cells) else ""
    return Cell(text, row.number, row.line, column)


def _header_problems(top: GridRow, columns: Sequence[Column]) -> Iterator[Problem]:
    if columns and all(isinstance(plain_scalar(each.title), int | float) for each in columns):
        cause = "this row has numbers, where the columns' names should be"
        yield _cell(top, columns[0]).problem(cause, "add a row of names above it")
        return
    seen: dict[str, Column] = {}
    for column in columns:
        hint = f'rename it, or start its name with "{NOTE_MARK}" to leave it out'
        if not column.name:
            yield _cell(top, column).problem("a column's name needs a letter or a digit", hint)
        elif (first := seen.setdefault(column.name, column)) is not column:
            cause = f"column {letters(first.position)} has the same name"
            yield _cell(top, column).problem(cause, hint)


def _row_problems(
    top: GridRow,
    body: Sequence[GridRow],
    columns: Sequence[Column],
    unnamed: Sequence[Column],
    grid: Grid,
) -> Iterator[Problem]:
    hint = f'name the column; for notes, start the name with "{NOTE_MARK}"'
    if grid.delimiter:
        hint += f". Put text that has {csvfile.DELIMITERS[grid.delimiter]} in quotes"
    for column in unnamed:
        if cell := next((_cell(row, column) for row in body if _cell(row, column).text), None):
            cause = f"{shown(cell.text)} is in a column that has no name in row {top.number}"
            yield cell.problem(cause, hint)
    for row in body:
        if len(columns) > 1 and all(_cell(row, each).text == each.title for each in columns):
            yield _cell(row, columns[0]).problem("this row repeats the columns' names", "delete it")
        is_faulty = row.faults or any(map(_FORMULA_ERROR.fullmatch, row.cells))
        for column in columns if is_faulty else ():
            if fault := row.faults.get(column.position):
                yield _cell(row, column).problem(*fault)
            elif _FORMULA_ERROR.fullmatch(text := _cell(row, column).text):
                yield _cell(row, column).problem(*formula_error(text))
