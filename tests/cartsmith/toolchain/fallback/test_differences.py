"""What cannot behave as under GBDK is refused or warned of, by name."""

import re

import pytest

from cartsmith.base.errors import CartsmithError
from cartsmith.rom import Header
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.fallback.differences.sources import source_warnings
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import PROGRAMS, running, toolchain_named
from tests.files import write

FILL_IN_GBDKS_WAY = """
    ld a, #0x42
    push af
    inc sp
    ld hl, #0x0101
    push hl
    ld hl, #0
    push hl
    call _fill_bkg_rect
    add sp, #5
    ret
"""
FILL_IN_REGISTERS = """
    ld a, #0x42
    push af
    inc sp
    ld hl, #0x0101
    push hl
    xor a
    ld e, a
    call _fill_bkg_rect
    ret
"""


def game(body, top="", assembly=None):
    head = f'#include "check.h"\n#include <gb/gb.h>\n{top}\n'
    files = {"main.c": f"{head}void main(void) {{\n{body}\nFINISH(); }}\n"}
    return files | ({"more.s": f" .area _CODE\n{assembly}\n"} if assembly else {})


def draws(assembly):
    body = "DISPLAY_OFF; draw(); CHECK(*_SCRN0 == 0x42);"
    return game(body, "void draw(void);", f"_draw::{assembly}")


def prints(expected, arguments):
    top = "#include <stdio.h>\n#include <string.h>\nchar text[20]; volatile uint8_t five = 5;"
    return game(f'sprintf(text, {arguments}); CHECK(!strcmp(text, "{expected}"));', top)


def compiled(toolchain, root, files):
    write(root, {**files, "check.h": (PROGRAMS / "check.h").read_text()})
    for name in files:
        compile_source(toolchain, root / name, root / f"{name}.o", CompileOptions(root))
    return [root / f"{name}.o" for name in files]


def linked(toolchain, root, files, **options):
    objects = compiled(toolchain, root, files)
    return link(toolchain, objects, {root / "game.gb": Header()}, root=root, **options)


def warnings_of_a_game_that_works(toolchain, root, files):
    warnings = linked(toolchain, root, files).warnings
    with running(root / "game.gb") as run:
        run.finish()
    assert all(warning.message.startswith("warning: ") for warning in warnings)
    return warnings


