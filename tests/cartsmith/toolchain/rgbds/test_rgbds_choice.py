"""Which games get the toolchain `rgbds`. None of this needs RGBDS."""

import pytest

from cartsmith.project.cart import toolchain_of
from cartsmith.toolchain.compile.rgbds import program
from cartsmith.toolchain.rgbds.flags import sort_flags
from tests.cartsmith.project.tiny import command, error_of
from tests.cartsmith.toolchain.rgbds.game import ENTRY, START, make_game
from tests.files import stand_in

SDAS = "\t.area _CODE\n_helper::\n\tret\n"


@pytest.mark.parametrize(
    ("files", "is_rgbds"),
    [
        ({"src/a.asm": ENTRY + START}, True),
        ({"src/a.z80": 'section "h",rom0[ $0100 ]\r\n'}, True),
        ({"src/a.asm": f"; a game\n{ENTRY}".replace("\n", "\r")}, True),
        ({"src/a.asm": b'\xef\xbb\xbfSECTION "h", ROM0[256]\n'}, True),
        ({"src/a.asm": 'INCLUDE "src/entry.inc"\n', "src/entry.inc": ENTRY}, True),
        ({"src/a.asm": 'SECTION "code", ROM0\n_main::\n\tret\n'}, False),
        ({"src/a.asm": f'; SECTION "h", ROM0[$100]\n{START}'}, False),
        ({"src/a.asm": 'SECTION "far", ROM0[$1000]\n'}, False),
        ({"src/a.asm": ENTRY + START, "src/b.c": ""}, False),
        ({"src/a.asm": ENTRY + START, "src/b.s": SDAS}, False),
    ],
)
def test_a_game_that_is_all_rgbds_and_starts_itself_gets_it(tmp_path, files, is_rgbds):
    make_game(tmp_path, keys="sources: [src]", **files)
    assert (toolchain_of(tmp_path).name == "rgbds") == is_rgbds


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("reserve: {1: 100}", "cart.yaml:3: 'reserve' is only for games with C"),
        ("toolchain: sdcc\npad: 0", "cart.yaml:4: 'pad' is only for `toolchain: rgbds`"),
        ("sources: [{path: main.asm, library: true}]", "cart.yaml:2: rgblink has no libraries"),
        ("toolchain: rgbds\nsources: [.]", "cart.yaml:3: rgbasm cannot assemble 'extra.c'"),
        (
            "toolchain: sdcc\nsources: [{path: extra.c, measure: {N: [wc]}}]",
            "cart.yaml:3: 'measure' is only for `toolchain: rgbds`",
        ),
    ],
)
def test_a_key_of_the_other_toolchain_is_refused(tmp_path, keys, message):
    assert message in error_of(make_game(tmp_path, keys=keys, **{"extra.c": ""}))


def test_without_rgbds_one_message_says_how_to_get_it(tmp_path):
    root = make_game(tmp_path, keys="sources: [main.asm, more.asm]", **{"more.asm": ""})
    bare = {"PATH": str(tmp_path / "nothing"), "RGBDS": ""}
    for words in ("build", "doctor"):
        result = command("cartsmith", words, cwd=root, env=bare)
        said = result.stdout + result.stderr
        assert (result.returncode, said.count("needs RGBDS"), said.count("/releases")) == (1, 1, 1)


@pytest.mark.parametrize(
    ("system", "installer", "hint"),
    [
        ("darwin", "brew", "run `brew install rgbds`"),
        ("linux", "pacman", "run `sudo pacman -S rgbds`"),
        ("linux", "apt-get", "the archive for Linux"),
        ("win32", "pacman", "the archive for Windows"),
    ],
)
def test_the_hint_fits_the_system(tmp_path, monkeypatch, system, installer, hint):
    stand_in(tmp_path / installer, "")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(program, "sys", type("sys", (), {"platform": system}))
    assert hint in program.install_hint()


@pytest.mark.parametrize(
    ("flags", "assembler", "linker"),
    [
        (["-Wall", "-Wa-E", "-Wl-t"], ["-Wall", "-E"], ["-t"]),
        (["-Wlarge-constant"], ["-Wlarge-constant"], []),
        (["-Wl-p", "0xFF", "-p", "0"], ["-p", "0"], ["-p", "0xFF"]),
        (["-Wl,-l,a.link", "-Wa,-Q,8"], ["-Q", "8"], ["-l", "a.link"]),
    ],
)
def test_each_flag_goes_to_its_program(flags, assembler, linker):
    assert sort_flags(flags) == (assembler, linker)
