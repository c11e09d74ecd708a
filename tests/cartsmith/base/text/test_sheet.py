import random

import pytest

from cartsmith.base.text.grid import MAX_UNPACKED_BYTES
from cartsmith.base.text.sheet import read_sheet
from cartsmith.errors import CartsmithError
from tests.cartsmith.base.text.workbooks import Raw, csv_of, ods, ods_row, xlsx, zipped

HEADER = ["ID", " Max HP ", "says", "boss"]
BODY = [["slime", 1.0, 'Oh, "é";\nno', True], ["bat", -20, "007", False]]
ROWS = [
    {"id": "slime", "max_hp": "1", "says": 'Oh, "é";\nno', "boss": "TRUE"},
    {"id": "bat", "max_hp": "-20", "says": "007", "boss": "FALSE"},
]
SMALL = [["id", "hp"], ["bat", 1]]


def as_exported(rows):
    def text(cell):
        return str(cell).upper() if isinstance(cell, bool) else 1 if cell == 1 else cell

    return [[*map(text, row)] for row in rows]


FORMATS = {
    "commas.csv": lambda rows: csv_of(as_exported(rows)),
    "semicolons.csv": lambda rows: csv_of(as_exported(rows), ";", "utf-8-sig"),
    "named.csv": lambda rows: b"sep=;\r\n" + csv_of(as_exported(rows), ";"),
    "unicode.tsv": lambda rows: csv_of(as_exported(rows), "\t", "utf-16"),
    "book.xlsx": lambda rows: xlsx({"Sheet1": rows, "Sheet2": []}),
    "book.ods": lambda rows: ods({"Sheet1": rows, "Sheet2": []}),
}


