import ctypes
import shutil

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from minesweeper.levels import Level, LevelsFile, read_levels, template_context
from tests.files import REPOSITORY

CLEAN = """\
win: flag
no_guess: true
levels:
  - {name: Easy, width: 10, height: 12, mines: 10}
  - name: Two
    width: 32
    height: 2
    mines: 3
"""
EXPECTED = LevelsFile("flag", True, (Level("Easy", 10, 12, 10), Level("Two", 32, 2, 3)))


@pytest.fixture
def path(tmp_path):
    """Where levels.yaml goes, in a project with the game's own assets."""
    shutil.copytree(REPOSITORY / "assets", tmp_path / "assets")
    return tmp_path / "levels.yaml"


def level(name="A", width=5, height=5, mines=5):
    return f"  - {{name: {name}, width: {width}, height: {height}, mines: {mines}}}\n"


def problems(path, text):
    path.write_bytes(text.encode())
    with pytest.raises(CartsmithError) as caught:
        template_context(path)
    return [f"{problem.line}: {problem.cause}" for problem in caught.value.problems]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "  \r\n").encode("utf-16"),
        CLEAN.title().encode(),
        CLEAN.replace("10", "010").replace("32", '"32"').encode(),
    ],
)
def test_as_people_save_it(path, data):
    path.write_bytes(data)
    assert read_levels(path) == EXPECTED


def test_defaults_and_the_extremes(path):
    path.write_text("levels:\n" + level("No", 2, 2, 3) + level("1.10", 32, 32, 1023))
    assert read_levels(path) == LevelsFile(
        "either", False, (Level("No", 2, 2, 3), Level("1.10", 32, 32, 1023))
    )


def test_every_mistake_in_one_run(path):
    text = (
        "win: both\nlevels:\n"
        + level("Full", mines=25)
        + level("Thirteen long")
        + level("Café")
        + level("FULL", width=33, mines=100)
        + level("''", height=1, mines=0)
        + level("Tab").replace("  ", "\t")
        + level("Slip").replace("height", "hieght")
        + level("Twice", mines="5, mines: 6")
        + "  - {name: Short, width: 5, height: 5}\n"
    )
    assert problems(path, text) == [
        "1: 'win' must be one of open, flag, either, not 'both'",
        "3: 'mines' must be a whole number from 1 to 24, not '25'",
        "4: the name 'Thirteen long' has 13 characters, and the screen has room for 12",
        "5: the font lacks 'é' (U+00E9), in the name 'Café'",
        "6: the name 'FULL' is repeated",
        "6: 'width' must be a whole number from 2 to 32, not '33'",
        "7: the name is blank",
        "7: 'height' must be a whole number from 2 to 32, not '1'",
        "7: 'mines' must be a whole number from 1 to 1023, not '0'",
        "8: a tab indents this line",
        "9: unknown key 'hieght'",
        "10: the key 'mines' is repeated",
        "11: 'mines' is missing",
    ]


@pytest.mark.parametrize("count", [0, 17])
def test_the_number_of_levels_is_limited(path, count):
    text = "levels:\n" + "".join(map(level, range(count)))
    assert problems(path, text) == [f"1: there must be 1 to 16 levels, not {count}"]


def test_names_are_checked_against_the_projects_own_font(path):
    (path.parent / "assets/assets.yaml").write_text("font: {kind: font, characters: ABC}")
    assert problems(path, "levels:\n" + level("CAB") + level("BAD")) == [
        "3: the font lacks 'D' (U+0044), in the name 'BAD'"
    ]


def test_a_level_too_dense_is_reported_only_with_no_guess(path):
    levels = "levels:\n" + level("Fine", 8, 8, 8) + level("Packed", 8, 8, 45) + level("Bad", 1)
    assert [line[:51] for line in problems(path, levels + "no_guess: true")] == [
        "3: the level 'Packed' is too dense for 'no_guess: t",
        "4: 'width' must be a whole number from 2 to 32, not",
    ]
    assert len(problems(path, levels)) == 1


def test_a_level_is_found_by_name_in_any_case():
    assert EXPECTED.named("two").width == 32
    with pytest.raises(CartsmithError, match="the levels are Easy, Two"):
        EXPECTED.named("Hard")


class LevelStruct(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("size_text", ctypes.c_char_p),
        ("width", ctypes.c_uint8),
        ("height", ctypes.c_uint8),
        ("mines", ctypes.c_uint16),
    )


def test_the_compiled_table_holds_each_name_as_typed(path):
    names = ['say "hi"', "back\\", "%s%n", "*/ /*", "??/", "{{ 1 }}", "<b>", "No", "1.10", "\\x41"]
    path.write_text("win: flag\nlevels:\n" + "".join(level(f"'{n}'", 32, 9, 287) for n in names))
    shutil.copytree(REPOSITORY / "gb", path.parent / "gb", ignore=shutil.ignore_patterns("*.[cs]"))
    shutil.copy(REPOSITORY / "gb/ui/levels.h", path.parent / "gb/core")
    library = ctypes.CDLL(str(build(path.parent, rom=False, host=True).library))

    settings = ("level_count", "levels_win_rule", "levels_no_guess")
    assert [ctypes.c_uint8.in_dll(library, name).value for name in settings] == [len(names), 2, 0]
    table = (LevelStruct * len(names)).in_dll(library, "levels")
    assert [entry.name.decode() for entry in table] == names
    assert {(e.size_text, e.width, e.height, e.mines) for e in table} == {(b"32x9", 32, 9, 287)}
