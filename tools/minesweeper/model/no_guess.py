"""The no-guess deal: deal, solve, and move a mine wherever the solver sticks."""

from collections.abc import Iterable

from minesweeper.engine import Cell, NoBoardError, Setup
from minesweeper.model.deal import deal, spared_cells
from minesweeper.model.grid import neighbour_table
from minesweeper.model.random import Random
from minesweeper.model.solver import Solver

# The bound of work. A pass costs a unit for each cell, and a repair one for each row.
MAX_WORK = 14000
MAX_WORK_PER_CELL = 128
STEP_WORK = 16  # on top, for each pass and each repair
LANDING_DRAWS = 8

SAMPLE_SEEDS = 8


def deal_no_guess(setup: Setup, first: Cell) -> set[Cell]:
    """Raises NoBoardError when the work runs out."""
    return _Dealer(setup, first).deal()


def is_too_dense(width: int, height: int, mines: int) -> bool:
    """Whether any of a sample of deals, from a corner, an edge and the middle, finds no board."""
    try:
        for seed in range(SAMPLE_SEEDS):
            for first in (0, 0), (0, width // 2), (height // 2, width // 2):
                deal_no_guess(Setup(width, height, mines, seed), first)
    except NoBoardError:
        return True
    return False


class _Dealer:
    def __init__(self, setup: Setup, first: Cell) -> None:
        self.setup = setup
        self.first = first
        self.neighbours = neighbour_table(setup.width, setup.height)
        self.random = Random(setup.seed)
        self.spared = spared_cells(setup, first)
        self.mines = deal(setup, first, self.random)
        self.work_left = min(MAX_WORK, MAX_WORK_PER_CELL * len(self.neighbours))

    def deal(self) -> set[Cell]:
        # A repair may spoil a step taken before it, so only a pass without any counts.
        repaired = True
        while repaired:
            self._spend(len(self.neighbours))
            self.solver = Solver(self.neighbours, self.setup.mines)
            self._open(self.first)
            repaired = False
            while not self._solve():
                self._spend(self.setup.height)
                self._repair()
                repaired = True
        return self.mines

    def _spend(self, work: int) -> None:
        self.work_left -= work + STEP_WORK
        if self.work_left < 0:
            raise NoBoardError.of(self.setup)

    def _open(self, cell: Cell) -> None:
        self.solver.learn_number(cell, len(self.mines.intersection(self.neighbours[cell])))

    def _solve(self) -> bool:
        """Goes on until the board is solved or the solver sticks."""
        solver = self.solver
        pending = set(solver.frontier())
        stuck: set[Cell] = set()
        while pending or stuck:
            if pending:
                number = pending.pop()
                step = next(solver.from_one_number(number), None)
                if not step and solver.unknown_around(number):
                    stuck.add(number)
            else:
                number = stuck.pop()
                step = next(solver.from_two_numbers(number), None)
            if step:
                for cell in step.safe:
                    self._open(cell)
                for cell in step.mines:
                    solver.learn_mine(cell)
                pending |= step.safe | self._numbers_around(step.safe | step.mines) | {number}
        return any(solver.from_mine_count())

    def _numbers_around(self, cells: Iterable[Cell]) -> set[Cell]:
        numbers = self.solver.numbers
        return {near for cell in cells for near in self.neighbours[cell] if near in numbers}

    def _repair(self) -> None:
        """Moves a mine that is in the way to a random cell, and tells the solver what changed."""
        solver = self.solver
        source, landing = self._mine_in_the_way(), self._landing()
        if landing is None:
            return
        self.mines.remove(source)
        self.mines.add(landing)
        if landing in solver.numbers:
            del solver.numbers[landing]
            solver.learn_mine(landing)
        if source in solver.mines:
            solver.mines.remove(source)
            self._open(source)
        for number in self._numbers_around([source, landing]):
            self._open(number)

    def _mine_in_the_way(self) -> Cell:
        """A mine of the first stuck number, reading on from a random row. If no number is stuck,
        the first of the proved mines that wall the unknown cells off."""
        solver = self.solver
        top = self.random.below(self.setup.height)

        def first_of(cells: Iterable[Cell]) -> Cell:
            return min(cells, key=lambda cell: (cell[0] < top, cell))

        if stuck := solver.frontier():
            return min(solver.unknown_around(first_of(stuck)) & self.mines)
        return first_of(mine for mine in solver.mines if solver.unknown_around(mine))

    def _landing(self) -> Cell | None:
        for _ in range(LANDING_DRAWS):
            cell = self.random.below(self.setup.height), self.random.below(self.setup.width)
            if cell not in self.mines and cell not in self.spared:
                return cell
        return None
