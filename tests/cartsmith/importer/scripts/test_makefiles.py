"""Makefiles in the shapes that real games have."""

import pytest

from cartsmith.importer.scripts import make
from cartsmith.project import build
from tests.cartsmith.importer.projects import (
    MAIN,
    attempt,
    constant,
    contents,
    imported,
    needs_make,
)
from tests.cartsmith.project.tiny import byte_at, value_of
from tests.files import write

pytestmark = needs_make

CONSOLES = """\
LCC = /home/someone/gbdk/bin/lcc
FLAGS_gb = -Wl-yt0x1E -Wl-ya1 -Wm-yc -Wm-yk01 -Wm-yn"BEAN QUEST"
FILES = $(wildcard src/*.c src/$(PORT)/*.c src/*.s)
OBJECTS = $(patsubst src/%,obj/$(EXT)/%.o,$(FILES))
all: nes gb pocket
nes: ; ${MAKE} rom PORT=mos6502 PLAT=nes EXT=nes
gb: ; ${MAKE} rom PORT=sm83 PLAT=gb EXT=gb
pocket: ; ${MAKE} rom PORT=sm83 PLAT=ap EXT=pocket
obj/$(EXT)/%.o: src/%
\t@echo compiling $<
\t$(LCC) -m$(PORT):$(PLAT) -Wf-MMD -Wf-I"include/" -DLIVES=3 -DFAST -c -o $@ $<
rom: $(OBJECTS)
\t$(LCC) -m$(PORT):$(PLAT) $(FLAGS_$(EXT)) -autobank -Wb-ext=.rel -Wl-j \\
\t\t-Wl-b_DATA=0xC100 -o build/$(EXT)/quest.$(EXT) $^
\t-romusage build/$(EXT)/quest.noi
$(info $(shell mkdir -p obj/$(EXT) build/$(EXT); echo changed > src/main.c))
"""
GAME = {
    "Makefile": CONSOLES,
    "include/rules.h": "#define BONUS 4\n",
    "src/main.c": MAIN,
    "src/lives.c": '#include "rules.h"\n' + constant("lives", "LIVES + BONUS"),
    "src/table.s": " .area _CODE\n",
    "src/sm83/a.c": constant("a", 1),
    "src/sm83/b.c": constant("b", 1),
    "src/mos6502/a.c": "#error not for this console\n",
}
KEYS = """\
# yaml-language-server: $schema=build/cart.schema.json
name: quest
title: BEAN QUEST
mapper: MBC5
ram: 8
battery: true
rumble: true
licensee: "01"
sources: [src/*.c, src/sm83/*.c, src/table.s]
include: [include]
defines: {LIVES: 3, FAST: 1}
flags: [-Wl-b_DATA=0xC100]
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_of_several_consoles_it_takes_the_game_boy(tmp_path, line_end):
    root = tmp_path / "my game"
    write(root, GAME | {"Makefile": CONSOLES.replace("; echo changed > src/main.c", "")})
    (root / "Makefile").write_bytes(
        (root / "Makefile").read_bytes().replace(b"\n", line_end.encode())
    )
    result = imported(root, {})
    assert (root / "cart.yaml").read_text() == KEYS
    assert "quest.nes, quest.pocket: for another console" in result.said
    assert all(flag in result.said for flag in ("-Wf-MMD", "-autobank", "-Wb-ext=.rel", "-Wl-j"))
    assert ("romusage" in result.said, result.warned) == (True, "")
    rom = build(root).roms["dual"]
    assert (byte_at(rom, "_lives"), rom.read_bytes()[0x147]) == (7, 0x1E)


def test_what_the_dry_run_does_run_leaves_the_project_alone(tmp_path):
    write(root := tmp_path / "game", GAME)
    before = contents(root)
    imported(root, {})
    assert contents(root) == before | {root / "cart.yaml": KEYS.encode()}


def test_a_default_goal_that_makes_no_rom_gives_way_to_gb(tmp_path):
    makefile = "all:\n\tlcc -o game.$(EXT) main.c\ngb:\n\t$(MAKE) EXT=gb\n"
    assert "from Makefile gb." in imported(tmp_path, {"Makefile": makefile, "main.c": MAIN}).said


def test_a_goal_and_variables_can_be_named(tmp_path):
    makefile = "all:\n\tlcc -o a.gb main.c\nother:\n\tlcc -DL=$(L) -o b.gb main.c\n"
    files = {"game.mk": makefile, "main.c": MAIN}
    cart = imported(tmp_path, files, "--from", "game.mk", "other", "L=de").cart
    assert (cart["name"], cart["defines"]) == ("b", {"L": "de"})


@pytest.mark.parametrize(
    "makefile",
    [
        "game.gb: Main.C\n\tC:\\gbdk\\bin\\lcc.exe -o $@ .\\Main.C\n",
        "GBDK_HOME = /opt/gbdk/\ngame.gb: $(GBDK_HOME)bin/lcc\n\t$< -o $@ main.c\n",
        "ifndef GBDK_HOME\n$(error set it)\nendif\nall:\n\t$(GBDK_HOME)bin/lcc -o game.gb *.c\n",
        "MAKEFLAGS += -j4 -s --no-print-directory\nall:\n\t$(MAKE) -C sub\n",
        "all:\n\tcd sub && make -j 2\n",
        "all:\n\t@for f in *.c; do lcc -c -o $${f%.c}.o $$f || exit 1; done; lcc -o game.gb *.o\n",
        "all:\n\tlcc -S -o main.asm main.c\n\tlcc -c main.asm\n\tlcc -o rom.gb main.o\n"
        "\tcp rom.gb game.gb\n",
        "all:\n\tsdcc -msm83 -c -o main.rel main.c\n\tsdldgb -n -i -k /gbdk/lib -l gb.lib "
        "game.ihx /gbdk/lib/crt0.o main.rel\n\tmakebin -Z -yo A game.ihx game.gb\n",
    ],
)
def test_other_ways_to_the_same_rom(tmp_path, makefile):
    inner = "../game.gb: ../main.c\n\tlcc -o $@ $<\n"
    files = {"Makefile": makefile, "main.c": MAIN, "sub/Makefile": inner}
    result = imported(tmp_path / "game", files)
    assert (result.cart, result.warned) == (
        {"name": "game", "targets": ["dmg"], "sources": ["main.c"]},
        "",
    )


def test_an_engine_is_a_library_whose_defaults_the_game_overrides(tmp_path):
    makefile = """\
