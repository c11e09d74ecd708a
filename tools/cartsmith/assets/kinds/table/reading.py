"""Reads a table's sheet into its ids and its fields, with every mistake reported in one run."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from cartsmith.assets.ids import MAX_IDS, RESERVED_IDS, id_in_c, id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.table.cells import is_slip
from cartsmith.assets.kinds.table.fields import Field
from cartsmith.assets.kinds.table.keys import SPLIT_HINT, Numbers, Options
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.sheet import ID, NOTE_MARK, Row, Sheet, raise_problems, read_sheet
from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.rom.header import SMALLEST_ROM

# NAME_t is the struct. The header for RGBDS has the other two.
_TAKEN_IDS = (*RESERVED_IDS, "t", "BYTES", "INCLUDED")
_SUMMARIES = ("total", "totals", "subtotal", "grand total", "sum", "average")
_MOST_WARNINGS = 20


class Table(NamedTuple):
    sheet: Sheet
    fields: Sequence[Field]
    warnings: Sequence[Problem]

    @property
    def ids(self) -> list[str]:
        return [row[ID].text for row in self.sheet.rows if ID in row]


def sheet_of(asset: Asset) -> Sheet:
    options: Options = asset.options
    sheet = read_sheet(
        asset.file,
        sheet=options.sheet,
        usual_sheet=asset.spelled or asset.name,
        expected=(ID, *options.columns),
        ignore=options.ignore,
    )
    if len(sheet.rows) > MAX_IDS:
        cause = f"the table has {len(sheet.rows):,} rows, over the limit of {MAX_IDS:,}"
        raise CartsmithError(cause, file=asset.file, hint="split the sheet")
    return sheet


def ids_in(sheet: Sheet, entry: str) -> list[str]:
    if ID not in sheet.header:
        cause = f"a column or property holds ids of {entry}, but this sheet has no column '{ID}'"
        raise CartsmithError([_at_header(sheet, ID, cause)])
    raise_problems(_id_problems(sheet, entry))
    return [row[ID].text for row in sheet.rows]


def read_table(asset: Asset) -> Table:
    options: Options = asset.options
    sheet = sheet_of(asset)
    raise_problems(_missing_columns(sheet, options))
    names = [name for name in sheet.header if name != ID or ID in options.columns]
    # A cell takes a byte at the least.
    check_size(len(sheet.rows) * len(names), asset)
    fields = [
        Field.of(sheet.header[name], [row[name] for row in sheet.rows], options.columns.get(name))
        for name in names
    ]
    raise_problems(_problems(asset, sheet, fields))
    warnings = chain(
        _doubtful_rows(sheet, fields), _gaps(sheet, fields), *(each.warnings for each in fields)
    )
    return Table(sheet, fields, list(islice(warnings, _MOST_WARNINGS)))


def check_size(size: int, asset: Asset) -> None:
    # The CPU sees no more of a ROM at once than the smallest cartridge holds.
    if size > SMALLEST_ROM:
        cause = f"the table takes at least {size:,} bytes, over the limit of {SMALLEST_ROM:,}"
        raise CartsmithError(cause, file=asset.file, hint=SPLIT_HINT)


def _problems(asset: Asset, sheet: Sheet, fields: Sequence[Field]) -> Iterator[Problem]:
    if ID in sheet.header:
        yield from _id_problems(sheet, asset.name)
    yield from _short_rows(sheet, fields)
    for each in fields:
        yield from each.read(asset)


def _missing_columns(sheet: Sheet, options: Options) -> Iterator[Problem]:
    unlisted = [name for name in sheet.header if name not in options.columns]
    if not sheet.header:
        yield Problem("every column of the sheet is left out", sheet.file)
        return
    for name in options.columns:
        if name not in sheet.header:
            cause = f"`columns` lists {shown(name)}, but the sheet has no such column"
            yield _at_header(sheet, name, cause, options.columns)
    for name in options.ignore:
        # Notes may come and go, so only a near miss is a mistake.
        if name not in sheet.left_out and any(is_slip(name, other) for other in unlisted):
            cause = f"`ignore` lists {shown(name)}, but the sheet has no such column"
            yield _at_header(sheet, name, cause, options.columns)


def _at_header(sheet: Sheet, name: str, cause: str, taken: Collection[str] = ()) -> Problem:
    """At the column that was most likely meant."""
    if nearest := suggest(name, [each for each in sheet.header if each not in taken]):
        return sheet.header[nearest].problem(cause, f"did you mean {shown(nearest)}?")
    cells = list(sheet.header.values())
    hint = cells and f"row {cells[0].row} names {', '.join(shown(cell.text) for cell in cells)}"
    return Problem(cause, sheet.file, cells[0].line if cells else None, hint=hint or None)


def _id_problems(sheet: Sheet, entry: str) -> Iterator[Problem]:
    rows: dict[str, int] = {}
    for cell in (row[ID] for row in sheet.rows):
        if not cell.text:
            yield cell.problem("this row has no id", "give it one, or delete the row")
        elif id_in_c(cell.text) in _TAKEN_IDS:
            cause = f"this id would be {entry}_{id_in_c(cell.text)}, and that name is taken"
            yield cell.problem(cause, "rename it")
        elif (first := rows.setdefault(id_key(cell.text), cell.row)) != cell.row:
            hint = "rename one; capitals and punctuation do not tell two ids apart"
            yield cell.problem(f"row {first} has the id {shown(cell.text)} too", hint)


def _short_rows(sheet: Sheet, fields: Sequence[Field]) -> Iterator[Problem]:
    """With a cell left out, the numbers after it would land in the wrong columns."""
    numeric = {each.heading.column for each in fields if _has_numbers(each)}
    lacking = {cell.row: cell for cell in reversed(sheet.cut_short) if cell.column in numeric}
    for cell in reversed(lacking.values()):
        yield cell.problem("the row ends before this column", "separate even the empty cells")


def _doubtful_rows(sheet: Sheet, fields: Sequence[Field]) -> Iterator[Problem]:
    """Headings and totals are for the designer, and would be foes or items in the game."""
    if ID not in sheet.header or not any(map(_has_numbers, fields)):
        return
    hint = f"to leave it out, start its id with '{NOTE_MARK} '; to keep it,"
    for row in sheet.rows:
        name = row[ID].text
        if _has_only_its_id(row):
            cause = f"the row {shown(name)} has nothing but its id"
            yield row[ID].warning(cause, f"{hint} type a 0 in it")
        elif name.lower().rstrip(":") in _SUMMARIES:
            cause = f"the row {shown(name)} looks like a summary of the others"
            yield row[ID].warning(cause, f"{hint} rename it")


def _gaps(sheet: Sheet, fields: Sequence[Field]) -> Iterator[Problem]:
    """In a column that is mostly empty, that is the designer's way to write 0."""
    rows = [row for row in sheet.rows if not _has_only_its_id(row)]
    for name in (each.heading.column.name for each in fields if _has_numbers(each)):
        empty = [row[name] for row in rows if not row[name].text]
        if 0 < 2 * len(empty) <= len(rows):
            more = f", with {len(empty) - 1:,} more below it" * (len(empty) > 1)
            cause = f"this cell is empty among numbers, and becomes 0{more}"
            yield empty[0].warning(cause, "fill it in, or type 0 if that is meant")


def _has_only_its_id(row: Row) -> bool:
    return len(row) > 2 and [name for name, cell in row.items() if cell.text] == [ID]


def _has_numbers(field: Field) -> bool:
    return isinstance(field.type, Numbers) and any(cell.text for cell in field.cells)