@pytest.fixture
def read(tmp_path):
    def reader(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(tmp_path / name, **options)

    return reader


def texts(sheet):
    return [{name: cell.text for name, cell in row.items()} for row in sheet.rows]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *BODY],
        [["Foes, by Max; draft"], ["Saved", "today"], [], HEADER, *BODY],
        [[], [None, *HEADER, None], [None] * 6, *([None, *row] for row in BODY), [], []],
        [[*HEADER, "# why", "Notes"], [*BODY[0], "a", "b"], ["# Caves"], BODY[1]],
        [HEADER, *BODY, ["# Total", -19]],
    ],
)
def test_a_sheet_as_people_save_it(read, name, rows):
    sheet = read(name, FORMATS[name](rows), ignore=["notes"])
    assert texts(sheet) == ROWS
    assert [column.title for column in sheet.columns] == ["ID", "Max HP", "says", "boss"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_cell_has_the_place_that_a_spreadsheet_shows(read, name):
    sheet = read(name, FORMATS[name]([["Foes"], [], HEADER, BODY[0], [], BODY[1]]))
    problem = sheet.rows[1]["max_hp"].problem("bad")
    assert problem.cause == 'row 6, column B "Max HP": bad'
    assert problem.line == (6 if "book" in name else 8 if "named" in name else 7)


@pytest.mark.parametrize("name", FORMATS)
def test_random_text_comes_back(read, name):
    rng = random.Random(1)
    pieces = [*'ab,;|"\\<&#0', " x", "\ny", "é", "勇", "1,200", "1.10"]

    def cell():
        return "".join(rng.choices(pieces, k=rng.randrange(6))).strip()

    rows = [{"id": f"r{n}", "en": cell(), "ja": cell()} for n in range(300)]
    content = FORMATS[name]([["id", "en", "ja"], *([*row.values()] for row in rows)])
    assert texts(read(name, content)) == rows


def test_without_an_id_a_title_is_a_row_of_one_cell(read):
    assert texts(read("a.csv", "Levels\n\nlevel;xp\n1;10\n")) == [{"level": "1", "xp": "10"}]


def test_a_sheet_of_one_column_loses_no_row_as_a_title(read):
    sheet = read("a.csv", "line\nStop; thief\nHalt\n", expected=["line"])
    assert texts(sheet) == [{"line": "Stop; thief"}, {"line": "Halt"}]
    with pytest.raises(CartsmithError, match="Put text that has commas in quotes"):
        read("a.csv", "line\nHalt\nStop, thief\nGo\n")


def test_a_workbook_gives_numbers_and_results_as_it_shows_them(read):
    cells = [3.0000000000000004, -0.0, 0.25, Raw("", "<f>1+2</f><v>3</v>")]
    cells.append(Raw('t="str"', '<f>""</f><v></v>'))
    sheet = read("a.xlsx", xlsx({"s": [["id", "v"], *(["r", cell] for cell in cells)]}))
    assert [row["v"].text for row in sheet.rows] == ["3", "0", "0.25", "3", ""]
    empty = Raw('table:formula="of:=T(0)"', "<text:p/>")
    assert texts(read("a.ods", with_cell(ods, empty))) == [{"id": "bat", "hp": ""}]


def test_a_sheet_is_chosen_by_name_or_as_the_only_visible_one(read):
    sheets = {"Items": [["id"], ["key"]], "Foes": SMALL}
    for name, content in ("a.xlsx", xlsx(sheets)), ("a.ods", ods(sheets)):
        assert texts(read(name, content, sheet="items", usual_sheet="foes")) == [{"id": "key"}]
        [row] = read(name, content, usual_sheet="foes").rows
        assert row["hp"].place == "sheet 'Foes', row 2, column B \"hp\""
        with pytest.raises(CartsmithError, match=r"several sheets: 'Items', 'Foes'\n.*`sheet`"):
            read(name, content, usual_sheet="spells")
        with pytest.raises(CartsmithError, match=r"no sheet 'Fose'.*\n.*did you mean 'Foes'"):
            read(name, content, sheet="Fose")
    assert texts(read("a.xlsx", xlsx(sheets, hidden=["Foes"]))) == [{"id": "key"}]


def with_cell(write, cell, **options):
    return write({"s": [["id", "hp"], ["bat", cell]]}, **options)


FAULTS = [
    ("a.csv", "id,hp\nbat,#NAME?\n", r"the error #NAME\?\n.*starts with ="),
    ("a.csv", "id;hp\nbat;Err :509\n", "the error Err :509"),
    ("a.xlsx", with_cell(xlsx, "#ERROR!"), "the error #ERROR!"),
    ("a.xlsx", with_cell(xlsx, Raw('s="1"', "<v>43832</v>")), "made a date"),
    ("a.xlsx", with_cell(xlsx, Raw('t="e"', "<v>#DIV/0!</v>")), "the error #DIV/0!"),
    ("a.xlsx", with_cell(xlsx, Raw("", "<f>1+2</f><v/>")), "no result for this formula"),
    ("a.xlsx", with_cell(xlsx, "a_x000B_b"), r"control character U\+000B"),
    (
        "a.xlsx",
        with_cell(xlsx, Raw("", "<f>1+2</f><v>0</v>"), after_sheets='<calcPr fullCalcOnLoad="1"/>'),
        "no result for this formula",
    ),
    (
        "a.xlsx",
        with_cell(xlsx, 1, after_rows='<mergeCells><mergeCell ref="B2:B3"/></mergeCells>'),
        "merged",
    ),
    ("a.ods", with_cell(ods, Raw('table:formula="of:=1+2"')), "no result for this formula"),
    ("a.ods", with_cell(ods, Raw("", "<text:p>5</text:p>")), "no type"),
    ("a.ods", with_cell(ods, Raw('table:number-rows-spanned="2"')), "merged"),
    (
        "a.ods",
        with_cell(ods, Raw('office:value-type="date" office:date-value="2020-01-02"')),
        "made a date",
    ),
]


@pytest.mark.parametrize(("name", "content", "cause"), FAULTS, ids=[f[2] for f in FAULTS])
def test_a_cell_that_would_be_misread_is_an_error_unless_it_is_left_out(read, name, content, cause):
    with pytest.raises(CartsmithError, match=f'{name}:2: row 2, column B "hp": .*{cause}'):
        read(name, content)
    assert texts(read(name, content, ignore=["hp"])) == [{"id": "bat"}]


FAR_ROW = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
SPACES = Raw('office:value-type="string"', '<text:p><text:s text:c="2000000000"/></text:p>')
REFUSED = [
    ("a.csv", "", "the sheet is empty"),
    ("a.csv", "id,hp\nbat,1,2\n", "row 2, column C: '2' is in a column that has no name in row 1"),
    ("a.csv", "id,Max HP,max-hp\n", 'column C "max-hp": column B has the same name'),
    ("a.csv", "id,%\n", "needs a letter or a digit"),
    ("a.csv", "1,2\n3,4\n", "this row has numbers"),
    ("a.csv", "id,hp\nbat,1\nid,hp\n", "row 3, .* repeats the columns' names"),
    ("a.csv", 'id,hp\n"bat,1\nimp,2\n', "csv:2: this row cannot be read"),
    ("a.csv", b"id\nf\xe9e\n", "csv:2: .* not UTF-8"),
    ("a.csv", "id" + "," * 256 + "x\n", "reaches row 1 and column IW"),
    ("a.csv", "id" + "\n" * 100_000 + "x\n", "reaches row 100001"),
    ("a.xls", "", ".xls files cannot be read"),
    ("a.xlsx", "id,hp\n", "no workbook that can be read"),
    ("a.xlsx", xlsx({"s": SMALL})[:-30], "no workbook that can be read"),
    ("a.xlsx", zipped({"word/document.xml": ""}), "no workbook that can be read"),
    ("a.xlsx", xlsx({"s": []}), "the workbook is empty"),
    ("a.xlsx", xlsx({"s": SMALL}, more_rows=FAR_ROW), "reaches row 1048576 and column XFD"),
    ("a.ods", ods({"s": SMALL}, more_rows=ods_row([1] * 99, 90_000)), "reaches row 90002"),
    ("a.ods", with_cell(ods, SPACES), "unpacked, the workbook is over the limit"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_refusal_names_its_cause(read, name, content, message):
    with pytest.raises(CartsmithError, match=message):
        read(name, content)


def test_a_workbook_is_refused_before_it_is_unpacked(read):
    with pytest.raises(CartsmithError, match="unpacked, the workbook is over the limit"):
        read("a.xlsx", zipped({"xl/workbook.xml": bytes(MAX_UNPACKED_BYTES + 1)}))


def test_formatted_rows_that_hold_nothing_do_not_count(read):
    blank = ods_row([Raw('table:number-columns-repeated="16384"')], 1_048_000)
    assert len(read("a.ods", ods({"s": SMALL}, more_rows=blank)).rows) == 1
    blank = '<row r="1048576"><c r="XFD1048576" s="1"/></row>'
    assert len(read("a.xlsx", xlsx({"s": SMALL}, more_rows=blank)).rows) == 1


def test_a_long_script_is_read(read):
    rows = [["id", *"abcd"], *([f"line{n}", *["勇者よ、" * 20] * 4] for n in range(5000))]
    assert len(read("a.csv", csv_of(rows)).rows) == 5000