FLAGS = -DFILE_NAME=$(basename $(<F)) -I../engine
obj/%.o: %.c ; lcc $(FLAGS) -c -o $@ $<
obj/%.o: ../engine/%.c ; lcc $(FLAGS) -c -o $@ $<
game.gb: obj/level.o obj/engine.lib
\t@for o in $<; do echo $$o >> obj/list.lk; done; echo obj/spare.o >> obj/list.lk
\tlcc -Wm-yc -Wl-yt0x19 -Wb-reserve=1:04B0 -Wb-reserve=1:10 -Wl-kobj/ -Wl-lengine.lib \\
\t\t-Wl-fobj/list.lk -o $@
obj/engine.lib: obj/spare.o obj/start.o obj/speed.o obj/unused.o
\tfor file in $(wordlist 2,9,$^); do sdar -ru $@ $${file}; done
"""
    named = '#include "named.h"\n'
    files = {
        "game/Makefile": makefile,
        "game/level.c": named + constant("speed", 9) + constant("NAMED", 1),
        "game/spare.c": named + constant("NAMED", 2),
        "engine/named.h": "#define J(a) of_##a\n#define K(a) J(a)\n#define NAMED K(FILE_NAME)\n",
        "engine/start.c": "extern const char speed;\nchar now;\nvoid main(void) { now = speed; }\n",
        "engine/speed.c": constant("speed", 1),
        "engine/unused.c": "void absent(void);\nvoid unused(void) { absent(); }\n",
    }
    write(tmp_path, files)
    result = imported(root := tmp_path / "game", {})
    assert result.cart["sources"] == ["*.c", {"path": "../engine/*.c", "library": True}]
    assert (result.cart["defines"], result.warned) == ({"FILE_NAME": "{stem}"}, "")
    assert result.cart["reserve"] == {1: 0x4C0}
    assert [value_of(root, name) for name in ("speed", "of_level", "of_spare")] == [9, 1, 2]


def test_more_roms_become_variants(tmp_path):
    makefile = """\
all:
\tlcc -Wl-yt0x10 -Wl-ya1 -DLANG=1 -o clock.gb main.c en.c
\tlcc -Wl-yt0x10 -Wl-ya1 -DLANG=1 -Wm-yc -DCOLOR -o clock.gbc main.c en.c
\tlcc -DLANG=2 -o clock_de.gb main.c de.c
\tlcc -o clock-bare.gb main.c
"""
    files = {"main.c": MAIN, "en.c": constant("word", "LANG"), "de.c": constant("word", "LANG + 5")}
    result = imported(tmp_path, files | {"Makefile": makefile})
    assert result.cart["variants"]["gbc"] == {"targets": ["dual"], "defines": {"COLOR": 1}}
    assert list(result.cart["variants"]) == ["gbc", "de"]
    assert "clock-bare.gb: a variant cannot say" in result.warned
    roms = [build(tmp_path, variant=name).roms["dmg"] for name in ("", "de")]
    assert [(byte_at(rom, "_word"), rom.read_bytes()[0x147]) for rom in roms] == [(1, 0x10), (7, 0)]


def test_rgbds_source_needs_no_converter(tmp_path):
    makefile = """\
game.gb: driver.lib ; lcc -Wl-ldriver.lib -o $@ main.c
driver.lib: driver.o ; sdar -ru $@ $^
driver.o: driver.obj ; python tools\\rgb2sdas.py -b 2 -o$@ $<
driver.obj: driver.asm ; ../rgbds/rgbasm -DGBDK -o$@ $<
"""
    cart = imported(tmp_path, {"Makefile": makefile, "main.c": MAIN, "driver.asm": ""}).cart
    driver = {"path": "driver.asm", "flags": ["-Wa-DGBDK", "-Wf-bo2"], "library": True}
    assert cart["sources"] == ["main.c", driver]


@pytest.mark.parametrize(
    ("makefile", "words"),
    [
        ("$(error set ENGINE first)", "set ENGINE first"),
        ("all:\n    lcc -o game.gb main.c\n", "missing separator"),
        ("all:\n\tlcc -mz80:sms -o game.sms main.c\n", "only for other consoles"),
        ("all:\n\tcc main.c\n", "does not link with lcc"),
        ("all:\n\tmake\n", "calls itself without end"),
    ],
)
def test_a_makefile_that_gives_no_rom_says_why(tmp_path, monkeypatch, makefile, words):
    monkeypatch.setattr("cartsmith.importer.search._GOALS", ())
    status, _, error = attempt(tmp_path, {"Makefile": makefile, "main.c": MAIN})
    assert (status, (tmp_path / "cart.yaml").exists()) == (1, False)
    assert words in error and "--from" in error


def test_without_make_a_script_serves(tmp_path, monkeypatch):
    monkeypatch.setattr(make, "find_make", lambda: None)
    assert "install GNU make" in attempt(tmp_path, {"Makefile": "", "main.c": MAIN})[2]
    assert "from compile.bat" in imported(tmp_path, {"compile.bat": "lcc -o a.gb main.c"}).said
