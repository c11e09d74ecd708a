"""The power fails at each byte that the shipped ROM writes to battery RAM."""

from itertools import groupby

import pytest

from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status
from tests.gb.ui.actions import power_cycle, win

SETUP = Setup(10, 10, 10, seed=12)


def after_each_cut(cart, button):
    """What the game starts with, for a cut at each write of one press. Repeats are left out."""
    console = cart.console
    start, before = console.save_state(), console.sram_writes
    cart.press(button)
    writes, outcomes = console.sram_writes - before, []
    for cut in range(writes + 1):
        console.load_state(start)
        console.fail_power_after(cut)
        cart.press(button)
        power_cycle(cart)
        outcomes.append((cart.state(), bytes(cart.profile.tables)))
    assert writes > 20
    return [outcome for outcome, _ in groupby(outcomes)]


@pytest.fixture(params=["dmg", "cgb"])
def playing(request, switch_on):
    """A game in progress, after another that has left a record in each slot."""
    cart = switch_on(request.param, noise=1)
    win(cart)
    game = RomGame(SETUP, cart)
    game.open((5, 5))
    return cart, game


def test_a_move_is_kept_whole_or_not_at_all(playing):
    cart, _ = playing
    old, tables = cart.state(), bytes(cart.profile.tables)
    mine = min(old.mines)
    cart.move_to(mine)
    first, second = after_each_cut(cart, "b")
    assert first == (old, tables)
    assert (second[0].flags, second[0].opened, second[1]) == ({mine}, old.opened, tables)


def test_a_win_is_counted_or_the_game_goes_on(playing):
    cart, game = playing
    while len(left := set(SETUP.cells()) - (old := cart.state()).mines - old.opened) > 1:
        game.open(max(left, key=lambda cell: not old.cells[cell[0] * old.width + cell[1]]))
    cart.move_to(left.pop())
    tables = bytes(cart.profile.tables)
    first, second = after_each_cut(cart, "a")
    assert first == (old, tables)
    assert second[0].status == Status.READY
    assert (cart.profile.tables[0].won, len(cart.profile.tables[0].times())) == (2, 2)
