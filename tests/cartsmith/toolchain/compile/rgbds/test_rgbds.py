"""RGBDS source through a real rgbasm. test_rgbds_objects.py needs none."""

import codecs

import pytest

from cartsmith.base.errors import CartsmithError
from cartsmith.rom import Header, read_symbols
from cartsmith.rom.header import Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.compile.rgbds.rgbds_programs import compare_with_rgblink
from tests.cartsmith.toolchain.game import PROGRAMS, running
from tests.files import write

RGBASM = find_rgbasm()
MAIN = {"main.s": ".area _CODE\n_main:: ret\n"}

pytestmark = pytest.mark.skipif(not RGBASM, reason="rgbasm is neither on PATH nor in $RGBDS")


def assemble(toolchain, root, files, **options):
    """Assembles the first of the files."""
    write(root, files)
    source = root / next(iter(files))
    return compile_source(toolchain, source, root / "out.o", CompileOptions(root, **options))


def build(toolchain, root, files, mapper=Mapper.NONE, flags=None):
    write(root, files)
    sources = [name for name in files if not name.endswith(".h")]
    for name in sources:
        options = CompileOptions(root, flags=(flags or {}).get(name, ()))
        compile_source(toolchain, root / name, root / f"{name}.o", options)
    rom = root / "game.gb"
    link(toolchain, [root / f"{name}.o" for name in sources], {rom: Header(mapper=mapper)})
    return rom


DRIVER = """
SECTION "state", WRAM0
_total:: ds 1
SECTION UNION "scratch", WRAM0
wFirst: ds 2
SECTION UNION "scratch", WRAM0
wSecond: ds 1
SECTION "fast", HRAM[$FFB0]
_fast:: ds 1
SECTION "vector", ROM0[$08]
Double:
    add a
    ret
SECTION FRAGMENT "near", ROM0
_add_twice::
    rst Double
    ld hl, _total
SECTION FRAGMENT "near", ROM0
    add [hl]
    ld [hl], a
    ldh [_fast], a
    ret
_call_ram::
    ld hl, Stored
    ld de, InRam
    ld c, InRam.end - InRam
.copy
    ld a, [hl+]
    ld [de], a
    inc de
    dec c
    jr nz, .copy
    jp InRam
Stored:
LOAD "loaded", WRAM0
InRam:
    ld a, 7
    jr .store
    inc a
.store
    ld [wFirst], a
    ld a, [wSecond]
    jp _triple
.end
ENDL
    ASSERT _call_ram > _add_twice && BANK(Stored) == BANK(_call_ram)
SECTION "far", ROMX
_far_bank::
    ldh a, [__current_bank]
    ld [_seen], a
    ld a, BANK(@)
    ret
_far_table:: db 11, 22
"""
CALLER = """
#include <gb/gb.h>
#include "check.h"
extern uint8_t total, fast;
extern const uint8_t far_table[];
BANKREF_EXTERN(far_table)
void add_twice(uint8_t);
uint8_t call_ram(void);
uint8_t far_bank(void) BANKED;
uint8_t seen;
uint8_t triple(uint8_t x) { return x * 3; }
void main(void) {
    add_twice(4);
    add_twice(1);
    CHECK(total == 10 && fast == 10);
    CHECK(call_ram() == 21);
    CHECK(far_bank() == EXPECTED && BANK(far_table) == EXPECTED);
    CHECK(seen == (EXPECTED ? EXPECTED : 1)); /* MBC5 is not asked for bank 0. */
    if (EXPECTED) { SWITCH_ROM(BANK(far_table)); }
    CHECK(far_table[1] == 22);
    FINISH();
}
"""


@pytest.mark.parametrize(("flags", "bank"), [((), 0), (("-Wf-bo3",), 3), (("-Wf-bo255",), 2)])
def test_c_and_rgbds_code_call_each_other(toolchain, tmp_path, flags, bank):
    files = {
        "check.h": (PROGRAMS / "check.h").read_text(),
        "main.c": f"#define EXPECTED {bank}\n{CALLER}",
        "driver.asm": DRIVER,
        "full.s": ".area _CODE_1\n.ds 0x4000\n",
    }
    rom = build(toolchain, tmp_path, files, Mapper.MBC5, {"driver.asm": flags})
    with running(rom) as run:
        run.finish()
        assert run.symbols["_far_table"].bank == bank


