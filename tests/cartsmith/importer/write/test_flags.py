"""Each flag becomes a key, or is named with the reason why not."""

import os
import subprocess
from pathlib import Path

import pytest

from cartsmith.project import build
from cartsmith.project.cart import load_cart
from cartsmith.rom.check import CARTRIDGE_TYPES
from cartsmith.rom.header import with_header
from tests.cartsmith.importer.projects import MAIN, constant, imported, needs_gbdk, one_call
from tests.cartsmith.project.tiny import value_of

HEADERS = [
    ("-Wm-yC -Wl-yt3", {"targets": ["cgb"], "mapper": "MBC1", "ram": 8, "battery": True}),
    ("-Wl-yp0x143=0x80 -Wm-yp0x14C=2 -Wm-ys", {"targets": None, "version": 2, "sgb": True}),
    ("-Wm-yt6 -Wm-yj", {"mapper": "MBC2", "battery": True}),
    ("-Wl-yt0x0F", {"mapper": "MBC3", "battery": True, "rtc": True}),
    ("-Wl-yt27 -Wl-ya16", {"mapper": "MBC5", "ram": 128, "battery": True}),
    ("-Wm-yt0xFC -Wm-ya16", {"cartridge_type": 0xFC, "ram": 128}),
    ("-Wm-yt0x19 -Wm-ya1", {"cartridge_type": 0x19, "ram": 8}),
    ("-Wf-ba2 -Wl-yt1 -Wl-ya0", {"mapper": "MBC1", "flags": ["-Wf-ba2"]}),
    ("-Wf-ba2 -Wl-yt1", {"mapper": "MBC1", "flags": ["-Wf-ba2"]}),
    ("-Wf-ba2 -Wl-yt2 -Wl-ya1", {"mapper": "MBC1", "ram": 8, "flags": ["-Wf-ba2"]}),
    ("-Wf-ba2 -Wl-yt2", {"mapper": "MBC1", "ram": 32, "flags": ["-Wf-ba2"]}),
    ("-Wl-yt3 -Wl-ya0", {"cartridge_type": 3}),
    ("-Wm-ynQuest -Wm-yk00 -Wm-yp0x14C=0", {}),
    ("-Wm-yl1", {"title": "", "licensee": 1}),
    ("'-Wm-ynNo: #1' -Wm-ykHB", {"title": "NO: #1", "licensee": "HB"}),
]


@pytest.mark.parametrize(("flags", "keys"), HEADERS)
def test_header_flags_become_keys(tmp_path, flags, keys):
    plain = {"name": "quest", "targets": ["dmg"], "sources": ["main.c"]}
    wanted = {key: value for key, value in (plain | keys).items() if value is not None}
    assert one_call(tmp_path, flags).cart == wanted


@needs_gbdk
@pytest.mark.parametrize("flags", ["-Wm-yl1", "-Wm-ykHB -Wm-ys -Wm-yc -Wl-yt0x1E -Wl-ya4"])
def test_the_header_is_lccs_own(tmp_path, flags):
    flags += " -Wm-ynTITLE -Wm-yj -Wm-yp0x14C=2"
    one_call(tmp_path, flags)
    lcc = Path(os.environ["GBDK_HOME"], "bin/lcc")
    subprocess.run([lcc, *flags.split(), "-o", "theirs.gb", "main.c"], cwd=tmp_path, check=True)
    [ours] = build(tmp_path).roms.values()
    assert ours.read_bytes() == (tmp_path / "theirs.gb").read_bytes()


@pytest.mark.parametrize("code", CARTRIDGE_TYPES)
def test_every_cartridge_type_is_kept(tmp_path, code):
    one_call(tmp_path, f"-Wm-yt{code} -Wm-ya{code % 3}")
    assert with_header(bytes(0x8000), load_cart(tmp_path).headers[0])[0x147] == code


