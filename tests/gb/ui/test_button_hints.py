"""Each button that a screen names does what the screen says, in that very state."""

import re

import pytest

from minesweeper.cartridge.controls import Display
from minesweeper.engine import Status
from tests.gb.ui.actions import begin_long_deal, begin_play, fail_to_deal, go, lose, shows, win

NAMED_BUTTON = re.compile(r"\b(?:A|B|START|SEL|SELECT)\b")


def says(words):
    return lambda cart: shows(cart, words)


def is_(status):
    return lambda cart: (cart.display, cart.game.status) == (Display.BOARD, status)


def caret_at(column):
    return lambda cart: cart.text()[3].index("▲") == 2 + column


def records(count):
    return lambda cart: shows(cart, "Best times") and cart.profile.table_count == count


def is_new(cart):
    return is_(Status.READY)(cart) and cart.cursor == (4, 4)


LEVELS = says("New game")
RESULT = {"START new": is_new, "B hide": lambda cart: len(cart.text()) == 2}
CODE = {"SELECT:back": LEVELS}
# How to get there; and for each hint in the last two lines or the panel, what must follow.
SCREENS = {
    "first board": (
        go("left"),
        {
            "A open": lambda cart: bool(cart.state().opened),
            "B flag": lambda cart: cart.game.flags == 1,
            "START new": is_new,
            "SEL menu": LEVELS,
        },
    ),
    "dealing": (begin_long_deal, {"B cancels": is_(Status.READY)}),
    "no board": (
        fail_to_deal,
        {"A  play classic": is_(Status.PLAYING), "B  back": is_(Status.READY)},
    ),
    "pause": (
        go(begin_play, "start"),
        {"Tap START: resume": is_(Status.PLAYING), "Hold it:   restart": is_new},
    ),
    "won": (win, RESULT),
    "lost": (lose, {"A: retry": says("Unranked: retry"), **RESULT}),
    "levels": (go("left", "select"), {"A choose": is_new, "B back": is_(Status.READY)}),
    "custom": (go("select", "Custom", "right"), {"A play": says("Custom"), "B back": LEVELS}),
    "times": (
        go("select", "Best times"),
        {"A mode": says("No guess"), "START erase": says("Erase all"), "B back": LEVELS},
    ),
    "erase": (
        go(win, "select", "Best times", "start"),
        {"Hold A to erase": records(0), "B keeps them": records(1)},
    ),
    "empty code": (go("select", "Enter code"), {"A:type": caret_at(1), "B:back": LEVELS, **CODE}),
    "end of a code": (
        go("select", "Enter code", "a"),
        {"A:type": caret_at(2), "B:left": caret_at(0), **CODE},
    ),
    "within a code": (
        go("select", "Enter code", "a", "a", "b"),
        {"A:type": caret_at(2), "B:left": caret_at(0), "START:right": caret_at(2), **CODE},
    ),
    "help": (go("select", "How to play"), {"A next": says("2/8"), "B close": LEVELS}),
    "end of the help": (go("select", "How to play", "left"), {"A done": LEVELS, "B close": LEVELS}),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_each_hint_is_true(switch_on, screen):
    cart, (go_there, hints) = switch_on("dmg"), SCREENS[screen]
    go_there(cart)
    cart.console.tick(30, render=False)
    there = cart.console.save_state()
    unexplained = "\n".join(cart.text()[-3:] if cart.display == Display.MENU else cart.text())
    for hint, has_happened in hints.items():
        cart.console.load_state(there)
        assert hint in unexplained
        unexplained = unexplained.replace(hint, "")
        name = NAMED_BUTTON.search(hint.replace("Hold it", "START"))[0].lower()
        frames = 120 if hint.startswith("Hold") else 2
        cart.console.press("select" if name == "sel" else name, frames=frames, render=False)
        cart.settle()
        assert has_happened(cart), hint
    assert not NAMED_BUTTON.search(unexplained)
