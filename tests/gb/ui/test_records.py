"""Best times and streaks, and what the player is told when a game is unranked."""

import re

import pytest

from minesweeper.cartridge.rom import RomGame
from minesweeper.code import write_code
from minesweeper.engine import Setup, Status
from minesweeper.model import ModelGame
from tests.gb.ui.actions import begin_play, lose, pick_level, power_cycle, press_on, shows, win
from tests.no_guess import dealt

EASY = Setup(10, 10, 10, seed=12)


def lines(cart):
    return [" ".join(line.split()) for line in cart.text()]


def test_the_times_screen_shows_times_and_counts(cart):
    win(cart)
    time = re.search(r"Time +([\d.]+)", "\n".join(cart.text()))[1]
    cart.press("start")
    lose(cart)
    pick_level(cart, "Best times")
    expected = {f"1★ {time}", "2. --.--", "Played 2", "Won 1", "Streak 0", "Best streak 1"}
    assert expected < set(lines(cart))
    cart.press("a")
    assert shows(cart, "No guess")
    assert not shows(cart, time)


def test_every_custom_size_that_was_played_has_a_page(switch_on):
    cart = switch_on("dmg")
    setups = [Setup(8 + n % 3, 9, 5 + n // 3, no_guess=n % 4 == 0) for n in range(40)]
    for setup in setups:
        cart.begin(setup)
        lose(cart)
    pick_level(cart, "Easy")
    pick_level(cart, "Best times")
    pages = []
    for _ in range(44):
        cart.press("right")
        pages.append(lines(cart)[2:4] + lines(cart)[11:12])
    assert [page[:2] for page in pages[3:43]] == [
        [f"Custom {s.width}x9", f"{'No guess' if s.no_guess else 'Classic'} ✱{s.mines}"]
        for s in setups
    ]
    assert "Played 0" not in [page[2] for page in pages[3:43]]
    assert pages[43][0] == "Easy 10x10"


def test_records_are_erased_only_after_the_question(cart):
    win(cart)
    cart.press("start")
    begin_play(cart)
    game = cart.state()
    pick_level(cart, "Best times")
    cart.press("start")
    assert shows(cart, "Erase all records?")
    cart.console.press("a", frames=80)
    cart.press("b")
    assert "Won 1" in lines(cart)
    cart.press("start")
    cart.console.press("a", frames=130)
    assert "Won 0" in lines(cart)
    power_cycle(cart)
    assert (cart.profile.table_count, cart.state()) == (0, game)


def take_a_hint(cart):
    assert cart.ask_for_hint()


def try_the_last_flag(cart):
    state = cart.state()
    wrong = min(set(EASY.cells()) - state.mines - state.opened)
    for cell in [*sorted(state.mines)[1:], wrong]:
        assert not shows(cart, "Unranked")
        press_on(cart, cell, "b")


@pytest.mark.parametrize(
    ("help_oneself", "word"), [(take_a_hint, "hint"), (try_the_last_flag, "flags")]
)
def test_help_is_told_at_once_and_gives_no_time_and_no_streak(cart, help_oneself, word):
    RomGame(EASY, cart).open((5, 5))
    help_oneself(cart)
    assert shows(cart, f"Unranked: {word}")
    cart.press("left")
    assert shows(cart, f"Unranked: {word}")
    power_cycle(cart)
    assert shows(cart, f"Unranked: {word}")
    for cell in cart.state().flags:
        press_on(cart, cell, "b")
        assert len(cart.text()) == 2
    cart.press("start")
    assert shows(cart, f"Unranked: {word}")
    cart.press("b")
    win(cart)
    assert shows(cart, f"Unranked: {word}")
    table = cart.profile.tables[0]
    assert (table.won, table.streak, table.times()) == (1, 0, [])


def test_the_clock_counts_every_frame_in_which_the_board_shows(switch_on):
    cart = switch_on("dmg")
    RomGame(Setup(32, 32, 200, seed=1), cart).open((9, 9))
    before, shown = cart.clock, 0
    for button in ["start", "b"] * 30:
        cart.console.hold(button)
        for _ in range(8):
            cart.console.tick()
            cart.console.release()
            shown += bool(cart.console.read_int(0xFF40) & 0x20)  # Only the board has a window.
    after = cart.clock
    counted = ((after.seconds - before.seconds) * 23891 + after.parts - before.parts) // 400
    assert counted == pytest.approx(shown, abs=1)


def test_a_board_from_a_code_is_told_at_once(cart):
    cart.enter_code(write_code(EASY, (5, 5)))
    assert cart.game.status == Status.PLAYING
    assert shows(cart, "Unranked: code")


def test_a_hint_that_finds_nothing_costs_nothing(cart):
    setups = (Setup(32, 32, 1017, seed) for seed in range(200))
    stuck = next(setup for setup in setups if not dealt(ModelGame, setup, (5, 5)).hint((5, 5)))
    RomGame(stuck, cart).open((5, 5))
    cart.press("start")
    cart.point_at("Hint")
    parts = cart.clock.parts
    cart.press("a")
    assert shows(cart, "No sure move")
    assert cart.clock.parts - parts <= 2 * 400  # the frames since the search ended
    assert not shows(cart, "Unranked")
    win(cart)
    assert shows(cart, "Best time #1")
