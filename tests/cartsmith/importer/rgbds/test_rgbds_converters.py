"""An imported RGBDS game makes what it includes, to the bytes of its own build."""

import shutil

import pytest

from cartsmith.project import build
from tests.cartsmith.importer.projects import attempt, draw, needs_make, needs_sh
from tests.cartsmith.importer.rgbds.assembly_games import (
    FIX,
    LINK,
    REVERSE,
    game,
    import_to_same_rom,
    section,
)
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds

pytestmark = [needs_rgbds, needs_make, needs_sh]

ROM = "quest.gb: main.o\n\trgblink -o $@ $^\n\trgbfix -v -p 0xFF $@\n"
# rgbasm tells make what is included, so make converts the art even in a dry run.
ASKS_RGBASM = f"""\
RGBASM := rgbasm
VPATH := src
{ROM}
%.o %.mk: src/%.asm
\t$(RGBASM) -I src -M $*.mk -MG -MP -MQ $*.o -MQ $*.mk -o $*.o $<
-include main.mk
res/%.2bpp: res/%.png
\t@mkdir -p res
\trgbgfx -o $@ $<
"""


@pytest.mark.parametrize("was_built", [False, True])
def test_a_chain_of_converters_becomes_rules_for_each_picture(tmp_path, was_built):
    makefile = f"""\
{ROM}
main.o: main.asm gfx/a.2bpp.rev gfx/b.2bpp.rev gfx/a.2bpp.size
\trgbasm -o $@ $<
%.2bpp: %.png
\trgbgfx -Z -o $@ $<
%.rev: %
\t./reverse.py $< $@
%.size: %
\tprintf 'dw %u\\n' "$$(wc -c <$<)" >$@
"""
    lines = 'INCBIN "gfx/a.2bpp.rev"', 'INCBIN "gfx/b.2bpp.rev"', 'INCLUDE "gfx/a.2bpp.size"'
    files = {"Makefile": makefile, "reverse.py": REVERSE, "main.asm": game(*lines)}
    files |= {"gfx/a.png": ["01", "23"], "gfx/b.png": ["32", "10"]}
    result = import_to_same_rom(tmp_path, files, "make", was_built=was_built)
    assert result.cart["rules"][0]["each"] == ["gfx/*.png"]
    draw(tmp_path / "ours/gfx/b.png", ["00", "00"])
    [rom] = build(tmp_path / "ours").roms.values()
    assert rom.read_bytes() != (tmp_path / "theirs/quest.gb").read_bytes()


def test_a_generated_source_keeps_its_place_in_the_link(tmp_path):
    script = f"""
        python table.py > table.asm
        for name in a table main z; do rgbasm -o $name.o $name.asm; done
        rgblink -o quest.gb a.o table.o z.o main.o
        {FIX}
    """
    files = {"a.asm": section("A", "db 1"), "z.asm": section("Z", "db 3"), "main.asm": game()}
    files |= {"build.sh": script, "table.py": f"print({section('Table', 'db 2')!r})"}
    import_to_same_rom(tmp_path, files, "sh build.sh")


def test_a_converter_that_changes_anothers_output(tmp_path):
    script = f"rgbgfx -T -o a.2bpp a.png\npython reverse.py a.tilemap a.tilemap\n{LINK}{FIX}"
    files = {"build.sh": script, "reverse.py": REVERSE, "a.png": ["0123"]}
    files["main.asm"] = game('INCBIN "a.2bpp"', 'INCBIN "a.tilemap"')
    assert not import_to_same_rom(tmp_path, files, "sh build.sh").warned


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no cc")
def test_a_c_tool_that_the_makefile_builds_by_itself(tmp_path):
    makefile = f"""\
$(info $(shell $(MAKE) -C tools))
{ROM}
main.o: main.asm note.up
\trgbasm -o $@ $<
%.up: %.txt
\ttools/upper < $< > $@
"""
    upper = (
        "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) > 0) putchar(c & 95); }"
    )
    files = {"Makefile": makefile, "note.txt": "note", "main.asm": game('INCBIN "note.up"')}
    files |= {"tools/Makefile": "upper: upper.c\n\tcc -o $@ $<\n", "tools/upper.c": upper}
    import_to_same_rom(tmp_path, files, "make")


def test_a_makefile_that_asks_rgbasm_and_fails_on_all_else(tmp_path):
    makefile = f"{ASKS_RGBASM}include project.mk\n%:\n\t@false\n"
    files = {"Makefile": makefile, "project.mk": "", "src/res/a.png": ["0123"]}
    files["src/main.asm"] = game('PRINTLN "Sound: on"', 'INCBIN "res/a.2bpp"')
    assert not import_to_same_rom(tmp_path, files, "make").warned


