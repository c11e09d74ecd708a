"""The help's pictures, read off the screen, are true to the rules."""

from itertools import combinations

import pytest

from minesweeper.cartridge.controls import MAP_SIDE, MENU_MAP_ROW, TEXT_MAP
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import VIEW_SYMBOLS, Setup, Status, WinRule
from minesweeper.model import ModelGame
from tests.gb.ui.actions import begin_play, pick_level, shows

WIDTH, HEIGHT, BEFORE_AT, AFTER_AT = 5, 3, 2, 13
CELLS = Setup(WIDTH, HEIGHT, 1).cells()


def picture(cart, left):
    corner = TEXT_MAP + (MENU_MAP_ROW + 2) * MAP_SIDE + left
    tiles = cart.console.read(corner, HEIGHT * MAP_SIDE)
    return {(row, col): VIEW_SYMBOLS[tiles[row * MAP_SIDE + col]] for row, col in CELLS}


def view(game):
    return dict(zip(CELLS, "".join(game.state().rows()), strict=True))


def games_that_look_like(shown):
    """With up to three mines, and no flag that is wrong."""
    flags = {cell for cell in CELLS if shown[cell] == "#"}
    hidden = [cell for cell in CELLS if shown[cell] in "?#"]
    for mines in (frozenset(each) for count in (1, 2, 3) for each in combinations(hidden, count)):
        game = ModelGame(Setup(WIDTH, HEIGHT, len(mines), win=WinRule.OPEN, layout=mines))
        game.flags, game.opened = set(flags), set(CELLS) - set(hidden)
        if flags <= mines and view(game) == shown:
            yield game


def turn_to(cart, heading, has_picture=True):
    pick_level(cart, "How to play")
    for _ in range(8):
        if heading in cart.text()[0]:
            return has_picture and (picture(cart, BEFORE_AT), picture(cart, AFTER_AT))
        cart.press("right")
    raise LookupError(heading)


@pytest.mark.parametrize(
    ("heading", "button", "move"),
    [
        ("Opening", "A", "open"),
        ("Flags", "B", "flag"),
        ("Chords", "A", "open"),
        ("Quick flags", "B", "flag_around"),
    ],
)
def test_the_press_shown_gives_the_picture_shown(switch_on, heading, button, move):
    cart = switch_on("dmg")
    before, after = turn_to(cart, heading)
    assert f"{button}▶" in cart.text()[3]
    pressed = HEIGHT - 1, cart.text()[2 + HEIGHT].index("▲") - BEFORE_AT
    results = []
    for game in games_that_look_like(before):
        getattr(game, move)(pressed)
        results.append(view(game))
    assert before != after
    assert after in results


def test_the_deduction_has_just_one_answer(switch_on):
    before, after = turn_to(switch_on("dmg"), "Deducing")
    (game,) = games_that_look_like(before)
    assert after == {cell: "#" if cell in game.mines else str(game.counts[cell]) for cell in CELLS}


@pytest.mark.parametrize("rule", WinRule, ids=lambda rule: rule.name)
def test_the_help_names_just_the_ways_to_win_that_work(switch_on, rule):
    cart, setup = switch_on("dmg"), Setup(8, 8, 9, seed=1, win=rule)
    for words, move in [("open every cell that has no mine", "open"), ("flag every mine", "flag")]:
        game = RomGame(setup, cart)
        game.open((4, 4))
        turn_to(cart, "Winning", has_picture=False)
        is_named = words in " ".join(line.strip() for line in cart.text())
        cart.press("select")
        cart.press("select")
        mines = game.state().mines
        for cell in mines if move == "flag" else set(setup.cells()) - mines:
            if cart.game.status == Status.PLAYING and cell not in game.state().opened:
                getattr(game, move)(cell)
        assert (cart.game.status == Status.WON) == is_named


def test_the_pause_leads_to_the_help_and_back(cart):
    begin_play(cart)
    cart.press("start")
    cart.choose("How to play")
    assert shows(cart, "Opening")
    cart.press("b")
    assert shows(cart, "Paused")
