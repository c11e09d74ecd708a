"""No-guess games and hints on the cartridge that ships."""

from statistics import median

import pytest

from bench.frames import LEVELS
from bench.no_guess import deal_frames, hints_after_luck, hints_through_a_game
from minesweeper.engine import Status


def win_by_hints(cart):
    """Reads the panel and presses buttons. Returns the kinds of advice that it was given."""
    presses = {"Mine: flag it": "b", "Safe: open it": "a", "Safe: unflag it": "ba"}
    given = set()
    while len(cart.text()) <= 2:  # the panel grows to show the result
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
    cart = switch_on(model, emulator="watchdog")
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
    return switch_on("dmg", emulator="watchdog")


@pytest.mark.parametrize(("level", "limit"), [("Easy", 15), ("Expert", 60), ("NiMare", 90)])
def test_frames_for_a_deal(dmg, level, limit):
    frames = list(deal_frames(dmg, LEVELS[level], 15))
    assert median(frames) <= limit
    assert max(frames) <= 300


@pytest.mark.parametrize("size", [(32, 32, 460), (32, 32, 920), (16, 16, 190)], ids=str)
def test_a_hopeless_deal_gives_up_within_ten_seconds(dmg, size):
    assert next(deal_frames(dmg, size, 1)) <= 597
    assert dmg.game.status == Status.READY


def test_frames_for_a_hint(dmg):
    assert max(hints_after_luck(dmg, LEVELS["NiMare"], 4)) <= 30
    assert max(hints_through_a_game(dmg, LEVELS["Inter"])) <= 30
