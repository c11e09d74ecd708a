"""Looks through a workbook's XML for what python-calamine does not tell.

calamine allocates every cell up to the farthest one, so a sheet's extent must be known first. It
also reads these as empty: a formula that was never calculated, the rest of a merged cell, and
an .ods cell that has text but no type.
"""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TypeAlias
from xml.etree import ElementTree
from zipfile import ZipFile

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.grid import MAX_UNPACKED_BYTES, Extent, Fault

# By row and column, which count from 1.
Faults: TypeAlias = dict[tuple[int, int], Fault]

_NOT_CALCULATED = Fault(
    "the file stores no result for this formula",
    "open the file in a spreadsheet, recalculate it, and save it",
)
MERGED = Fault("this cell is merged with others", "unmerge them, and fill in each one")
_NO_TYPE = Fault("the file gives this cell no type", "open the file in a spreadsheet, and save it")
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]+)")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


class XlsxSurvey:
    """Reads only the sheets that it is asked about, as calamine does."""

    def __init__(self, archive: ZipFile, file: Path) -> None:
        self._archive, self._file = archive, file
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        self._parts = {
            sheet.get("name"): posixpath.join("xl", targets[value]).lstrip("/")
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        # A script that writes formulas stores 0 or nothing, and asks for them to be calculated.
        self._awaits_calculation = any(
            each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
        )

    def is_empty(self, sheet: str) -> bool:
        return not any(len(each) for each in self._elements(sheet, "c"))

    def faults(self, sheet: str) -> Faults:
        """Raises CartsmithError if the sheet is too large."""
        extent, faults, row = Extent(self._file, sheet), Faults(), 0
        for element in self._elements(sheet, "row", "mergeCell"):
            if merged := element.get("ref"):
                faults[_place(merged)] = MERGED
                continue
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if len(cell):
                    extent.reach(row, column)
                    if self._lacks_result(cell):
                        faults[row, column] = _NOT_CALCULATED
        return faults

    def _lacks_result(self, cell: ElementTree.Element) -> bool:
        if not cell[0].tag.endswith("}f"):
            return False
        result = cell.findtext("{*}v")
        if not result:
            return result is None or cell.get("t") != "str"
        return result == "0" and self._awaits_calculation

    def _elements(self, sheet: str, *names: str) -> Iterator[ElementTree.Element]:
        with self._archive.open(self._parts[sheet]) as stream:
            yield from _elements(stream, *names)


class OdsSurvey:
    """Reads every sheet at once, as calamine does. Raises CartsmithError if one is too large."""

    def __init__(self, archive: ZipFile, file: Path) -> None:
        self._file = file
        self._sheets: dict[str, tuple[Extent, Faults]] = {}
        self._characters = 0
        with archive.open("content.xml") as stream:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                if event == "start" and element.tag == f"{_TABLE}table":
                    name, row = element.get(f"{_TABLE}name", ""), 1
                    self._sheets[name] = Extent(file, name), Faults()
                elif event == "end" and element.tag == f"{_TABLE}table-row" and self._sheets:
                    repeats = _count(element, "number-rows-repeated")
                    self._survey_row(element, row, repeats, *self._sheets[name])
                    row += repeats
                    element.clear()

    def is_empty(self, sheet: str) -> bool:
        return not self._sheets[sheet][0].rows

    def faults(self, sheet: str) -> Faults:
        return self._sheets[sheet][1]

    def _survey_row(
        self, cells: ElementTree.Element, row: int, rows: int, extent: Extent, faults: Faults
    ) -> None:
        column = 1
        for cell in cells:
            columns = _count(cell, "number-columns-repeated")
            has_value = f"{_OFFICE}value-type" in cell.attrib
            lines = cell.findall(f"{_TEXT}p")
            has_text = any("".join(line.itertext()).strip() for line in lines)
            has_formula = f"{_TABLE}formula" in cell.attrib
            if has_value or has_text or has_formula:
                extent.reach(row + rows - 1, column + columns - 1)
                self._count_characters(cell, rows * columns)
            if has_text and not has_value:
                faults[row, column] = _NO_TYPE
            # For the result "", LibreOffice stores one empty line and no type.
            elif has_formula and not (has_value or lines):
                faults[row, column] = _NOT_CALCULATED
            if _count(cell, "number-rows-spanned") * _count(cell, "number-columns-spanned") > 1:
                faults[row, column] = MERGED
            column += columns

    def _count_characters(self, cell: ElementTree.Element, copies: int) -> None:
        """A run of spaces or of equal cells is stored as a count, which unpacks once more."""
        spaces = sum(int(run.get(f"{_TEXT}c", 1)) for run in cell.iter(f"{_TEXT}s"))
        self._characters += copies * (spaces + sum(map(len, cell.itertext())))
        check_unpacked_size(self._characters, self._file)


def check_unpacked_size(size: int, file: Path) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise CartsmithError(
            f"unpacked, the workbook is over the limit of {MAX_UNPACKED_BYTES:,} bytes",
            file=file,
            hint="copy the sheet to a workbook of its own",
        )


def _elements(stream: IO[bytes], *names: str) -> Iterator[ElementTree.Element]:
    endings = tuple("}" + name for name in names)
    for _, element in ElementTree.iterparse(stream):
        if element.tag.endswith(endings):
            yield element
            element.clear()


def _place(reference: str) -> tuple[int, int]:
    """The row and column of "C7", or of the first cell of "C7:D9"."""
    found = _REFERENCE.match(reference.upper())
    if not found:
        raise ValueError(f"{reference!r} is no cell's name")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column


def _count(element: ElementTree.Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, 1))
