"""No press that the player did not mean costs a game."""

import random
from dataclasses import replace
from itertools import permutations

import pytest

from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status
from tests.gb.ui.actions import lose, power_cycle, shows, win

RESET = ("a", "b", "select", "start")


def begin(cart):
    """A game in play, with the cursor on a mine."""
    RomGame(Setup(16, 16, 40, seed=3), cart).open((8, 8))
    cart.move_to(min(cart.state().mines))
    cart.press("start")  # saves the cursor
    cart.press("b")
    cart.console.tick(30, render=False)
    return cart


@pytest.fixture
def playing(switch_on):
    return begin(switch_on("dmg"))


@pytest.mark.parametrize("stray", ["start", "select"])
@pytest.mark.parametrize("then", RESET)
def test_a_stray_press_and_the_one_after_it_lose_no_game(playing, stray, then):
    before = playing.state()
    playing.press(stray)
    playing.press(then)
    assert playing.state() == before


def test_a_game_resumes_into_the_pause_with_the_clock_stopped(playing):
    playing.console.power_cycle()
    playing.settle()
    playing.console.press("start", frames=200)
    clock = bytes(playing.clock)
    playing.console.tick(200)
    assert shows(playing, "Paused")
    assert (playing.game.status, bytes(playing.clock)) == (Status.PLAYING, clock)


def mash_through_the_boot(cart, buttons, longest, seed=0):
    before, chance = (cart.state(), cart.cursor), random.Random(longest + seed)
    cart.console.power_cycle()
    for _ in range(80):
        frames, gap = chance.randint(1, longest), chance.randint(1, longest)
        together = chance.choice(buttons).split()
        cart.console.press(*together, frames=frames, gap=gap, render=False)
    assert cart.display != Display.TITLE
    assert (cart.state(), cart.cursor) == before


@pytest.mark.parametrize("buttons", [["a"], ["b"], ["start"], ["select"], RESET], ids="+".join)
@pytest.mark.parametrize("longest", [3, 10, 40])
def test_mashing_through_the_boot_changes_nothing(playing, buttons, longest):
    mash_through_the_boot(playing, buttons, longest)


def test_nor_does_it_with_the_other_thumb_on_the_d_pad(playing):
    both = [f"{button} {way}" for button in RESET for way in ("up", "down", "left", "right")]
    for seed in range(5):
        mash_through_the_boot(playing, both, 8, seed)


def test_a_quick_thumb_on_the_d_pad_alone_is_no_mashing(playing):
    playing.console.power_cycle()
    playing.settle()
    playing.press("start")
    playing.point_at("How to play")  # by taps that never rest
    playing.press("a")
    assert shows(playing, "1/8")


def test_nor_in_a_game_whose_pause_opens_on_the_hint(playing):
    assert playing.ask_for_hint()
    playing.move_to(max(playing.state().mines))
    playing.press("start")
    mash_through_the_boot(playing, ["a", "start"], 10)


@pytest.mark.parametrize("button", ["a", "b"])
@pytest.mark.parametrize("sign_of_life", ["a step", "a wait"])
def test_after_a_step_or_a_wait_a_and_b_work_again(playing, button, sign_of_life):
    playing.console.power_cycle()
    playing.settle()
    for _ in range(3):
        playing.press(button)
    assert shows(playing, f"Move, then {button.upper()}")
    if sign_of_life == "a step":
        playing.console.tick(20)  # to read that
        playing.press("left")
        playing.press("right")
    else:
        playing.console.tick(120)
    playing.press(button)
    assert playing.game.status == Status.LOST if button == "a" else playing.game.flags == 1


def test_a_hint_from_the_first_pause_can_be_followed_at_once(playing):
    mines = 0
    for _ in range(8):
        playing.console.power_cycle()
        playing.settle()
        playing.press("start")
        playing.console.tick(20)
        playing.choose("Hint")
        before, is_mine = playing.state(), shows(playing, "Mine: flag it")
        playing.press("b" if is_mine else "a")
        assert playing.state() != before
        mines += is_mine
    assert 0 < mines < 8


@pytest.mark.parametrize("menu", ["start", "select"])
def test_a_double_tap_of_b_out_of_a_menu_sets_no_flag(playing, menu):
    playing.press(menu)
    for _ in range(2):
        playing.console.press("b", frames=4, gap=6)
    assert (playing.display, playing.game.flags) == (Display.BOARD, 0)
    playing.console.tick(24)
    playing.press("b")
    assert playing.game.flags == 1


def test_b_tapped_twice_at_the_title_leaves_a_to_open_the_first_cell(boot):
    cart = Cartridge(boot("dmg"))
    cart.console.tick(90)
    for button in ("b", "b", "b", "a"):
        cart.console.press(button, frames=4, gap=10)
    assert (cart.game.status, cart.game.flags) == (Status.PLAYING, 0)


