"""Every layout and every first cell, on every board up to 4x4: the core against the model."""

import ctypes
from itertools import combinations, product
from operator import itemgetter

import pytest

from minesweeper.engine import Setup, Status
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame

SIZES = list(product(range(2, 5), repeat=2))


def check_every_first_cell(setup):
    """Rewinds one game of each engine: making two million would take minutes."""
    model, game = ModelGame(setup), CoreGame(setup)
    assert game.three_bv() == model.three_bv(), setup
    with game.loaded() as core:
        grid = memoryview(core.grid).cast("B")[: (setup.height + 2) * core.stride + 1]
        counters = memoryview((ctypes.c_char * ctypes.sizeof(core.game)).from_buffer(core.game))
        counters = counters.cast("B")
        fresh_grid, fresh_counters = bytes(grid), bytes(counters)
        cells = setup.cells()
        board = itemgetter(*((row + 1) * core.stride + col + 1 for row, col in cells))
        for first in cells:
            grid[:], counters[:] = fresh_grid, fresh_counters
            model.status, model.opened = Status.READY, set()
            core.c.ms_open(*first)
            model.open(first)
            expected = model.state()
            found = bytes(board(grid)), core.game.status
            assert found == (expected.cells, expected.status), (setup, first)


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_every_layout_and_first_cell(width, height):
    cells = Setup(width, height, 1).cells()
    for mines in range(1, len(cells)):
        for layout in combinations(cells, mines):
            check_every_first_cell(Setup(width, height, mines, layout=frozenset(layout)))


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_every_number_of_mines_is_dealt_from_every_first_cell(width, height):
    cells = Setup(width, height, 1).cells()
    for mines, first, seed in product(range(1, len(cells)), cells, range(3)):
        setup = Setup(width, height, mines, seed)
        model, core = ModelGame(setup), CoreGame(setup)
        model.open(first)
        core.open(first)
        state = core.state()
        assert state == model.state(), (setup, first)
        near = {cell for cell in cells if max(abs(cell[0] - first[0]), abs(cell[1] - first[1])) < 2}
        spared = near if mines <= len(cells) - len(near) else {first}
        assert len(state.mines) == mines and not state.mines & spared, (setup, first)
