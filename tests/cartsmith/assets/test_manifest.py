import pickle
import subprocess
import sys

import pytest

from cartsmith.assets.manifest import load_manifest
from cartsmith.errors import CartsmithError
from cartsmith.gfx.model.color import EMPTY

CLEAN = """\
hero:
  kind: sprites
  file: art/hero.png
  frame: 16x24
  pivot: [8, -2]
  bank: auto
font:
  kind: font
  characters: "AB C"
  base_tile: 10
  palettes:
    - ["#ffffff", none, "#f00"]
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "art").mkdir()
    for name in ("art/hero", "font", "a", "b", "c", "No"):
        (tmp_path / f"{name}.png").touch()

    def load_text(text, encoding="utf-8"):
        (tmp_path / "assets.yaml").write_bytes(text.encode(encoding))
        return load_manifest(tmp_path / "assets.yaml")

    return load_text


def problems(load, text):
    with pytest.raises(CartsmithError) as caught:
        load(text)
    return caught.value.problems


def test_a_clean_file(load, tmp_path):
    hero, font = load(CLEAN)
    assert (hero.name, hero.inputs, hero.banked) == ("hero", (tmp_path / "art/hero.png",), True)
    assert (hero.assets[0].options.frame, hero.assets[0].options.pivot) == ((16, 24), (8, -2))
    assert (font.assets[0].characters, font.banked) == ("AB C", False)
    assert font.assets[0].options.palettes == ((0x7FFF, EMPTY, 0x001F),)
    assert [path.name for path in font.outputs(tmp_path)] == ["font.h", "font.s", "font.json"]
    assert pickle.loads(pickle.dumps(hero)) == hero


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "   \n"),
        ("hero:\n", "\ufeffhero:\n"),
        ("kind: font", "Kind: FONT"),
        ("base_tile: 10", 'Base-Tile: "10"'),
        ("base_tile: 10", "base_tile: 010"),
        ("art/hero", "art\\hero"),
        ("16x24", "16 X 24"),
        ("16x24", "16\u00d724"),
        ("16x24", "[16, 24]"),
        ("[8, -2]", "8, -2"),
        ("auto", "Auto"),
        ("AB C", "AB\u00a0C"),
        ("auto", '"255"'),
        ('"AB C"', "|\n    AB \n    C"),
        ('- ["#ffffff", none, "#f00"]', '- "#FFF, #none, #ff0000"'),
        ('- ["#ffffff", none, "#f00"]', "- ffffff\n    - none\n    - ff0000"),
    ],
)
def test_as_people_type_it(load, old, new):
    assert old in CLEAN
    assert load(CLEAN.replace(old, new)) == load(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_as_notepad_saves_it(load, encoding):
    assert load(CLEAN, encoding) == load(CLEAN)


def test_names_and_characters_stay_text(load):
    assert load("No: {kind: map}")[0].name == "No"
    assert (
        load("font: {kind: font, characters: 0123456789}")[0].assets[0].characters == "0123456789"
    )
    assert len(load("font: {kind: font}")[0].assets[0].characters) == 95
    assert load("font: {kind: font, characters: e\u0301e}")[0].assets[0].characters == "\u00e9e"
    assert load("# nothing yet\n") == ()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("max_palette: 2", "did you mean 'max_palettes'"),
        ("kind: map", "is repeated"),
        ("file: fnot.png", "did you mean 'font.png'"),
        ('file: "a\\0.png"', "there is no picture"),
        ("bank: atuo", "did you mean 'auto'"),
        ("bank: 256", "from 0 to 255"),
        ("frame: 8x8", "'frame' is for sprites, but this is map"),
        ("transparent: #ff00ff", "needs quotes"),
        ("transparent: pink", "'pink' is not a colour"),
        ("palettes: #ffffff, #000000", "quote each colour"),
        ("palettes: [[000, 111, 222, 333, 444]]", "1 to 4 colours, not 5"),
        ("dither: yes", "needs 'quantize: true'"),
        ("share_tiles: fnot", "did you mean 'font'"),
        ("share_palettes: a", "cannot share with itself"),
        ("share_palettes: b", "sprites and backgrounds cannot share"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(load, line, message):
    text = f"a:\n  kind: map\n  {line}\nb: {{kind: sprites}}\nfont: {{kind: font}}\n"
    (problem,) = problems(load, text)
    assert problem.line == 3
    assert message in str(problem)


@pytest.mark.parametrize("name", ['a"b', "a\\b", "%s", "*/", "??/", "{{ x }}", "<b>", "a.", "../a"])
def test_a_name_that_no_header_can_have_is_refused(load, name):
    (problem,) = problems(load, f"'{name}': {{kind: map, file: a.png}}")
    assert "cannot be the name of a header" in problem.cause


@pytest.mark.parametrize("name", ["stdint", "Types", "aux"])
def test_a_name_whose_header_would_hide_another_is_refused(load, name):
    (problem,) = problems(load, f"{name}: {{kind: map, file: a.png}}")
    assert f"'{name}.h' is the name of" in problem.cause


def test_names_that_are_one_in_c_are_refused(load):
    (problem,) = problems(load, "a-1: {kind: map, file: a.png}\na 1: {kind: map, file: b.png}")
    assert (problem.line, "same names in C" in problem.cause) == (2, True)


def test_an_entry_finds_its_file_in_any_format_and_a_png_first(load, tmp_path):
    for name in ("a.aseprite", "run.aseprite", "c.gif"):
        (tmp_path / name).touch()
    jobs = load("a: {kind: map}\nrun: {kind: sprites}\nc.gif: {kind: tiles}")
    found = [(job.name, job.inputs[0].name) for job in jobs]
    assert found == [("a", "a.png"), ("run", "run.aseprite"), ("c", "c.gif")]


def test_every_mistake_comes_in_one_run(load):
    text = (
        "a: {kind: sprite}\n"
        "A: {kind: map, file: a.png}\n"
        "b: {kind: sprites, frame: 16}\n"
        "font: {kind: font, characters: ABA}\n"
        "c: {kind: map, share_palettes: font, max_palettes: 2}\n"
        "missing: {kind: map}\n"
    )
    assert [problem.line for problem in problems(load, text)] == [1, 2, 3, 4, 5, 6]


def test_entries_that_share_are_one_job(load):
    jobs = load("b: {kind: map, share_tiles: a}\na: {kind: tiles, base_tile: 9}\nc: {kind: map}")
    assert [[asset.name for asset in job.assets] for job in jobs] == [["a", "b"], ["c"]]
    assert jobs[0].assets[1].options.base_tiles[0] == 9


def test_reading_the_manifest_imports_nothing_heavy():
    script = "import sys, cartsmith.assets; print({'PIL', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: {kind: map, attributes: false, flips: true}", "cannot flip"),
        (
            "a: {kind: map, structs: true, share_tiles: b}\nb: {kind: tiles}",
            "needs 'structs: true'",
        ),
        ("a: {kind: map, structs: true, compress: gb}", "cannot be compressed"),
        ("a: {kind: map, compress: zip}", "rle"),
        ("a: {kind: font, structs: true}", "is for tiles, map and sprites"),
    ],
)
def test_keys_that_do_not_go_together(load, text, words):
    assert [words in str(problem) for problem in problems(load, text)] == [True]
