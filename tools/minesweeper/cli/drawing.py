"""Boards, hints and remarks on moves as text."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from minesweeper.engine import VIEW_SYMBOLS, Cell, Hint, State, Status, View
from minesweeper.model.grid import neighbour_table
from minesweeper.moves import Action, Move

_RULER_STEP = 5
_MARGIN = " " * 3

# Colours are SGR parameters. Each reads on a light and on a dark background.
_STYLES = {
    "0": "2",
    "1": "94",
    "2": "32",
    "3": "31",
    "4": "35",
    "5": "33",
    "6": "36",
    "7": "1",
    "8": "1",
    "#": "1;33",
    "*": "1;31",
    "%": "1;97;41",
    "x": "1;35",
}


def wants_colour(stream: TextIO) -> bool:
    if not stream.isatty() or "NO_COLOR" in os.environ or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints the escapes; Windows Terminal sets this variable.
    return sys.platform != "win32" or "WT_SESSION" in os.environ


def draw_board(state: State, *, colour: bool = False) -> str:
    marked = range(_RULER_STEP, state.width + 1, _RULER_STEP)
    lines = [
        _MARGIN + "".join(label.rjust(_RULER_STEP) for label in labels)
        for labels in (map(str, marked), "|" * len(marked))
        if marked
    ]
    rows = [list(row) for row in state.rows()]
    if state.status == Status.WON:
        # The cartridge flags the mines of a won board. Here they stay as the player left them.
        for row, col in state.mines - state.flags:
            rows[row][col] = VIEW_SYMBOLS[View.COVERED]
    for number, symbols in enumerate(rows, 1):
        lines.append(f"{number:2} " + "".join(map(_coloured, symbols) if colour else symbols))
    return "\n".join(lines)


def describe_hint(hint: Hint | None) -> str:
    if hint is None:
        return "No hint: found no cell that follows from the open numbers."
    numbers = "the number" if len(hint.proofs) == 1 else "the numbers"
    proof = f"{numbers} at {_places(hint.proofs)}" if hint.proofs else "the count of mines"
    return f"Hint: {_places([hint.cell])} is {'a mine' if hint.is_mine else 'safe'}, by {proof}."


def describe_idle_move(move: Move, state: State) -> str:
    """Why a move changed nothing. It reads only the player's view, so it gives no mine away."""
    neighbours = neighbour_table(state.width, len(state.view) // state.width)
    seen, *around = (
        state.view[row * state.width + col] for row, col in (move.cell, *neighbours[move.cell])
    )
    place = _places([move.cell])
    flags, unflagged = around.count(View.FLAG), around.count(View.COVERED)
    if move.action == Action.FLAG:
        return f"{place} is open, so it takes no flag."
    if move.action == Action.OPEN:
        if seen == View.FLAG:
            return f"{place} has a flag. Remove it first, with {Move(Action.FLAG, move.cell)}."
        if not unflagged:
            return f"Nothing is left to open around {place}."
        return f"The {seen} at {place} has {_counted(flags, 'flag')} around it, and needs {seen}."
    if seen in (View.COVERED, View.FLAG):
        return f"{place} is not open, and fa needs an open number."
    if not seen or not unflagged:
        return f"Nothing is left to flag around {place}."
    covered = flags + unflagged
    return f"The {seen} at {place} has {covered} covered cells around it, so not all are mines."


def describe_result(seconds: float, code: str | None) -> str:
    return f"Time: {seconds:.2f} s" + (f"   Board code: {code}" if code else "")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _places(cells: Iterable[Cell]) -> str:
    return " and ".join(f"({row + 1},{col + 1})" for row, col in cells)


def _coloured(symbol: str) -> str:
    return f"\x1b[{_STYLES[symbol]}m{symbol}\x1b[0m" if symbol in _STYLES else symbol