REFUSED = {
    "fill_bkg_rect takes its arguments from the stack": ("more.s", draws(FILL_IN_GBDKS_WAY)),
    "this call would crash": (
        "main.c",
        game("draw();", f"void draw(void) NAKED {{ __asm{FILL_IN_GBDKS_WAY}__endasm; }}"),
    ),
    "DISPLAY_OFF needs a `;`": ("main.c:5", game("DISPLAY_OFF /* all */\n\nSCX_REG = 1;")),
    "fixed is part of GBDK": ("main.c:3", game("", "fixed speed;")),
    "time is part of GBDK": ("main.c", game("SCX_REG = time(0);", "#include <time.h>")),
    "fast is an SFR variable with no address": ("main.c", game("fast = 1;", "SFR fast;")),
    "hidden is an SFR variable": ("main.c", game("SCX_REG = hidden;", "static SFR hidden;")),
    "shared is an SFR variable": (
        "hram.c",
        game("shared = 1;", "extern SFR shared;") | {"hram.c": "__sfr shared;\n"},
    ),
    ".memcpy_simple is part of GBDK": ("more.s", game("", assembly=" call .memcpy_simple")),
    "font_init is part of GBDK": ("more.s", game("", assembly=" call _font_init")),
    "putchar has standard C's types": (
        "main.c:4",
        game("", "#include <stdio.h>\nvoid putchar(char c) OLDCALL { SB_REG = c; }"),
    ),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_cannot_work_is_refused(sdcc, tmp_path, words):
    place, files = REFUSED[words]
    with pytest.raises(CartsmithError) as caught:
        linked(sdcc, tmp_path, files)
    message = str(caught.value.problems[0])
    assert f"{place}: " in message
    assert words in message
    assert INSTALL_HINT in message
    assert not (tmp_path / "game.gb").exists()


def test_gbdk_runs_the_assembly_that_is_refused(tmp_path):
    files = draws(FILL_IN_GBDKS_WAY)
    assert warnings_of_a_game_that_works(toolchain_named("gbdk"), tmp_path, files) == ()


def test_an_object_that_gbdk_built_is_refused(sdcc, tmp_path):
    code = "#include <gb/gb.h>\nvoid draw(void) { fill_bkg_rect(0, 0, 1, 1, 2); }\n"
    made = compiled(toolchain_named("gbdk"), tmp_path, {"draw.c": code})
    with pytest.raises(CartsmithError, match=r"fill_bkg_rect takes .* would crash"):
        linked(sdcc, tmp_path, game("draw();", "void draw(void);"), prebuilt=made)


WARNED = {
    "fill_bkg_rect takes its arguments from the stack": draws(FILL_IN_REGISTERS),
    "strlen takes its arguments": game(
        'CHECK(strlen("ab") == 7);', "#include <string.h>", "_strlen:: ld bc, #7\n ret"
    ),
    "has no %03u, %ld; so this build uses SDCC's": prints("005 70000", '"%03u %ld", five, 70000'),
    "has no %c without a cast, %hu without a cast": prints("a55", "\"%c%hu%d\", 'a', five, five"),
    "malloc has 1 KiB": game(
        "CHECK(malloc(1000) && !malloc(100));", "#include <stdlib.h>\nuint8_t most[6000];"
    ),
    "rand gives other numbers": game("CHECK(rand() != rand());", "#include <stdlib.h>"),
    "isspace is true of": game("CHECK(isspace('\\r'));", "#include <ctype.h>"),
    "atoi skips": game('CHECK(atoi(" -12") == -12);', "#include <stdlib.h>"),
    "has no strchr": game("CHECK(strchr(\"ab\", 'b'));", "#include <string.h>"),
    "has no float arithmetic": game("CHECK(half + half == 1);", "volatile float half = 0.5;"),
    "has no long long arithmetic": game("CHECK(n * n == 9);", "volatile long long n = 3;"),
    "writes IE_REG": game(
        "IE_REG = 1; set_bkg_tile_xy(0, 0, 0);", assembly=" .area V (ABS)\n .org 0x50\n reti"
    ),
}


@pytest.mark.parametrize("words", WARNED)
def test_what_works_in_another_way_builds_with_a_warning(sdcc, tmp_path, words):
    warnings = warnings_of_a_game_that_works(sdcc, tmp_path, WARNED[words])
    (warning,) = (each for each in warnings if each.check != "printf-arguments")
    assert words in warning.message
    assert warning.hint and warning.check == "gbdk-difference" and warning.symbols


PLAIN = {
    "DISPLAY_OFF before else": game("if (_cpu) DISPLAY_OFF; else SHOW_BKG; CHECK(LCDC_REG < 128);"),
    "a variable named fixed": game("CHECK(fixed == 3);", "uint8_t fixed = 3;"),
    "its own restart": game(
        '__asm__("rst 0x28"); CHECK(SCX_REG == 9);',
        assembly=" .area R (ABS)\n .org 0x28\n ld a, #9\n ldh (_SCX_REG), a\n ret",
    ),
    "an SFR with an address, and one unused": game(
        "fast = 7; CHECK(_HRAM[0x20] == 7);", "volatile SFR AT(0xFFA0) fast; SFR spare;"
    ),
    "an area of HRAM": game(
        "fast = 7; CHECK(_HRAM[0x13] == 7);",
        "extern volatile SFR fast;",
        " .area _HRAM\n_fast:: .ds 1",
    ),
    "locals as large as GBDK's arguments": game(
        "row();", "void row(void) { uint8_t r[6] = {1}; set_bkg_tiles(0, 0, 6, 1, r); }"
    ),
    "a last %c, and a percent sign": prints("5% done x", "\"%u%% done %c\", five, 'x'"),
    "sprintf's count": game(
        'CHECK(sprintf(text, "%d%s", -10, "ab") == 5);', "#include <stdio.h>\nchar text[9];"
    ),
    "printf through its own putchar": game(
        'printf("%x", 0xAB); CHECK(last == 0x42);',
        "#include <stdio.h>\nchar last; int putchar(int c) { return last = c; }",
    ),
    "its own time": game("CHECK(time() == 4);", "uint8_t time(void) { return 4; }"),
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_lookalike_is_left_alone(sdcc, tmp_path, name):
    assert warnings_of_a_game_that_works(sdcc, tmp_path, PLAIN[name]) == ()


def test_the_advice_for_an_sfr_variable_works_without_a_warning(sdcc, toolchain, tmp_path):
    with pytest.raises(CartsmithError) as refusal:
        linked(sdcc, tmp_path, game("name = 1;", "SFR name;"))
    advice = re.search("`(SFR .*?)`", str(refusal.value))[1]
    files = game("name = 7; name |= 8; CHECK(_HRAM[0x20] == 15);", advice)
    assert warnings_of_a_game_that_works(toolchain, tmp_path, files) == ()
    source, options = tmp_path / "main.c", CompileOptions(tmp_path)
    assert compile_source(toolchain, source, tmp_path / "main.o", options).warnings == ()


def test_the_copy_to_oam_moves_alone_as_under_older_gbdks(sdcc, tmp_path):
    body = "_HRAM[0] = 0xD3; move_sprite(0, 1, 2); vsync(); vsync(); CHECK(_OAMRAM[0] == 2);"
    files = game(body + "CHECK(_HRAM[0x10] == CURRENT_BANK);")
    linked(sdcc, tmp_path, files, flags=("-Wl-g.refresh_OAM=0xFFC0",))
    with running(tmp_path / "game.gb") as run:
        run.finish()


def test_a_vector_cannot_be_both_the_games_and_the_runtimes(toolchain, tmp_path):
    files = game("add_LCD(main);", assembly=" .area V (ABS)\n .org 0x48\n reti")
    with pytest.raises(CartsmithError, match="two things are placed at 00:0048"):
        linked(toolchain, tmp_path, files)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#if defined(A) || \\\n S_BANK\n#endif", "GBDK defines S_BANK"),
        ("#include <time.h>", "time_t has 2 bytes"),
        ("for (i = 0; i < strlen(name) - 1; i++)", "strlen is signed"),
        ("x = (20 - strlen(name)) / 2;", "strlen is signed"),
        ("x = (20 - (int)strlen(name)) / 2; last = p->text[strlen(name) - 1];", None),
        ("#ifndef S_BANK\n#define S_BANK 8\n#endif", None),
        ("#if defined(MEGADUCK) || IO_IDLE /* or S_BANK */\n#endif", None),
    ],
)
def test_a_line_that_means_something_else(sdcc, tmp_path, text, words):
    write(tmp_path, {"a.h": f"/* Two\n lines. */\n{text}\n"})
    found = list(source_warnings(sdcc, [tmp_path / "a.h"], ["IO_IDLE"]))
    expected = [(tmp_path / "a.h", 3, True)] if words else []
    assert [(each.file, each.line, words in each.message) for each in found] == expected
