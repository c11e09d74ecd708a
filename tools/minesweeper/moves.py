"""Moves as people type them: `o 1 1`, `f 6 6`, `h`. Rows come first, and count from 1."""

import re
from dataclasses import dataclass
from enum import StrEnum

from minesweeper.engine import Cell

_MOVE = re.compile(r"([a-z]+) ?(.*)")
_NUMBER = re.compile(r"\d{1,9}")


class Action(StrEnum):
    OPEN = "o"
    FLAG = "f"
    HINT = "h"
    RESTART = "restart"
    SAVE = "save"
    RESUME = "resume"


@dataclass(frozen=True)
class Move:
    action: Action
    cell: Cell = (0, 0)

    def __str__(self) -> str:
        if self.action not in (Action.OPEN, Action.FLAG):
            return self.action.value
        return f"{self.action.value} {self.cell[0] + 1} {self.cell[1] + 1}"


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
    takes_a_cell = action in (Action.OPEN, Action.FLAG)
    match parse_numbers(match[2]):
        case [row, col] if takes_a_cell and 1 <= row <= height and 1 <= col <= width:
            return Move(action, (row - 1, col - 1))
        case [] if not takes_a_cell:
            return Move(action)
    return None
