"""Every screen looks the same, pixel for pixel, by every way into it."""

from itertools import permutations

import pytest

from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Setup, Status
from tests.gb.pixels import art
from tests.gb.ui.actions import begin_long_deal, fail_to_deal, go, lose, pick_level, win

RESET = ("a", "b", "select", "start")
SMALL = Setup(10, 10, 10, seed=12)
LARGE = Setup(32, 32, 200, seed=5, no_guess=True)  # It has sprites and interrupts for its frame.
SUBMENUS = ["Custom", "Best times", "Enter code", "How to play"]


@pytest.fixture(params=["dmg", "cgb", "sgb"])
def machine(request):
    """The arguments of `boot`."""
    if request.param == "sgb":
        return {"emulator": "sgb"}
    return {"model": request.param, "emulator": "watchdog", "noise": 1}


def look(cart):
    """The picture once it has settled. The clock is held at 0, since no two ways take as long."""
    console = cart.console
    cart.settle()
    console.run_until(cart.camera_still, render=False)
    console.write_int("ms_clock", 0, 4)
    console.tick(4)
    return console.television().tobytes() if hasattr(console, "television") else console.screen()


def reset(cart, order=RESET, frames_between=0):
    for button in order:
        cart.console.hold(button)
        if frames_between:
            cart.console.tick(frames_between, render=False)
    cart.console.tick(20, render=False)
    cart.console.release()
    cart.settle()
    assert cart.display == Display.TITLE


def play(cart, setup):
    RomGame(setup, cart).open((4, 4))


def small(cart):
    play(cart, SMALL)


def large_in_a_corner(cart):
    play(cart, LARGE)
    cart.move_to((0, 0))


SCREENS = {
    "title": reset,
    "first board": go(),
    "board": small,
    "large board": large_in_a_corner,
    "hint": go(small, Cartridge.ask_for_hint),
    "won": go(small, win),
    "lost": go(large_in_a_corner, lose),
    "dealing": begin_long_deal,
    "no board": fail_to_deal,
    "pause": go(large_in_a_corner, "start"),
    "help from the pause": go(small, "start", "How to play"),
    "levels": go("select"),
    **{item: go(small, "select", item) for item in SUBMENUS},
    "erase": go("select", "Best times", "start"),
    "high contrast": go("select", "High contrast", "b"),
    "large board in high contrast": go("select", "High contrast", "b", large_in_a_corner),
}


def screens_after_the_title(cart):
    """The title, and the screens that the next presses lead to."""
    pictures = [look(cart)]
    cart.press("start")
    pictures.append(look(cart))
    if cart.display == Display.MENU:
        cart.press("b")
        pictures.append(look(cart))
    cart.press("select")
    return [*pictures, look(cart)]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_reset_from_any_screen_looks_like_the_power_switch(switch_on, boot, machine, screen):
    cart = switch_on(**machine)
    SCREENS[screen](cart)
    reset(cart)
    sram, after_reset = cart.console.sram(), screens_after_the_title(cart)
    cart.console.close()
    fresh = Cartridge(boot(**machine, sram=sram))
    fresh.console.tick(90, render=False)  # Long enough for whatever blinks.
    assert differences(after_reset, screens_after_the_title(fresh)) == []


def differences(pictures, expected):
    pairs = enumerate(zip(pictures, expected, strict=True))
    return [number for number, (one, other) in pairs if one != other]


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("screen", ["title", "first board", "large board", "pause", "Custom"])
def test_the_title_is_right_in_whatever_order_the_buttons_go_down(switch_on, model, screen):
    cart, title = switch_on(model), art("title.png", model).tobytes()
    SCREENS[screen](cart)
    there = cart.console.save_state()
    for number, order in enumerate(permutations(RESET)):
        cart.console.load_state(there)
        reset(cart, order, (1, 3, 12)[number % 3])
        assert [look(cart) == title] == [True], order


def test_the_board_and_the_menus_are_the_same_after_each_menu(switch_on, machine):
    cart = switch_on(**machine)
    large_in_a_corner(cart)
    ways = {
        "board": [
            go(),
            *(go("start", out) for out in ("a", "b", "start")),
            *(go("select", out) for out in ("a", "b", "select")),
            go("start", "select", "b"),
            go("start", "How to play", "b", "b"),
            *(go("select", item, "select", "b") for item in SUBMENUS),
            go("select", "High contrast", "a", "b"),
        ],
        "pause": [go("start"), go("start", "How to play", "b", "down")],
        "levels": [
            go("select"),
            go("start", "select"),
            *(go("select", item, "select", point_at_resume) for item in SUBMENUS),
        ],
        "help": [go(menu, "How to play") for menu in ("start", "select")],
        "times": [go("select", "Best times", *more) for more in ([], ["start", "b"])],
    }
    for screen, ways_in in ways.items():
        pictures = []
        for way in ways_in:
            way(cart)
            pictures.append(look(cart))
            while cart.display != Display.BOARD:
                cart.press("b")
        assert differences(pictures, pictures[:1] * len(pictures)) == [], screen


def point_at_resume(cart):
    cart.point_at("Resume")


@pytest.mark.parametrize("before", ["large board", "hint", "won", "lost", "no board"])
def test_a_new_game_keeps_nothing_of_the_last(switch_on, machine, before):
    def screens():
        pick_level(cart, "Easy")
        yield look(cart)
        cart.begin(SMALL)
        cart.set_seed(SMALL.seed)
        cart.press("a")
        assert cart.game.status == Status.PLAYING
        yield look(cart)
        cart.press("start")
        yield look(cart)
        cart.press("b")
        cart.move_to(min(cart.state().mines))
        cart.console.write_int("clock_running", 0)
        cart.console.write_int("ms_clock", 0, 4)
        cart.press("a")
        yield look(cart)

    cart = switch_on(**machine)
    plain = list(screens())
    SCREENS[before](cart)
    if cart.display == Display.MENU:
        cart.press("b")
    cart.begin(SMALL)
    assert differences(list(screens()), plain) == []
