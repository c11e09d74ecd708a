"""The C core against the model: the whole state, after every move."""

from collections import Counter
from dataclasses import replace

import pytest

from minesweeper.engine import Status
from minesweeper.native.core import CoreGame
from tests.play import LEVELS, ODD_SIZES, play_both, random_setup

GAMES = {
    **dict(zip(LEVELS, [600, 250, 100, 50], strict=True)),
    **dict.fromkeys(ODD_SIZES, 150),
    (76, 16, 99): 10,
    (32, 32, 1): 10,
    (32, 32, 1023): 4,
}


def test_there_are_enough_games():
    assert sum(GAMES.values()) >= 2000


@pytest.mark.parametrize("size", GAMES, ids=str)
def test_core_agrees_with_model(size):
    endings = Counter()
    for seed in range(GAMES[size]):
        setup = random_setup(size, seed)
        core = CoreGame(setup)
        model = play_both(core, setup, seed)
        assert core.three_bv() == model.three_bv(), f"seed {seed}: {setup}"
        endings[model.status] += 1
    assert endings[Status.WON] >= GAMES[size] / 4
    if size in LEVELS:
        assert endings[Status.LOST] >= GAMES[size] / 10


def test_a_mismatch_shows_the_seed_the_moves_and_both_boards():
    setup = random_setup(LEVELS[0], 7)
    with pytest.raises(AssertionError, match=r"(?s)seed 7: .*moves: .*o \d+ \d+.*model:.*engine:"):
        play_both(CoreGame(replace(setup, seed=setup.seed ^ 1)), setup, 7)
