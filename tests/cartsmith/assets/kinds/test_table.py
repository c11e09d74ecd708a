import random
import re

import pytest

from cartsmith.assets.build import portray_assets, write_asset
from cartsmith.assets.kinds.table.cells import is_slip
from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.base.text.workbooks import csv_of, ods, xlsx
from tests.cartsmith.toolchain.rgbds.game import make_game, needs_rgbds, rom_path
from tests.files import write

ITEMS = "id,price\npotion,5\nkey,70000\n"
ODD_TEXT = '"a" \\n ??/ */ %s {b}\n勇é;'
FOES = [
    ["ID", "Name", "Max HP", "element", "int", "Boss", "drops", "becomes", "2nd", "data"],
    ["slime", ODD_TEXT, 10, "water", -3, False, "potion", "bat", -70000, "Plain text"],
    ["bat", "007", 300, "air", 4, True, None, None, 1, "Plain text"],
]
ASSETS = """
items: {kind: table}
foes: {kind: table, bank: auto, columns: {drops: items, becomes: foes, Element: [water, air]}}
"""


def job_of(folder, sheet, keys="", name="foes.csv"):
    assets = f"foes: {{kind: table, {keys}}}\nitems: {{kind: table}}"
    write(folder, {"assets.yaml": assets, name: sheet, "items.csv": ITEMS})
    return load_manifest(folder / "assets.yaml")[0]


def made_of(folder, *arguments):
    [made] = write_asset(job_of(folder, *arguments), folder / "out", dmg=True)
    return made


def column(*cells):
    return csv_of([["id", "v"], *([f"r{n}", cell] for n, cell in enumerate(cells))])


@pytest.mark.usefixtures("on_each_toolchain")
def test_a_game_reads_a_table_in_a_bank(tmp_path):
    main = """
        #include <string.h>
        #include "foes.h"
        #include "items.h"
        char name[32];
        int32_t out[9];
        void main(void) {
            const foes_t *slime = &foes[foes_slime];
            SWITCH_ROM(BANK(foes));
            strcpy(name, slime->name);
            out[0] = foes[slime->becomes].max_hp;
            out[1] = slime->int_;
            out[2] = slime->_2nd;
            out[3] = items[items_key].price + items[slime->drops].price;
            out[4] = foes[foes_bat].drops == items_NONE;
            out[5] = foes[foes_bat].element == foes_ELEMENT_air && foes[foes_bat].boss;
            out[6] = foes_COUNT;
            out[7] = sizeof(foes_t);
            out[8] = slime->data == foes[foes_bat].data;
            for (;;) wait_vbl_done();
        }
    """
    files = {"items.csv": ITEMS, "foes.xlsx": xlsx({"s": FOES})}
    with boot(build_game(tmp_path, ASSETS, main, strict=True, **files), "dmg") as console:
        console.tick(20)
        assert console.value("out") == [300, -3, -70000, 70005, 1, 1, 2, 15, 1]
        assert console.read("name", 32).rstrip(b"\0").decode() == ODD_TEXT
        assert console.value("foes[1].max_hp") == 300


@needs_rgbds
def test_a_game_in_assembly_gets_offsets_and_constants(tmp_path):
    code = """
INCLUDE "foes.inc"
Numbers::
    dw foes + foes_bat * foes_t_BYTES + foes_t_max_hp, foes + foes_t_name
    db BANK(foes), foes_COUNT, foes_ELEMENT_air
"""
    files = {"assets.yaml": ASSETS, "items.csv": ITEMS, "foes.ods": ods({"s": FOES})}
    rom = rom_path(make_game(tmp_path, code, "toolchain: rgbds\nassets: assets.yaml", **files))
    with boot(rom, "dmg") as console:
        numbers = console.read("Numbers", 7)
    image = rom.read_bytes()

    def word(content, at):
        return int.from_bytes(content[at : at + 2], "little")

    assert list(numbers[4:]) == [1, 2, 1]
    assert word(image, word(numbers, 0)) == 300
    assert image[word(image, word(numbers, 2)) :].startswith(ODD_TEXT.encode() + b"\0")


