"""The core under AddressSanitizer and UBSan, fed random games, save records and board codes."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from minesweeper.limits import CARTRIDGE, HOST
from minesweeper.native.library import sources_root, write_limits_header

CORE = sources_root() / "gb/core"
DRIVER = Path(__file__).with_name("stress.c")
FLAGS = ["-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SCALE = int(os.environ.get("MINESWEEPER_FUZZ_SCALE", "1"))
ROUNDS = {"games": 300, "records": 3000, "codes": 10_000}


def run(*command):
    # The core has no heap, and the leak checker fails in containers that forbid ptrace.
    environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "probe.c").write_text("int main(void) { return 0; }\n")
    for found in filter(None, map(shutil.which, ("cc", "gcc", "clang"))):
        built = run(found, *FLAGS, folder / "probe.c", "-o", folder / "probe")
        if built.returncode == 0 and run(folder / "probe").returncode == 0:
            return found
    pytest.skip("needs a C compiler with AddressSanitizer and UBSan")


def build_driver(compiler, core, limits, folder):
    write_limits_header(folder, limits)
    sources = [DRIVER, *core.glob("*.c")]
    built = run(compiler, *FLAGS, f"-I{core}", f"-I{folder}", *sources, "-o", folder / "stress")
    assert built.returncode == 0, built.stderr
    return folder / "stress"


@pytest.mark.parametrize("limits", [CARTRIDGE, HOST], ids=["cartridge's arrays", "host's arrays"])
def test_no_input_breaks_memory_or_the_rules_of_c(compiler, limits, tmp_path):
    driver = build_driver(compiler, CORE, limits, tmp_path)
    for mode, rounds in ROUNDS.items():
        result = run(driver, mode, str(rounds * SCALE))
        assert (result.returncode, result.stderr) == (0, ""), f"{mode}: {result.stderr}"
        # Games are won and lost; records and codes are accepted and refused.
        assert 0.05 < int(result.stdout) / (rounds * SCALE) < 0.95, mode


def test_a_planted_overflow_is_reported(compiler, tmp_path):
    core = shutil.copytree(CORE, tmp_path / "core")
    header = core / "board.h"
    header.write_text(header.read_text().replace("* MS_STRIDE + 1)", "* MS_STRIDE)"))
    result = run(build_driver(compiler, core, CARTRIDGE, tmp_path), "games", "300")
    assert result.returncode != 0
    assert "global-buffer-overflow" in result.stderr or "runtime error" in result.stderr
