"""How the cursor gets about."""

from itertools import pairwise, product

import pytest

from minesweeper.cartridge.controls import Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup
from minesweeper.model import ModelGame
from tests.gb.ui.actions import pick_level
from tests.no_guess import scattered_position


def test_the_cursor_wraps_at_each_edge_and_stays_in_view(cart):
    pick_level(cart, "NiMare")
    cart.move_to((0, 0))
    for direction, cell in [
        ("left", (0, 31)),
        ("up", (31, 31)),
        ("right", (31, 0)),
        ("down", (0, 0)),
    ]:
        cart.press(direction)
        left, top = cart.camera
        assert cart.cursor == cell
        assert 0 <= cell[1] * 8 - left <= 152
        assert 0 <= cell[0] * 8 - top <= 120


def frames_of_steps(cart, buttons, frames):
    """Holds just those buttons, and returns the frames in which the cursor moves."""
    cart.console.release()
    cart.console.hold(*buttons)
    moved = []
    for _ in range(frames):
        before = cart.cursor
        cart.console.tick(render=False)
        moved += [cart.console.frame] * (cart.cursor != before)
    return moved


def test_a_tap_is_one_step_and_a_hold_repeats(cart):
    pick_level(cart, "NiMare")
    for direction in ("right", "down", "down"):
        assert len(frames_of_steps(cart, [direction], 11) + frames_of_steps(cart, [], 1)) == 1
    steps = frames_of_steps(cart, ["right"], 30)
    assert [b - a for a, b in pairwise(steps)] == [12, 3, 3, 3, 3, 3]


@pytest.mark.parametrize("between", [["right", "down"], []], ids=["overlap", "gap"])
@pytest.mark.parametrize("turn", ["down", "left"])
def test_a_change_of_direction_does_not_stall(switch_on, between, turn):
    cart = switch_on("dmg")
    pick_level(cart, "NiMare")
    steps = frames_of_steps(cart, ["right"], 19)[1:]
    steps += frames_of_steps(cart, between, 2) + frames_of_steps(cart, [turn], 20)
    assert max(b - a for a, b in pairwise(steps)) <= 6
    assert len(steps) >= 9


def test_taps_straight_after_a_run_are_single_steps(cart):
    pick_level(cart, "NiMare")
    frames_of_steps(cart, ["right"], 20)
    for frames in (6, 10, 10):
        assert len(frames_of_steps(cart, [], 2) + frames_of_steps(cart, ["down"], frames)) == 1


@pytest.mark.parametrize(("direction", "axis", "end"), [("right", 0, 104), ("down", 1, 136)])
def test_a_held_direction_scrolls_in_every_frame(cart, direction, axis, end):
    RomGame(Setup(32, 32, 200, seed=3), cart).open((2, 2))
    cart.console.run_until(cart.camera_still)
    cart.console.hold(direction)
    scrolls = [cart.camera[axis]]
    while scrolls[-1] != end:
        cart.console.tick(render=False)
        scrolls.append(cart.camera[axis])
    assert {b - a for a, b in pairwise(scrolls) if a > 0} == {2, 3}


def unsolved_places(model):
    known = model.opened | model.flags
    frontier = {cell for cell, around in model.neighbours.items() if known & set(around)} - known
    return sorted(
        cell
        for cell in frontier
        if all(cell < near for near in frontier & set(model.neighbours[cell]))
    )


@pytest.mark.parametrize("size", [(32, 32, 200), (9, 20, 30)], ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_select_and_a_direction_visit_every_unsolved_place(switch_on, size, seed):
    cart, setup = switch_on("cgb"), Setup(*size, seed)
    game, model = RomGame(setup, cart), ModelGame(setup)
    for (kind, cell), each in product(scattered_position(setup, seed)[:40], (game, model)):
        getattr(each, kind)(cell)
    places = unsolved_places(model)
    assert len(places) > 1
    cart.move_to(places[0])
    cart.console.hold("select")
    for buttons, expected in [
        (("right", "down"), places[1:] + places[:1]),
        (("left", "up"), places[::-1]),
    ]:
        for number, place in enumerate(expected):
            cart.press(buttons[number % 2])
            assert cart.cursor == place
    cart.press("b")  # with Select still down
    model.flag(cart.cursor)
    cart.console.release()
    cart.console.tick(10)
    assert (cart.display, cart.state()) == (Display.BOARD, model.state())


def test_with_nothing_open_the_jump_stays_put(cart):
    cart.press("select", "right")
    assert (cart.display, cart.cursor) == (Display.BOARD, (4, 4))