def test_rgbfix_sets_the_header_too(tmp_path):
    fix = "rgbfix -vCj -m 'MBC5+BATTERY+RAM' -r 3 --title FIXED -i ABCD -n 2 game.gb"
    result = one_call(tmp_path, "", {"build.sh": f"lcc -o game.gb main.c\n{fix}"})
    [header] = load_cart(tmp_path).headers
    assert (header.type_code, header.ram_kib, header.title, header.version) == (
        0x1B,
        32,
        "FIXED",
        2,
    )
    assert result.cart["targets"] == ["cgb"] and result.cart["game_id"] == "ABCD"


@pytest.mark.parametrize(
    "flag",
    [
        *("-no-crt", "-Wb-random", "-Wm-yp0x100=1", "-Wm-yq", "-Wm-xo4", "-Wl-z", "-Wx", "--what"),
        *("-O2", "-Wall", "-debug", "-Wl-yo8", "-Inowhere", "-Wa-x", "-UX", "-Wf--opt-code-size"),
    ],
)
def test_no_flag_is_dropped_in_silence(tmp_path, flag):
    result = one_call(tmp_path, flag)
    assert flag in [
        *(result.said + result.warned).replace(":", " ").split(),
        *result.cart.get("flags", ()),
    ]


def test_a_define_means_what_it_meant(tmp_path):
    code = constant("sum", "EIGHT + TWICE(2) + EMPTY 1 + BRACED") + MAIN
    flags = "-Wm-yc -DEIGHT=010 '-DTWICE(x)=x*2' -DEMPTY= '-Wf-DBRACED=(1 ? 20 : 0)'"
    one_call(tmp_path, flags, {"main.c": code})
    assert value_of(tmp_path, "sum") == 33


def test_flags_and_folders_of_single_files(tmp_path):
    script = """
        lcc -Ia -Wf-bo2 -DONE -c src/one.c
        lcc -Ib -c src/two.c src/main.c src/x.c src/y.c src/z.c
        lcc -Wm-yc -Wl-yt0x19 -Wl-klib -Wl-ldriver -o game.gb *.o lib/song.o
    """
    files = {f"src/{name}.c": f"char {name};\n" for name in ("x", "y", "z", "old")}
    files |= {f"src/{name}.c": '#include "n.h"\n' + constant(name, "N") for name in ("one", "two")}
    files |= {"a/n.h": "#define N ONE\n", "b/n.h": "#define N 2\n", "src/main.c": MAIN}
    prebuilt = "XL4\nH 0 areas 0 global symbols\n"
    files |= {"build.sh": script, "lib/driver.lib": "!<arch>\n", "lib/song.o": prebuilt}
    cart = imported(tmp_path, files).cart
    assert cart["sources"][:3] == ["src/*.c", "lib/song.o", "lib/driver.lib"]
    assert {"path": "src/one.c", "flags": ["-Ia", "-DONE", "-Wf-bo2"]} in cart["sources"]
    assert cart["exclude"] == ["src/old.c"]
    assert (value_of(tmp_path, "one"), value_of(tmp_path, "two")) == (1, 2)


def test_a_file_that_is_missing_is_named(tmp_path):
    warned = one_call(tmp_path, "gone.c stray").warned
    assert "gone.c: missing" in warned and "stray: not a source" in warned


def test_each_source_keeps_its_order_of_folders_where_that_matters(tmp_path):
    script = "lcc -Ic -Ia -Ib -c one.c\nlcc -Ic -Ib -Ia -c two.c\nlcc -Wm-yc -o a.gb one.o two.o"
    files = {f"{name}.c": '#include "n.h"\n' + constant(name, "N") for name in ("one", "two")}
    files |= {"a/n.h": f"#define N 1\n{MAIN}", "b/n.h": "#define N 2\n", "c/other.h": ""}
    assert imported(tmp_path, files | {"build.sh": script}).cart["include"] == ["c"]
    assert (value_of(tmp_path, "one"), value_of(tmp_path, "two")) == (1, 2)
