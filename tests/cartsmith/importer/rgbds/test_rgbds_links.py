"""An imported RGBDS game is assembled, linked and fixed to the bytes of its own build."""

import pytest

from cartsmith.project import build
from tests.cartsmith.importer.projects import needs_make, needs_sh
from tests.cartsmith.importer.rgbds.assembly_games import (
    FIX,
    LINK,
    game,
    import_to_same_rom,
    section,
)
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds

pytestmark = [needs_rgbds, needs_make, needs_sh]


def test_a_game_with_no_build_file(tmp_path):
    files = {"main.asm": game('INCLUDE "table.asm"'), "table.asm": "db 1, 2, 3\n"}
    result = import_to_same_rom(tmp_path, files, LINK + FIX)
    assert result.cart["sources"] == ["main.asm"] and "no build file" in result.said


def test_a_script_above_the_game_that_takes_its_name(tmp_path):
    script = """
        name=${1%.*}
        for file in *-tiles.png; do rgbgfx -o ${file%.*}.2bpp $file; done
        rgbasm -I ../inc -o$name.o $1 && rgblink -o$name.gb $name.o && rgbfix -p 255 -v $name.gb
    """
    files = {"build.sh": script, "inc/lives.inc": "db 3\n", "one/cave-tiles.png": ["0123"]}
    files["one/quest.asm"] = game('INCLUDE "lives.inc"', 'INCBIN "cave-tiles.2bpp"')
    import_to_same_rom(tmp_path, files, "sh ../build.sh quest.asm", folder="one")


def test_flags_suffixes_the_links_order_and_its_script(tmp_path):
    makefile = """\
quest.gb: z.o main.o a.o
\trgblink -p 0x55 -t -l layout.link -o $@ $^
\trgbfix -v -p 0x55 $@
a.o: MORE = -DLIVES=9
%.o: %.z80
\trgbasm -P first.inc -D SPEED=2 $(MORE) -o $@ $<
"""
    files = {
        **{"Makefile": makefile, "first.inc": "DEF FIRST EQU 7\n"},
        "layout.link": 'ROM0\nORG $4100\n"Far"\n',
        "main.z80": game("ASSERT !DEF(LIVES)") + section("Far", "db FIRST, SPEED"),
        "a.z80": section("A", "db LIVES"),
        "z.z80": section("Z", "db SPEED"),
    }
    assert import_to_same_rom(tmp_path, files, "make").cart["defines"] == {"SPEED": 2}


@pytest.mark.parametrize(
    ("options", "is_all_keys"),
    [
        ("-Cjs -t QUEST -i ABCD -k 01 -l 0x33 -m MBC3+TIMER+RAM+BATTERY -r 3 -n 2 -p 0", True),
        ("-t 'QUEST          ' -i ABCD -p 0xFF", True),
        ("-m 0 -r 2 -p 0", True),
        ("-m 0x1B -c -l 1 -p 0", True),
        ("-m 3 -r 1 -p 0", False),
        ("-t SIXTEEN_LETTERS_ -p 0", False),
    ],
)
@pytest.mark.parametrize("pad", ["0", "0xFF"])
def test_rgbfixs_options(tmp_path, options, is_all_keys, pad):
    script = f"""
        rgbasm -p {pad} -o main.o main.asm
        rgblink -p {pad} -o quest.gb main.o
        rgbfix -v {options} quest.gb
    """
    files = {"build.sh": script, "main.asm": game(header="ds $150 - @")}
    cart = import_to_same_rom(tmp_path, files, "sh build.sh").cart
    assert ("finish" not in cart) == is_all_keys


def test_what_the_source_writes_in_the_header_is_kept(tmp_path):
    header = 'ds $134 - @, 0\ndb "OWN"\nds $147 - @, 0\ndb $1B, 0, 3\nds $150 - @, 0'
    files = {"build.sh": f"{LINK}rgbfix -v -n 4 -p 0 quest.gb", "main.asm": game(header=header)}
    import_to_same_rom(tmp_path, files, "sh build.sh")


def test_scripts_that_change_the_rom_before_and_after_rgbfix(tmp_path):
    makefile = """\
quest.gb: main.asm
\trgbasm -o main.o $<
\trgblink -o $@ main.o
\tpython poke.py $@ 1000
\trgbfix -v -p 0xFF $@
\tpython poke.py $@ 2000
"""
    poke = "import sys\nrom = open(sys.argv[1], 'r+b')\nrom.seek(int(sys.argv[2]))\nrom.write(b'!')"
    import_to_same_rom(
        tmp_path, {"Makefile": makefile, "poke.py": poke, "main.asm": game()}, "make"
    )


def test_a_define_that_is_measured_from_a_first_link(tmp_path):
    makefile = """\
quest.gb: main.o size.o
\trgblink -m first.map $^
\tN=$$(python count.py first.map) && rgbasm -DSECTIONS=$$N -o size.o size.asm
\trgblink -o $@ $^ && rgbfix -v -p 0xFF $@
%.o: %.asm
\trgbasm -o $@ $<
"""
    files = {
        **{"Makefile": makefile, "main.asm": game()},
        "size.asm": section("Size", "IF DEF(SECTIONS)", "db SECTIONS", "ELSE", "db 0", "ENDC"),
        "count.py": "import sys\nprint(open(sys.argv[1]).read().count('SECTION:'))",
    }
    import_to_same_rom(tmp_path, files, "make")


def test_a_goal_that_needs_the_links_sym_file(tmp_path):
    makefile = """\
fix: quest.gb quest.sym
\trgbfix -v -p 0xFF -t FIXED quest.gb
quest.gb: main.asm
\trgbasm -o main.o $<
\trgblink -n "quest.sym" -o $@ main.o
"""
    assert not import_to_same_rom(
        tmp_path, {"Makefile": makefile, "main.asm": game()}, "make"
    ).warned


def test_a_copy_that_is_fixed_again_is_a_variant(tmp_path):
    script = f"{LINK}{FIX}cp quest.gb quest_small.gb\nrgbfix -v -n 7 quest_small.gb\n"
    import_to_same_rom(tmp_path, {"build.sh": script, "main.asm": game()}, "sh build.sh")
    [rom] = build(tmp_path / "ours", variant="small").roms.values()
    assert rom.read_bytes() == (tmp_path / "theirs/quest_small.gb").read_bytes()
