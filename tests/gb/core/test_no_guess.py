"""The no-guess deal: the C core against the model, and its boards against a SAT solver."""

import ctypes
import random
import statistics
import zlib
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from minesweeper.engine import NoBoardError, Setup, Status
from minesweeper.model import ModelGame
from minesweeper.model.deal import spared_cells
from minesweeper.model.no_guess import is_too_dense
from minesweeper.native.core import CoreGame
from tests.no_guess import dealt, sample_deals
from tests.play import LEVELS, ODD_SIZES

NIMARE = LEVELS[-1]
DENSE = [(30, 16, 99), (9, 9, 30), (16, 16, 77), (8, 8, 50), (5, 5, 10), (32, 3, 20), (4, 4, 9)]
BOARDS = {
    **dict(zip(LEVELS, [150, 60, 30, 21], strict=True)),
    **dict.fromkeys(ODD_SIZES + DENSE, 9),
    (76, 16, 250): 3,
    (76, 32, 450): 3,
    (32, 32, 290): 3,
    (32, 32, 1000): 1,
}


@pytest.fixture(scope="module")
def needs_no_guess():
    pytest.importorskip("pysat")
    from tests.sat_checker import needs_no_guess

    return needs_no_guess


def after_first_open(engine, setup, first, flags=()):
    game = engine(setup)
    for cell in flags:
        game.flag(cell)
    try:
        game.open(first)
    except NoBoardError:
        assert game.state().status == Status.READY
    return game.state()


@pytest.mark.parametrize("size", BOARDS, ids=str)
def test_core_and_model_deal_the_same_or_give_up_together(size):
    for setup, first in sample_deals(size, BOARDS[size]):
        expected = after_first_open(ModelGame, setup, first)
        assert after_first_open(CoreGame, setup, first) == expected, (setup, first)


@pytest.mark.parametrize(("width", "height"), [(3, 2), (3, 3), (4, 3)])
def test_they_agree_on_boards_too_crowded_to_spare_the_neighbours(width, height):
    cells = Setup(width, height, 1).cells()
    for mines, first, seed in product(range(1, len(cells)), cells, range(2)):
        setup = Setup(width, height, mines, seed, no_guess=True)
        expected = after_first_open(ModelGame, setup, first)
        assert after_first_open(CoreGame, setup, first) == expected, (setup, first)


# Found by search: each deal needs all the work allowed, or one unit more.
@pytest.mark.parametrize("engine", [ModelGame, CoreGame])
@pytest.mark.parametrize(
    ("size", "seed", "finds_a_board"),
    [
        ((6, 5, 14), 5440, True),
        ((6, 5, 14), 863, False),
        ((9, 12, 48), 3631, True),
        ((11, 11, 53), 7183, True),
        ((11, 11, 53), 755860, False),
    ],
)
def test_the_bound_of_work_is_exact(engine, size, seed, finds_a_board):
    state = after_first_open(engine, Setup(*size, seed, no_guess=True), (0, 0))
    assert (state.status != Status.READY) == finds_a_board


@pytest.mark.parametrize("size", BOARDS, ids=str)
def test_every_board_dealt_is_solved_by_the_checker(size, needs_no_guess):
    for setup, first in sample_deals(size, 2 * BOARDS[size]):
        state = after_first_open(CoreGame, setup, first)
        if state.status == Status.READY:
            assert size not in LEVELS
            assert not any(state.cells)
            continue
        assert len(state.mines) == setup.mines
        assert state.mines.isdisjoint(spared_cells(setup, first))
        assert needs_no_guess(setup.width, setup.height, state.mines, first), (setup, first)


def test_a_paired_number_watches_each_unknown_neighbour(core):
    """One that it misses seldom changes a board, so the deals here would not show it."""
    unknown, watched = 0x80, 0x20
    grid = (ctypes.c_uint8 * (3 * core.stride))(*[unknown] * (3 * core.stride))
    core.c.ms_watch_around(ctypes.byref(grid, core.stride + 1))
    marked = [divmod(index, core.stride) for index, cell in enumerate(grid) if cell & watched]
    assert marked == [cell for cell in product(range(3), repeat=2) if cell != (1, 1)]


