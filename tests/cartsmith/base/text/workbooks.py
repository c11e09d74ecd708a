"""Writes the least that makes an .xlsx or an .ods file.

A sheet is a list of rows. A cell is None, text, a number, a boolean, or `Raw`.
"""

import csv
import io
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from cartsmith.base.text.grid import letters

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


class Raw(NamedTuple):
    """A cell's XML."""

    attributes: str = ""
    content: str = ""


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def csv_of(rows, delimiter=",", encoding="utf-8"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue().encode(encoding)


def xlsx(sheets, *, hidden=(), more_rows="", after_rows="", after_sheets=""):
    """Style 1 is a date's."""
    parts, listed, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items()):
        data = "".join(_xlsx_row(number, row) for number, row in enumerate(rows, 1)) + more_rows
        xml = f"<worksheet {_MAIN}><sheetData>{data}</sheetData>{after_rows}</worksheet>"
        parts[f"xl/worksheets/s{n}.xml"] = xml
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name={quoteattr(name)} sheetId="{n + 1}" state="{state}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{_LINKS}/worksheet" Target="worksheets/s{n}.xml"/>'
    book = f'<Relationship Id="b" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    relationships = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    parts["_rels/.rels"] = f"{relationships}{book}</Relationships>"
    parts["xl/_rels/workbook.xml.rels"] = f"{relationships}{links}</Relationships>"
    parts["xl/styles.xml"] = f"<styleSheet {_MAIN}>{styles}</styleSheet>"
    parts["xl/workbook.xml"] = (
        f'<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>{listed}</sheets>{after_sheets}</workbook>'
    )
    return zipped(parts)


def ods(sheets, *, more_rows=""):
    tables = "".join(
        f"<table:table table:name={quoteattr(name)}>{''.join(map(ods_row, rows))}{more_rows}"
        "</table:table>"
        for name, rows in sheets.items()
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {_ODF}>{body}</office:document-content>",
        }
    )


def ods_row(row, repeats=1):
    cells = "".join(
        "<table:table-cell {}>{}</table:table-cell>".format(*_ods_cell(cell)) for cell in row
    )
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def _xlsx_row(number, row):
    cells = "".join(
        '<c r="{}{}" {}>{}</c>'.format(letters(n), number, *_xlsx_cell(cell))
        for n, cell in enumerate(row)
    )
    return f'<row r="{number}">{cells}</row>'


def _xlsx_cell(cell):
    if cell is None or isinstance(cell, Raw):
        return cell or Raw()
    if isinstance(cell, str):
        return Raw('t="inlineStr"', f'<is><t xml:space="preserve">{escape(cell)}</t></is>')
    return Raw('t="b"', f"<v>{cell:d}</v>") if isinstance(cell, bool) else Raw("", f"<v>{cell}</v>")


def _ods_cell(cell):
    if cell is None or isinstance(cell, Raw):
        return cell or Raw()
    if isinstance(cell, str):
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in cell.split("\n"))
        return Raw('office:value-type="string"', lines)
    if isinstance(cell, bool):
        return Raw(f'office:value-type="boolean" office:boolean-value="{str(cell).lower()}"')
    return Raw(f'office:value-type="float" office:value="{cell}"')
