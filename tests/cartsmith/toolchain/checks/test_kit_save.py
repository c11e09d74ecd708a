"""What the link says to a game that uses <cartsmith/save.h>."""

import pytest

from cartsmith.project import build
from tests.cartsmith.project.tiny import command, error_of
from tests.files import write

BATTERY = "mapper: MBC5\nram: 8\nbattery: true"
MAIN = """\
#include <cartsmith/save.h>
uint8_t state[{size}];
void main(void) {{ cs_save_store(&state, sizeof state); }}
"""


def game(root, cartridge=BATTERY, size=4, own=""):
    sources = "[main.c, {path: own.c, flags: [-Wf-ba0]}]" if own else "[main.c]"
    cart = f"name: game\nsources: {sources}\n{cartridge}\n"
    write(root, {"cart.yaml": cart, "main.c": MAIN.format(size=size), "own.c": own})
    return root


def warnings_of(root):
    result = command("cartsmith", "build", cwd=root)
    assert result.returncode == 0, result.stderr
    return result.stderr


@pytest.mark.parametrize("cartridge", ["", "mapper: MBC2\nbattery: true"])
def test_a_cartridge_without_the_ram_is_refused(tmp_path, cartridge):
    said = error_of(game(tmp_path, cartridge))
    assert "<cartsmith/save.h> needs 8 KiB of RAM" in said and "`ram: 8`" in said


def test_one_without_a_battery_gets_a_warning(tmp_path):
    said = warnings_of(game(tmp_path, "mapper: MBC5\nram: 8"))
    assert said.startswith("main.c:3: warning: the cartridge has no battery")


def test_a_state_that_is_too_large_is_refused(tmp_path, on_each_toolchain):
    assert warnings_of(game(tmp_path, size=2040)) == ""
    assert "main.c: cs_save_store is given more than" in error_of(game(tmp_path, size=2041))


def test_the_games_variables_may_fill_the_other_half(tmp_path, on_each_toolchain):
    build(game(tmp_path, own="char map[4096];\n"))
    assert "00:B000 _cs_save_slots" in (tmp_path / "build/game.sym").read_text()
    said = error_of(game(tmp_path, own="char map[4096];\nchar one;\nchar two;\n"))
    assert said.startswith("own.c:2: one ($B000) overlaps $B000 to $BFFF of bank 0")
    assert said.count("[save-overlap]") == 1


def test_a_fixed_address_may_be_meant_for_another_bank(tmp_path):
    own = "char __at(0xAFFF) name[2];\n"
    said = error_of(game(tmp_path, own=own))
    assert said.startswith("own.c:1: name ($AFFF to $B000) overlaps") and "at-overlap" not in said
    said = warnings_of(game(tmp_path, BATTERY.replace("8", "32"), own=own))
    assert said.startswith("own.c:1: warning: name ($AFFF to $B000) may overlap")
