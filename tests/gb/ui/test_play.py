"""The board screen, by buttons alone."""

import re
from dataclasses import replace

import pytest

from cartsmith.emulator.console import BUTTONS
from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status, View
from minesweeper.model import ModelGame
from tests.gb.ui.actions import begin_play, lose, pick_level, press_on, shows, win


@pytest.mark.parametrize("button", BUTTONS)
def test_any_button_leads_from_the_title_to_the_first_level(boot, button):
    cart = Cartridge(boot("dmg"))
    cart.console.tick(90)
    assert cart.display == Display.TITLE
    cart.console.press(button, frames=8, gap=30)
    assert cart.display == Display.BOARD
    assert cart.state().view == bytes([View.COVERED]) * 100
    assert cart.cursor == (4, 4)
    assert shows(cart, "Easy")


def test_a_game_is_won(cart):
    win(cart)
    state = cart.state()
    assert state.status == Status.WON
    assert state.view.count(View.FLAG) == 10
    assert shows(cart, "Cleared!")
    assert shows(cart, "Best time #1")


def test_a_game_is_lost(cart):
    begin_play(cart)
    state = cart.state()
    press_on(cart, min({divmod(i, 10) for i in range(100)} - state.mines - state.opened), "b")
    lose(cart)
    view = cart.state().view
    assert [view.count(look) for look in (View.HIT_MINE, View.MINE, View.WRONG_FLAG)] == [1, 9, 1]
    assert shows(cart, "Boom!")


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_presses_at_other_times_give_other_boards(boot, model):
    boards = set()
    delays = [(60, 20), (61, 20), (60, 21), (61, 19), (62, 20), (316, 20), (60, 276)]
    for title_delay, board_delay in delays:
        cart = Cartridge(boot(model))
        cart.console.tick(title_delay, render=False)
        cart.press("start")
        cart.console.tick(board_delay, render=False)
        cart.press("a")
        boards.add(cart.state().mines)
    assert len(boards) == len(delays)


def test_a_restart_deals_other_mines(cart):
    boards = set()
    for _ in range(5):
        lose(cart)
        boards.add(cart.state().mines)
        cart.press("start")
        assert cart.game.status == Status.READY
    assert len(boards) == 5


@pytest.mark.parametrize("size", [(10, 10), (16, 16), (20, 17), (22, 22), (31, 30), (32, 32)])
def test_the_cursor_is_in_view_in_every_corner(switch_on, size):
    cart = switch_on("dmg")
    cart.begin(Setup(*size, 9))
    width, height = size
    for row, col in [(0, 0), (0, width - 1), (height - 1, width - 1), (height - 1, 0)]:
        cart.move_to((row, col))
        cart.console.run_until(cart.camera_still)
        left, top = cart.camera
        assert 0 <= col * 8 - left <= 152
        assert 0 <= row * 8 - top <= 120
        cart.console.tick(2)
        y, x = cart.console.oam()[:2]
        assert (x - 8 + 4, y - 16 + 4) == (col * 8 - left, row * 8 - top)


def test_the_counter_goes_below_zero(cart):
    for col in range(10):
        for row in (0, 1, 2):
            press_on(cart, (row, col), "b")
    assert shows(cart, "⚑-20 ")


@pytest.mark.parametrize("seconds", [999, 9999, 65534])
def test_the_clock_reads_past_999(switch_on, seconds):
    cart = switch_on("dmg")
    begin_play(cart)
    cart.console.write_int("ms_clock", seconds, 4)
    cart.console.tick(62)
    assert shows(cart, f"◷{seconds + 1}")


def test_the_clock_runs_only_in_play(cart):
    def stands_still():
        before = bytes(cart.clock)
        cart.console.tick(100, render=False)
        return bytes(cart.clock) == before

    cart.press("b")
    cart.press("b")
    assert stands_still()
    begin_play(cart)
    assert not stands_still()
    for menu in ("start", "select"):
        cart.press(menu)
        assert stands_still()
        cart.press("b")
        assert not stands_still()
    lose(cart)
    assert stands_still()


def test_the_pause_hides_the_board(cart):
    screens = []
    for _ in range(2):
        begin_play(cart)
        cart.press("start")
        cart.console.tick(2)
        screens.append(cart.console.screen())
        cart.choose("Restart")
    assert screens[0] == screens[1]


def test_the_result_gives_the_time_and_3bv_per_second(cart):
    begin_play(cart)
    cart.console.tick(200, render=False)
    win(cart)
    text = "\n".join(cart.text())
    time = float(re.search(r"Time +([\d.]+) s", text)[1])
    presses, rate = re.search(r"3BV (\d+) +([\d.]+)/s", text).groups()
    assert time == pytest.approx(cart.clock.seconds + cart.clock.parts / 23891, abs=0.011)
    assert float(rate) == pytest.approx(int(presses) / time, abs=0.01)


def test_a_loss_is_rated_by_the_presses_that_were_made(cart):
    game = RomGame(Setup(10, 10, 10, seed=2), cart)
    game.open((4, 4))
    lose(cart)
    assert shows(cart, "3BV 1/")


def test_a_win_by_flags_is_rated_by_what_was_opened(cart):
    setup = Setup(10, 10, 10, seed=2)
    game, model = RomGame(setup, cart), ModelGame(setup)
    for each in (game, model):
        each.open((4, 4))
    cart.console.tick(100, render=False)
    for mine in model.mines:
        game.flag(mine)
    text = "\n".join(cart.text())
    done, total, rate = re.search(r"3BV (\d+)/(\d+) +([\d.]+)/s", text).groups()
    assert "Cleared!" in text
    assert (int(done), int(total)) == (1, model.three_bv())
    assert float(rate) == pytest.approx(1 / float(re.search(r"Time +([\d.]+)", text)[1]), abs=0.01)


@pytest.mark.parametrize("no_guess", [False, True])
def test_a_lost_board_is_tried_again_with_one_press(cart, no_guess):
    RomGame(Setup(16, 16, 40, seed=3, no_guess=no_guess), cart).open((2, 3))
    opening = cart.state()
    lose(cart)
    assert shows(cart, "A: retry")
    tables = bytes(cart.profile.tables)
    cart.console.tick(30, render=False)
    cart.press("a")
    assert (cart.state(), cart.cursor) == (replace(opening, ranked=False), (2, 3))
    assert shows(cart, "Unranked: retry")
    win(cart)
    assert shows(cart, "Unranked: retry")
    assert bytes(cart.profile.tables) == tables


def test_the_first_board_names_the_buttons_until_the_first_move(cart):
    cart.press("start")
    assert all(shows(cart, words) for words in ("A open", "B flag", "START new", "SEL menu"))
    camera = cart.camera
    cart.set_seed(2)
    cart.press("a")
    assert (cart.game.status, len(cart.text()), cart.camera) == (Status.PLAYING, 2, camera)


def test_the_pause_shows_the_level(cart):
    pick_level(cart, "Expert")
    begin_play(cart)
    cart.press("start")
    assert [line.split() for line in cart.text()[2:4]] == [["Expert", "22x22"], ["Classic", "✱99"]]


def test_the_final_board_scrolls_from_corner_to_corner(cart):
    pick_level(cart, "NiMare")
    lose(cart)
    cart.console.press("left", "up", frames=120)
    assert cart.camera == (-8, -8)
    cart.console.press("right", "down", frames=120)
    assert cart.camera == (264 - 160, 264 - 96)
    cart.press("b")
    assert len(cart.text()) == 2
    assert cart.camera == (264 - 160, 264 - 128)
    assert cart.game.status == Status.LOST