@pytest.mark.parametrize(
    ("menu", "item"), [("start", "Resume"), ("select", "Resume"), ("start", "Hint")]
)
def test_a_double_tap_in_a_menu_opens_no_mine(playing, menu, item):
    hinted_mines = 0
    for _ in range(8):
        playing.press(menu)
        playing.point_at(item)
        for _ in range(2):
            playing.console.press("a", frames=4, gap=6)
        playing.settle()
        assert playing.game.status == Status.PLAYING
        if shows(playing, "Mine: flag it"):
            hinted_mines += 1
            playing.press("b")
    assert hinted_mines or item != "Hint"


@pytest.mark.parametrize("button", ["start", "select"])
def test_a_direction_held_into_a_menu_does_not_move_its_pointer(playing, button):
    playing.console.hold("down")
    playing.console.tick(14)
    playing.console.press(button, frames=5, gap=30)
    if button == "select":  # That was a jump, with the direction early.
        assert playing.display == Display.BOARD
    else:
        assert shows(playing, "▶Resume")


def reset(cart, order=RESET, frames_between=0):
    for button in order:
        cart.console.hold(button)
        if frames_between:
            cart.console.tick(frames_between)
    cart.console.tick(40)
    assert cart.display == Display.TITLE
    cart.console.release()
    cart.console.tick(20)
    assert cart.display == Display.TITLE
    cart.pass_title()


@pytest.mark.parametrize("screen", [[], ["start"], ["select"], ["select", "up", "a"]], ids=str)
def test_four_buttons_reset_from_any_screen(cart, screen):
    before = begin(cart).state()
    for button in screen:
        cart.press(button)
    reset(cart)
    assert cart.state() == before


@pytest.mark.parametrize("frames_between", [1, 4, 12])
def test_they_play_no_move_in_whatever_order_they_go_down(playing, frames_between):
    before, start = playing.state(), playing.console.save_state()
    for order in permutations(RESET):
        playing.console.load_state(start)
        reset(playing, order, frames_between)
        # A first would have hit the mine, and the player has seen that it did not open.
        assert playing.state() == replace(before, ranked=order[0] != "a"), order


@pytest.mark.parametrize("item", ["Easy", "Resume"])
@pytest.mark.parametrize("first", RESET)
def test_a_reset_that_begins_by_choosing_an_item_gives_nothing_up(playing, item, first):
    before = playing.state()
    playing.press("select")
    playing.point_at(item)
    reset(playing, sorted(RESET, key=first.__ne__), 3)
    assert playing.state() == before


def test_b_and_then_a_do_not_open_the_mine_under_a_flag(playing):
    playing.press("b")
    before = playing.state()
    reset(playing, ("b", "a", "select", "start"), 3)
    assert playing.state() == before


def test_a_reset_does_not_drop_a_first_opening(switch_on):
    cart = switch_on("dmg")
    cart.begin(Setup(16, 16, 40))
    reset(cart, RESET, 10)
    assert cart.game.status == Status.PLAYING


def test_a_safe_open_that_begins_a_reset_is_taken_back_at_no_cost(playing):
    before = playing.state()
    covered = {divmod(index, 16) for index in range(256)} - before.opened
    playing.move_to(min(covered - before.mines))
    reset(playing, RESET, 4)
    assert playing.state() == before


@pytest.mark.parametrize("way_out", ["reset", "power"])
def test_dodging_a_mine_that_way_ends_the_streak_and_sets_no_time(playing, way_out):
    win(playing)
    begin(playing)
    if way_out == "reset":
        reset(playing, RESET, 4)
    else:
        playing.console.press("a", frames=8, gap=0)
        power_cycle(playing)
    assert shows(playing, "Unranked: reset")
    win(playing)
    table = playing.profile.tables[0]
    assert (table.streak, len(table.times())) == (0, 1)


def test_a_held_alone_hits_the_mine_within_a_third_of_a_second(playing):
    playing.console.hold("a")
    assert playing.console.run_until(lambda: playing.game.status == Status.LOST) <= 20
    assert not playing.game.unranked


@pytest.mark.parametrize("from_the_pause", [False, True])
def test_start_held_restarts_and_shows_how_far_it_is(playing, from_the_pause):
    if from_the_pause:
        playing.press("start")
    playing.console.hold("start")
    bars = set()
    for _ in range(60):
        playing.console.tick()
        if playing.display == Display.MENU and shows(playing, "Restarting"):
            bars.add(playing.text()[-1].count("─"))
    assert bars >= set(range(1, 19))
    assert playing.game.status == Status.READY
    playing.console.tick(100)
    assert (playing.display, playing.profile.tables[0].played) == (Display.BOARD, 1)


def test_start_let_go_early_only_pauses(playing):
    before = playing.state()
    playing.console.press("start", frames=40, gap=60)
    assert playing.state() == before
    assert shows(playing, "Tap START")


def test_tapping_on_after_a_loss_does_not_sweep_the_result_away(playing):
    lose(playing)
    for _ in range(20):
        playing.console.press("a", frames=4, gap=8)
    assert shows(playing, "Boom!")
