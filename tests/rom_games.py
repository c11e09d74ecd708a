"""One seeded game on all three engines. The tests and `doit soak` both play it."""

import random
import re

from minesweeper.cartridge.controls import BOARD_MAP, MAP_SIDE
from minesweeper.cartridge.rom import RomGame
from minesweeper.code import write_code
from minesweeper.engine import NoBoardError, Status
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame
from tests.play import describe_mismatch, moves_for, random_setup

HINT_RATE = 0.05


def assert_colours_match_tiles(cart, state):
    console = cart.console
    palettes = console.read("tile_palettes", 14).ljust(256, b"\0")
    attributes = console.read(BOARD_MAP, MAP_SIDE * MAP_SIDE, bank=1)
    rows = range(0, len(state.view) // state.width * MAP_SIDE, MAP_SIDE)
    shown = b"".join(attributes[start : start + state.width] for start in rows)
    assert shown == state.view.translate(palettes)


def assert_panel_matches(cart, model, first):
    state, text = model.state(), "\n".join(cart.text())
    if state.status <= Status.PLAYING:
        assert re.search(r"⚑(-?\d+)", text)[1] == str(state.mines_left), text
        return
    assert ("Cleared!" if state.status == Status.WON else "Boom!") in text
    assert re.search(r"3BV (?:\d+/)?(\d+)", text)[1] == str(model.three_bv()), text
    assert write_code(model.setup, first) in text


def attempt(game, kind, cell):
    try:
        return getattr(game, kind)(cell)
    except NoBoardError:
        return NoBoardError


def play_on_all_engines(cart, size, no_guess, seed):
    """Returns how the game ended: READY if no engine found a board that needs no guess."""
    setup = random_setup(size, seed, no_guess=no_guess)
    model, others = ModelGame(setup), [CoreGame(setup), RomGame(setup, cart)]
    chance = random.Random(seed)
    hint_rate = HINT_RATE if chance.random() < 0.25 else 0
    played, first = [], None
    for move in moves_for(model, seed):
        hints = [("hint", move[1])] if chance.random() < hint_rate else []
        for kind, cell in [*hints, move]:
            played.append((kind, cell))
            first = cell if model.status == Status.READY else first
            in_play = model.status <= Status.PLAYING
            answer, expected = attempt(model, kind, cell), model.state()
            for game in others:
                answered, found = attempt(game, kind, cell), game.state()
                assert (answered, found) == (answer, expected), (
                    f"{type(game).__name__} answered {answered}, the model {answer}\n"
                    + describe_mismatch(setup, seed, played, expected, found)
                )
            if in_play:  # afterwards, B hides the result
                assert_panel_matches(cart, model, first)
            if cart.console.model != "dmg":
                assert_colours_match_tiles(cart, expected)
            if answer is NoBoardError:
                return model.status
    return model.status
