"""What a player can deduce: from one number, from two that overlap, and from the count of mines.

Whatever a rule proves stays provable as more becomes known, so the order of the steps never
changes where the solver ends. That is why this and the C core agree without sharing an order.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from minesweeper.engine import Cell
from minesweeper.model.grid import Neighbours

# Where a number that shares two neighbours with another may be, nearest first. With only one in
# common, a pair tells no more than each alone.
PARTNER_STEPS = sorted(
    (step for step in product(range(-2, 3), repeat=2) if 0 < abs(step[0]) + abs(step[1]) < 4),
    key=lambda step: (step[0] ** 2 + step[1] ** 2, step),
)


@dataclass(frozen=True)
class Step:
    """The `proofs` show that the cells in `safe` are safe, and that those in `mines` are mines."""

    proofs: tuple[Cell, ...]
    safe: set[Cell]
    mines: set[Cell]


class Solver:
    """Knows the open numbers and the mines proved so far, and nothing of the other cells."""

    def __init__(self, neighbours: Neighbours, mine_count: int) -> None:
        self.neighbours = neighbours
        self.mine_count = mine_count
        self.numbers: dict[Cell, int] = {}
        self.mines: set[Cell] = set()
        self.unknown = set(neighbours)

    def unknown_around(self, cell: Cell) -> set[Cell]:
        return self.unknown.intersection(self.neighbours[cell])

    def need(self, number: Cell) -> int:
        """How many of its mines are still to be found."""
        return self.numbers[number] - len(self.mines.intersection(self.neighbours[number]))

    def frontier(self) -> list[Cell]:
        """The numbers that touch an unknown cell."""
        return [cell for cell in self.numbers if not self.unknown.isdisjoint(self.neighbours[cell])]

    def from_one_number(self, number: Cell) -> Iterator[Step]:
        around = self.unknown_around(number)
        if around and self.need(number) == 0:
            yield Step((number,), safe=around, mines=set())
        elif around and self.need(number) == len(around):
            yield Step((number,), safe=set(), mines=around)

    def from_two_numbers(self, number: Cell) -> Iterator[Step]:
        """If one number needs as many more mines than another as it has cells of its own, those
        are all mines, and the other's own cells are all safe."""
        ours = self.unknown_around(number)
        for down, right in PARTNER_STEPS:
            partner = number[0] + down, number[1] + right
            if partner not in self.numbers or ours.isdisjoint(self.neighbours[partner]):
                continue
            theirs = self.unknown_around(partner)
            if ours == theirs:
                continue
            excess = self.need(number) - self.need(partner)
            if excess == len(ours - theirs):
                yield Step((number, partner), safe=theirs - ours, mines=ours - theirs)
            elif -excess == len(theirs - ours):
                yield Step((number, partner), safe=ours - theirs, mines=theirs - ours)

    def from_mine_count(self) -> Iterator[Step]:
        left = self.mine_count - len(self.mines)
        if left == 0:
            yield Step((), safe=set(self.unknown), mines=set())
        elif left == len(self.unknown):
            yield Step((), safe=set(), mines=set(self.unknown))

    def learn_number(self, cell: Cell, number: int) -> None:
        self.unknown.discard(cell)
        self.numbers[cell] = number

    def learn_mine(self, cell: Cell) -> None:
        self.unknown.discard(cell)
        self.mines.add(cell)
