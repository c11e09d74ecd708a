"""The `core` engine: gb/core as a shared library."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from cartsmith.errors import CartsmithError
from minesweeper.engine import Cell, Hint, NoBoardError, Setup, State, Status
from minesweeper.native.binding import NO_BOARD, Core, SetupStruct, board_of
from minesweeper.native.library import library_path


@cache
def default_core() -> Core:
    return Core(library_path())


def current_state(core: Core) -> State:
    """The state of the game that the library's globals hold now."""
    width = core.width.value
    cells = board_of(bytes(core.grid), core.stride, width, core.height.value)
    views = bytearray(256)
    for cell in set(cells):
        views[cell] = core.c.ms_view_of(cell)
    status, ranked = Status(core.game.status), not core.game.unranked
    return State(width, cells, cells.translate(views), status, core.c.ms_mines_left(), ranked)


class CoreGame:
    """The library holds one game, so each CoreGame keeps its own and swaps it in for a call."""

    def __init__(self, setup: Setup, core: Core | None = None) -> None:
        self.setup = setup
        self.core = core = core or default_core()
        struct = SetupStruct(setup.seed, setup.mines, setup.width, setup.height)
        struct.no_guess, struct.win_rule = setup.no_guess, setup.win
        # ctypes cuts a number down to its field without a word.
        asked = (setup.width, setup.height, setup.mines)
        if asked != (struct.width, struct.height, struct.mines) or not core.c.ms_new_game(struct):
            raise CartsmithError(
                f"no board is {setup.width}x{setup.height} with {setup.mines} mines",
                hint=f"sizes go from 2x2 to {core.max_width}x{core.max_height}, "
                "with at least one mine and one safe cell",
            )
        if setup.layout is not None:
            if len(setup.layout.intersection(setup.cells())) != setup.mines or (
                len(setup.layout) != setup.mines
            ):
                raise CartsmithError(f"the layout does not put {setup.mines} mines on the board")
            for mine in setup.layout:
                core.c.ms_put_mine(core.c.ms_cell_at(*mine))
            core.c.ms_keep_mines()
        self._globals = (core.game, core.grid, core.width, core.height)
        self._kept = [bytes(variable) for variable in self._globals]

    @contextmanager
    def loaded(self) -> Iterator[Core]:
        """Makes this the library's game, and keeps what is done to it."""
        for variable, kept in zip(self._globals, self._kept, strict=True):
            ctypes.memmove(ctypes.byref(variable), kept, len(kept))
        yield self.core
        self._kept = [bytes(variable) for variable in self._globals]

    def open(self, cell: Cell) -> None:
        if _fits_a_byte(cell):
            with self.loaded() as core:
                outcome = core.c.ms_open(*cell)
            if outcome == NO_BOARD:
                raise NoBoardError.of(self.setup)

    def flag(self, cell: Cell) -> None:
        if _fits_a_byte(cell):
            with self.loaded() as core:
                core.c.ms_toggle_flag(*cell)

    def flag_around(self, cell: Cell) -> None:
        if _fits_a_byte(cell):
            with self.loaded() as core:
                core.c.ms_flag_around(*cell)

    def hint(self, near: Cell) -> Hint | None:
        # From beyond an edge, cells are in the same order of distance as from the edge itself.
        row = min(max(near[0], 0), self.setup.height - 1)
        col = min(max(near[1], 0), self.setup.width - 1)
        with self.loaded() as core:
            return core.hint.as_hint(core.c.ms_find_hint(row, col))

    def three_bv(self) -> int:
        with self.loaded() as core:
            return int(core.c.ms_3bv())

    def state(self) -> State:
        with self.loaded() as core:
            return current_state(core)


def _fits_a_byte(cell: Cell) -> bool:
    return min(cell) >= 0 and max(cell) <= 0xFF
