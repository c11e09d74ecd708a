"""A game in RGBDS assembly is never stale, and an edit assembles only what it reaches."""

import pytest

from cartsmith.rom import read_symbols
from tests.cartsmith.project.tiny import error_of, steps_run
from tests.cartsmith.toolchain.rgbds.game import VALUE, make_game, needs_rgbds, rom_path, value
from tests.files import write

pytestmark = needs_rgbds

KEYS = "sources: [main.asm, src]\ninclude: [lib]"


@pytest.mark.parametrize("variant", [None, "other"])
@pytest.mark.parametrize(
    ("spelling", "file"),
    [
        ("data/n.bin", "data/n.bin"),
        ("n.bin", "lib/n.bin"),
        ("n.bin", "src/a/b/n.bin"),
        ("../n.bin", "src/a/n.bin"),
        ("../../n.bin", "src/n.bin"),
        ("../../../data/n.bin", "data/n.bin"),
        ("../outside.bin", "../outside.bin"),
        ("../../far.bin", "../../far.bin"),
        ("é and spaces/n.bin", "é and spaces/n.bin"),
    ],
)
def test_a_file_is_tracked_however_it_is_spelled(tmp_path, variant, spelling, file):
    code = {"src/a/b/user.asm": f'{VALUE}INCBIN "{spelling}"\n', file: b"\1"}
    root = tmp_path / "games/one"
    (root / "lib").mkdir(parents=True)
    make_game(root, keys=f"{KEYS}\nvariants: {{other: {{}}}}", **code)
    assert value(root, variant=variant) == 1
    assert steps_run(root, variant=variant) == set()
    write(root, {file: b"\2"})
    assert steps_run(root, variant=variant) == {"compile src/a/b/user.asm", "link"}
    assert value(root, variant=variant) == 2


def test_a_name_that_a_macro_builds_is_tracked(tmp_path):
    macro = 'MACRO level\nINCLUDE "levels/\\1.inc"\nENDM\n'
    files = {"lib/macros.inc": macro, "levels/one.inc": "db 1\n", "src/other.asm": ""}
    make_game(tmp_path, f'INCLUDE "macros.inc"\n{VALUE}\tlevel one', KEYS, **files)
    assert value(tmp_path) == 1
    write(tmp_path, {"levels/one.inc": "db 2\n"})
    assert value(tmp_path) == 2
    (tmp_path / "levels/one.inc").unlink()
    assert "levels/one.inc" in error_of(tmp_path)


def test_a_new_file_earlier_on_the_path_is_taken(tmp_path):
    make_game(tmp_path, f'{VALUE}INCBIN "n.bin"', "include: [lib]", **{"lib/n.bin": b"\1"})
    assert value(tmp_path) == 1
    write(tmp_path, {"n.bin": b"\2"})
    assert value(tmp_path) == 2


def test_a_rule_s_output_comes_before_what_an_old_makefile_left(tmp_path):
    rule = "{run: [python, copy.py, gfx/n.txt, '{output}'], outputs: gfx/n.bin}"
    files = {
        "copy.py": "import shutil, sys\nshutil.copy(*sys.argv[1:])\n",
        "gfx/n.txt": "A",
        "gfx/n.bin": "stale",
    }
    make_game(tmp_path, f'{VALUE}INCBIN "gfx/n.bin"', f"rules: [{rule}]", **files)
    assert value(tmp_path) == ord("A")
    write(tmp_path, {"gfx/n.txt": "B"})
    assert value(tmp_path) == ord("B")


def test_a_template_makes_a_source_and_keeps_text_as_text(tmp_path):
    keys = "templates: [{template: words.asm.j2, data: words.yaml}]"
    template = VALUE + "db {{ word | asm_string }}\n"
    make_game(tmp_path, keys=keys, **{"words.asm.j2": template})
    for word in ("plain", 'a "{b}" \\1; é'):
        write(tmp_path, {"words.yaml": f"word: '{word}'\n"})
        assert word.encode() + b"\0" in rom_path(tmp_path).read_bytes()


def test_a_linker_script_and_what_it_includes_are_tracked(tmp_path):
    files = {"game.link": 'INCLUDE "far.link"\n'}
    make_game(
        tmp_path, 'SECTION "far", ROMX\nFar: db 1', "mapper: MBC5\nflags: [-Wl-lgame.link]", **files
    )
    for bank in (2, 3):
        write(tmp_path, {"far.link": f'ROMX {bank}\n"far"\n'})
        assert read_symbols(rom_path(tmp_path).with_suffix(".sym"))["Far"].bank == bank


def test_a_game_changes_toolchain_when_it_gains_or_loses_its_entry_point(tmp_path):
    make_game(tmp_path, f"{VALUE}db 1")
    own_start = rom_path(tmp_path).read_bytes()
    source = (tmp_path / "main.asm").read_text()
    write(tmp_path, {"main.asm": 'SECTION "code", ROM0\n_main::\n\tjr _main\n'})
    assert "_main" in rom_path(tmp_path).with_suffix(".sym").read_text()
    assert rom_path(tmp_path).read_bytes()[0x100:0x104] != bytes(4)
    write(tmp_path, {"main.asm": source})
    assert rom_path(tmp_path).read_bytes() == own_start
