"""`toolchain: rgbds` gives what rgbasm, rgblink and rgbfix give."""

import os
import subprocess

import pytest

from cartsmith.project import build
from cartsmith.rom import read_map, read_symbols
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from tests.cartsmith.project.tiny import command, error_of, steps_run
from tests.cartsmith.toolchain.rgbds.game import (
    ENTRY,
    START,
    VALUE,
    by_rgbds,
    make_game,
    needs_rgbds,
    rom_path,
    value,
)
from tests.files import write

pytestmark = needs_rgbds

OWN_HEADER = """\
SECTION "entry", ROM0[$100]
    jp Start
    ds $134 - @, 0
    db "A LONG OLD NAME", $80, "XY", 3, $03, 0, 2, 1, $33, 7
    ds $150 - @, 0
"""


@pytest.mark.parametrize(
    ("code", "label", "place"),
    [
        ('SECTION "vblank", ROM0[$40]\nHere: reti', "Here", (0, 0x40)),
        ('SECTION "rst", ROM0[$08]\nHere: ret\nSECTION "user", ROM0\nrst Here', "Here", (0, 8)),
        (
            'SECTION "fast", HRAM\nhTicks: db\nSECTION "u", ROM0\nldh a, [hTicks]',
            "hTicks",
            (0, 0xFF80),
        ),
        (
            'SECTION "a", WRAM0[$C000]\ndb\nSECTION "t", WRAM0, ALIGN[8]\nwRow: db',
            "wRow",
            (0, 0xC100),
        ),
        ('SECTION "last", ROMX, BANK[255]\nHere: db 1', "Here", (255, 0x4000)),
        ('SECTION "high", WRAMX, BANK[7]\nwFar: db', "wFar", (7, 0xD000)),
    ],
)
def test_a_game_places_its_own_sections(tmp_path, code, label, place):
    rom = rom_path(make_game(tmp_path, code, "mapper: MBC5"))
    assert rom.read_bytes() == by_rgbds(tmp_path, fix=["-v", "-p", "0xFF", "-m", "MBC5"])
    symbol = read_symbols(rom.with_suffix(".sym"))[label]
    assert (symbol.bank, symbol.address) == place


@pytest.mark.parametrize("entry", [ENTRY, OWN_HEADER])
@pytest.mark.parametrize(
    ("keys", "fix"),
    [
        ("", []),
        ("title: FIFTEEN LETTERS", ["-t", "FIFTEEN LETTERS"]),
        ("targets: [cgb]", ["-C"]),
        ("targets: [dual]\nversion: 9\nregion: overseas", ["-c", "-n", "9", "-j"]),
        ("game_id: ABCD", ["-i", "ABCD"]),
        ("licensee: 0x01", ["-l", "1"]),
        ("licensee: HB\nsgb: true", ["-k", "HB", "-l", "0x33", "-s"]),
        ("mapper: MBC5\nram: 32\nbattery: true", ["-m", "MBC5+RAM+BATTERY", "-r", "3"]),
        ("cartridge_type: 0x22", ["-m", "0x22"]),
    ],
)
def test_a_key_sets_its_bytes_and_the_source_keeps_the_rest(tmp_path, entry, keys, fix):
    make_game(tmp_path, keys=keys, **{"main.asm": entry + START})
    assert rom_path(tmp_path).read_bytes() == by_rgbds(tmp_path, fix=["-v", "-p", "0xFF", *fix])


@pytest.mark.parametrize(
    ("keys", "at", "wanted"),
    [
        ("title: NEW", 0x134, b"NEW" + bytes(12) + b"\x80"),
        ("mapper: MBC5", 0x147, b"\x1b\x00\x02"),
        ("battery: false", 0x147, b"\x02\x00\x02"),
        ("targets: [dmg]", 0x143, b"\x00"),
    ],
)
def test_a_key_overrules_the_source(tmp_path, keys, at, wanted):
    make_game(tmp_path, keys=keys, **{"main.asm": OWN_HEADER + START})
    assert rom_path(tmp_path).read_bytes()[at : at + len(wanted)] == wanted


def test_flags_and_defines_reach_their_programs(tmp_path):
    keys = "defines: {ONE: 1}\nflags: [-DTWO=2, -Wa-p0x55, -Wl-p, 0xAA, -Wl-t]\npad: 0"
    make_game(tmp_path, f'{VALUE}db ONE, TWO\nds 2\nSECTION "big", ROM0\nds $5000, 1', keys)
    own = by_rgbds(
        tmp_path,
        assemble=["-DONE=1", "-DTWO=2", "-p0x55"],
        link=["-p0xAA", "-t"],
        fix=["-v", "-p0"],
    )
    assert b"\1\2\x55\x55" in own
    assert rom_path(tmp_path).read_bytes() == own


@pytest.mark.parametrize(
    ("entry", "file"),
    [("src", "a.z80"), ("src", "a.sm83"), ("src/*.gbasm", "a.gbasm"), ("src/a.txt", "a.txt")],
)
def test_any_suffix_can_be_a_source(tmp_path, entry, file):
    files = {f"src/{file}": f"{VALUE}db 7\n", "src/notes.md": "Not code."}
    assert value(make_game(tmp_path, keys=f"sources: [main.asm, {entry}]", **files)) == 7


def test_objects_are_linked_in_the_order_of_sources(tmp_path):
    part = 'SECTION FRAGMENT "list", ROMX\ndb {}\n'.format
    keys = "toolchain: rgbds\nsources: [z.asm, ready.o, main.asm, a.asm]"
    make_game(tmp_path, keys=keys, **{"z.asm": part(1), "ready.asm": part(2), "a.asm": part(3)})
    subprocess.run([find_rgbasm(), "-o", "ready.o", "ready.asm"], cwd=tmp_path, check=True)
    assert rom_path(tmp_path).read_bytes()[0x4000:0x4003] == b"\1\2\3"