def test_a_changed_cell_compiles_no_c(tmp_path, capsys):
    main = '#include "foes.h"\nvoid main(void) { for (;;) BGP_REG = foes[0].hp; }\n'
    sheet = "id,name,hp,mood\nbat,Bat,{},{}\nimp,{},2,{}\n"
    files = {"foes.csv": sheet.format(1, "calm", "Imp", "wild")}
    rom = build_game(tmp_path, "foes: {kind: table}", main, **files)
    before, objects = rom.read_bytes(), [*(tmp_path / "build").rglob("main*.o")]
    stamps = [each.stat().st_mtime_ns for each in objects]
    write(tmp_path, {"foes.csv": sheet.format(99, "wild", "A longer name", "calm")})
    capsys.readouterr()
    build(tmp_path)
    assert rom.read_bytes() != before
    assert objects and [each.stat().st_mtime_ns for each in objects] == stamps


def test_every_format_gives_the_same_files(tmp_path):
    titled = [["Our foes"], [], *FOES, []]
    sheets = {
        "foes.csv": csv_of(FOES),
        "foes.tsv": csv_of(titled, "\t", "utf-16"),
        "foes.xlsx": xlsx({"Notes": [["hi"]], "Foes": titled}),
        "foes.ods": ods({"s": titled}),
    }
    made = [made_of(tmp_path / name, sheet, "", name).data for name, sheet in sheets.items()]
    assert made == made[:1] * 4


def test_random_tables_come_back(tmp_path):
    rng = random.Random(2)
    for bits in (7, 8, 15, 16, 31) * 2:
        least = rng.choice([0, -(1 << bits)])
        rows = [
            [rng.randrange(least, 1 << bits), rng.random() < 0.5, f"<{rng.randbytes(3)!r}勇>"]
            for _ in range(rng.randrange(1, 40))
        ]
        sheet = csv_of([["n", "b", "s"], *rows], rng.choice(",;\t"))
        table, *strings = made_of(tmp_path, sheet).data.arrays
        texts = {each.name: b"".join(map(bytes, each.rows))[:-1].decode() for each in strings}
        assert [[n, b, texts[s]] for n, b, s in table.rows] == rows


@pytest.mark.parametrize(
    ("cells", "listed", "c_type", "values"),
    [
        (["", "255", ""], None, "uint8_t", [0, 255, 0]),
        (["\N{MINUS SIGN}128", "+127"], None, "int8_t", [-128, 127]),
        (["0x100", "010", "2.0", "3,00"], None, "uint16_t", [256, 10, 2, 3]),
        (["-1", "128"], None, "int16_t", [-1, 128]),
        (["65536"], None, "uint32_t", [65536]),
        (["1"], "INT16_T", "int16_t", [1]),
        (["1"], "1..999", "uint16_t", [1]),
        (["TRUE", "no", "", "WAHR"], None, "uint8_t", [1, 0, 0, 1]),
        (["x", ""], None, "uint8_t", [1, 0]),
        (["1", "N"], "bool", "uint8_t", [1, 0]),
        (["y", "x"], None, "uint8_t", [1, 0]),
        (["ice", "Fire", "", "fire"], None, "uint8_t", [1, 0, 255, 0]),
        (["Weapon", "Armor", "Key", "WEAPON"], None, "uint8_t", [2, 0, 1, 2]),
        (["Sea Salt", "Air"], "enum", "uint8_t", [1, 0]),
        (["Fire", "sea-salt"], "[sea salt, fire]", "uint8_t", [1, 0]),
        (["Key", ""], "items", "uint8_t", [1, 255]),
        (["Bat", "Imp"], None, "const char*", ["foes__string0", "foes__string1"]),
        (["é", "e\u0301"], "string", "const char*", ["foes__string0"] * 2),
        (["1", "1"], "string", "const char*", ["foes__string0"] * 2),
    ],
)
def test_a_column_gets_its_type(tmp_path, cells, listed, c_type, values):
    made = made_of(tmp_path, column(*cells), f"columns: {{v: {listed}}}" if listed else "")
    table = made.data.arrays[0]
    assert table.element.fields == ((c_type, "v"),)
    assert [value for [value] in table.rows] == values
    assert not made.warnings


