"""A `text` entry: its keys, its messages, its banks and its report. The kit's tests draw it."""

import io
import random
from string import ascii_letters, digits

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets, write_asset
from cartsmith.assets.kind import Surroundings, kind_of
from cartsmith.assets.kinds.text.packing import packed
from cartsmith.assets.manifest import load_manifest
from cartsmith.codegen.data import AUTO_BANK
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from tests.cartsmith.assets.game import CART
from tests.cartsmith.assets.kinds.text.scripts import font_file, random_font, sheet
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write

FONT = random_font(random.Random(1), f"{ascii_letters}{digits}.!'é", 8, [4])
FILES = {"font.bdf": font_file(FONT)}
HELLO = [["Hello {name}!", "Salut {name} !"], ["Bye.", "Adieu."]]


def assets(keys="box: 80x2"):
    return f"font: {{kind: font}}\nlines: {{kind: text, font: font, {keys}}}\n"


def chatter(count):
    chance = random.Random(count)
    words = ["".join(chance.choices(ascii_letters, k=5)) for _ in range(500)]
    return [[" ".join(chance.choices(words, k=12)) for _ in "12"] for _ in range(count)]


@pytest.fixture
def job_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def job(rows, keys="box: 80x2", languages=(), has_mapper=True):
        script = rows if isinstance(rows, str) else sheet("en,fr", rows)
        write(tmp_path, FILES | {"assets.yaml": assets(keys), "lines.csv": script})
        job = load_manifest(tmp_path / "assets.yaml")[1]
        return kind_of(job).in_game(job, Surroundings(languages, has_mapper))

    return job


@pytest.fixture
def convert(job_of, tmp_path):
    return lambda *given, **more: write_asset(job_of(*given, **more), tmp_path, dmg=True)[0]


def test_all_po_files_with_the_entrys_name_are_read(tmp_path):
    names = ["lines.fr.po", "lines.po", "lines_de.po", "lines_pt_BR.po"]
    files = dict.fromkeys([*names, "lines_menu.po"], "")
    write(tmp_path, FILES | files | {"assets.yaml": assets()})
    assert [file.name for file in load_manifest(tmp_path / "assets.yaml")[1].inputs] == names


def test_the_header_has_the_ids_the_languages_and_the_box(convert):
    data = convert(HELLO, "box: 75 X 3").data
    assert {name.removeprefix("lines_"): value for name, value in data.macros.items()} == {
        **{"COUNT": 2, "NONE": 255, "n0": 0, "n1": 1, "COLUMNS": 10, "ROWS": 3, "TILE_COUNT": 30},
        **{"LANGUAGE_COUNT": 2, "LANGUAGE_en": 0, "LANGUAGE_fr": 1},
    }
    assert list(data.variables) == ["lines_FILL_name"]


