"""The warning that variables in the cartridge's RAM have moved since a save was made."""

import pytest

from cartsmith.engine.state.clean import clean
from cartsmith.project.code.save_layout import check_saves
from tests.cartsmith.project.tiny import add_keys, command, error_of, steps_run
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write

CART = """\
name: game
mapper: MBC5
ram: 32
battery: true
sources: [main.c, {path: saved.c, flags: [-Wf-ba0]}]
"""
OLD, NEW = {"best": (0, 0xA000), "name": (0, 0xA002)}, {"best": (0, 0xA001), "name": (0, 0xA003)}
SAVE = b"\1" * 8192


def said_by(root):
    result = command("cartsmith", "build", cwd=root)
    assert result.returncode == 0, result.stderr
    return result.stderr.replace("\\", "/")


def test_the_warning_stands_until_the_save_is_another(tmp_path):
    def edit(variables):
        write(tmp_path, {"saved.c": variables})

    write(tmp_path, {"cart.yaml": CART, "main.c": "void main(void) {}\n"})
    edit("int best;\nstatic char name[8];\n")
    steps_run(tmp_path)
    (save := tmp_path / "build/game.sav").write_bytes(SAVE)
    assert steps_run(tmp_path) == set()

    edit("int best;\nstatic char name[9];\nchar added;\n")
    assert said_by(tmp_path) == ""
    edit("int best, oops oops;\n")
    error_of(tmp_path)
    clean(tmp_path / "build")
    edit("char lives;\nint best;\nstatic char name[8];\n")
    warning = said_by(tmp_path)
    assert warning.startswith("build/game.sav: warning: variables in the cartridge's RAM have")
    assert "best from $A000 to $A001, name from $A002 to $A003 [save-moved]" in warning
    assert said_by(tmp_path) == warning
    write(tmp_path, {"main.c": "void main(void) { for (;;) {} }\n"})
    assert said_by(tmp_path) == warning and save.read_bytes() == SAVE

    save.unlink()
    assert said_by(tmp_path) == ""
    save.write_bytes(SAVE)
    assert said_by(tmp_path) == warning
    add_keys(tmp_path, "silence: [save-moved]")
    assert said_by(tmp_path) == ""
    add_keys(tmp_path, "silence: []")
    assert said_by(tmp_path) == warning
    save.write_bytes(b"\2" * 8192)
    assert said_by(tmp_path) == ""

    save.unlink()
    clean(tmp_path / "build")
    assert not (tmp_path / "build").exists()


@needs_rgbds
def test_a_game_in_assembly(tmp_path):
    def edit(first):
        start = 'SECTION "Header", ROM0[$100]\nStart: jr Start\nds $150 - @, 0\n'
        saved = f'SECTION "Saved", SRAM, BANK[1]\nsGame::\n{first}.best:: dw\n'
        write(tmp_path, {"main.asm": start + saved})

    cart = CART.partition("sources")[0] + "toolchain: rgbds\nsources: [main.asm]\n"
    write(tmp_path, {"cart.yaml": cart})
    edit("")
    steps_run(tmp_path)
    (tmp_path / "build/game.sav").write_bytes(SAVE)
    edit(".lives:: db\n")
    assert "made: sGame.best from $A000 in bank 1 to $A001 in bank 1 [" in said_by(tmp_path)


@pytest.fixture
def link(tmp_path):
    """Links a layout after the save was made with OLD, and returns the warnings' causes."""

    def causes(layout, silence=()):
        roms = [tmp_path / "game.gb", tmp_path / "game.gbc"]
        return [each.cause for each in check_saves(roms, layout, silence)[0]]

    causes(OLD)
    (tmp_path / "game.sav").write_bytes(SAVE)
    return causes


def test_moving_back_ends_it(link):
    assert len(link(NEW)) == 1 and link(OLD) == []


def test_a_variable_that_has_gone_has_not_moved(link):
    assert link({"best": OLD["best"]}) == link({}) == []
    assert link(NEW)


def test_silencing_one_variable_leaves_the_others(link):
    assert link(NEW, ["best"])[0].endswith("made: name from $A002 to $A003")
    assert link(NEW, ["best", "name"]) == []


def test_a_clock_that_is_written_again_is_no_new_save(link, tmp_path):
    link(NEW)
    (tmp_path / "game.sav").write_bytes(SAVE + bytes(48))
    assert link(NEW)


@pytest.mark.parametrize("note", ["", "[1, 2, 3]", '[{"best": 1}, "", {}]', "\xff"])
def test_a_save_of_unknown_origin_is_taken_to_fit(link, tmp_path, note):
    (tmp_path / "game.sav.note").write_text(note, encoding="latin-1")
    assert link(NEW) == [] and link(OLD)


def test_a_game_without_such_variables_leaves_no_note(tmp_path):
    assert check_saves([tmp_path / "game.gb"], {}, ()) == ([], [])
    assert not [*tmp_path.iterdir()]