@pytest.mark.parametrize(
    ("cells", "listed", "message"),
    [
        (["5", "1O"], None, "'1O' is not a number\n.*did you mean 10"),
        (["", "1O"], None, "'1O' is not a number"),
        (["5", "ten"], None, "'ten' is not a number\n.*`v: string`"),
        (["5", "1.5"], None, "'1.5' is not a whole number"),
        (["", "50%"], None, "'50%' is not a whole number"),
        (["5", "1.000"], None, "'1.000' could be misread"),
        (["5", "1,200"], None, "'1,200' could be misread"),
        (["5", "1.23E+03"], None, r"'1.23E\+03' could be misread"),
        (["5", "$10"], None, r"'\$10' could be misread"),
        (["-1", "4294967295"], None, ".*more than 32 bits"),
        (["5", "256"], "uint8_t", r"256 is out of the range 0 to 255 \(uint8_t\)"),
        (["5", ""], "1..9", "an empty cell is 0, which is out of the range 1 to 9"),
        (["false", "ture"], None, "'ture' is neither true nor false\n.*did you mean 'true'"),
        (["", "ture"], None, "'ture' is neither"),
        (["fire", "Fier"], "[fire, ice]", "'Fier' is not one of .*\n.*did you mean 'fire'"),
        (["fire", "mud"], "[fire, ice]", "'mud' is not one of .*\n.*lists fire, ice"),
        (["fire", "fier", "fire"], None, "'fier' looks like a typo.*\n.*did you mean 'fire'"),
        (["ice", "i ce", "ice"], None, "'i ce' is not a word"),
        (["A+", "A-"], "enum", r"'A-' and 'A\+' would have the same constant"),
        (["A+", "A-"], "[A+, B]", "'A-' is not one of"),
        (["ice", "ice.", "ice"], None, "'ice.' is not a word"),
        (["key", "potoin"], "items", "items has no id 'potoin'\n.*did you mean 'potion'"),
        (["r0", "r7"], "foes", "foes has no id 'r7'"),
    ],
)
def test_a_bad_cell_is_an_error_at_its_place(tmp_path, cells, listed, message):
    with pytest.raises(CartsmithError, match=f'foes.csv:3: row 3, column B "v": {message}') as got:
        made_of(tmp_path, column(*cells), f"columns: {{v: {listed}}}" if listed else "")
    assert len(got.value.problems) == 1


def test_no_typo_in_one_number_makes_text_of_its_column(tmp_path):
    for typo in ("O", "l2", "1 0", "12a", "x", "yes", "-", "n/a", "1..2", "=1+2", "#REF!", "'5"):
        for others in (["7"], ["7", "", ""], ["7", "8", "9"]):
            with pytest.raises(CartsmithError, match='row 2, column B "v"'):
                made_of(tmp_path, column(typo, *others))