@pytest.mark.parametrize(
    ("english", "french", "message"),
    [
        ("a", "a " + "b" * 21, "\"fr\": 'b{21}' is 84 pixels wide, and cannot fit the box of 80"),
        ("a" * 13 + "{n}", "{n}", r"'a+\{n\}' is 84 pixels.*\{n\} keeps 32 pixels"),
        ("a", "abcd\u00a0" * 5 + "a", "cannot fit.*no-break spaces"),
        ("a", "ç", r"\"fr\": the font has no glyph for 'ç' \(U\+00E7\)"),
        ("it\u2019s", "a", "no glyph for.*in place of '"),
        ("{gold}", "a", r"\"fr\": the translation has lost \{gold\}"),
        ("{gold}", "{or}", r"has lost \{gold\}, and has \{or\}"),
        ("a", "{name}", r"has \{name\}, which the text in en lacks"),
        ("{name", "{name}", r"\"en\": a '\{' has no partner"),
        ("{name}", "{}", r"\"fr\": '\{\}' is no placeholder"),
        ("a", r"a\pb\pc", "takes 3 pages, and 'pages' allows 2"),
        ("a " * 2001, "a", "4,001 characters, and the limit is 4,000"),
        (" ".join(f"{{p{n}}}" for n in range(33)), "a", "than the limit of 32"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mistake_in_a_line_fails_at_its_row(convert, english, french, message):
    with pytest.raises(CartsmithError, match=f"(?s)^lines.csv:3: row 3.*{message}") as error:
        convert([["a", "a"], [english, french]], "box: 80x2, pages: 2")
    assert len(error.value.problems) == 1


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("box: 144", "'144' is no box"),
        ("box: 264x1", "up to 256 pixels"),
        ("box: 144x16", "18 by 16 tiles.*in lines of text, not in pixels"),
        ("box: 80x1, placeholders: {name: wide}", "'wide' is no room"),
        ("box: 80x1, placeholders: {name: 21 letters}", "is 84 pixels, and a line has room for 80"),
        ("box: 80x1, placeholders: {name: 1, Name: 2}", "given twice"),
        ("box: 80x1, characters: aü", "no glyph for 'ü', which 'characters' lists"),
    ],
)
def test_a_mistake_in_the_entry_names_its_line(convert, keys, message):
    with pytest.raises(CartsmithError, match=f"(?s)assets.yaml:2.*{message}"):
        convert(HELLO, keys)


def test_an_id_cannot_take_a_macros_name(convert):
    with pytest.raises(CartsmithError, match=r"csv:2.*'ROWS' is the name of one of the entry's"):
        convert("id,en\nROWS,a\n")


def test_a_missing_glyph_is_reported_once_and_other_errors_stop_at_a_hundred(convert):
    with pytest.raises(CartsmithError) as error:
        convert([["ç", "ç"]] * 50 + [["b" * 30, "a"]] * 500)
    assert str(error.value).count("no glyph") == 1
    assert len(error.value.problems) == 101


def test_gaps_fall_back_with_a_few_warnings(convert):
    made = convert([[f"line {n}", ""] for n in range(300)])
    assert [each.line for each in made.warnings] == [2, 3, 4, 5, 6]
    assert (
        "'n4' has no translation in fr, so it shows en; so do 295 more" in made.warnings[-1].cause
    )
    assert made.data.arrays == convert([[f"line {n}"] * 2 for n in range(300)]).data.arrays


def test_room_for_a_placeholder_that_no_line_has_is_a_warning(convert):
    [warning] = convert(HELLO, "box: 80x2, placeholders: {nmae: 8}").warnings
    assert (warning.cause, warning.hint) == ("no line has {nmae}", "did you mean 'name'?")


def test_a_placeholder_is_the_same_in_any_case_and_order(convert):
    typed = convert([["{Name} {GOLD}", "{ gold } {name}"]]).data
    assert typed == convert([["{name} {gold}", "{gold} {name}"]]).data


def test_a_folder_of_po_files_gives_what_a_sheet_does(convert, tmp_path):
    from_sheet = convert([[r"Hi {name}\pBye", "Salut\n{name}"]]).data
    (tmp_path / "lines.csv").unlink()
    entry = 'msgid "n0"\nmsgstr "{}"\n'.format
    english, french = entry(r"Hi {name}\\pBye"), entry(r"Salut\n{name}")
    write(tmp_path, {"lines/en.po": english, "lines/fr.po": french})
    [made] = write_asset(load_manifest(tmp_path / "assets.yaml")[1], tmp_path, dmg=True)
    assert made.data == from_sheet


def test_only_the_glyphs_in_use_are_stored(convert):
    def glyphs(*given):
        [page] = [each for each in convert(*given).data.arrays if "glyphs" in each.name]
        return page.rows[0][0] // 2 - 2  # The first offset; a space and a stand-in come first.

    assert glyphs([["ab ba", "cé"]]) == 4
    assert glyphs([["{n}a", "{n}"]], "box: 80x2, characters: xy") == 1 + 2 + len(digits)
    assert glyphs([["{n}a", "{n}"]]) == len(FONT) - len(" é")


def test_the_cartridges_languages_leave_the_others_out(convert):
    rows = [["Hello", ""], ["xyz", "é"]]
    french = convert(rows, languages=("FR",))
    assert french.data == convert("id,fr\nn0,Hello\nn1,é\n").data
    [warning] = convert(HELLO, languages=("fra",)).warnings
    assert "asks for fra, which lines lacks, so it shows en" in warning.cause


@pytest.mark.parametrize(
    ("lines", "bank", "has_mapper", "head", "is_spread"),
    [
        (1, "", True, None, False),
        (60, "", True, AUTO_BANK, True),
        (60, "", False, None, False),
        (60, "bank: 0", True, None, False),
        (60, "bank: auto", True, AUTO_BANK, True),
        (60, "bank: 3", True, 3, False),
        (200, "bank: 3", True, 3, True),
    ],
)
def test_a_script_is_spread_over_banks_as_needed(convert, lines, bank, has_mapper, head, is_spread):
    data = convert(chatter(lines), f"box: 80x2, {bank}", has_mapper=has_mapper).data
    assert (data.bank, bool(data.parts)) == (head, is_spread)


def test_a_script_that_needs_a_mapper_says_so(convert):
    with pytest.raises(CartsmithError, match=r"(?s)no mapper has 32,768.*mapper: MBC5"):
        convert(chatter(400), has_mapper=False)


@pytest.mark.parametrize(
    "alphabet", ["a", "abc ", "".join(map(chr, range(0x4E00, 0x5000)))], ids=len
)
def test_packed_lines_unpack_to_themselves(alphabet):
    chance = random.Random(len(alphabet))
    words = ["".join(chance.choices(alphabet, k=4)) for _ in range(200)]
    lines = ["".join(chance.choices(words, k=chance.randrange(30))) + "\0" for _ in range(1200)]
    codes, result = packed(lines, ["\0"], 250)
    by_mark = {code.mark: code for code in codes}

    def spelled(mark):
        code = by_mark.get(mark)
        return (
            code.symbol + (spelled(by_mark[code.then].mark) if code.then else "") if code else mark
        )

    assert len(codes) <= 250
    assert ["".join(map(spelled, line)) for line in result] == lines
    stored = sum(1 if mark in by_mark else 2 for line in result for mark in line)
    assert stored < (0.6 if len(alphabet) < 256 else 1.6) * sum(map(len, lines))


def test_the_report_shows_every_page_in_every_language(job_of):
    rows = [[r"a{n}\pb", ""], *[["a", "b"]] * 200]
    [portrait] = portray_assets(job_of(rows, "box: 40x1, placeholders: {n: 9}"), dmg=True)
    assert "1 not translated into fr, shown in red" in portrait.facts
    assert [row[0] for each in portrait.tables for row in each.rows] == [
        f"n{n}" for n in range(201)
    ]
    english, french = (
        np.asarray(Image.open(io.BytesIO(figure.png)).convert("RGB"))
        for [figure] in portrait.tables[0].rows[0][1:]
    )
    is_ink = (english == 0).all(axis=2)
    assert (is_ink[:8, :4] == FONT["a"]).all()
    assert (is_ink[-8:, :4] == FONT["b"]).all()
    assert (english[0, 4:] != 255).any(axis=1).sum() == 9
    assert (french[is_ink] == (0xC0, 0x18, 0x18)).all()


def test_a_changed_line_compiles_no_c_and_a_variant_drops_a_language(tmp_path):
    cart = CART.format(target="dual") + "variants: {french: {languages: fr}}\n"
    main = '#include "lines.h"\nconst int count = lines_LANGUAGE_COUNT;\nvoid main(void) {}\n'
    rows = chatter(200)
    files = {"cart.yaml": cart, "main.c": main, "assets.yaml": assets()}
    write(tmp_path, FILES | files | {"lines.csv": sheet("en,fr", rows)})

    def built(**more):
        rom = build(tmp_path, strict=True, **more).roms["dual"].read_bytes()
        objects = [each.stat().st_mtime_ns for each in (tmp_path / "build/obj").rglob("main*")]
        return len(rom) - rom.count(0xFF), rom, objects

    size, rom, objects = built()
    write(tmp_path, {"lines.csv": sheet("en,fr", [["New. " * 200, "Neuf é!"], *rows[1:]])})
    _, new_rom, new_objects = built()
    assert new_rom != rom
    assert new_objects == objects != []
    assert built(variant="french")[0] < 0.65 * size
    assert built()[1] == new_rom


@needs_rgbds
def test_a_game_in_assembly_gets_the_data_and_its_constants(tmp_path):
    cart = "name: g\ntoolchain: rgbds\nmapper: MBC5\nsources: [m.asm]\nassets: assets.yaml\n"
    source = (
        'INCLUDE "lines.inc"\nSECTION "h", ROM0[$100]\njr @\nds $150 - @\n'
        "db lines_n1, lines_LANGUAGE_fr, BANK(lines)\ndw lines\n"
    )
    files = {"cart.yaml": cart, "m.asm": source, "assets.yaml": assets()}
    write(tmp_path, FILES | files | {"lines.csv": sheet("en,fr", HELLO + chatter(200))})
    [rom] = (each.read_bytes() for each in build(tmp_path).roms.values())
    line, language, bank, low, high = rom[0x150:0x155]
    head = (bank - 1) * 0x4000 + 256 * high + low
    assert (line, language, list(rom[head : head + 5])) == (1, 1, [10, 0, 2, 202, 0])
