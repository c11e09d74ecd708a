"""Glyphs from BDF, TrueType and sheets."""

import json
import random

import pytest
from PIL import Image, ImageFont

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.typeface import TypefaceOptions
from cartsmith.gfx.read.fonts.loading import load_typeface
from tests.cartsmith.gfx.read.fonts.font_files import bdf, rows_of, sheet, truetype

HOOK = ["##.", ".#.", ".##"]
SMALL = bdf({32: (6, 0, 0, []), 65: (6, 1, 0, HOOK), 106: (6, -1, -2, HOOK), 66: (6, 0, 0, [])})
GREENS = {".": "#e0f8cf", "#": "#071821", "|": "#ff00ff"}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def typeface(content, **options):
        suffix = {str: "bdf", bytes: "ttf"}.get(type(content), "png")
        file = tmp_path / f"font.{suffix}"
        if isinstance(content, Image.Image):
            content.save(file)
        else:
            file.write_bytes(content.encode() if suffix == "bdf" else content)
        return load_typeface(file, TypefaceOptions(**options))

    return typeface


def noise(chance, width, height):
    """It has ink in its first and last columns."""
    rows = ["".join(chance.choices("..#", k=width)) for _ in range(height - 1)]
    return [*rows, "#" * width]


@pytest.mark.parametrize("seed", range(4))
def test_random_glyphs_come_back_from_bdf(load, seed):
    chance, glyphs, wanted = random.Random(seed), {}, {}
    for code in chance.sample([*range(0x4E00, 0x9000), *range(0x20000, 0x21000)], 50):
        width, height = chance.randint(1, 16), chance.randint(1, 16)
        left, below = chance.randint(0, 16 - width), chance.randint(0, 16 - height)
        rows, advance = noise(chance, width, height), chance.randint(left + width, 16)
        glyphs[code] = advance, left, below - 3, rows
        wanted[code] = [*["." * width] * (16 - height - below), *rows, *["." * width] * below]
    fixed, narrow = (load(bdf(glyphs, 13, 3), proportional=each) for each in (False, True))
    for code, rows in wanted.items():
        advance, left = glyphs[code][:2]
        assert rows_of(fixed.glyph(chr(code))) == [
            ("." * left + r).ljust(advance, ".") for r in rows
        ]
        assert rows_of(narrow.glyph(chr(code))) == [row + "." for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "\ufeff" + SMALL.replace("\n", " \r\n\r\n"),
        SMALL.replace("BITMAP\n", "BITMAP\nCOMMENT STARTCHAR ENDCHAR\n").replace("C0", "c000"),
        SMALL.replace("FONT_ASCENT", "X").replace("\n", "\n  "),
        SMALL.replace("DWIDTH 6 0\n", "").replace("SIZE", "COMMENT a STARTCHAR\nDWIDTH 6 0\nSIZE"),
    ],
)
def test_baselines_and_offsets_in_bdf_as_people_save_it(load, text):
    typeface, blank = load(text), ["......"]
    assert rows_of(typeface.glyph("A")) == [*blank * 3, ".##...", "..#...", "..##..", *blank * 2]
    assert rows_of(typeface.glyph("j")) == [*blank * 5, "##....", ".#....", ".##..."]
    assert typeface.glyph("B") is typeface.glyph("C") is None


@pytest.mark.parametrize(
    ("charset", "code", "character"),
    [
        ("ISO8859-2", 0xB1, "ą"),
        ("ISO8859-15", 0xA4, "€"),
        ("KOI8-R", 0xD6, "ж"),
        ("microsoft-cp1251", 0xE6, "ж"),
        ("JISX0208.1990-0", 0x2422, "あ"),
        ("GB2312.1980-0", 0x3A3A, "汉"),
        ("KSC5601.1987-0", 0x4751, "한"),
    ],
)
def test_character_sets(load, charset, code, character):
    typeface = load(bdf({code: (4, 0, 0, HOOK)}, charset=charset))
    assert typeface.glyph(character)
    assert not typeface.glyph(chr(code))


