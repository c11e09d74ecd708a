"""The fixtures, as a game's own tests use them."""

import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from cartsmith.emulator.libretro.gambatte import CORE_VARIABLE
from cartsmith.errors import CartsmithError
from cartsmith.testing import boot

SAY_HELLO = r'__asm__("ld d, d\n .db 0x18, 9, 0x64, 0x64, 0, 0, 104, 101, 108, 108, 111");'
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


@pytest.mark.usefixtures("on_each_toolchain")
def test_a_crash_fails_the_test_at_its_line_and_shows_the_messages(game):
    crash = f"void (*volatile none)(void); void crash(void) {{ {SAY_HELLO} none(); }}"
    main = MAIN.replace("void main", f"{crash}\nvoid main").replace("(21);", "(21); crash();")
    (game / "game/src/main.c").write_text(main)
    output, line = run_pytest(game, "-k", "test_console"), main.split("\n").index(crash) + 1
    assert "1 failed" in output, output
    assert f"main.c:{line}: crash calls through a null pointer [null]" in output
    assert re.search("messages of the game on the cgb -+\nhello\n", output)


def test_a_project_allows_a_check_once_for_all_of_its_tests(game):
    echo = MAIN.replace("score = ", "*(volatile char *)0xF000 = 0; score = ")
    (game / "game/src/main.c").write_text(echo)
    assert "[echo]" in run_pytest(game, "-k", "test_console")
    (game / "game/cart.yaml").write_text(CART + "silence: [far-read, echo]\n")
    assert "1 passed" in run_pytest(game, "-k", "test_console")


def test_pyboy_without_its_extra_names_the_extra(cartridge, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyboy", None)
    with pytest.raises(CartsmithError, match=r"cartsmith\[pyboy\]"):
        boot(cartridge.roms["dual"], emulator="pyboy")


def test_a_console_starts_without_the_heavy_libraries(cartridge):
    code = "import sys; from cartsmith.testing import boot; boot(sys.argv[1]).tick()"
    command = [sys.executable, "-c", f"{code}; print(*sys.modules)", cartridge.roms["dual"]]
    loaded = subprocess.check_output(command, text=True, env=os.environ | {"PATH": ""}).split()
    assert not {"numpy", "PIL", "pyboy", "yaml", "cartsmith.toolchain.compile.compiler"} & set(
        loaded
    )


def test_loading_the_plugin_imports_nothing_heavy():
    code = "import sys, cartsmith.testing.plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "PIL", "pyboy", "wasmtime", "jinja2", "cartsmith.project"} & set(loaded)
