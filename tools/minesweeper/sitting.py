"""A sitting at one engine: game after game, with a battery save and a power switch."""

import copy
import ctypes
from collections.abc import Callable
from dataclasses import replace

from cartsmith.errors import CartsmithError
from minesweeper.engine import Cell, Game, Hint, NoBoardError, Setup, Status
from minesweeper.limits import SEEDS
from minesweeper.model import ModelGame
from minesweeper.moves import Action, Move, play_on_cell
from minesweeper.native.binding import SRAM_SIZE, Place
from minesweeper.native.core import CoreGame

_RAM_NOISE = 0xA5


class Sitting:
    """Plays moves on any engine. Each new game takes the next seed.

    `save` keeps a game in progress, until that game ends or is given up. `resume` switches the
    power off and on: it brings back the game as it was saved, or else starts a new one.
    """

    def __init__(self, new_game: Callable[[Setup], Game], setup: Setup) -> None:
        self._new_game = new_game
        self.setup = setup
        self.game = new_game(setup)
        self._latest: Cell = (0, 0)

    def play(self, move: Move) -> Hint | NoBoardError | None:
        before = self.game.state().status
        match move.action:
            case Action.HINT:
                return self.game.hint(self._latest)
            case Action.RESTART:
                if before == Status.PLAYING:
                    self._end_game()
                self._start_next()
            case Action.SAVE:
                if before == Status.PLAYING:
                    self._save()
            case Action.RESUME:
                if not self._restore():
                    self._start_next()
            case Action.OPEN | Action.FLAG | Action.FLAG_AROUND:
                self._latest = move.cell
                try:
                    play_on_cell(self.game, move)
                except NoBoardError as error:
                    return error
                if before <= Status.PLAYING < self.game.state().status:
                    self._end_game()
        return None

    def _start_next(self) -> None:
        self.setup = replace(self.setup, seed=(self.setup.seed + 1) % SEEDS)
        self.game = self._new_game(self.setup)

    def _end_game(self) -> None:
        pass

    def _save(self) -> None:
        raise _cannot_save()

    def _restore(self) -> bool:
        raise _cannot_save()


def _cannot_save() -> CartsmithError:
    return CartsmithError("only the engines model and core can replay 'save' and 'resume'")


class ModelSitting(Sitting):
    def __init__(self, setup: Setup) -> None:
        super().__init__(ModelGame, setup)
        self._saved: Game | None = None

    def _end_game(self) -> None:
        self._saved = None

    def _save(self) -> None:
        self._saved = copy.deepcopy(self.game)

    def _restore(self) -> bool:
        if self._saved is not None:
            self.game = copy.deepcopy(self._saved)
        return self._saved is not None


class CoreSitting(Sitting):
    """Takes over the library's battery RAM, so only the newest CoreSitting is usable."""

    game: CoreGame

    def __init__(self, setup: Setup) -> None:
        super().__init__(CoreGame, setup)
        ctypes.memset(self.game.core.sram, 0, SRAM_SIZE)
        if not self._restore():
            self.game = CoreGame(setup)

    def _end_game(self) -> None:
        with self.game.loaded() as core:
            core.c.ms_count_game(False)
            core.c.ms_profile_save()

    def _save(self) -> None:
        with self.game.loaded() as core:
            core.c.ms_save_clock(core.clock, Place(*self._latest))
            core.c.ms_save_game()

    def _restore(self) -> bool:
        with self.game.loaded() as core:
            for variable in (core.game, core.grid, core.width, core.height, core.profile):
                ctypes.memset(ctypes.byref(variable), _RAM_NOISE, ctypes.sizeof(variable))
            ctypes.memset(ctypes.byref(core.clock), 0, ctypes.sizeof(core.clock))
            core.c.ms_profile_load()
            return bool(core.c.ms_resume_game(Place()))
