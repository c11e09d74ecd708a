"""Patterns and `exclude`."""

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.project.cart import load_cart
from cartsmith.rom import read_symbols
from tests.cartsmith.project.tiny import add_keys, command, make_tiny, value_of
from tests.files import write

FILES = """top.c src/b.c src/A.C src/a_sms.c src/x.s src/old.o src/.hidden.c src/audio/m.c
src/audio/old/n.c src/[odd]/o.c lib/d.lib lib/e.o build/stale.c"""


@pytest.fixture
def sources(tmp_path):
    write(tmp_path, dict.fromkeys(FILES.split(), ""))

    def sources(keys, variant=None):
        write(tmp_path, {"cart.yaml": f"name: a\n{keys}"})
        cart = load_cart(tmp_path, variant)
        return " ".join(source.path.relative_to(tmp_path).as_posix() for source in cart.sources)

    return sources


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("sources: [src/*.c]", "src/A.C src/a_sms.c src/b.c"),
        ("sources: ['*.c', src\\*.s]", "top.c src/x.s"),
        ("sources: ['**/?.c']", "src/A.C src/b.c src/[odd]/o.c src/audio/m.c src/audio/old/n.c"),
        ("sources: [src/*/*.c]", "src/[odd]/o.c src/audio/m.c"),
        ("sources: [src/au*]", "src/audio/m.c src/audio/old/n.c"),
        ("sources: ['src/[bx].*', 'src/[odd]/*.c']", "src/b.c src/x.s src/[odd]/o.c"),
        ("sources: [lib, lib/*, top.c]", "top.c"),
        ("sources: [{path: [top.c, src/*.s], flags: -DA}, src/b.c]", "top.c src/x.s src/b.c"),
        ("sources: [lib/*.lib, lib/e.o]", "lib/d.lib lib/e.o"),
        ("sources: [src/b.c, src/*.c]\nexclude: '**/*_sms.c'", "src/b.c src/A.C"),
        ("sources: [src/audio]\nexclude: [src/audio/old]", "src/audio/m.c"),
        ("sources: [.]\nexclude: ['**/old', 'src/*.*', 'src/[odd]']", "top.c src/audio/m.c"),
    ],
)
def test_the_files_and_their_order(sources, keys, wanted):
    assert sources(keys) == wanted


def test_a_variant_can_bring_back_and_leave_out(sources):
    keys = "sources: [top.c, src/audio]\nexclude: src/audio/old\n"
    keys += "variants: {v: {sources: src/audio/old, exclude: top.c}}"
    assert sources(keys) == "top.c src/audio/m.c"
    assert sources(keys, "v") == "src/audio/m.c src/audio/old/n.c"


def test_a_pattern_in_a_missing_folder(sources):
    with pytest.raises(CartsmithError, match=r"(?s)cart.yaml:2: 'scr' does not exist.*'src'"):
        sources("sources: [scr/*.c]")


def test_what_matches_nothing_is_a_warning(tmp_path):
    add_keys(make_tiny(tmp_path), "sources: [src, src/*.asm]\nexclude: [src/olde]")
    result = command("cartsmith", "build", cwd=tmp_path)
    assert result.returncode == 0
    assert sorted(result.stderr.splitlines()) == [
        "cart.yaml:10: warning: 'src/olde' matches no file",
        "cart.yaml:9: warning: 'src/*.asm' matches no file",
    ]


def test_that_warning_is_shown_when_the_build_fails_too(tmp_path):
    write(make_tiny(tmp_path), {"src/old/a.c": "broken"})
    add_keys(tmp_path, "exclude: [old]")
    assert "'old' matches no file" in command("cartsmith", "build", cwd=tmp_path).stderr


def test_a_generated_source_can_be_left_to_an_include(tmp_path):
    write(make_tiny(tmp_path), {"src/a.c": '#include "table.c"\n'})
    add_keys(tmp_path, "exclude: build/generated/table.c")
    assert value_of(tmp_path, "table") == 1


def test_a_pattern_of_include_folders(tmp_path):
    files = {"libs/a/inc/a.h": "#define A 3\n", "src/a.c": '#include "a.h"\nconst char a = A;'}
    write(make_tiny(tmp_path), files)
    add_keys(tmp_path, "include: [include, libs/*/inc]")
    assert value_of(tmp_path, "a") == 3


def test_a_define_can_hold_each_sources_name(tmp_path):
    root = make_tiny(tmp_path)
    code = "#define JOIN(a, b) a##b\n#define OF(a) JOIN(size_of_, a)\n"
    code += "const char OF(FILE_NAME) = sizeof QUOTED;\n"
    write(root, {"src/cave.c": code, "src/forest.c": code})
    add_keys(root, """defines: {FILE_NAME: "{stem}", QUOTED: '"{stem}.c"'}""")
    assert (value_of(root, "size_of_cave"), value_of(root, "size_of_forest")) == (7, 9)
    assert "-DFILE_NAME=forest" in (root / "build/compile_commands.json").read_text()


def test_automatic_banks_leave_reserved_room_free(tmp_path):
    root = make_tiny(tmp_path)
    write(root, {"src/big.s": " .area _CODE_255\n_big:: .ds 0x3F00\n"})
    for reserved, bank in ((0x100, 1), (0x101, 2)):
        add_keys(root, f"mapper: MBC5\nreserve: {{1: {reserved:#x}}}")
        assert read_symbols(build(root).roms["dual"].with_suffix(".sym"))["_big"].bank == bank