def test_a_cancelled_deal_leaves_no_mine_and_the_flags_as_they_were(core):
    game = CoreGame(Setup(10, 10, 10, no_guess=True))
    game.flag((0, 0))
    before, cancelled = game.state(), ctypes.c_uint8.in_dll(core.c, "ms_deal_cancelled")
    cancelled.value = 1
    try:
        with pytest.raises(NoBoardError):
            game.open((5, 5))
    finally:
        cancelled.value = 0
    assert game.state() == before


def test_the_checker_rejects_most_classic_nimare_boards(needs_no_guess):
    verdicts = Counter()
    for setup, first in sample_deals(NIMARE, 30):
        mines = dealt(CoreGame, replace(setup, no_guess=False), first).state().mines
        verdicts[needs_no_guess(setup.width, setup.height, mines, first)] += 1
    assert verdicts[False] > 2 * verdicts[True]


@pytest.mark.parametrize("size", LEVELS, ids=str)
def test_a_level_always_gets_a_board_as_hard_to_open_as_a_classic_one(size):
    def median_3bv(no_guess):
        return statistics.median(
            dealt(CoreGame, replace(setup, no_guess=no_guess), first).three_bv()
            for setup, first in sample_deals(size, 1000)
        )

    assert median_3bv(no_guess=True) == pytest.approx(median_3bv(no_guess=False), rel=0.15)


@pytest.mark.parametrize("engine", [ModelGame, CoreGame])
def test_flags_stay_and_change_nothing(engine):
    for setup, first in sample_deals((12, 12, 34), 20):
        flags = set(random.Random(setup.seed).sample(setup.cells(), 50)) - {first}
        flagged = after_first_open(engine, setup, first, flags)
        assert flagged.flags == flags
        assert flagged.mines == dealt(engine, setup, first).state().mines


@pytest.mark.parametrize("engine", [ModelGame, CoreGame])
def test_giving_up_leaves_the_game_as_it_was(engine):
    game = engine(Setup(2, 2, 1, no_guess=True))
    game.flag((1, 1))
    before = game.state()
    with pytest.raises(NoBoardError, match="2x2 board with 1 mine that"):
        game.open((0, 0))
    assert game.state() == before


def test_a_classic_board_can_follow_a_deal_that_gave_up():
    setup = Setup(32, 32, 500, seed=5, no_guess=True)
    game = CoreGame(setup)
    with pytest.raises(NoBoardError):
        game.open((0, 0))
    with game.loaded() as core:
        core.game.no_guess = 0
    game.open((0, 0))
    assert game.state() == dealt(ModelGame, replace(setup, no_guess=False), (0, 0)).state()


@pytest.mark.parametrize(
    ("size", "expected"),
    [((10, 10, 10), False), ((16, 16, 64), False), ((32, 32, 400), True), ((2, 2, 1), True)],
)
def test_too_dense(size, expected):
    assert is_too_dense(*size) == expected


# Board codes name these boards for ever. The dense sizes pin the bound of work too.
GOLDEN = {
    (10, 10, 10): 0xE8EF9C29,
    (16, 16, 40): 0xE5C4E937,
    (22, 22, 99): 0x31C44372,
    (32, 32, 200): 0x9EEF9A12,
    (9, 9, 34): 0xE46CEE4B,
    (32, 32, 310): 0xA09341EA,
    (5, 5, 10): 0xA4724026,
    (76, 16, 250): 0xFEBECCB3,
}


@pytest.mark.parametrize("size", GOLDEN, ids=str)
def test_boards_never_change(size):
    boards = (after_first_open(CoreGame, *deal).cells for deal in golden_deals(size))
    assert zlib.crc32(b"".join(boards)) == GOLDEN[size]


def golden_deals(size):
    width, height, _ = size
    for seed in range(100):
        yield Setup(*size, seed * 0x01234567, no_guess=True), (seed % height, seed * 7 % width)
