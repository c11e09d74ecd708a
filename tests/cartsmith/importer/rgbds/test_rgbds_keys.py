"""What `import` writes and says for an RGBDS build. None of this needs RGBDS."""

import os
import shutil
from pathlib import Path

import pytest

from tests.cartsmith.importer.projects import attempt, imported, needs_make, needs_sh
from tests.cartsmith.importer.rgbds.assembly_games import FIX, LINK, game
from tests.files import stand_in

GAME = {"main.asm": game()}


def keys_of(root, script):
    cart = imported(root, GAME | {"build.sh": script}).cart
    return {key: cart[key] for key in cart.keys() - {"name", "toolchain", "sources"}}


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ("-v -p 0xFF", {}),
        ("-vp0 -m 0 -n 0", {"pad": 0}),
        ("-m MBC5+RAM+BATTERY -r 3", {"mapper": "MBC5", "ram": 32, "battery": True}),
        ("-m 0 -r 2", {"cartridge_type": 0, "ram": 8}),
        ("-m 3 -r 1", {"cartridge_type": 3, "finish": [["rgbfix", "-r", 1, "-v", "{rom}"]]}),
        ("-t 'QUEST          ' --game-id ABCD", {"title": "QUEST      ", "game_id": "ABCD"}),
        ("-s -l 0x33 -k HB -c", {"sgb": True, "licensee": "HB", "targets": ["dual"]}),
    ],
)
def test_rgbfixs_options_become_keys(tmp_path, options, keys):
    assert keys_of(tmp_path, f"{LINK}rgbfix {options} quest.gb") == keys


@pytest.mark.skipif(os.name == "nt", reason="a stand-in cannot be rgbasm.exe")
@pytest.mark.parametrize(
    ("release", "pad", "keys"),
    [
        ("0.5.0", "0xFF", {"title": "QUEST"}),
        ("0.4.2", "0", {"title": "QUEST", "targets": ["dmg"]}),
        ("0.4.2", "0xFF", {"finish": [["rgbfix", "-t", "QUEST", "-v", "{rom}"]]}),
    ],
)
def test_an_old_rgbfix_writes_zeros_after_the_title(tmp_path, monkeypatch, release, pad, keys):
    rgbasm = stand_in(tmp_path / "rgbds/rgbasm", f"print('rgbasm v{release}')")
    monkeypatch.setenv("RGBDS", str(rgbasm.parent))
    script = LINK.replace("rgbasm", f"rgbasm -p {pad}") + "rgbfix -t QUEST quest.gb"
    assert keys_of(tmp_path / "quest", script) == keys | {"flags": [f"-p{pad}"]}


def test_flags_go_to_their_own_program(tmp_path):
    script = """
        rgbasm -Weverything -i inc/ -DLIVES=3 -M main.d -o main.o main.asm
        rgblink -d -m quest.map -n quest.sym -o quest.gb main.o
    """
    cart = imported(tmp_path, GAME | {"build.sh": script, "inc/a.inc": ""}).cart
    assert (cart["toolchain"], cart["include"], cart["defines"]) == ("rgbds", ["inc"], {"LIVES": 3})
    assert cart["flags"] == ["-Weverything", "-Wl-d"]


def test_a_shell_script_comes_before_the_batch_file_of_its_name(tmp_path):
    result = imported(tmp_path, GAME | {"build.bat": LINK, "build.sh": LINK})
    assert "from build.sh" in result.said


def test_dirname_and_basename_take_two_dashes(tmp_path):
    script = 'rgbasm -o a.o "$(dirname -- src/x)/$(basename -- x/a.asm)"\nrgblink -o quest.gb a.o'
    result = imported(tmp_path, {"src/a.asm": game(), "build.sh": script})
    assert result.cart["sources"] == ["src/a.asm"]


def test_a_missing_source_is_named(tmp_path):
    script = "rgbasm -o lost.o lost.asm\n" + LINK.replace("quest.gb", "quest.gb lost.o") + FIX
    assert "lost.asm: missing" in imported(tmp_path, GAME | {"build.sh": script}).warned


def test_a_script_for_several_games_must_be_told_which(tmp_path):
    files = {"make.bat": "rgbasm -o a.o %1.asm\nrgblink -o %1.gb a.o", "README.md": LINK}
    files |= {"one/main.asm": game(), "two/main.asm": game()}
    status, _, warned = attempt(tmp_path, files)
    assert status and "`--from make.bat NAME`" in warned and "main.asm, which is not here" in warned
    result = imported(tmp_path, {}, "--from", str(tmp_path / "make.bat"), "two/main")
    assert result.cart["sources"] == ["two/main.asm"]


@pytest.mark.parametrize(("name", "tool"), [("all.do", "redo"), ("CMakeLists.txt", "CMake")])
def test_a_build_of_another_kind_is_named_and_not_guessed(tmp_path, name, tool):
    status, _, warned = attempt(tmp_path, GAME | {name: ""})
    assert status and f"{name}: `import` does not read the builds of {tool}" in warned


@needs_make
@needs_sh
@pytest.mark.skipif(os.name == "nt", reason="Windows may allow no links")
def test_a_makefile_that_asks_rgbasm_says_when_there_is_none(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    (folder / "make").symlink_to(Path(shutil.which("make")))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("RGBDS", raising=False)
    makefile = """\
quest.gb: main.asm
\trgbasm -o main.o $<
\trgblink -o $@ main.o
main.mk:
\trgbasm -M $@ -MG main.asm
-include main.mk
"""
    warned = attempt(tmp_path / "quest", GAME | {"Makefile": makefile})[2]
    assert "it needs rgbasm, which is not installed" in warned