@pytest.mark.parametrize("seed", range(2))
def test_random_programs_have_rgblinks_bytes(toolchain, tmp_path, seed):
    ours, theirs, wild = compare_with_rgblink(toolchain, RGBASM, tmp_path, seed, wild_lines=1)
    assert ours == theirs
    assert wild > 5


def test_local_labels_of_two_files_do_not_clash(sdcc, tmp_path):
    text = 'SECTION "{}", ROM0\nStart: nop\n.loop jr .loop\n: jr :-\n'
    rom = build(sdcc, tmp_path, MAIN | {"a.asm": text.format("a"), "b.asm": text.format("b")})
    symbols = read_symbols(rom.with_suffix(".sym"))
    assert symbols["Start.loop@b"].address == symbols["Start.loop@a"].address + 5
    assert not any(name.startswith("!") for name in symbols)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('SECTION "b", ROM0, ALIGN[8]', "cannot ALIGN"),
        ('SECTION "b", HRAM', "cannot choose an address in HRAM"),
        ('SECTION "b", WRAMX, BANK[2]', "no banks of work RAM"),
        ('SECTION "b", ROMX, BANK[255]', "last bank that can be named"),
        ('SECTION "b", ROM0[$100]\n nop', "belong to the ROM's header"),
        ('SECTION "b", HRAM[$FF90]\n ds 1', "belong to C's start-up code"),
        (" jr Elsewhere", "`jr` cannot reach"),
        (" jr .far\n ds 128\n.far", "`jr` cannot jump 128 bytes"),
        (" dw Elsewhere - Start", "cannot work out"),
        (" db LOW(Start) & 15", "cannot work out"),
        (" ld a, Start", "does not fit in 8 bits"),
        (" db .end - Start\n ds 300\n.end", "301 does not fit"),
        (" ldh a, [Start]", "`ldh` needs an address"),
        (" rst Elsewhere", "into an opcode"),
        (' dw SIZEOF("other")', "is not in this file"),
        (" ASSERT LOW(Start) == 0", "cannot check an assertion"),
        (' ASSERT .end - Start == 2, "too short"\n nop\n.end', "too short"),
    ],
)
def test_what_cannot_be_translated_gets_one_message(sdcc, tmp_path, lines, cause):
    with pytest.raises(CartsmithError) as caught:
        assemble(sdcc, tmp_path, {"a.asm": f'SECTION "a", ROM0\nStart:\n{lines}\n'})
    (problem,) = caught.value.problems
    assert (problem.file, problem.line) == (tmp_path / "a.asm", 3)
    assert cause in problem.cause and lines.split("\n")[0].strip() in problem.cause


def test_a_section_shared_between_files_fails_the_link(sdcc, tmp_path):
    text = 'SECTION FRAGMENT "start up", ROM0\n nop\n'
    with pytest.raises(
        CartsmithError, match=r"SECTION_FRAGMENT_start_up is also defined in a\.asm"
    ):
        build(sdcc, tmp_path, MAIN | {"a.asm": text, "b.asm": text})


def test_unions_at_one_address_are_shared_between_files(toolchain, tmp_path):
    text = 'SECTION UNION "u", HRAM[$FFC0]\n{}:: ds 2\nSECTION "c", ROM0\n{}: dw hA, hB\n'
    files = {"a.asm": text.format("hA", "A1"), "b.asm": text.format("hB", "B1")}
    rom = build(toolchain, tmp_path, MAIN | files)
    start = read_symbols(rom.with_suffix(".sym"))["A1"].address
    assert rom.read_bytes()[start : start + 8] == b"\xc0\xff" * 4


