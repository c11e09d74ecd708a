"""Constant arguments arrive as written, though two of SDCC's own rules would change them."""

import os

import pytest

from cartsmith.toolchain.compile.object_cache import Cache
from tests.cartsmith.toolchain.game import build, program, running
from tests.files import write

# Each that A and the flags can hold after an instruction or two.
VALUES = [high | flags for high in (0x0000, 0x0100, 0xFF00) for flags in range(0, 0x100, 0x10)]
MAIN = """\
#include "check.h"
uint16_t got[64], *next = got;
void take(uint16_t a, uint16_t b, uint16_t on_the_stack) { *next++ = a + b + on_the_stack; }
void give(void) { %s }
void main(void) { give(); FINISH(); }
"""
OWN_RULE = "replace {\n\tld\t%1, #0x1234\n} by {\n\tld\t%1, #0x4321\n}\n"


def arriving(toolchain, root, values, **options):
    calls = " ".join(f"take(0, 0, {value});" for value in values)
    rom, _ = build(toolchain, root, program("check.h") | {"main.c": MAIN % calls}, **options)
    with running(rom) as run:
        run.finish()
        got = run.read("_got", 2 * len(values))
    return [int.from_bytes(got[at : at + 2], "little") for at in range(0, len(got), 2)]


@pytest.mark.parametrize("debug", [False, True])
def test_in_one_go(toolchain, tmp_path, debug):
    assert arriving(toolchain, tmp_path, VALUES, debug=debug) == VALUES


def test_through_the_cache_and_after_an_edit(toolchain, tmp_path):
    cache = Cache(tmp_path / "cache", "1")
    for values in ([208, 144], [144, 0xFF30, 208], [208, 144]):
        assert arriving(toolchain, tmp_path, values, cache=cache) == values


def test_a_games_own_rules_still_apply(toolchain, tmp_path):
    write(tmp_path, {"rules.txt": OWN_RULE})
    flags = ("--peep-file", "rules.txt")
    assert arriving(toolchain, tmp_path, [0x1234, 208], flags=flags) == [0x4321, 208]


def test_the_other_rules_are_kept_unless_the_game_turns_them_off(toolchain, tmp_path):
    push_of_144 = bytes.fromhex("AF 37 F5")  # xor a; scf; push af
    for flags, count in (((), 1), (("--no-peep",), 0)):
        assert arriving(toolchain, tmp_path, [144, 208], flags=flags) == [144, 208]
        assert (tmp_path / "build/game.gb").read_bytes().count(push_of_144) == count


@pytest.mark.skipif(os.name == "nt", reason="the wrapper is a shell script")
def test_behind_a_wrapper_script(sdcc, tmp_path):
    for name in ("sdcc", "sdasgb", "sdldgb"):
        write(tmp_path / "bin", {name: f'#!/bin/sh\nexec "{sdcc.program(name)}" "$@"\n'})
        (tmp_path / "bin" / name).chmod(0o755)
    assert arriving(sdcc._replace(programs=tmp_path / "bin"), tmp_path, [208]) == [208]
