import pytest

from cartsmith.base.text.csvfile import read_rows
from cartsmith.errors import CartsmithError

CLEAN = 'id,name,hp\nslime,"Slime, é",1\nbat,Bat,-20\n'
ROWS = [{"id": "slime", "name": "Slime, é", "hp": 1}, {"id": "bat", "name": "Bat", "hp": -20}]


def rows_of(folder, text, encoding="utf-8", name="a.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return read_rows(folder / name)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",,\n\n,,,,\n"),
        CLEAN.replace("-20", "\N{MINUS SIGN}20"),
        "id;name;hp\nslime;Slime, é;1\nbat;Bat;-20",
        "sep=;\nid;name;hp\nslime;Slime, é;1\nbat;Bat;-20",
        "id\tname\thp\nslime\tSlime, é\t1\nbat\tBat\t-20",
        '\n,id, name, hp \n,slime, "Slime, é", "1"\n,bat  , Bat, -20\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding, name):
    assert rows_of(tmp_path, text, encoding, name) == ROWS


def test_only_numbers_and_answers_are_converted(tmp_path):
    cells = ["010", "0x10", "1.10", "$5", "null", "True", "", '"a\nb"', '"1, 200"', "a;b"]
    rows = rows_of(tmp_path, "n,a,b\n" + "".join(f"1,{cell},TRUE\n" for cell in cells))
    texts = ["$5", "null", "True", "", "a\nb", "1, 200", "a;b"]
    assert [row["a"] for row in rows] == [10, 16, 1.1, *texts]
    assert rows[0]["b"] is True


def test_one_column_and_no_rows(tmp_path):
    assert rows_of(tmp_path, "line\nStop; thief\nHalt\n") == [
        {"line": "Stop; thief"},
        {"line": "Halt"},
    ]
    assert rows_of(tmp_path, "id,hp\n") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a.csv: the file is empty"),
        ("Foes\nid;hp\nbat;1\n", "csv:2: 'hp' is in column 2, which has no name in line 1"),
        ("id,hp\nbat,1,2\n", "csv:2: '2' is in column 3"),
        ('id,hp\n"a\nb",1\nbat\n', "csv:4: this row ends before column 'hp'"),
        ("id,id\n", "csv:1: two columns are named 'id'"),
        ("1,2\n3,4\n", "csv:1: the first row has numbers"),
        ("id,hp\nbat,1\nid,hp\n", "csv:3: this row repeats"),
        ('id,hp\n"bat,1\nimp,2\n', "csv:2: this row cannot be read"),
        ('id,hp\nbat,"1,200"\n', "csv:2: '1,200' in column 'hp' could be misread"),
        ("id;hp\nbat;1,5\n", "csv:2: '1,5' in column 'hp' could be misread"),
        ("id;hp\nbat;1.200\n", "csv:2: '1.200' in column 'hp' could be misread"),
        ("id,hp\nbat,(3)\n", r"csv:2: '\(3\)' in column 'hp' could be misread"),
    ],
)
def test_a_mistake_has_its_place(tmp_path, text, message):
    with pytest.raises(CartsmithError, match=message):
        rows_of(tmp_path, text)
