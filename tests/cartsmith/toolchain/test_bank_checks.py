"""Which code the bank checks warn of, and which they leave alone. See programs/banks."""

import re
import sys

import pytest

from cartsmith.rom import Header, Mapper
from cartsmith.toolchain import CompileOptions, compile_source, link
from cartsmith.toolchain.bank_checks import CHECKS
from cartsmith.toolchain.rgbds.program import find_rgbasm
from tests.cartsmith.toolchain.game import PROGRAMS, build
from tests.cartsmith.toolchain.test_libraries import library_of
from tests.files import write

ROOT = PROGRAMS / "banks"
SOURCES = ("main.c", "far.c", "right.c", "wrong.c", "by_hand.s")
MBC5 = Header(mapper=Mapper.MBC5)
MARKED = [
    (name, number, found[1])
    for name in sorted(SOURCES)
    for number, line in enumerate((ROOT / name).read_text().splitlines(), 1)
    if (found := re.search(rf" ({'|'.join(CHECKS)})( \*/)?$", line))
]


def compiled(toolchain, folder, *, debug=False):
    for name in SOURCES:
        compile_source(toolchain, ROOT / name, folder / name, CompileOptions(ROOT, debug=debug))
    return {name: folder / name for name in SOURCES}


@pytest.fixture(scope="module")
def objects(toolchain, tmp_path_factory):
    return compiled(toolchain, tmp_path_factory.mktemp("objects"))


def warned(toolchain, objects, folder, header=MBC5, root=ROOT, **options):
    """The file, line and check of each warning."""
    linked = link(toolchain, list(objects), {folder / "game.gb": header}, root=root, **options)
    checks = [(each, re.search(r"\[(.*)\]$", each.message)) for each in linked.warnings]
    return [(each.file.name, each.line, check[1]) for each, check in checks if check]


def test_the_marked_lines_get_warnings_and_no_others(toolchain, objects, tmp_path):
    assert warned(toolchain, objects.values(), tmp_path) == MARKED


def test_the_debug_profile_gets_the_same(toolchain, tmp_path):
    objects = compiled(toolchain, tmp_path, debug=True)
    assert warned(toolchain, objects.values(), tmp_path, debug=True) == MARKED


def test_a_check_a_function_and_data_can_be_silenced(toolchain, objects, tmp_path):
    silence = ["self-switch", "banked-handler", "far", "things", "text", "fourth", "calls_last"]
    left = [check for *_, check in warned(toolchain, objects.values(), tmp_path, silence=silence)]
    assert sorted(left) == ["missing-banked", *["plain-call"] * 6]


def test_a_prebuilt_object_is_checked_without_its_source(toolchain, objects, tmp_path):
    write(tmp_path, {"wrong.o": re.sub(r"(?m)^;.*\n", "", objects["wrong.c"].read_text())})
    own = [objects["main.c"], objects["far.c"]]
    found = warned(toolchain, own, tmp_path, root=tmp_path, prebuilt=[tmp_path / "wrong.o"])
    assert {(name, line) for name, line, _ in found} == {("wrong.o", None)}
    assert {check for *_, check in found} == {check for *_, check in MARKED}


def test_a_library_knows_which_of_its_functions_are_banked(toolchain, tmp_path):
    code = "char near(void) { return 1; }\nchar far(void) __banked { return near(); }\n"
    library = library_of(toolchain, tmp_path, {"far.c": f"#pragma bank 255\n{code}"})
    for keyword, expected in (("__banked", []), ("", [("main.c", 2, "missing-banked")])):
        write(tmp_path, {"main.c": f"char far(void) {keyword};\nvoid main(void) {{ far(); }}\n"})
        compile_source(toolchain, tmp_path / "main.c", tmp_path / "m", CompileOptions(tmp_path))
        found = warned(toolchain, [tmp_path / "m"], tmp_path, root=tmp_path, prebuilt=[library])
        assert found == expected


def pair(first, second):
    return {
        "a.c": f"#pragma bank {first}\nchar b(void); extern const char data;\n"
        "char a(void) __banked { return b() + data; }\n",
        "b.c": f"#pragma bank {second}\nconst char data = 1;\nchar b(void) {{ return 1; }}\n",
        "main.c": "char a(void) __banked;\nvoid main(void) { a(); }\n",
    }


@pytest.mark.parametrize(
    ("first", "second", "mapper", "count"),
    [(1, 1, Mapper.MBC5, 0), (255, 255, Mapper.NONE, 0), (1, 255, Mapper.MBC1, 2)],
)
def test_two_files_may_share_a_bank_that_cannot_change(
    sdcc, tmp_path, first, second, mapper, count
):
    _, linked = build(sdcc, tmp_path, pair(first, second), Header(mapper=mapper))
    assert ["by chance" in warning.cause for warning in linked.warnings] == [True] * count


@pytest.mark.parametrize(("size", "names"), [(100, []), (0x4000, ["shared", "own"])])
def test_banked_functions_in_no_bank_matter_past_16_kib(toolchain, tmp_path, size, names):
    files = {
        "main.c": "#include <gb/gb.h>\nBANKREF(main)\nvoid shared(void) BANKED {}\n"
        "static void own(void) BANKED {}\nvoid main(void) { own(); shared(); }\n",
        "filler.s": f" .area _LIT\n .ds {size}\n .db 0\n",
    }
    _, linked = build(toolchain, tmp_path, files, MBC5)
    assert [warning.cause.split()[0] for warning in linked.warnings] == names


def test_beside_real_banks_an_empty_banked_function_is_harmless(toolchain, tmp_path):
    files = {
        "main.c": "#include <gb/gb.h>\nchar n;\nvoid empty(void) BANKED {}\n"
        "void busy(void) BANKED { n++; }\nvoid main(void) { empty(); busy(); }\n",
        "filler.s": " .area _CODE_1\n .ds 0x3FFF\n .db 0\n",
    }
    _, linked = build(toolchain, tmp_path, files, MBC5)
    assert [warning.cause.split()[0] for warning in linked.warnings] == ["busy"]


@pytest.mark.skipif(not find_rgbasm(), reason="rgbasm is neither on PATH nor in $RGBDS")
def test_rgbds_source_is_checked_and_is_not_taken_for_banked(sdcc, tmp_path):
    files = {
        "main.c": "void near(void);\nvoid main(void) { near(); }\n",
        "code.asm": 'SECTION "a", ROM0\n_near:: ret\n'
        'SECTION "b", ROMX, BANK[1]\nOne:\n call Two\n ld hl, Table\n ld a, [hl]\n ret\n'
        'SECTION "c", ROMX, BANK[2]\nTwo: ret\nTable: db 1\n',
    }
    write(tmp_path, files)
    for name in files:
        compile_source(sdcc, tmp_path / name, tmp_path / f"{name}.o", CompileOptions(tmp_path))
    found = warned(sdcc, [tmp_path / f"{name}.o" for name in files], tmp_path, root=tmp_path)
    assert found == [("code.asm", 5, "plain-call"), ("code.asm", 6, "far-read")]


def test_a_game_with_no_banks_does_not_even_import_the_checks(sdcc, tmp_path, monkeypatch):
    checks = "cartsmith.toolchain.bank_checks.run"
    monkeypatch.delitem(sys.modules, checks, raising=False)
    build(sdcc, tmp_path, {"main.c": "#include <gb/gb.h>\nBANKREF(a)\nvoid main(void) {}\n"}, MBC5)
    assert checks not in sys.modules
