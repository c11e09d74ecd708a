"""No-guess games and hints on the cartridge that ships."""

from statistics import median

import pytest

from bench.frames import LEVELS
from bench.no_guess import deal_frames, hints_after_luck, hints_through_a_game
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status
from tests.gb.ui.actions import lose, shows


def win_by_hints(cart):
    """Reads the panel and presses buttons. Returns the kinds of advice that it was given."""
    presses = {"Mine: flag it": "b", "Safe: open it": "a", "Safe: unflag it": "ba"}
    given = set()
    while not shows(cart, "Cleared!"):
        cart.press("start")
        cart.choose("Hint")
        advice = cart.text()[1].strip()
        given.add(advice)
        for button in presses[advice]:
            cart.press(button)
    return given


@pytest.mark.parametrize(
    ("model", "level"), [("dmg", "Easy"), ("cgb", "Inter"), ("cgb", "Expert"), ("dmg", "NiMare")]
)
def test_a_bot_that_follows_hints_wins_by_buttons_alone(switch_on, model, level):
    cart = switch_on(model)
    cart.press("select")
    cart.choose("No guess")
    cart.choose(level)
    for button in "b", "right", "b", "right", "right", "a":  # two flags, placed blind
        cart.press(button)
    assert "Mine: flag it" in win_by_hints(cart)
    assert cart.game.status == Status.WON
    assert cart.game.no_guess
    assert cart.profile.tables[0].times() == []


@pytest.fixture
def dmg(switch_on):
    return switch_on("dmg")


@pytest.mark.parametrize(("level", "limit"), [("Easy", 6), ("Expert", 33), ("NiMare", 45)])
def test_frames_for_a_deal(dmg, level, limit):
    frames = list(deal_frames(dmg, LEVELS[level], 15))
    assert median(frames) <= limit
    assert max(frames) <= 300


@pytest.mark.parametrize("size", [(32, 32, 460), (32, 32, 920), (16, 16, 190)], ids=str)
def test_a_hopeless_deal_gives_up_within_ten_seconds(dmg, size):
    assert next(deal_frames(dmg, size, 1)) <= 597
    assert dmg.game.status == Status.READY


@pytest.mark.parametrize("wait", [3, 40, 150])
def test_b_cancels_a_long_deal(dmg, wait):
    dmg.begin(Setup(32, 32, 460, no_guess=True))
    before = dmg.state()
    dmg.console.press("a", frames=1, gap=wait)
    assert shows(dmg, "B cancels")
    dmg.console.press("b", frames=1, gap=0)
    assert dmg.console.run_until(dmg.idle) <= 20
    assert dmg.state() == before
    assert shows(dmg, "Custom no guess")
    dmg.begin(Setup(10, 10, 10, no_guess=True))
    dmg.press("a")
    assert dmg.game.status != Status.READY


def test_a_cancelled_retry_still_deals_the_same_board(dmg):
    RomGame(Setup(32, 32, 200, seed=1, no_guess=True), dmg).open((3, 3))
    mines = dmg.state().mines
    lose(dmg)
    dmg.console.tick(30)
    dmg.console.press("a", frames=4, gap=8)
    for button in ("b", "right", "right"):
        dmg.press(button)
    assert dmg.game.status == Status.READY
    dmg.press("a")
    assert dmg.state().mines == mines


def test_frames_for_a_hint(dmg):
    assert max(hints_after_luck(dmg, LEVELS["NiMare"], 4)) <= 30
    assert max(hints_through_a_game(dmg, LEVELS["Inter"])) <= 30
