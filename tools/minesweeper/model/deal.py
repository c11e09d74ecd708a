"""The classic deal."""

from minesweeper.engine import Cell, Setup
from minesweeper.model.grid import neighbour_table
from minesweeper.model.random import Random


def spared_cells(setup: Setup, first: Cell) -> set[Cell]:
    """The first cell, and its neighbours too if the mines still fit."""
    opening = {first, *neighbour_table(setup.width, setup.height)[first]}
    return opening if setup.mines <= setup.width * setup.height - len(opening) else {first}


def deal(setup: Setup, first: Cell, random: Random) -> set[Cell]:
    bag = setup.cells()

    def take(position: int) -> Cell:
        bag[position], bag[-1] = bag[-1], bag[position]
        return bag.pop()

    for cell in sorted(spared_cells(setup, first), reverse=True):
        take(bag.index(cell))
    return {take(random.below(len(bag))) for _ in range(setup.mines)}