def test_an_unknown_character_set_gives_only_ascii(load):
    typeface = load(bdf({65: (4, 0, 0, HOOK), 233: (4, 0, 0, HOOK)}, charset="Mine-1"))
    assert typeface.glyph("A") and not typeface.glyph("é")
    assert "'mine-1' is not known" in str(*typeface.warnings)


def test_the_space(load):
    assert load(SMALL).glyph(" ").advance == 6
    assert load(SMALL, proportional=True).glyph("\xa0").advance == 3
    assert load(SMALL, proportional=True, space=5).glyph(" ").advance == 5
    own = bdf({32: (4, 0, 0, []), 65: (6, 0, 0, HOOK)})
    assert load(own, proportional=True).glyph(" ").advance == 4
    assert load(bdf({65: (6, 0, 0, HOOK)})).glyph(" ").advance == 6


def test_ink_above_the_line_is_moved_in_or_needs_a_higher_line(load):
    text = bdf({65: (4, 0, 0, HOOK), 0xC5: (2, 0, 0, ["#"] * 8), 0xC9: (2, 0, 0, ["#"] * 9)})
    assert rows_of(load(text).glyph("Å")) == ["#."] * 8
    with pytest.raises(CartsmithError, match=r"(?s)U\+00C9\) is 1x9 pixels.*'height: 9'"):
        load(text).glyph("É")
    assert rows_of(load(text, height=11).glyph("É")) == ["#."] * 9 + [".."] * 2