@pytest.mark.parametrize(
    ("sheet", "keys", "message"),
    [
        ("id,hp\na,1\n", "columns: {hpp: uint8_t}", "column B .*'hpp'.*\n.*did you mean 'hp'"),
        ("id,hp\na,1\n", "columns: {speed: uint8_t}", "no such column\n.*names 'id', 'hp'"),
        ("id,notes\na,b\n", "ignore: noets", "`ignore` lists 'noets'.*\n.*did you mean 'notes'"),
        ("id,hp\na,1\n", "columns: {hp: uint8}", "yaml:1: .*\n.*did you mean 'uint8_t'"),
        ("id,hp\na,1\n", "columns: {hp: 9..1}", "yaml:1: .*from low to high"),
        ("id,hp\na,1\n", "columns: {hp: 1-9}", "yaml:1: .*\n.*as 1..99"),
        ("id,hp\na,1\n", "columns: {hp: [a, A]}", "yaml:1: 'A' is the same word as 'a'"),
        ("id,hp\na,1\n", "columns: {hp: bool, HP: bool}", "yaml:1: .*listed twice"),
        ("id,hp\nbig bat,1\nBig-Bat,2\n", "", "row 3, .*row 2 has the id"),
        ("id,hp\n,1\n", "", "row 2, .*has no id"),
        ("id,hp\nCOUNT,1\n", "", "foes_COUNT, and that name is taken"),
        ("id,hp\nt,1\n", "", "foes_t, and that name is taken"),
        ("id,hp\nt_hp,1\n", "", "foes_t_hp, and that name is taken"),
        ("id,v\nV_ice,ice\n", "", "the constant foes_V_ice, and that name is taken"),
        ("id,é,e\na,1,2\n", "", "column C .*the field e, and that name is taken"),
        ("id,hp,mp\na,1,2\nb,2\n", "", 'row 3, column C "mp": the row ends before'),
        ("hp,next\n1,\n", "columns: {next: foes}", "has no column 'id'"),
        ("#a,#b\n1,2\n", "", "every column of the sheet is left out"),
        pytest.param("a,b\n" + "1,2\n" * 16385, "", "over the limit of 32,768", id="cells"),
        pytest.param("a\n" + "300\n" * 8193, "bank: 1", "more than a ROM bank", id="bank"),
        pytest.param("a\n" + "1O\n" * 200, "", "stopped after 100 problems", id="errors"),
    ],
)
def test_a_mistake_in_the_table_names_its_cause(tmp_path, sheet, keys, message):
    with pytest.raises(CartsmithError, match=message):
        made_of(tmp_path, sheet, keys)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (column("TBD", "5", "n/a"), "row 3, .*'5' becomes a string"),
        (column("1", "", "2", ""), "row 3, .*empty among numbers, and becomes 0, with 1 more"),
        (
            column("Fire", "Fier", "Fire", "Ice", "Air"),
            "row 3, .*'Fier' looks like a typo of 'fire'",
        ),
        (column("ice", "fire.", "air"), "row 3, .*'fire.' is not a word, so .* strings"),
        ("id,hp\nbat,1\nTotal,1\n", "row 3, .*looks like a summary"),
        ("id,hp,mp\nBosses,,\nbat,1,2\n", "row 2, .*nothing but its id"),
    ],
)
def test_a_doubt_is_a_warning(tmp_path, sheet, message):
    [warning] = made_of(tmp_path, sheet).warnings
    assert warning.is_warning and re.search(message, warning.cause)


def test_notes_are_left_out_and_the_id_is_a_field_only_if_listed(tmp_path):
    sheet = "id,Notes,# todo,hp\n7,a,b,1\n"
    fields = made_of(tmp_path, sheet, "ignore: notes").data.arrays[0].element.fields
    assert fields == (("uint8_t", "hp"),)
    data = made_of(tmp_path, sheet, "ignore: [notes, gone], columns: {id: uint8_t}").data
    assert (data.arrays[0].rows, data.macros["foes_7"]) == ([[7, 1]], 0)


def test_a_table_with_no_rows_or_only_ids(tmp_path):
    data = made_of(tmp_path, "id,name,hp\n").data
    assert (data.macros["foes_COUNT"], data.arrays[0].rows) == (0, [["foes__string0", 0]])
    data = made_of(tmp_path, "id\nwon\nlost\n").data
    assert (data.macros["foes_lost"], data.arrays) == (1, [])


def test_a_slip_is_one_letter_of_a_longer_word():
    assert all(is_slip(typed, "fire") for typed in ("fier", "fie", "firre", "fure", "fires"))
    pairs = [("gold", "cold"), ("tier1", "tier2"), ("ace", "axe"), ("east", "west")]
    assert not any(is_slip(*pair) for pair in pairs)


def test_the_report_shows_each_value(tmp_path):
    job = job_of(tmp_path, "id,hp,boss,drops,mood\nbat,0x10,yes,,calm\n", "columns: {drops: items}")
    [portrait] = portray_assets(job, dmg=True)
    [listing] = portrait.tables
    assert "bytes a row: 4" in portrait.facts
    assert dict(zip(listing.headings, *listing.rows, strict=True)) == {
        "number": "0",
        "id": "bat",
        "hp: uint8_t": "16",
        "boss: bool": "true",
        "drops: id of items": "NONE = 255",
        "mood: enum": "calm = 0",
    }
