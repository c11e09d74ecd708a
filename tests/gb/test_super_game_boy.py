"""The cartridge on a Super Game Boy."""

import numpy as np
import pytest

from minesweeper.cartridge.controls import Display
from minesweeper.engine import Status
from tests.gb.pixels import art
from tests.gb.ui.actions import begin_play
from tests.rom_games import play_on_all_engines

SCREEN = np.s_[40:184, 48:208]


@pytest.fixture
def sgb(switch_on):
    return switch_on(emulator="sgb")


def test_it_gets_its_border_and_colours_and_keeps_them_through_a_reset(sgb):
    for _ in range(2):
        sgb.console.tick(10)
        shown, border = np.array(sgb.console.television()) >> 3, art("border.png", "cgb")
        colours = {tuple(pixel) for pixel in shown[SCREEN].reshape(-1, 3)}
        assert len(colours) == 4
        assert all(len(set(colour)) > 1 for colour in colours), "a grey"
        shown[SCREEN] = border[SCREEN]
        assert (shown == border).all()
        sgb.console.press("a", "b", "select", "start", gap=30)
        assert sgb.display == Display.TITLE
        sgb.pass_title()


def test_a_game_is_played_by_the_same_rules(sgb):
    assert play_on_all_engines(sgb, (10, 10, 10), False, 1) in (Status.WON, Status.LOST)


@pytest.mark.parametrize(
    ("emulator", "is_second_model", "rate"),
    [("sgb", False, 61.168), ("sgb", True, 59.7275), ("gambatte", False, 59.7275)],
)
def test_the_clock_keeps_true_time(switch_on, emulator, is_second_model, rate):
    cart = switch_on(emulator=emulator)
    if is_second_model:  # It differs only in what the boot ROM leaves in A.
        cart.console.write_int("__cpu", 0xFF)
        cart.console.press("a", "b", "select", "start", gap=30)
        cart.pass_title()
    begin_play(cart)
    before = cart.clock
    cart.console.tick(1200, render=False)
    after = cart.clock
    seconds = after.seconds - before.seconds + (after.parts - before.parts) / 23891
    assert seconds == pytest.approx(1200 / rate, abs=0.002)
