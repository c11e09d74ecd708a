"""Moves as people type them: `o 1 1`, `f 6 6`, `h`. Rows come first, and count from 1."""

import re
from dataclasses import dataclass
from enum import StrEnum

from minesweeper.engine import Cell, Game

_MOVE = re.compile(r"([a-z]+) ?(.*)")
_NUMBER = re.compile(r"\d{1,9}")


class Action(StrEnum):
    OPEN = "o"
    FLAG = "f"
    FLAG_AROUND = "fa"
    HINT = "h"
    RESTART = "restart"
    SAVE = "save"
    RESUME = "resume"

    @property
    def takes_a_cell(self) -> bool:
        return self in (Action.OPEN, Action.FLAG, Action.FLAG_AROUND)


@dataclass(frozen=True)
class Move:
    action: Action
    cell: Cell = (0, 0)

    def __str__(self) -> str:
        if not self.action.takes_a_cell:
            return self.action.value
        return f"{self.action.value} {self.cell[0] + 1} {self.cell[1] + 1}"


def play_on_cell(game: Game, move: Move) -> None:
    """Makes a move that takes a cell. The first open may raise NoBoardError."""
    match move.action:
        case Action.OPEN:
            game.open(move.cell)
        case Action.FLAG:
            game.flag(move.cell)
        case Action.FLAG_AROUND:
            game.flag_around(move.cell)
        case _:
            raise ValueError(f"'{move}' takes no cell")


def tidy(text: str) -> str:
    """Lower case, with one space for each run of spaces and commas."""
    return " ".join(text.lower().replace(",", " ").split())


def parse_numbers(text: str) -> list[int] | None:
    words = tidy(text).split()
    return [int(word) for word in words] if all(map(_NUMBER.fullmatch, words)) else None


def parse_move(text: str, width: int, height: int) -> Move | None:
    """None unless the text is one move, on the board."""
    match = _MOVE.fullmatch(tidy(text))
    if match is None or match[1] not in list(Action):
        return None
    action = Action(match[1])
    match parse_numbers(match[2]):
        case [row, col] if action.takes_a_cell and 1 <= row <= height and 1 <= col <= width:
            return Move(action, (row - 1, col - 1))
        case [] if not action.takes_a_cell:
            return Move(action)
    return None