def test_variants_and_profiles_have_their_own_defines(tmp_path):
    keys = (
        "defines: {N: 1}\nvariants: {hard: {defines: {N: 2}}}\nprofiles: {debug: {defines: {N: 3}}}"
    )
    make_game(tmp_path, f"{VALUE}db N", keys)
    found = value(tmp_path), value(tmp_path, variant="hard"), value(tmp_path, profile="debug")
    assert found == (1, 2, 3)


@pytest.mark.parametrize(
    ("code", "other", "message"),
    [
        ('INCLUDE "lib/other.asm"', "\n\tld a, b, c\n", "lib/other.asm:2: "),
        ("\tcall Missing", "", "main.asm:7: Undefined symbol `Missing`"),
        ("\tcall Shy", 'SECTION "s", ROM0\nShy: ret\n', "lib/other.asm(2) is not exported"),
        ('SECTION "big", ROM0\nds $3F00', "", "hint: ROM0 holds 16 KiB"),
        ('SECTION "far", ROMX, BANK[2]\ndb 1', "", "hint: cart.yaml's keys, such as `mapper`"),
    ],
)
def test_a_mistake_is_named_at_its_place(tmp_path, code, other, message):
    make_game(tmp_path, code, "sources: [main.asm, lib]", **{"lib/other.asm": other})
    assert message in error_of(tmp_path).replace("\\", "/")


def test_code_where_the_logo_belongs_is_an_error(tmp_path):
    code = 'SECTION "entry", ROM0[$100]\nStart:\nREPT 9\nld a, 1\nENDR\njr Start\n'
    make_game(tmp_path, **{"main.asm": code})
    assert 'the section "entry" lies where the header\'s logo must be' in error_of(tmp_path)


def test_a_game_with_no_entry_point_is_warned_of(tmp_path):
    make_game(tmp_path, keys="toolchain: rgbds", **{"main.asm": START})
    result = command("cartsmith", "build", cwd=tmp_path)
    assert (result.returncode, "nothing is at $0100" in result.stderr) == (0, True)


def test_the_map_counts_what_rgblink_placed(tmp_path):
    make_game(tmp_path, 'SECTION "ram", WRAM0\nwCells: ds 300\nSECTION "far", ROMX\nFar: ds 1000')
    regions = read_map(rom_path(tmp_path).with_suffix(".map")).regions
    used = {region.name: region.used for region in regions if region.used}
    assert used == {"ROM0": 0x50 + 2, "ROM1": 1000, "WRAM": 300}
    sizes = {symbol.name: symbol.size for region in regions for symbol in region.symbols}
    assert sizes == {"Start": 2, "Far": 1000, "wCells": 300}


SCRIPTS = {
    "size.py": "import sys\nprint(open(sys.argv[1]).read().count('SECTION:'))\n",
    "stamp.py": """\
import sys
with open(sys.argv[1], "r+b") as rom:
    rom.seek(int(sys.argv[2]))
    rom.write(open("stamp.bin", "rb").read())
""",
    "stamp.bin": b"\x11",
}


def test_a_source_can_measure_the_first_link(tmp_path):
    keys = 'sources: [{path: main.asm, measure: {COUNT: [python, size.py, "{map}"]}}]'
    code = f"IF !DEF(COUNT)\nDEF COUNT EQU 0\nENDC\n{VALUE}db COUNT"
    assert value(make_game(tmp_path, code, keys, **SCRIPTS)) == 3


@pytest.mark.parametrize(("key", "is_summed"), [("before_header", True), ("finish", False)])
def test_a_command_changes_the_rom_before_or_after_its_checksums(tmp_path, key, is_summed):
    make_game(tmp_path, keys=f'{key}: [python, stamp.py, "{{rom}}", 8192]', **SCRIPTS)
    for stamp in (b"\x11", b"\x22"):
        write(tmp_path, {"stamp.bin": stamp})
        rom = rom_path(tmp_path).read_bytes()
        total = (sum(rom) - sum(rom[0x14E:0x150])) % 0x10000
        assert (rom[8192:8193], total == int.from_bytes(rom[0x14E:0x150])) == (stamp, is_summed)


@pytest.mark.skipif(os.name == "nt", reason="it needs sh")
@pytest.mark.parametrize(
    ("words", "always_links"),
    [
        ("python, stamp.py, '{rom}', 0", False),
        ("python, -I, stamp.py, '{rom}', 0", True),
        ("""sh, -c, 'dd if=stamp.bin of="$0" conv=notrunc', '{rom}'""", True),
    ],
)
def test_a_command_whose_reading_cannot_be_followed_always_runs(tmp_path, words, always_links):
    make_game(tmp_path, keys=f"finish: [{words}]", **SCRIPTS)
    build(tmp_path)
    assert steps_run(tmp_path) == ({"link"} if always_links else set())
    write(tmp_path, {"stamp.bin": b"\x22"})
    assert rom_path(tmp_path).read_bytes()[0] == 0x22


@pytest.mark.parametrize(
    ("code", "message"),
    [("exit('no good')", "no good"), ("import sys; open(sys.argv[1], 'w')", "only 0 bytes")],
)
def test_a_command_that_fails_leaves_no_rom(tmp_path, code, message):
    make_game(tmp_path, keys='finish: [python, last.py, "{rom}"]', **{"last.py": ""})
    build(tmp_path)
    write(tmp_path, {"last.py": code})
    assert message in error_of(tmp_path)
