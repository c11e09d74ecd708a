"""The fixtures, as a game's own tests use them."""

import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from cartsmith.emulator.libretro.gambatte import CORE_VARIABLE

CART = "name: game\ntargets: [cgb]\nsources: [src]\nhost:\n  sources: [src/rules.c]\n"
RULES = """
#ifndef FACTOR
#define FACTOR 2
#endif
unsigned char scaled(unsigned char n) { return n * FACTOR; }
"""
MAIN = """
#include <gb/gb.h>
unsigned char scaled(unsigned char n);
unsigned char score;
void main(void) {
    waitpad(J_A);
    score = scaled(21);
}
"""
TESTS = """
import cartsmith.emulator.libretro.gambatte

def test_console(console):
    console.tick(10)
    console.press("a")
    assert console.read_int("score") == 42

def test_cartridge(cartridge):
    assert cartridge.roms["cgb"].name == "game.gbc"

def test_host_library(host_library):
    assert host_library.scaled(4) == 8

def test_shared_library(shared_library):
    assert shared_library("src/rules.c", defines={"FACTOR": 3}).scaled(4) == 12

def test_without_gambatte(boot, monkeypatch):
    monkeypatch.setattr(cartsmith.emulator.libretro.gambatte, "_CORE_FILES", [])
    boot("cgb", emulator="gambatte")

def test_failing(boot):
    boot("cgb").tick(3)
    assert False
"""


@pytest.fixture
def game(tmp_path):
    files = {"game/cart.yaml": CART, "game/src/rules.c": RULES, "game/src/main.c": MAIN}
    files |= {"test_game.py": TESTS, "pytest.ini": "[pytest]\ncartsmith_project = game\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-rA", f"--basetemp={folder / 'tmp'}", *arguments]
    environment = os.environ | {CORE_VARIABLE: "", "PYTEST_ADDOPTS": ""}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True
    ).stdout


def test_a_game_gets_its_fixtures_with_no_set_up(game):
    output = run_pytest(game)
    assert "1 failed, 4 passed, 2 skipped" in output, output
    assert "no target of cart.yaml runs on a dmg" in output
    assert "Gambatte's libretro core is not installed (apt install libretro-gambatte" in output
    with Image.open(re.search(r"screen at frame 3 -+\n(.*)", output)[1]) as screen:
        assert screen.size == (160, 144)


def test_a_compile_error_fails_with_its_file_and_line_and_no_traceback(game):
    (game / "game/src/main.c").write_text("void main(void) {\n    missing = 1;\n}\n")
    output = run_pytest(game, "-k", "test_cartridge")
    assert "main.c:2: " in output and "1 error" in output
    assert "plugin.py" not in output and "CartsmithError" not in output


def test_loading_the_plugin_imports_nothing_heavy():
    code = "import sys, cartsmith.testing.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "PIL", "pyboy", "jinja2", "cartsmith.project"} & set(loaded)
