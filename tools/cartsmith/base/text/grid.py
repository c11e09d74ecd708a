"""A sheet's cells before any row is known to be its header, and the limits on their number."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError

MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_UNPACKED_BYTES = 64 * 1024 * 1024
# These count from A1 to the last cell that holds something.
MAX_ROWS = 100_000
MAX_COLUMNS = 256
MAX_CELLS = 1_000_000


class Fault(NamedTuple):
    """Why a cell cannot be used. It does no harm in a title, or in a column of notes."""

    cause: str
    hint: str


def formula_error(error: str) -> Fault:
    return Fault(
        f"its formula gives the error {error}",
        "mend the formula; if it is text that starts with =, +, - or @, type ' before it",
    )


class GridRow(NamedTuple):
    """`number` is the one that a spreadsheet shows. In a CSV file, `line` may be larger."""

    number: int
    line: int
    cells: list[str]
    faults: Mapping[int, Fault] = {}


class Grid(NamedTuple):
    """The rows that are not empty. `sheet` is set if the file has others that hold something."""

    rows: list[GridRow]
    sheet: str | None = None
    delimiter: str | None = None


class Extent:
    """How far the cells that hold something reach."""

    def __init__(self, file: Path, sheet: str | None = None) -> None:
        self.rows = self.columns = 0
        self._file, self._sheet = file, sheet

    def reach(self, row: int, column: int) -> None:
        """Both count from 1. Raises CartsmithError past a limit."""
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)
        if row > MAX_ROWS or column > MAX_COLUMNS or self.rows * self.columns > MAX_CELLS:
            sheet = "the sheet" if self._sheet is None else f"sheet {self._sheet!r}"
            raise CartsmithError(
                f"{sheet} reaches row {self.rows} and column {letters(self.columns - 1)}; the "
                f"limits are {MAX_ROWS:,} rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells",
                file=self._file,
                hint="delete a stray cell there, or split the sheet",
            )


def letters(index: int) -> str:
    """A spreadsheet's name for a column: 0 is A, and 26 is AA."""
    before, last = divmod(index, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)
