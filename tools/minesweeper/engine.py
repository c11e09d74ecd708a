"""What the three engines have in common: a setup, moves, and a state that can be compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from cartsmith.errors import CartsmithError

Cell = tuple[int, int]
"""Row and column, from 0."""

# The bits of a byte of `State.cells`. The low four hold the count of mines around.
CELL_MINE = 0x10
CELL_FLAG = 0x20
CELL_OPEN = 0x40


class WinRule(IntEnum):
    OPEN = 1
    FLAG = 2
    EITHER = 3


class Status(IntEnum):
    READY = 0
    PLAYING = 1
    WON = 2
    LOST = 3


class View(IntEnum):
    """What a player sees of a cell. 0 to 8 are open cells with that count."""

    COVERED = 9
    FLAG = 10
    MINE = 11
    HIT_MINE = 12
    WRONG_FLAG = 13


VIEW_SYMBOLS = "012345678?#*%x"


class NoBoardError(CartsmithError):
    """The first open found no board that needs no guess. The game has not begun."""

    @classmethod
    def of(cls, setup: "Setup") -> "NoBoardError":
        return cls(
            f"found no {setup.width}x{setup.height} board with {setup.mines} "
            f"{'mine' if setup.mines == 1 else 'mines'} that needs no guess (seed {setup.seed})",
            hint="try fewer mines, a larger board, another seed or a classic board",
        )


@dataclass(frozen=True)
class Setup:
    """A game before its first move. A `layout` fixes the mines in place of a deal."""

    width: int
    height: int
    mines: int
    seed: int = 0
    win: WinRule = WinRule.EITHER
    no_guess: bool = False
    layout: frozenset[Cell] | None = None

    def cells(self) -> list[Cell]:
        return [(row, col) for row in range(self.height) for col in range(self.width)]


@dataclass(frozen=True)
class State:
    """All of a game that the engines must agree on. `cells` and `view` are in reading order."""

    width: int
    cells: bytes
    view: bytes
    status: Status
    mines_left: int
    ranked: bool

    @property
    def mines(self) -> frozenset[Cell]:
        return self._cells_with(CELL_MINE)

    @property
    def flags(self) -> frozenset[Cell]:
        return self._cells_with(CELL_FLAG)

    @property
    def opened(self) -> frozenset[Cell]:
        return self._cells_with(CELL_OPEN)

    def rows(self) -> Iterator[str]:
        """The player's view, a line of symbols for each row."""
        for start in range(0, len(self.view), self.width):
            yield "".join(VIEW_SYMBOLS[view] for view in self.view[start : start + self.width])

    def _cells_with(self, bit: int) -> frozenset[Cell]:
        return frozenset(divmod(i, self.width) for i, cell in enumerate(self.cells) if cell & bit)


@dataclass(frozen=True)
class Hint:
    """A mine without a flag, or a covered safe cell, which may have a wrong flag.

    `proofs` are the one or two open numbers that prove it. With none, the count of mines does.
    """

    cell: Cell
    is_mine: bool
    proofs: tuple[Cell, ...]


class Game(Protocol):
    """One game on one engine. A move that the rules forbid does nothing."""

    def open(self, cell: Cell) -> None:
        """Opens a covered cell, or chords an open one. The first may raise NoBoardError."""

    def flag(self, cell: Cell) -> None:
        """Sets or removes a flag."""

    def flag_around(self, cell: Cell) -> None:
        """On an open number whose covered neighbours must all be mines, flags them."""

    def hint(self, near: Cell) -> Hint | None:
        """The simplest deduction nearest to `near`. Only a game in play has any, and finding
        one makes it unranked."""

    def state(self) -> State: ...