def test_a_glyph_may_take_the_whole_of_its_lines_tiles(load):
    glyphs = {65: (2, 0, 0, ["#"] * 13), 66: (2, 0, -4, ["#"]), 67: (2, 0, -20, ["#"])}
    typeface = load(bdf({code + 0x100: each for code, each in glyphs.items()}, 8, 2))
    high, low, too_low = (rows_of(typeface.glyph(chr(code + 0x100))) for code in glyphs)
    assert (typeface.height, high) == (10, ["#."] * 13)
    assert (low.index("#."), too_low.index("#.")) == (11, 15)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "font.bdf: this is not a BDF font"),
        (SMALL[:-20], "the file ends in the middle of a glyph"),
        (SMALL.replace("ENCODING 65", "ENCODING A"), "font.bdf:19: ENCODING must be a number"),
        (SMALL.replace("BBX 3 3 1 0", "BBX 3 3 1"), "font.bdf:21: BBX must have 4 whole numbers"),
        (SMALL.replace("BBX 3 3 1", "BBX 3 4 1"), "font.bdf:21: BBX gives this glyph 4 rows"),
        (SMALL.replace("C0", "CO"), "font.bdf:23: 'CO' is not a row of 3 pixels"),
        (SMALL.replace("60\nENDCHAR", "60", 1), "font.bdf:19: this glyph has no ENDCHAR"),
        (bdf({65: (9, 0, 0, ["#"] * 17)}, 20), "the font is 17 pixels high"),
        (bdf({65: (9, 0, 0, ["#" * 17])}), "'A' (U+0041) is 17x1 pixels, past the limit of 16x16"),
        (b"<html>", "font.ttf: this is not a TrueType or OpenType font"),
        (b"OTTO" + bytes(99), "font.ttf: the font is damaged"),
        (Image.new("1", (20, 8)), "20x8, which is not whole cells of 8x8"),
        (Image.new("1", (16, 8)), "95 characters, but the picture has only 2 cells"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes(load, content, said):
    with pytest.raises(CartsmithError) as caught:
        load(content).glyph("A")
    assert said in str(caught.value)


def test_a_pixel_font_in_truetype_finds_its_size_and_lacks_what_it_lacks(load):
    chance = random.Random(1)
    glyphs = {each: [row + "." for row in noise(chance, 5, 8)] for each in "Ag勇𠮷"}
    data = truetype(glyphs | {" ": ["..."]}, notdef=["###.", "#.#.", "###."], size=16)
    typeface = load(data)
    assert (typeface.height, typeface.facts, typeface.warnings) == (8, ["size 16"], [])
    assert {each: rows_of(typeface.glyph(each)) for each in glyphs} == glyphs
    assert (typeface.glyph("B"), typeface.glyph(" ").advance) == (None, 3)
    assert "whole at size 16, but not at 13" in str(*load(data, size=13).warnings)


def test_a_smooth_font_in_truetype(load):
    data = ImageFont.load_default(10).font_bytes
    small, large = (load(data, size=size, proportional=True) for size in (8, 14))
    assert small.height < large.height <= 16
    assert large.glyph("i").advance < large.glyph("W").advance
    assert not large.warnings and large.glyph("勇") is None
    with pytest.raises(CartsmithError, match="give a smaller 'size'"):
        load(data, size=30)


@pytest.mark.parametrize(
    ("paper", "ink"),
    [
        ("white", "black"),
        ("black", "white"),
        ("#0000", "white"),
        ("#0000", "black"),
        ("magenta", "white"),
        ("black", "lime"),
    ],
)
def test_ink_and_paper_in_a_sheet(load, paper, ink):
    glyphs = [noise(random.Random(seed), 5, 12) for seed in range(3)] + [["....."] * 12]
    typeface = load(sheet(glyphs, 2, {".": paper, "#": ink}), characters="abcd", cell=(5, 12))
    assert [rows_of(typeface.glyph(each)) for each in "abc"] == glyphs[:3]
    assert typeface.glyph("d") is None


def test_the_space_tells_the_paper_of_a_heavy_font(load):
    glyphs = [["..", ".."], *[["##", "#."]] * 4]
    assert rows_of(load(sheet(glyphs, 5, GREENS), characters=" abcd", cell=(2, 2)).glyph("a")) == [
        "##",
        "#.",
    ]


def test_a_shadow_is_ink_unless_the_ink_is_named(load):
    image = sheet([["#+,....."]], 1, {".": "white", ",": "#eee", "#": "black", "+": "gray"})
    options = {"characters": "a", "cell": (8, 1), "proportional": True}
    assert rows_of(load(image, **options).glyph("a")) == ["##."]
    assert rows_of(load(image, ink=(0,), **options).glyph("a")) == ["#."]
    with pytest.raises(CartsmithError, match="no glyph has the 'ink' #ff0000"):
        load(image, ink=(31,), **options)


@pytest.mark.parametrize("mark", ["magenta", "lime"])
def test_gb_studios_sheet(load, tmp_path, mark):
    chance = random.Random(2)
    glyphs = [[row + "." for row in noise(chance, 2 + n % 5, 8)] for n in range(224)]
    glyphs[0] = ["...."] * 8
    for code in (0x7F, 0x81, 0x8D, 0x8F, 0x90, 0x9D, 0xBD):
        glyphs[code - 32] = ["#.#.#.#.", ".#.#.#.#"] * 4
    cells = [[("|" * (len(row) < 5) + row).ljust(8, "|") for row in rows] for rows in glyphs]
    image = sheet(cells, 16, GREENS | {"|": mark})
    typeface = load(image)
    for character in " A~€œÉéÿ":
        assert rows_of(typeface.glyph(character)) == glyphs[character.encode("cp1252")[0] - 32]
    assert typeface.glyph("½") is None

    mapping = {"ж": 0xE9, "ą": [0xFF], "[heart]": 200}
    (tmp_path / "font.json").write_text(json.dumps({"mapping": mapping}))
    mapped = load(image)
    assert list(map(mapped.glyph, "жąé")) == [typeface.glyph("é"), typeface.glyph("ÿ"), None]
    for text, said in ("{\n,", "font.json:2: it is not JSON"), ('{"mapping":{"a":9}}', "32 to"):
        (tmp_path / "font.json").write_text(text)
        with pytest.raises(CartsmithError, match=said):
            load(image)
