"""Mines fall evenly, and the same checks reject two classic faults. Seeds are 0, 1, 2 and so on."""

import math
import shutil
from collections import Counter

import numpy as np
import pytest

from minesweeper.engine import CELL_MINE
from minesweeper.limits import CARTRIDGE
from minesweeper.native.binding import Core, SetupStruct
from minesweeper.native.core import default_core
from minesweeper.native.library import compile_core, sources_root

# In standard deviations. An even deal strays this far less than once in 10,000 runs.
TOLERANCE = 5

FAULTS = {
    "modulo bias": "return ms_random_next() % bound;",
    "8 bits a draw": "return (uint16_t)((uint32_t)(ms_random_next() & 0xFF) * bound >> 8);",
    "8 bits of state": """
        uint8_t state = (uint8_t)(ms_random.c * 5 + 1);
        ms_random_seed(state);
        uint16_t drawn = sound_below(bound);
        ms_random.c = state;
        return drawn;""",
}


def deals(core, width, height, mines, count):
    """Yields the mine bit of each cell, for each seed. The first cell is the top left."""
    grid = np.frombuffer(core.grid, np.uint8)[core.stride + 1 :]
    board = grid[: height * core.stride].reshape(height, core.stride)[:, :width]
    setup = SetupStruct(0, mines, width, height, win_rule=1)
    for setup.seed in range(count):
        core.c.ms_new_game(setup)
        core.c.ms_open(0, 0)
        yield board & CELL_MINE


def chi_square_score(squares, freedom):
    """Wilson and Hilferty's cube root makes a chi-square nearly normal."""
    variance = 2 / (9 * freedom)
    return ((squares / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


def cell_scores(core, mines=200, count=40_000):
    """Whether any cells are favoured, and whether early ones are, as a remainder would do."""
    totals = np.zeros((CARTRIDGE.height, CARTRIDGE.width), np.uint32)
    for board in deals(core, CARTRIDGE.width, CARTRIDGE.height, mines, count):
        totals += board
    allowed = np.ones(totals.shape, bool)
    allowed[:2, :2] = False
    hits = totals[allowed] // CELL_MINE
    chance = mines / hits.size
    deviations = (hits - count * chance) / math.sqrt(count * chance * (1 - chance))
    slope = np.linspace(-1, 1, hits.size)
    return {
        "cells": chi_square_score(deviations @ deviations, hits.size - 1),
        "trend": deviations @ slope / np.linalg.norm(slope),
    }


def layout_score(core, count=20_000):
    """Whether whole layouts are equally likely: 4 mines in the 12 allowed cells of a 4x4 board."""
    layouts = math.comb(12, 4)
    seen = Counter(board.tobytes() for board in deals(core, 4, 4, 4, count))
    squares = sum(times**2 for times in seen.values()) * layouts / count - count
    return chi_square_score(squares, layouts - 1)


def failed_checks(core):
    scores = cell_scores(core) | {"layouts": layout_score(core)}
    return {name: score for name, score in scores.items() if abs(score) > TOLERANCE}


def test_the_deal_is_uniform():
    assert failed_checks(default_core()) == {}


@pytest.mark.parametrize(
    ("fault", "check"),
    [("modulo bias", "trend"), ("8 bits a draw", "cells"), ("8 bits of state", "layouts")],
)
def test_a_planted_fault_is_rejected(tmp_path, fault, check):
    folder = shutil.copytree(sources_root() / "gb/core", tmp_path / "core")
    sound = (folder / "random.c").read_text()
    (folder / "random.c").write_text(
        f"#define ms_random_below sound_below\n{sound}\n#undef ms_random_below\n"
        f"uint16_t ms_random_below(uint16_t bound) {{ {FAULTS[fault]} }}\n"
    )
    faulty = Core(compile_core(folder, tmp_path))
    score = layout_score(faulty) if check == "layouts" else cell_scores(faulty)[check]
    assert abs(score) > TOLERANCE
