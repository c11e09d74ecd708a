"""Reads a table as people type it or a spreadsheet saves it. See docs/reference/yaml.md."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.base.text.yamlfile import Data, plain_scalar, shown

SUFFIXES = (".csv", ".tsv")

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# Excel's way to name the delimiter.
_SEP_LINE = re.compile(r"\Asep=([,;\t|])[,;\t]*$", re.IGNORECASE | re.MULTILINE)
# C would read 1,200 as two numbers, and an accountant's (3) as positive.
_FORMATTED = r"[-+]?[1-9]\d{0,2}(?:[,'\u2019 \u00a0\u202f]\d{3})+(?:[.,]\d+)?|\([\d.,]+\)|[\d.,]+-"
# Where commas do not separate cells, they may be decimal points, and 1.200 twelve hundred.
_CONTINENTAL = r"[-+]?(?:\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?)"
_NAMES_FIRST = "the first row must name the columns, with no title or comment above it"


class WholeNumber(int):
    """Remembers its text, so that the name 007 can be given as it was typed."""

    text: str


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: Path) -> list[dict[str, Data]]:
    """Each row after the first, by the names in the first."""
    text = read_text(path)
    if named := _SEP_LINE.match(text):
        delimiter, text = named[1], text[named.end() :]
    else:
        delimiter = _delimiter_of(text, "\t" if path.suffix.lower() == ".tsv" else ",")
    rows = _split(text, delimiter, path)
    if not rows:
        raise CartsmithError("the file is empty", file=path, hint="its first row names the columns")
    header, *body = rows
    names = _names(header, path)
    for row in body:
        _check_row(row, header, delimiter, path)
    columns = [_typed([row.cells[n] for row in body]) for n in names]
    return [dict(zip(names.values(), values, strict=True)) for values in zip(*columns, strict=True)]


def _delimiter_of(text: str, expected: str) -> str:
    """Of those that most rows have, the one that cuts the first row into the most names."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).split("\n") if line.strip()]

    def evidence(delimiter: str) -> tuple[bool, int, bool]:
        is_usual = 2 * sum(delimiter in line for line in lines) > len(lines)
        return is_usual, sum(line.count(delimiter) for line in lines[:1]), delimiter == expected

    return max(_DELIMITERS, key=evidence)


def _split(text: str, delimiter: str, path: Path) -> list[_Row]:
    """Without the empty rows."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(_Row(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        hint = 'a cell that starts with " must end with it; write "" for one inside'
        cause = f"this row cannot be read: {error}"
        raise CartsmithError(cause, file=path, line=line, hint=hint) from error
    return [row for row in rows if any(row.cells)]


def _names(header: _Row, path: Path) -> dict[int, str]:
    """By their columns."""
    names = {column: name for column, name in enumerate(header.cells) if name}
    if all(isinstance(plain_scalar(name), int | float) for name in names.values()):
        hint = "add a row of names, or read the file with a `loader`"
        cause = "the first row has numbers, where the columns' names should be"
        raise CartsmithError(cause, file=path, line=header.line, hint=hint)
    seen = set()
    for name in names.values():
        if name in seen:
            cause = f"two columns are named {shown(name)}"
            raise CartsmithError(cause, file=path, line=header.line, hint=_NAMES_FIRST)
        seen.add(name)
    return names


def _check_row(row: _Row, header: _Row, delimiter: str, path: Path) -> None:
    def error(cause: str, hint: str) -> CartsmithError:
        return CartsmithError(cause, file=path, line=row.line, hint=hint)

    names, separators = header.cells, _DELIMITERS[delimiter]
    if row.cells == names:
        raise error("this row repeats the columns' names", "delete it")
    doubtful = re.compile(_FORMATTED if delimiter == "," else f"{_FORMATTED}|{_CONTINENTAL}")
    for column, cell in enumerate(row.cells):
        if cell and not any(names[column : column + 1]):
            raise error(
                f"{shown(cell)} is in column {column + 1}, which has no name in line {header.line}",
                f"{_NAMES_FIRST}; put text that has {separators} in quotes",
            )
        if doubtful.fullmatch(cell):
            raise error(
                f"{shown(cell)} in column {shown(names[column])} could be misread as a number",
                "write it as 1200, -3 or 1.5; in a list, put a space after each comma",
            )
    if any(names[len(row.cells) :]):
        lacking = next(filter(None, names[len(row.cells) :]))
        raise error(
            f"this row ends before column {shown(lacking)}",
            f"separate its cells with {separators}, even the empty ones",
        )


def _typed(cells: Sequence[str]) -> list[Data]:
    """A spreadsheet cannot quote a cell to keep it text, so less is converted than in YAML."""
    has_answers = all(cell.lower() in ("", "true", "false") for cell in cells)
    values: list[Data] = []
    for cell in cells:
        number = plain_scalar(cell.replace("\N{MINUS SIGN}", "-"))
        value = number if isinstance(number, int | float) else plain_scalar(cell)
        if value is None or cell.startswith("$") or (isinstance(value, bool) and not has_answers):
            value = cell
        elif type(value) is int:
            value = WholeNumber(value)
            value.text = cell
        values.append(value)
    return values
