"""The terminal game. Its prompts and messages are promised: see docs/minesweeper/terminal.md."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from time import monotonic
from typing import TextIO

from minesweeper.cli.drawing import (
    describe_hint,
    describe_idle_move,
    describe_result,
    draw_board,
    wants_colour,
)
from minesweeper.code import write_code
from minesweeper.engine import Cell, Game, NoBoardError, Setup, State, Status, WinRule
from minesweeper.limits import MIN_SIDE, TERMINAL
from minesweeper.moves import Action, Move, parse_move, parse_numbers, play_on_cell, tidy

_SIZE_QUESTION = (
    f"Enter board dimensions (1 < row <= {TERMINAL.height}, 1 < col <= {TERMINAL.width}) "
    "and number of mines (0 < n < row * col): "
)
_MOVE_QUESTION = "o-open field f-set/remove flag l-legend q-quit "
_CONTINUE_QUESTION = "Do you want to continue (y/n)? "
_CLASSIC_QUESTION = "Found no board that needs no guess. Play a classic board instead (y/n)? "
_ENDINGS = {
    Status.WON: "Congratulations. Mine field solved.",
    Status.LOST: "Stepped on mine. Game over.",
}
_LEGEND = """\
0-8  open, with that many mines around
?    covered
#    flag
*    mine, shown after a loss
%    the mine that was opened
x    flag on a safe cell, shown after a loss
o ROW COL   open a cell; on a number with that many flags around, open the rest around it
f ROW COL   set or remove a flag
fa ROW COL  on a number with that many covered cells around, flag them all
h           hint"""

_MAX_LINE = 1024
_BYTE_ORDER_MARK = "\ufeff"  # PowerShell starts a pipe with one.


@dataclass(frozen=True)
class Round:
    """What the command line settles about a game. Without a `setup`, the player gives the size."""

    setup: Setup | None = None
    seed: int = 0
    no_guess: bool = False
    first: Cell | None = None


class _Quit(Exception):
    """The player typed `q`, or the input ended."""


class Terminal:
    def __init__(
        self,
        new_game: Callable[[Setup], Game],
        keys: TextIO,
        screen: TextIO,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """`clock` gives seconds, and is the system's monotonic clock by default."""
        self._clock = clock or monotonic
        self._new_game = new_game
        self._keys = keys
        self._screen = screen
        self._colour = wants_colour(screen)
        self._latest: Cell = (0, 0)

    def run(self, rounds: Iterable[Round]) -> None:
        with suppress(_Quit):
            for each in rounds:
                setup = each.setup or self._ask_size()
                setup = replace(setup, seed=each.seed, no_guess=each.no_guess, win=WinRule.OPEN)
                self._play(setup, each.first)
                if self._ask(_CONTINUE_QUESTION) != "y":
                    return

    def _play(self, setup: Setup, first: Cell | None) -> None:
        game = self._new_game(setup)
        self._latest = first or (0, 0)
        if first is not None:
            game.open(first)
        while game.state().status == Status.READY:
            try:
                self._take_turn(game, setup)
            except NoBoardError:
                if self._ask(_CLASSIC_QUESTION) != "y":
                    return
                flags = game.state().flags
                setup = replace(setup, no_guess=False)
                game = self._new_game(setup)
                for cell in flags:
                    game.flag(cell)
                game.open(self._latest)
        # Only an open begins a game, so the latest move was on the first cell.
        code, started = write_code(setup, self._latest), self._clock()
        while (state := game.state()).status == Status.PLAYING:
            self._take_turn(game, setup)
        seconds = self._clock() - started
        self._show(state)
        self._say(_ENDINGS[state.status])
        self._say(describe_result(seconds, code))

    def _take_turn(self, game: Game, setup: Setup) -> None:
        """Shows the board, and asks for moves until one changes it."""
        before = game.state()
        self._show(before)
        self._say(f"Still {before.mines_left} unmarked mines remain.")
        while True:
            move = self._ask_move(setup)
            if move.action == Action.HINT:
                self._say(describe_hint(game.hint(self._latest)))
                continue
            self._latest = move.cell
            play_on_cell(game, move)
            if game.state().view != before.view:
                return
            self._say(describe_idle_move(move, before))

    def _show(self, state: State) -> None:
        self._say("\n" + draw_board(state, colour=self._colour))

    def _ask_size(self) -> Setup:
        while True:
            match parse_numbers(self._ask(_SIZE_QUESTION)):
                case [rows, cols, mines]:
                    if not MIN_SIDE <= rows <= TERMINAL.height:
                        self._say(f"A board has {MIN_SIDE} to {TERMINAL.height} rows.")
                    elif not MIN_SIDE <= cols <= TERMINAL.width:
                        self._say(f"A board has {MIN_SIDE} to {TERMINAL.width} columns.")
                    elif not 0 < mines < rows * cols:
                        self._say(f"A board of that size holds 1 to {rows * cols - 1} mines.")
                    else:
                        return Setup(cols, rows, mines)
                case _:
                    self._say("Type three whole numbers: rows, columns and mines, as in 6 6 4.")

    def _ask_move(self, setup: Setup) -> Move:
        while True:
            answer = self._ask(_MOVE_QUESTION)
            move = parse_move(answer, setup.width, setup.height)
            if move and (move.action.takes_a_cell or move.action == Action.HINT):
                return move
            self._say(
                _LEGEND
                if answer == "l"
                else f"Type o, f or fa with a row from 1 to {setup.height} and a column from 1 "
                f"to {setup.width}, as in o 1 1; or h, l or q."
            )

    def _ask(self, question: str) -> str:
        echoed = False
        try:
            print(question, end="", file=self._screen, flush=True)
            line = self._read_line()
            echoed = line.endswith("\n") and self._keys.isatty() and self._screen.isatty()
        finally:
            if not echoed:
                self._say("")
        answer = tidy(line.replace(_BYTE_ORDER_MARK, ""))
        if not line or answer == "q":
            raise _Quit
        return answer

    def _read_line(self) -> str:
        """An overlong line counts as an empty one, and is never held whole."""
        line = part = self._keys.readline(_MAX_LINE)
        while len(part) == _MAX_LINE and not part.endswith("\n"):
            line, part = "\n", self._keys.readline(_MAX_LINE)
        return line

    def _say(self, text: str) -> None:
        print(text, file=self._screen)
