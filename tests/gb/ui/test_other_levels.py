"""The cartridge built from another levels.yaml."""

import json
import shutil

import pytest

from cartsmith.project import build
from minesweeper.engine import Status, WinRule
from tests.gb.ui.actions import pick_level, shows, win

ODD_NAMES = ['"q" \\ %s', "*/ ??/", "{{ x }} <b>", "Twelve chars"]


@pytest.fixture(scope="module")
def edited_rom(pytestconfig, tmp_path_factory):
    """Sixteen levels. Easy is now another size, and its old size has another name."""
    root = tmp_path_factory.mktemp("edited")
    for folder in ("gb", "assets"):
        shutil.copytree(pytestconfig.rootpath / folder, root / folder)
    sizes = {"Easy": (9, 9, 10), "Was easy": (10, 10, 10), "Twin": (10, 10, 10)}
    sizes |= {name: (5 + n, 6, 3) for n, name in enumerate(ODD_NAMES)}
    sizes |= {f"Level {n}": (n + 16, 8, 9) for n in range(8, 17)}
    lines = [
        f"  - {{name: {json.dumps(name)}, width: {width}, height: {height}, mines: {mines}}}"
        for name, (width, height, mines) in sizes.items()
    ]
    (root / "levels.yaml").write_text("\n".join(["win: open", "no_guess: true", "levels:", *lines]))
    return build(root).roms["dual"]


def test_another_levels_yaml(switch_on, edited_rom):
    """One test, since each test process would build the cartridge again."""
    before = switch_on("dmg")
    win(before)
    cart = switch_on("dmg", rom=edited_rom)
    assert shows(cart, "Easy no guess")
    assert (cart.state().width, cart.game.win_rule) == (9, WinRule.OPEN)

    for name in [*ODD_NAMES, "Twin", "Level 16"]:
        pick_level(cart, name)
        assert shows(cart, name)
        cart.press("a")
        assert cart.game.status in (Status.PLAYING, Status.WON)
    assert cart.state().width == 32

    cart = switch_on("dmg", rom=edited_rom, sram=before.console.sram())
    cart.press("select")
    cart.choose("No guess")
    cart.point_at("Easy")
    assert shows(cart, "★--.--")
    cart.point_at("Was easy")
    assert shows(cart, f"★{before.profile.tables[0].times()[0] / 100:.2f}")
