"""Shows a list of moves board by board, and checks an engine against the model on the way."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.yamlfile import shown
from minesweeper.cli.drawing import describe_hint, draw_board
from minesweeper.engine import Hint, NoBoardError, Setup, State
from minesweeper.moves import Action, Move, parse_move
from minesweeper.sitting import ModelSitting, Sitting


class MismatchError(CartsmithError):
    """An engine and the model disagree."""


def parse_moves(text: str, setup: Setup) -> list[Move]:
    """Moves with semicolons or line ends between them."""
    typed = [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]
    moves = [parse_move(part, setup.width, setup.height) for part in typed]
    hint = (
        "the moves are o ROW COL, f ROW COL, fa ROW COL, h, restart, save and resume, "
        f"with rows from 1 to {setup.height} and columns from 1 to {setup.width}"
    )
    wrong = [number for number, move in enumerate(moves, 1) if move is None]
    if wrong:
        raise CartsmithError(
            Problem(f"move {n}, {shown(typed[n - 1])}, is not possible", hint=hint) for n in wrong
        )
    return [move for move in moves if move]


def replay_command(setup: Setup, moves: Iterable[Move]) -> str:
    """The command line that replays these moves of a dealt game."""
    return (
        f"minesweeper replay --size {setup.width}x{setup.height} --mines {setup.mines} "
        f"--seed {setup.seed} --win {setup.win.name.lower()}"
        f'{" --no-guess" if setup.no_guess else ""} "{"; ".join(map(str, moves))}"'
    )


def play_on_both(model: Sitting, other: Sitting, move: Move) -> str | None:
    """Returns the move's message, if it has one. Raises MismatchError with both boards."""
    said = [_message(move, sitting.play(move)) for sitting in (model, other)]
    states = [sitting.game.state() for sitting in (model, other)]
    differing = [
        field.name
        for field in fields(State)
        if getattr(states[0], field.name) != getattr(states[1], field.name)
    ] + ["the message"] * (said[0] != said[1])
    if differing:
        lines = [f"after '{move}' the engine and the model differ in {', '.join(differing)}"]
        for name, state, message in zip(("model", "engine"), states, said, strict=True):
            lines += [f"{name}: {_summary(state)}", *filter(None, [message]), *_with_bytes(state)]
        raise MismatchError("\n".join(lines))
    return said[0]


def replay(sitting: Sitting, moves: Iterable[Move], *, colour: bool = False) -> Iterator[str]:
    """Yields a paragraph for each move."""
    model = ModelSitting(sitting.setup)
    for number, move in enumerate(moves, 1):
        message = play_on_both(model, sitting, move)
        state = sitting.game.state()
        yield f"{number}. {move}: {_summary(state)}\n{message or draw_board(state, colour=colour)}"


def _message(move: Move, result: Hint | NoBoardError | None) -> str | None:
    if isinstance(result, NoBoardError):
        return result.problems[0].cause
    return describe_hint(result) if move.action == Action.HINT else None


def _summary(state: State) -> str:
    ranked = "" if state.ranked else ", no best time"
    return f"{state.status.name.lower()}, mines left {state.mines_left}{ranked}"


def _with_bytes(state: State) -> Iterator[str]:
    for row, seen in enumerate(state.rows()):
        yield f"{row + 1:2} {seen}  {state.cells[row * state.width :][: state.width].hex(' ')}"