def test_a_makefile_that_asks_the_authors_own_rgbasm(tmp_path):
    files = {"Makefile": ASKS_RGBASM.replace(":= rgbasm", ":= ../rgbds/rgbasm.exe")}
    files |= {"src/res/a.png": ["0123"], "src/main.asm": game('INCBIN "res/a.2bpp"')}
    import_to_same_rom(tmp_path, files, "make RGBASM=rgbasm")


def test_a_converter_that_the_dry_run_needs_is_named(tmp_path):
    makefile = ASKS_RGBASM.replace("rgbgfx", "no-such-converter")
    files = {"Makefile": makefile, "src/res/a.png": "", "src/main.asm": game('INCBIN "res/a.2bpp"')}
    assert "it needs no-such-converter, which is not installed" in attempt(tmp_path, files)[2]


def test_a_tile_map_that_is_found_in_a_searched_folder(tmp_path):
    makefile = f"""\
{ASKS_RGBASM}
res/%.tilemap: res/%.png
\t@mkdir -p res
\trgbgfx -u -T $<
%.rev: %
\t./reverse.py $< $@
"""
    files = {"Makefile": makefile, "reverse.py": REVERSE, "src/res/a.png": ["0110"]}
    files["src/main.asm"] = game('INCBIN "res/a.2bpp.rev"', 'INCBIN "res/a.tilemap"')
    import_to_same_rom(tmp_path, files, "make")


def test_a_script_that_wraps_rgbgfx_runs_as_it_is(tmp_path):
    script = """\
#!/bin/bash
names=("${2%.*}.2bpp")
rgbgfx -o "${names[0]}" "$1"
echo "INCBIN \\"${names[0]}\\"" > "$2"
echo "dw $(wc -c < "${names[0]}")" >> "$2"
"""
    makefile = f"{ASKS_RGBASM}res/%.screen: res/%.png\n\t@mkdir -p res\n\ttools/screen.sh $< $@\n"
    files = {"Makefile": makefile, "tools/screen.sh": script, "src/res/a.png": ["0123"]}
    files["src/main.asm"] = game('INCLUDE "res/a.screen"')
    import_to_same_rom(tmp_path, files, "make")
    assert '["bash", "tools/screen.sh", ' in (tmp_path / "ours/dodo.py").read_text()


@pytest.mark.parametrize("was_built", [False, True])
def test_a_script_whose_outputs_only_a_macro_names(tmp_path, was_built):
    loop = "cd levels\nfor file in *.txt; do python ../level.py $file; done\ncd ..\n"
    level = (
        "import sys\nopen(sys.argv[1][:-3] + 'inc', 'w').write('db ' + open(sys.argv[1]).read())"
    )
    files = {"build.sh": loop + LINK + FIX, "level.py": level}
    files |= {"levels/cave.txt": "1, 2\n", "levels/lake.txt": "3, 4\n"}
    macro = "MACRO level", '.\\1: INCLUDE "levels/\\1.inc"', "ENDM"
    files["main.asm"] = game(*macro, "level cave", "level lake")
    assert not import_to_same_rom(tmp_path, files, "sh build.sh", was_built=was_built).warned


def test_a_script_that_names_its_own_output(tmp_path):
    files = {"build.sh": f"python sines.py\n{LINK}{FIX}", "main.asm": game('INCBIN "sines.bin"')}
    files["sines.py"] = "open('sines.bin', 'wb').write(bytes([1, 2, 3]))"
    import_to_same_rom(tmp_path, files, "sh build.sh")


def test_a_source_that_rgbasm_prints(tmp_path):
    script = f"""
        rgbasm -o font.o font.asm > widths.asm
        rgbasm -o main.o main.asm
        rgblink -o quest.gb main.o font.o
        {FIX}
    """
    files = {"build.sh": script, "main.asm": game('INCLUDE "widths.asm"')}
    files["font.asm"] = section("Font", "db 1", 'PRINTLN "db 5, 6"')
    import_to_same_rom(tmp_path, files, "sh build.sh")


def test_recipes_that_share_a_temporary_name_and_join_their_outputs(tmp_path):
    makefile = f"""\
{ROM}
main.o: main.asm both.2bpp spare.2bpp
\trgbasm -o $@ $<
%.2bpp: %.png
\trgbgfx $(MORE) -o temp.bin $<
\t./reverse.py temp.bin $@
b.2bpp: MORE = -Z
both.2bpp: a.2bpp b.2bpp
\tcat $^ > $@
spare.2bpp: a.2bpp
\tcp $< $@
"""
    files = {"Makefile": makefile, "reverse.py": REVERSE, "a.png": ["01"], "b.png": ["32", "10"]}
    files["main.asm"] = game('INCBIN "both.2bpp"', 'INCBIN "spare.2bpp"')
    import_to_same_rom(tmp_path, files, "make")
