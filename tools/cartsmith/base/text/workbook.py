"""Reads one sheet of an .xlsx or .ods file, as the text that a CSV file of it would hold."""

import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import python_calamine as calamine

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.grid import MAX_FILE_BYTES, Fault, Grid, GridRow, formula_error
from cartsmith.base.text.textfile import read_bytes
from cartsmith.base.text.workbook_survey import (
    MERGED,
    Faults,
    OdsSurvey,
    XlsxSurvey,
    check_unpacked_size,
)
from cartsmith.base.text.yamlfile import shown, suggest

# zipfile raises RuntimeError for a password, and for a method of packing that it does not know.
_DAMAGE = (
    calamine.CalamineError,
    BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)
_LINE_ENDING = re.compile(r"\r\n?")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_DATE = Fault(
    "the spreadsheet has made a date or a time of this cell",
    "format the column as text, and type the value again",
)


def read_grid(path: Path, sheet: str | None, usual_sheet: str | None) -> Grid:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        archive = ZipFile(io.BytesIO(data))
        check_unpacked_size(sum(part.file_size for part in archive.infolist()), path)
        # This also finds a part that is larger than it claims to be.
        if damaged := archive.testzip():
            raise BadZipFile(f"{damaged} is damaged")
        is_ods = "content.xml" in archive.namelist()
        survey = OdsSurvey(archive, path) if is_ods else XlsxSurvey(archive, path)
        book = calamine.load_workbook(io.BytesIO(data))
        sheets = [
            each
            for each in book.sheets_metadata
            if each.typ == calamine.SheetTypeEnum.WorkSheet and not survey.is_empty(each.name)
        ]
        name = _choose(sheets, sheet, usual_sheet, path)
        faults = survey.faults(name)
        values = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
    except _DAMAGE as error:
        raise CartsmithError(
            f"this is no workbook that can be read: {error}",
            file=path,
            hint="save it again as .xlsx or .ods, with no password",
        ) from error
    return Grid(list(_rows(values, faults)), name if len(sheets) > 1 else None)


def _choose(
    sheets: Sequence[calamine.SheetMetadata], wanted: str | None, usual: str | None, path: Path
) -> str:
    if not sheets:
        raise CartsmithError("the workbook is empty", file=path)
    names = {each.name.strip().casefold(): each.name for each in sheets}
    if named := names.get((wanted or usual or "").strip().casefold()):
        return named
    listed = ", ".join(map(shown, names.values()))
    if wanted:
        nearest = suggest(wanted, names.values())
        hint = f"did you mean {shown(nearest)}?" if nearest else f"it has {listed}"
        cause = f"the workbook has no sheet {shown(wanted)}, or that sheet is empty"
        raise CartsmithError(cause, file=path, hint=hint)
    visible = [each for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    if len(visible or sheets) > 1:
        cause = f"the workbook has several sheets: {listed}"
        raise CartsmithError(cause, file=path, hint="choose one with the key `sheet`")
    return (visible or sheets)[0].name


def _rows(values: Sequence[Iterable[object]], found: Faults) -> Iterator[GridRow]:
    faults: defaultdict[int, dict[int, Fault]] = defaultdict(dict)
    for (row, column), fault in found.items():
        faults[row][column - 1] = fault
    for number in sorted({*range(1, len(values) + 1), *faults}):
        cells = []
        for index, value in enumerate(values[number - 1] if number <= len(values) else ()):
            text, flaw = _text_of(value)
            cells.append(text)
            if flaw:
                faults[number][index] = flaw
        own = faults.get(number, {})
        if any(cells) or any(fault != MERGED for fault in own.values()):
            yield GridRow(number, number, cells, own)


def _text_of(value: object) -> tuple[str, Fault | None]:
    if isinstance(value, str):
        text = _LINE_ENDING.sub("\n", value).strip()
        if control := _CONTROL_CHARACTER.search(text):
            cause = f"the control character U+{ord(control[0]):04X} is not text"
            return text, Fault(cause, "delete the character")
        return text, None
    if isinstance(value, bool):
        return str(value).upper(), None
    if isinstance(value, int | float):
        # A spreadsheet shows 15 digits, so 0.1 * 3 * 10 is 3 there. Adding 0 makes 0 of -0.
        return f"{value + 0:.15g}", None
    if isinstance(value, calamine.CellError):
        return value.value, formula_error(value.value)
    return str(value), _DATE
