"""Emulated frames are exact, so these limits hold on any machine."""

from statistics import median

import pytest

from bench.frames import LEVELS, farthest_journeys, first_opens, small_moves, worst_floods
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status

EMULATORS = ["pyboy", "gambatte"]


@pytest.fixture(params=EMULATORS)
def dmg(request, switch_on):
    return switch_on("dmg", emulator=request.param)


def test_the_first_open_on_nimare(dmg):
    assert 0 < median(first_opens(dmg, LEVELS["NiMare"])) <= 5


@pytest.mark.parametrize(("level", "frames"), [("Easy", 2), ("Inter", 3), ("Expert", 5)])
def test_the_slowest_first_open_on_a_smaller_level(switch_on, level, frames):
    assert 0 < max(first_opens(switch_on("dmg"), LEVELS[level])) <= frames


def test_the_worst_flood(dmg):
    assert 0 < max(worst_floods(dmg)) <= 12


def test_a_step_a_flag_and_a_single_open(dmg):
    frames = small_moves(dmg)
    for move in ("step", "flag", "open"):
        assert set(frames[move]) <= {1, 2}, move


def test_any_cell_of_nimare_is_reached_within_a_second(dmg):
    assert 0 < max(farthest_journeys(dmg)) <= 60


def flooding(cart):
    """Presses A on a board whose flood takes several frames and does not end the game."""
    cart.begin(Setup(32, 32, 30))
    cart.set_seed(4)
    cart.console.hold("a")


def test_no_press_is_dropped_during_a_flood(switch_on):
    cart = switch_on("dmg")
    flooding(cart)
    presses = ["right", "down"] * 4
    busy_frames = 0
    for button in presses:
        cart.console.tick()
        busy_frames += not cart.idle()
        cart.console.release()
        cart.console.hold(button)
    cart.console.tick()
    cart.console.release()
    cart.settle()
    assert busy_frames >= 4
    assert (cart.game.status, cart.cursor) == (Status.PLAYING, (19, 19))


def test_the_clock_loses_no_frame_in_a_flood(cart):
    setup = Setup(32, 32, 30, seed=4)
    game = RomGame(setup, cart)
    fence = [(row, 3) for row in range(32)]
    for cell in fence:
        game.flag(cell)
    game.open((0, 0))
    covered = len(setup.cells()) - len(game.state().opened)
    zero = next(i for i, cell in enumerate(game.state().cells) if cell == 0 and i % 32 > 10)

    def parts():
        return cart.clock.seconds * 23891 + cart.clock.parts

    start_frame, start_parts = cart.console.frame, parts()
    game.open(divmod(zero, 32))
    assert covered - (len(setup.cells()) - len(game.state().opened)) > 500
    assert parts() - start_parts == (cart.console.frame - start_frame) * 400
