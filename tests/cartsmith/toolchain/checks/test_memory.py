import re

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper, Target
from cartsmith.toolchain.check_names import BANK_CHECKS, CHECKS
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import build, toolchain_named
from tests.files import REPOSITORY

SAVES = Header(mapper=Mapper.MBC5, ram_kib=8, battery=True)


def game(top, body=""):
    return {"main.c": f"#include <gb/gb.h>\n{top}\nvoid main(void) {{ {body} }}\n"}


def found(toolchain, root, files, header=SAVES, **options):
    warnings = build(toolchain, root, files, header, **options)[1].warnings
    assert all(each.hint for each in warnings)
    return {each.symbols[0]: (each.check, *each.symbols[1:]) for each in warnings}


def test_fixed_addresses(toolchain, tmp_path):
    top = """struct row { uint16_t cells[8]; };
    static struct row AT(0xD000) rows[16];
    uint8_t AT(0xD000) same_bytes[256];
    uint8_t AT(0xD0FF) inside;
    uint8_t AT(0xD100) next[16];
    uint8_t AT(0xD1FE) set[3] = {1, 2, 3};
    uint8_t AT(0xC090) sprites[4];
    uint8_t AT(0xDE00) clear[256];
    uint8_t AT(0xDFF0) high[4];
    uint8_t AT(0xFF80) fast[2];
    uint8_t AT(0xFFC0) faster[2];
    uint8_t AT(0x1000) code[4];
    const uint8_t AT(0x0134) title[15];
    uint8_t AT(0x2000) mapper;
    uint8_t AT(0xA002) best;"""
    more = " .area _DATA_0\n_saved:: .ds 4\n .area A (ABS)\n .org 0xD200\n_own:: .ds 9\n"
    assert found(toolchain, tmp_path, game(top) | {"more.s": more}) == {
        "inside": ("at-overlap", "rows", "same_bytes"),
        "own": ("at-overlap", "set"),
        "sprites": ("at-overlap", "shadow_OAM"),
        "high": ("at-overlap", ".STACK"),
        "fast": ("at-overlap", ".refresh_OAM"),
        "code": ("at-overlap",),
        "best": ("at-overlap", "saved"),
    }


def test_variables_in_other_banks_of_ram_do_not_meet(toolchain, tmp_path):
    top = "uint8_t AT(0xD000) a[4096]; uint8_t AT(0xD800) b; uint8_t AT(0xA000) c[9];"
    top += "uint8_t AT(0xA001) d;"
    header = Header(mapper=Mapper.MBC5, ram_kib=32)
    assert found(toolchain, tmp_path, game(top, "SVBK_REG = 2;"), header) == {}


def test_a_stack_or_sprites_moved_onto_variables(toolchain, tmp_path):
    flags = ("-Wl-g.STACK=0xD000", "-Wl-g_shadow_OAM=0xC200")
    assert found(toolchain, tmp_path, game("uint8_t big[4000];"), flags=flags) == {
        ".STACK": ("at-overlap", "big"),
        "shadow_OAM": ("at-overlap", "big"),
    }


def test_a_frame_that_outgrows_the_stack(toolchain, tmp_path):
    top = "uint8_t big[7000];\n" + "".join(
        f"void {name}(void) {{ volatile uint8_t own[{size}]; own[0] = 1; }}\n"
        for name, size in (("fits", 800), ("spills", 1100))
    )
    assert found(toolchain, tmp_path, game(top)) == {"spills": ("stack-room",)}


def test_saved_variables_with_initialisers(toolchain, tmp_path):
    files = game(
        "void map(void) {} __addressmod map DATA_0; DATA_0 uint8_t kept;"
        "uint8_t plain = 1; uint8_t AT(0xA100) fixed_too = 2;"
    )
    assert found(toolchain, tmp_path, files) == {"fixed_too": ("sram-initialised",)}
    files = game("static uint8_t best = 1; uint8_t plays; const uint8_t table[] = {1};")
    assert found(toolchain, tmp_path, files, flags=("-Wf-ba0",)) == {"best": ("sram-initialised",)}
    objects, roms = [tmp_path / "build/main.c.o"], {tmp_path / "a.gb": SAVES}
    for name in ("best", "sram-initialised"):
        assert link(toolchain, objects, roms, silence=[name]).warnings == ()


def test_what_the_header_lacks(toolchain, tmp_path):
    top = "#include <gb/cgb.h>\nuint8_t AT(0xA000) best; void sgb_transfer(uint8_t *);"
    files = game(top, "set_bkg_palette(0, 1, 0); sgb_transfer(0);")
    flags = ("-Wl-g_sgb_transfer=0x150",) * (toolchain.name == "sdcc")
    lacking = found(toolchain, tmp_path, files, Header(target=Target.DMG), flags=flags)
    assert lacking == dict.fromkeys(("best", "sgb_transfer"), ("header-lacks",))
    assert found(toolchain, tmp_path, files, Header(ram_kib=8, sgb=True), flags=flags) == {}


@pytest.mark.parametrize(
    ("top", "body", "words"),
    [
        ("volatile long long n;", "n *= n;", "GBDK has no arithmetic for `long long`"),
        ("#include <math.h>", "", "GBDK has no floats"),
        ("#include <stdio.h>", 'snprintf(0, 1, "");', "GBDK's library has no snprintf"),
    ],
)
def test_what_gbdks_library_lacks(tmp_path, top, body, words):
    with pytest.raises(CartsmithError, match=words):
        build(toolchain_named("gbdk"), tmp_path, game(top, body))


def test_a_function_that_only_gbdk_has_is_one_error(sdcc, tmp_path):
    with pytest.raises(CartsmithError) as caught:
        build(sdcc, tmp_path, game("", "set_bkg_submap(0, 0, 1, 1,\n0, 2);"))
    (problem,) = caught.value.problems
    assert problem.message.startswith("set_bkg_submap is part of GBDK")


def test_an_error_of_a_check_can_be_silenced_and_an_undefined_name_cannot(sdcc, tmp_path):
    objects, roms = [tmp_path / "build/main.c.o"], {tmp_path / "a.gb": Header()}
    with pytest.raises(CartsmithError, match="gbdk-difference"):
        build(sdcc, tmp_path, game("#include <time.h>", "time(0);"))
    assert link(sdcc, objects, roms, silence=["time"]).warnings == ()
    with pytest.raises(CartsmithError):
        build(sdcc, tmp_path, game("void lost(void);", "lost();"))
    with pytest.raises(CartsmithError, match="lost is used"):
        link(sdcc, objects, roms, silence=["lost", *CHECKS])


def test_the_docs_list_every_check():
    docs = REPOSITORY / "docs/reference"
    rows = re.findall(r"^\| `([a-z]+-[a-z-]+)` \|", (docs / "checks.md").read_text("utf-8"), re.M)
    assert set(rows) == set(CHECKS) - set(BANK_CHECKS)