def test_a_fixed_address_in_work_ram_gets_a_warning_only_if_it_is_taken(toolchain, tmp_path):
    text = (
        'SECTION "free", WRAM0[$CF00]\nwFree: ds 9\nSECTION "taken", WRAM0[$C200]\nwTaken: ds 2\n'
        'SECTION "placed", WRAM0\nwPlaced: ds 600\n'
    )
    assert assemble(toolchain, tmp_path, {"a.asm": text}).warnings == ()
    build(toolchain, tmp_path, MAIN)
    objects, roms = [tmp_path / "main.s.o", tmp_path / "out.o"], {tmp_path / "a.gb": Header()}
    (warning,) = link(toolchain, objects, roms, root=tmp_path).warnings
    assert (warning.check, warning.symbols, warning.line) == (
        "at-overlap",
        ("wTaken", "wPlaced"),
        4,
    )


def test_rgbasms_messages_name_the_innermost_line(sdcc, tmp_path):
    macros = 'MACRO careful\n WARN "mind the gap"\nENDM\n'
    files = {"a.asm": 'INCLUDE "m.inc"\n careful\n', "m.inc": macros}
    (warning,) = assemble(sdcc, tmp_path, files).warnings
    assert (warning.file, warning.line) == (tmp_path / "m.inc", 2)
    assert warning.cause == "warning: mind the gap [-Wuser] (in a macro used at a.asm:2)"
    with pytest.raises(CartsmithError) as caught:
        assemble(sdcc, tmp_path, files | {"m.inc": macros.replace("WARN", "FAIL")})
    assert [(each.file, each.line) for each in caught.value.problems] == [(tmp_path / "m.inc", 2)]


def test_included_files_are_searched_for_in_order_and_tracked(sdcc, tmp_path):
    files = {
        "src/a.asm": 'SECTION "a", ROM0\nINCLUDE "x y.inc"\nINCBIN "data.bin"\n',
        "inc/x y.inc": " db NUMBER\n",
        "more/x y.inc": 'FAIL "hidden by the other"\n',
        "more/data.bin": b"\xab",
    }
    flags = ("-Wa-imore", "-Wa-DNUMBER=7", "-Wa-l", "-Wa-plosgff")
    compiled = assemble(sdcc, tmp_path, files, includes=(tmp_path / "inc",), flags=flags)
    assert " 07 AB\n" in (tmp_path / "out.o").read_text()
    read = [tmp_path / name for name in ("src/a.asm", "inc/x y.inc", "more/data.bin")]
    assert compiled.dependencies == (*read, RGBASM)
    folders, names = compiled.searches[0]
    assert folders == tuple(str(tmp_path / name) for name in ("", "src", "inc", "more"))
    assert {"x y.inc", "data.bin"} <= set(names)


def test_the_object_is_the_same_in_any_folder_at_any_time(sdcc, tmp_path):
    text = 'SECTION FRAGMENT "a", ROM0\r\n dw __UTC_YEAR__ ; caf\xe9\r\n'.encode("cp1252")
    assemble(sdcc, tmp_path / "one", {"a.asm": text})
    assemble(sdcc, tmp_path / "t wo", {"a.asm": codecs.BOM_UTF8 + text})
    one, two = ((tmp_path / name / "out.o").read_text() for name in ("one", "t wo"))
    assert one == two and f" {(1970).to_bytes(2, 'little').hex(' ').upper()}\n" in one


def test_byte_order_marks_do_not_hide_the_real_file(sdcc, tmp_path):
    for line in (" no_such_macro", " jr Elsewhere"):
        with pytest.raises(CartsmithError) as caught:
            assemble(sdcc, tmp_path, {"a.asm": f'\ufeffSECTION "a", ROM0\n{line}\n'})
        assert [(each.file, each.line) for each in caught.value.problems] == [
            (tmp_path / "a.asm", 2)
        ]
    with pytest.raises(CartsmithError, match=r"m\.inc:1: rgbasm cannot read a byte-order mark"):
        assemble(sdcc, tmp_path, {"a.asm": 'INCLUDE "m.inc"\n', "m.inc": "\ufeff; macros\n"})
