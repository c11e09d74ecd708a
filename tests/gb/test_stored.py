"""What players keep must open in every later version. Never change the files in stored/."""

import json
from pathlib import Path

import pytest

from minesweeper.code import read_code
from minesweeper.engine import Status
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame
from tests.battery import table_for
from tests.gb.ui.actions import shows, win

STORED = Path(__file__).with_name("stored")
BOARDS = [block.split() for block in (STORED / "codes-v0.txt").read_text().split("\n\n")]


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_a_version_1_save_opens_whole(switch_on, model):
    expected = json.loads((STORED / "battery-v1.json").read_text())
    cart = switch_on(model, sram=(STORED / "battery-v1.sav").read_bytes())
    state, profile = cart.state(), cart.profile
    assert list(state.rows()) == expected["view"]
    assert [f"{row},{col}" for row, col in sorted(state.mines)] == expected["mines"].split()
    assert cart.clock.seconds == expected["seconds"] + 1  # rounded up, as in any resumed game
    assert list(cart.cursor) == expected["cursor"]
    assert (cart.game.no_guess, profile.muted, profile.high_contrast) == (1, 1, 1)
    assert (profile.custom.width, profile.custom.height, profile.custom.mines) == (12, 9, 10)
    for stored in expected["tables"]:
        table = table_for(profile, tuple(stored["size"]), stored["no_guess"])
        assert [table.played, table.won, table.streak, table.best_streak] == stored["counts"]
        assert table.times() == stored["times"]

    for cell in state.flags - state.mines:
        cart.move_to(cell)
        cart.press("b")
    win(cart)
    assert cart.game.status == Status.WON
    assert shows(cart, "Best time #1")


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board[0])
def test_a_version_0_code_gives_its_board(switch_on, board):
    code, *rows = board
    mines = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "*"}
    setup, first = read_code(code)
    for game in (ModelGame(setup), CoreGame(setup)):
        game.open(first)
        assert game.state().mines == mines
    cart = switch_on("dmg")
    cart.enter_code(code)
    assert cart.state().mines == mines
