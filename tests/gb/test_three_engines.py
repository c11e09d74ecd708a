"""The shipped ROM against the model and the core, after every move."""

import pytest

from minesweeper.engine import Status
from tests.rom_games import play_on_all_engines

EASY, INTER, EXPERT, NIMARE = (10, 10, 10), (16, 16, 40), (22, 22, 99), (32, 32, 200)
CLASSIC = {EASY: 25, INTER: 6, EXPERT: 2, NIMARE: 1, (2, 2, 1): 5, (2, 2, 3): 3, (32, 2, 9): 6}
CLASSIC |= {(2, 32, 9): 4, (5, 4, 19): 3, (31, 17, 6): 4, (21, 30, 8): 4, (7, 5, 27): 5}
NO_GUESS = {EASY: 22, INTER: 6, EXPERT: 2, NIMARE: 1, (32, 2, 6): 4, (6, 6, 9): 5}
MODELS = ["dmg", "cgb"]
BATCHES = [(size, False, games) for size, games in CLASSIC.items()]
BATCHES += [(size, True, games) for size, games in NO_GUESS.items()]


def test_there_are_enough_games():
    assert sum(games for _, _, games in BATCHES) * len(MODELS) >= 200


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("size", "no_guess", "games"), BATCHES, ids=str)
def test_the_engines_agree(switch_on, model, size, no_guess, games):
    cart = switch_on(model, noise=games)
    first = MODELS.index(model) * 1000
    endings = [play_on_all_engines(cart, size, no_guess, first + n) for n in range(games)]
    if size == EASY:
        assert {Status.WON, Status.LOST} <= set(endings)


@pytest.mark.parametrize("model", MODELS)
def test_they_agree_in_pyboy_too(switch_on, model):
    cart = switch_on(model, emulator="pyboy")
    endings = [play_on_all_engines(cart, EASY, seed % 2 == 1, seed) for seed in range(2000, 2006)]
    assert Status.WON in endings


def test_the_cgb_only_rom_plays(switch_on, cartridge):
    cart = switch_on("cgb", rom=cartridge.roms["cgb"])
    assert play_on_all_engines(cart, EASY, False, 1) in (Status.WON, Status.LOST)


def test_the_c_twins_play_the_same_games(switch_on, twin_rom):
    cart = switch_on("cgb", rom=twin_rom)
    endings = [play_on_all_engines(cart, EASY, seed % 2 == 1, seed) for seed in range(6)]
    assert Status.WON in endings
