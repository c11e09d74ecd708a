"""Which code the bank checks refuse, warn of, or leave alone. See programs/banks."""

import re
import sys

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper
from cartsmith.toolchain.check_names import BANK_CHECKS
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import PROGRAMS, build
from tests.cartsmith.toolchain.link.test_libraries import library_of
from tests.files import write

ROOT = PROGRAMS / "banks"
SOURCES = ("main.c", "far.c", "right.c", "wrong.c", "by_hand.s")
MBC5 = Header(mapper=Mapper.MBC5)
MARKED = [
    (name, number, found[1])
    for name in sorted(SOURCES)
    for number, line in enumerate((ROOT / name).read_text().splitlines(), 1)
    if (found := re.search(rf" ((maybe )?({'|'.join(BANK_CHECKS)}))( \*/)?$", line))
]


def compiled(toolchain, folder, *, debug=False):
    for name in SOURCES:
        compile_source(toolchain, ROOT / name, folder / name, CompileOptions(ROOT, debug=debug))
    return {name: folder / name for name in SOURCES}


@pytest.fixture(scope="module")
def objects(toolchain, tmp_path_factory):
    return compiled(toolchain, tmp_path_factory.mktemp("objects"))


def warned(toolchain, objects, folder, header=MBC5, root=ROOT, **options):
    """The file, line and check of each problem, as the sources mark them."""
    try:
        roms = {folder / "game.gb": header}
        problems = link(toolchain, list(objects), roms, root=root, **options).warnings
    except CartsmithError as error:
        problems = error.problems
        assert all(each.check for each in problems), error
    found = [each for each in problems if each.check in BANK_CHECKS]
    found.sort(key=lambda each: (each.file.name, each.line or 0))
    return [(each.file.name, each.line, "maybe " * each.is_warning + each.check) for each in found]


def test_the_marked_lines_are_reported_and_no_others(toolchain, objects, tmp_path):
    assert warned(toolchain, objects.values(), tmp_path) == MARKED


def test_the_debug_profile_gets_the_same(toolchain, tmp_path):
    objects = compiled(toolchain, tmp_path, debug=True)
    assert warned(toolchain, objects.values(), tmp_path, debug=True) == MARKED


def test_a_check_a_function_and_data_can_be_silenced(toolchain, objects, tmp_path):
    silence = ["self-switch", "banked-handler", "far-argument", "missing-banked", "no-bank"]
    silence += ["handler-bank", "far", "things", "text", "fourth", "calls_last"]
    left = [check for *_, check in warned(toolchain, objects.values(), tmp_path, silence=silence)]
    assert sorted(left) == [*["maybe plain-call"] * 2, *["plain-call"] * 6]
    assert not (tmp_path / "game.gb").exists()
    assert warned(toolchain, objects.values(), tmp_path, silence=[*silence, "plain"]) == []
    assert (tmp_path / "game.gb").exists()


def test_a_prebuilt_object_is_checked_without_its_source(toolchain, objects, tmp_path):
    write(tmp_path, {"wrong.o": re.sub(r"(?m)^;.*\n", "", objects["wrong.c"].read_text())})
    own = [objects["main.c"], objects["far.c"]]
    found = warned(toolchain, own, tmp_path, root=tmp_path, prebuilt=[tmp_path / "wrong.o"])
    assert {(name, line) for name, line, _ in found} == {("wrong.o", None)}
    # Those handlers are static, and only their addresses lead to them.
    expected = {check for *_, check in MARKED} - {"maybe handler-bank"}
    assert {check for *_, check in found} == expected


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


@pytest.mark.parametrize(
    ("body", "helper", "expected"),
    [
        ("seen = *far;", "", ["far-read"]),
        ("plain();", "", ["plain-call"]),
        ("helper();", "set_bkg_data(0, 1, far);", ["maybe far-read"]),
        ("seen = near[1];", "seen = *far;", []),
        ("helper(); seen = *far;", "SWITCH_ROM(2);", []),
        ("helper(); seen = *far;", "*(volatile char *)0x2FFF = 2;", []),
    ],
)
def test_a_game_that_never_switches_sees_only_bank_1(toolchain, tmp_path, body, helper, expected):
    files = {
        "main.c": "#include <gb/gb.h>\nextern const uint8_t near[], far[]; void plain(void);\n"
        f"uint8_t seen; void helper(void) {{ {helper} }}\nvoid main(void) {{ {body} }}\n",
        "far.s": " .area _CODE_1\n_near:: .db 1, 2\n .area _CODE_2\n_plain:: ret\n_far:: .db 1\n",
    }
    assert [check for *_, check in found_in(toolchain, tmp_path, files)] == expected


def found_in(toolchain, root, files, header=MBC5):
    write(root, files)
    for name in files:
        compile_source(toolchain, root / name, root / f"{name}.o", CompileOptions(root))
    return warned(toolchain, [root / f"{name}.o" for name in files], root, header, root)


@pytest.mark.parametrize(
    ("before", "mapper", "check"),
    [
        ("", Mapper.MBC5, "missing-banked"),
        ("SWITCH_ROM(1);", Mapper.MBC5, "maybe missing-banked"),
        ("", Mapper.NONE, "maybe missing-banked"),
    ],
)
def test_a_missing_banked_may_work_with_its_bank_in_view(sdcc, tmp_path, before, mapper, check):
    files = {
        "main.c": f"#include <gb/gb.h>\nvoid f(void); void main(void) {{ {before} f(); }}\n",
        "f.c": "#pragma bank 255\nvoid f(void) __banked {}\n",
    }
    assert found_in(sdcc, tmp_path, files, Header(mapper=mapper)) == [("main.c", 2, check)]


def test_assembly_that_gives_a_function_another_banks_number(sdcc, tmp_path):
    files = {
        "main.c": "void f(void) __banked; void main(void) { f(); }\n",
        "f.s": "b_f == 255\n .area _CODE_2\n_f:: ret\n",
    }
    assert found_in(sdcc, tmp_path, files) == [("f.s", 3, "bank-number")]


def test_mbc2_cannot_make_a_banked_call(sdcc, tmp_path):
    with pytest.raises(CartsmithError, match=r"main.c: BANKED calls .* \[mbc2-switch\]"):
        build(sdcc, tmp_path, pair(2, 2), Header(mapper=Mapper.MBC2))


@pytest.mark.skipif(not find_rgbasm(), reason="rgbasm is neither on PATH nor in $RGBDS")
def test_rgbds_source_is_checked_and_is_not_taken_for_banked(sdcc, tmp_path):
    files = {
        "main.c": "void near(void);\nvoid main(void) { near(); }\n",
        "code.asm": 'SECTION "a", ROM0\n_near:: ret\n'
        'SECTION "b", ROMX, BANK[1]\nOne:\n call Two\n ld hl, Table\n ld a, [hl]\n ret\n'
        'SECTION "c", ROMX, BANK[2]\nTwo: ret\nTable: db 1\n',
    }
    found = found_in(sdcc, tmp_path, files)
    assert found == [("code.asm", 5, "plain-call"), ("code.asm", 6, "far-read")]


def test_a_game_with_no_banks_does_not_even_import_the_checks(sdcc, tmp_path, monkeypatch):
    checks = "cartsmith.toolchain.checks.banks.run"
    monkeypatch.delitem(sys.modules, checks, raising=False)
    build(sdcc, tmp_path, {"main.c": "#include <gb/gb.h>\nBANKREF(a)\nvoid main(void) {}\n"}, MBC5)
    assert checks not in sys.modules
