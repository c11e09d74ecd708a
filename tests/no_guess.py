"""Seeded no-guess boards and positions, for the tests and the benchmark."""

import random
from collections.abc import Callable, Iterator
from typing import TypeVar

from minesweeper.engine import Cell, Game, Hint, Setup
from minesweeper.model import ModelGame

Size = tuple[int, int, int]
Moves = list[tuple[str, Cell]]
_Game = TypeVar("_Game", bound=Game)


def sample_deals(size: Size, count: int) -> Iterator[tuple[Setup, Cell]]:
    """The first cells are a corner, an edge and an inner cell in turn."""
    width, height, _ = size
    for seed in range(count):
        chance = random.Random(seed)
        outer = chance.choice([0, height - 1]), chance.choice([0, width - 1])
        inner = chance.randint(1, max(height - 2, 1)), chance.randint(1, max(width - 2, 1))
        edge = chance.choice([(outer[0], inner[1]), (inner[0], outer[1])])
        yield Setup(*size, seed, no_guess=True), (outer, edge, inner)[seed % 3]


def dealt(engine: Callable[[Setup], _Game], setup: Setup, first: Cell) -> _Game:
    game = engine(setup)
    game.open(first)
    return game


def replay(engine: Callable[[Setup], _Game], setup: Setup, moves: Moves) -> _Game:
    game = engine(setup)
    for kind, cell in moves:
        getattr(game, kind)(cell)
    return game


def follow(game: Game, hint: Hint, flags: set[Cell]) -> None:
    """Does what the hint says. `flags` are the player's, and are kept up to date."""
    if hint.is_mine or hint.cell in flags:
        game.flag(hint.cell)
        flags ^= {hint.cell}
    if not hint.is_mine:
        game.open(hint.cell)


def scattered_position(setup: Setup, seed: int) -> Moves:
    """Returns the moves of a player who opens safe cells all over the board by sheer luck.

    That leaves far more numbers stuck than careful play does, and makes a hint work hardest.
    """
    chance = random.Random(seed)
    first = chance.choice(setup.cells())
    model = dealt(ModelGame, setup, first)
    open_rate, flag_rate = chance.random(), chance.choice([0, 0.5, 0.98])
    moves = [("open", first)]
    for cell in setup.cells():
        if cell in model.mines:
            moves += [("flag", cell)] * (chance.random() < flag_rate)
        elif cell not in model.opened and chance.random() < open_rate:
            model.open(cell)
            moves.append(("open", cell))
    return moves
