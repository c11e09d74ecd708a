"""Reads a table as people type it or a spreadsheet saves it. See docs/reference/yaml.md."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.base.text.yamlfile import Data, plain_scalar, shown

SUFFIXES = (".csv", ".tsv")

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
# Excel's way to name the delimiter.
_SEP_LINE = re.compile(r"\Asep=([,;\t|])[,;\t]*$", re.IGNORECASE | re.MULTILINE)
# C would read 1,200 as two numbers, and an accountant's (3) as positive.
_FORMATTED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?:[,'\u2019 \u00a0\u202f]\d{3})+(?:[.,]\d+)?|\([\d.,]+\)|[\d.,]+-"
)
# Where commas do not separate cells, they may be decimal points, and 1.200 twelve hundred.
_CONTINENTAL = re.compile(r"[-+]?(?:\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?)")
_NAMES_FIRST = "the first row must name the columns, with no title or comment above it"


class WholeNumber(int):
    """Remembers its text, so that the name 007 can be given as it was typed."""

    text: str


class Record(NamedTuple):
    """A row, and the line on which it starts."""

    line: int
    cells: list[str]


def read_rows(path: Path) -> list[dict[str, Data]]:
    """Each row after the first, by the names in the first."""
    delimiter, records = split(read_text(path), path)
    rows = [row for row in records if any(row.cells)]
    if not rows:
        raise CartsmithError("the file is empty", file=path, hint="its first row names the columns")
    header, *body = rows
    names = _names(header, path)
    for row in body:
        _check_row(row, header, delimiter, path)
    columns = [_typed([row.cells[n] for row in body]) for n in names]
    return [dict(zip(names.values(), values, strict=True)) for values in zip(*columns, strict=True)]


def split(
    text: str, path: Path, without_title: Callable[[str], str] = str
) -> tuple[str, Iterator[Record]]:
    """The delimiter, and each row that a spreadsheet would show, empty or not.

    `without_title` cuts off the lines that say nothing about the delimiter.
    """
    if named := _SEP_LINE.match(text):
        return named[1], _records(text[named.end() + 1 :], named[1], path, first_line=2)
    delimiter = _delimiter_of(without_title(text), "\t" if path.suffix.lower() == ".tsv" else ",")
    return delimiter, _records(text, delimiter, path, first_line=1)


def is_formatted_number(cell: str, *, continental: bool) -> bool:
    """Such as 1,200 or (3); and with `continental`, 1,5 or 1.200."""
    return bool(_FORMATTED.fullmatch(cell) or (continental and _CONTINENTAL.fullmatch(cell)))


def _delimiter_of(text: str, expected: str) -> str:
    """Of those that most rows have, the one that cuts the first row into the most names."""
    lines = [line for line in re.sub(r'"[^"]*"', "x", text).split("\n") if line.strip()]

    def evidence(delimiter: str) -> tuple[bool, int, bool]:
        is_usual = 2 * sum(delimiter in line for line in lines) > len(lines)
        return is_usual, sum(line.count(delimiter) for line in lines[:1]), delimiter == expected

    return max(DELIMITERS, key=evidence)


def _records(text: str, delimiter: str, path: Path, first_line: int) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield Record(line, [cell.strip() for cell in cells])
            line = first_line + reader.line_num
    except csv.Error as error:
        hint = 'a cell that starts with " must end with it; write "" for one inside'
        cause = f"this row cannot be read: {error}"
        raise CartsmithError(cause, file=path, line=line, hint=hint) from error


def _names(header: Record, path: Path) -> dict[int, str]:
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


def _check_row(row: Record, header: Record, delimiter: str, path: Path) -> None:
    def error(cause: str, hint: str) -> CartsmithError:
        return CartsmithError(cause, file=path, line=row.line, hint=hint)

    names, separators = header.cells, DELIMITERS[delimiter]
    if row.cells == names:
        raise error("this row repeats the columns' names", "delete it")
    for column, cell in enumerate(row.cells):
        if cell and not any(names[column : column + 1]):
            raise error(
                f"{shown(cell)} is in column {column + 1}, which has no name in line {header.line}",
                f"{_NAMES_FIRST}; put text that has {separators} in quotes",
            )
        if is_formatted_number(cell, continental=delimiter != ","):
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
