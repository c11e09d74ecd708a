"""A game as three sets of cells."""

from collections import Counter
from collections.abc import Iterable

from minesweeper.engine import (
    CELL_FLAG,
    CELL_MINE,
    CELL_OPEN,
    Cell,
    Hint,
    Setup,
    State,
    Status,
    View,
    WinRule,
)
from minesweeper.model.deal import deal
from minesweeper.model.grid import neighbour_table
from minesweeper.model.hint import find_hint
from minesweeper.model.no_guess import deal_no_guess
from minesweeper.model.random import Random
from minesweeper.model.solver import Solver


class ModelGame:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.neighbours = neighbour_table(setup.width, setup.height)
        self.status = Status.READY
        self.ranked = setup.layout is None
        self.flags: set[Cell] = set()
        self.opened: set[Cell] = set()
        self._place(set(setup.layout or ()))

    def open(self, cell: Cell) -> None:
        if not self._can_move(cell) or cell in self.flags:
            return
        if self.status == Status.READY:
            if self.setup.layout is None:
                self._place(self._deal(cell))
            self.status = Status.PLAYING
        around = self.neighbours[cell]
        if cell not in self.opened:
            self._uncover([cell])
        elif len(self.flags.intersection(around)) == self.counts[cell]:
            self._uncover(list(around))
        self._judge()

    def flag(self, cell: Cell) -> None:
        if self._can_move(cell) and cell not in self.opened:
            self.flags ^= {cell}
            self._judge()

    def flag_around(self, cell: Cell) -> None:
        if self._can_move(cell) and cell in self.opened:
            covered = set(self.neighbours[cell]) - self.opened
            if len(covered) == self.counts[cell]:
                self.flags |= covered
                self._judge()

    def hint(self, near: Cell) -> Hint | None:
        if self.status != Status.PLAYING:
            return None
        solver = Solver(self.neighbours, self.setup.mines)
        for cell in self.opened:
            solver.learn_number(cell, self.counts[cell])
        hint = find_hint(solver, self.flags, near)
        if hint:
            self.ranked = False
        return hint

    def three_bv(self) -> int:
        """The fewest presses that open the whole board without chords."""
        return self.presses_to_open(self.neighbours.keys() - self.mines)

    def presses_to_open(self, safe_cells: Iterable[Cell]) -> int:
        """The fewest presses that open those cells, if no others were covered."""
        covered = set(safe_cells)
        presses = 0
        for start in [cell for cell in covered if not self.counts[cell]]:
            presses += start in covered
            reached = [start]
            while reached:
                cell = reached.pop()
                if cell in covered and not self.counts[cell]:
                    reached += self.neighbours[cell]
                covered.discard(cell)
        return presses + len(covered)

    def state(self) -> State:
        width = self.setup.width
        cells = bytearray(self._layout_bytes)
        view = bytearray([View.COVERED]) * len(cells)
        if self.status in (Status.WON, Status.LOST):
            for row, col in self.mines:
                view[row * width + col] = View.FLAG if self.status == Status.WON else View.MINE
        for row, col in self.flags:
            wrong = self.status == Status.LOST and (row, col) not in self.mines
            view[row * width + col] = View.WRONG_FLAG if wrong else View.FLAG
            cells[row * width + col] |= CELL_FLAG
        for row, col in self.opened:
            index = row * width + col
            view[index] = View.HIT_MINE if cells[index] & CELL_MINE else cells[index]
            cells[index] |= CELL_OPEN
        left = 0 if self.status == Status.WON else self.setup.mines - len(self.flags)
        return State(width, bytes(cells), bytes(view), self.status, left, self.ranked)

    def _can_move(self, cell: Cell) -> bool:
        return self.status in (Status.READY, Status.PLAYING) and cell in self.neighbours

    def _deal(self, first: Cell) -> set[Cell]:
        if self.setup.no_guess:
            return deal_no_guess(self.setup, first)
        return deal(self.setup, first, Random(self.setup.seed))

    def _place(self, mines: set[Cell]) -> None:
        self.mines = mines
        self.counts = Counter(cell for mine in mines for cell in self.neighbours[mine])
        self._layout_bytes = bytes(
            self.counts[cell] | (CELL_MINE if cell in mines else 0) for cell in self.neighbours
        )

    def _uncover(self, pending: list[Cell]) -> None:
        while pending:
            cell = pending.pop()
            if cell in self.opened or cell in self.flags:
                continue
            self.opened.add(cell)
            if cell in self.mines:
                self.status = Status.LOST
            elif self.counts[cell] == 0:
                pending += self.neighbours[cell]

    def _judge(self) -> None:
        if self.status != Status.PLAYING:
            return
        all_open = len(self.opened) + len(self.mines) == len(self.neighbours)
        flags_can_win = self.setup.win != WinRule.OPEN
        if (all_open and self.setup.win != WinRule.FLAG) or (
            flags_can_win and self.flags == self.mines
        ):
            self.status = Status.WON
        elif flags_can_win and len(self.flags) == len(self.mines):
            # That the game goes on has told the player that a flag is wrong.
            self.ranked = False
