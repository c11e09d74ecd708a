"""Hints. They come from the open numbers; flags only say what the player need not be told."""

from collections.abc import Callable, Iterator

from minesweeper.engine import Cell, Hint
from minesweeper.model.solver import Solver, Step


def find_hint(solver: Solver, flags: set[Cell], near: Cell) -> Hint | None:
    """`solver` knows the open numbers. It builds only on mines that it has proved and the player
    has flagged, so the player can follow every proof on the screen."""
    news: dict[Cell, bool] = {}  # whether each is a mine

    def take(steps: list[Step]) -> bool:
        """Returns whether the solver learned anything."""
        mines = {cell for step in steps for cell in step.mines}
        news.update((cell, False) for step in steps for cell in step.safe)
        news.update((cell, True) for cell in mines - flags)
        for cell in mines & flags:
            solver.learn_mine(cell)
        return bool(mines & flags)

    def everywhere(rule: Callable[[Cell], Iterator[Step]]) -> list[Step]:
        return [step for number in solver.frontier() for step in rule(number)]

    while take(everywhere(solver.from_one_number)) or (
        not news and take(everywhere(solver.from_two_numbers))
    ):
        pass
    by_count = not news
    if by_count:
        take(list(solver.from_mine_count()))
    if not news:
        return None
    cell = min(news, key=lambda cell: (abs(cell[0] - near[0]) + abs(cell[1] - near[1]), cell))
    return Hint(cell, news[cell], () if by_count else _proofs(solver, cell))


def _proofs(solver: Solver, cell: Cell) -> tuple[Cell, ...]:
    numbers = [near for near in solver.neighbours[cell] if near in solver.numbers]
    return next(
        step.proofs
        for rule in (solver.from_one_number, solver.from_two_numbers)
        for number in numbers
        for step in rule(number)
        if cell in solver.unknown_around(number) & (step.safe | step.mines)
    )
