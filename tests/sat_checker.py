"""Decides with a SAT solver whether a board can be played without a guess.

It knows none of the dealer's rules and imports nothing from the game. A cell is opened only once
"this cell is a mine" is unsatisfiable, given the open numbers and the count of mines.
"""

from itertools import combinations, product
from typing import Self

from pysat.card import CardEnc, EncType
from pysat.solvers import Solver

Cell = tuple[int, int]


class Prover:
    """What follows from the numbers shown to it. A cell's variable is true for a mine."""

    def __init__(self, width: int, height: int, mine_count: int) -> None:
        cells = product(range(height), range(width))
        self.variable = {cell: number for number, cell in enumerate(cells, 1)}
        self.last_variable = len(self.variable)
        self.mine_count = mine_count
        self.covered = set(self.variable)
        self.touched: set[Cell] = set()
        self.sat = Solver(name="minisat22")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sat.delete()

    def around(self, cell: Cell) -> list[Cell]:
        row, col = cell
        block = product((row - 1, row, row + 1), (col - 1, col, col + 1))
        return [near for near in block if near != cell and near in self.variable]

    def show(self, cell: Cell, number: int) -> None:
        self.covered.remove(cell)
        self.touched.discard(cell)
        self.sat.add_clause([-self.variable[cell]])
        hidden = [near for near in self.around(cell) if near in self.covered]
        self.touched.update(hidden)
        variables = [self.variable[near] for near in hidden]
        for too_many in combinations(variables, number + 1):
            self.sat.add_clause([-variable for variable in too_many])
        for enough in combinations(variables, len(variables) - number + 1):
            self.sat.add_clause(enough)

    def proves(self, cell: Cell, is_mine: bool) -> bool:
        variable = self.variable[cell]
        return not self.sat.solve(assumptions=[-variable if is_mine else variable])

    def count_mines(self) -> None:
        """Adds the count of mines as a fact, which is too slow to carry from the start."""
        certain = {cell for cell in self.touched if self.proves(cell, is_mine=True)}
        left = self.mine_count - len(certain)
        edge = [self.variable[cell] for cell in sorted(self.touched - certain)]
        inland = [self.variable[cell] for cell in sorted(self.covered - self.touched)]
        if len(edge) < left < len(inland):
            return  # whatever the edge holds, any cell inland can be either
        total = CardEnc.equals(
            edge + inland, left, top_id=self.last_variable, encoding=EncType.kmtotalizer
        )
        self.last_variable = max(self.last_variable, total.nv)
        self.sat.append_formula(total.clauses)


def needs_no_guess(width: int, height: int, mines: frozenset[Cell], first: Cell) -> bool:
    """The mines give the numbers and say which proofs are worth trying, and nothing else."""
    if first in mines:
        return False
    with Prover(width, height, len(mines)) as prover:

        def open_proved(candidates: set[Cell]) -> bool:
            """Returns whether any could be opened."""
            before = len(prover.covered)
            while candidates:
                cell = candidates.pop()
                if cell == first or prover.proves(cell, is_mine=False):
                    around = set(prover.around(cell))
                    prover.show(cell, len(around & mines))
                    candidates |= (around & prover.covered) - mines
            return len(prover.covered) < before

        open_proved({first})
        while prover.covered != mines:
            if not open_proved(prover.touched - mines):
                prover.count_mines()
                if not open_proved(prover.covered - mines):
                    return False
        return True
