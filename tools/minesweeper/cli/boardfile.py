"""Board files, as `minesweeper deal` prints them: a line a row, `*` a mine, `.` none."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import read_text
from cartsmith.yamlfile import shown
from minesweeper.limits import HOST, MIN_SIDE

MAX_BYTES = 64 * 1024
MINE = "*"
SAFE = "."

# Word processors turn three dots into one character.
_ELLIPSIS = "\u2026"


@dataclass(frozen=True)
class Layout:
    """Where the mines are, as (row, column) from 0."""

    width: int
    height: int
    mines: frozenset[tuple[int, int]]


def format_board(layout: Layout) -> str:
    return "\n".join(
        "".join(MINE if (row, column) in layout.mines else SAFE for column in range(layout.width))
        for row in range(layout.height)
    )


def read_board(path: Path) -> Layout:
    return parse_board(read_text(path, MAX_BYTES), path)


def parse_board(text: str, file: Path | str) -> Layout:
    """Ignores spaces and tabs, and empty lines around the board."""
    lines = ("".join(line.split()).replace(_ELLIPSIS, SAFE * 3) for line in text.split("\n"))
    rows = {number: row for number, row in enumerate(lines, 1) if row}
    if not rows:
        raise CartsmithError("there is no board in the file", file=file, line=1)
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    mines = frozenset(
        (row, column)
        for row, symbols in enumerate(rows.values())
        for column, symbol in enumerate(symbols)
        if symbol == MINE
    )
    layout = Layout(width, len(rows), mines)
    problems = _row_problems(rows, width, file) or _board_problems(layout, min(rows), file)
    if problems:
        raise CartsmithError(problems)
    return layout


def _row_problems(rows: dict[int, str], width: int, file: Path | str) -> list[Problem]:
    problems: list[Problem] = []
    # One row too many is enough to refuse the file, and keeps the report short.
    for index, (line, row) in enumerate(list(rows.items())[: HOST.height + 1]):
        if index and line - 1 not in rows:
            hint = "a file holds one board, with no empty line inside it"
            return [*problems, Problem("a second board starts here", file, line, hint=hint)]
        if stray := row.lstrip(MINE + SAFE):
            cause = f"column {len(row) - len(stray) + 1} has {shown(stray[0])}"
            hint = f"write {MINE} for a mine and {SAFE} for none"
            problems.append(Problem(cause, file, line, hint=hint))
        elif len(row) != width:
            problems.append(Problem(f"this row is {len(row)} wide, not {width}", file, line))
    return problems


def _board_problems(layout: Layout, line: int, file: Path | str) -> list[Problem]:
    causes = [
        f"a board has {MIN_SIDE} to {limit} {what}, not {count}"
        for count, limit, what in (
            (layout.height, HOST.height, "rows"),
            (layout.width, HOST.width, "columns"),
        )
        if not MIN_SIDE <= count <= limit
    ]
    if not 0 < len(layout.mines) < layout.width * layout.height:
        causes.append("a board needs at least one mine and one safe cell")
    return [Problem(cause, file, line) for cause in causes]
