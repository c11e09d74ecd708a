"""Works the built cartridge in an emulator: presses its buttons and reads its screens."""

import ctypes
import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import TypeVar

from cartsmith.testing import Button, Console
from minesweeper.code import ALPHABET, code_digits
from minesweeper.engine import Cell, Hint, Setup, State, Status
from minesweeper.limits import CARTRIDGE
from minesweeper.native.binding import Clock, GameStruct, Profile, board_of

_Struct = TypeVar("_Struct", bound=ctypes.Structure)

BOARD_MAP = 0x9800
TEXT_MAP = 0x9C00
MAP_SIDE = 32
TILE_SIDE = 8
LINE_WIDTH = 20
SCREEN_ROWS = 18
MENU_MAP_ROW = 8

_LONGEST_WAIT = 3600
_STRIDE = CARTRIDGE.width + 1
_GRID_SIZE = (CARTRIDGE.height + 2) * _STRIDE + 1
_MODE_CLASSIC, _MODE_NO_GUESS = 1, 2
_KEY_COLUMNS = 8
_CAMERA_BIAS = 80
_OAM_LEFT, _OAM_TOP = 8, 16
_MARK_TILES = (4, 14)  # lit and, as it blinks, blank
_MOST_MENU_ITEMS = 32
_QUIET_AFTER_MENU = 24  # frames in which the game takes a press for a stray one
# The tiles that follow the font: the icons, then the faces and the minimap, which read as blanks.
_FIRST_ICON = 128
_ICONS = "⚑◷▶▲▼─★✱"
POINTER = "▶"


class Display(IntEnum):
    TITLE = 0
    BOARD = 1
    MENU = 2


class Cartridge:
    """Each action returns once the game has done all that follows from it."""

    def __init__(self, console: Console) -> None:
        self.console = console

    def settle(self) -> None:
        self.console.run_until(self.idle, limit=_LONGEST_WAIT, render=False)

    def idle(self) -> bool:
        return self.console.read_int("input_idle") == 1

    def press(self, *buttons: Button) -> None:
        self.console.press(*buttons, frames=1, gap=1, render=False)
        self.settle()

    def pass_title(self) -> None:
        """From power-on to the board."""
        # Noise could pass for the idle flag until the start-up code has cleared it.
        self.console.write_int("input_idle", 0)
        self.settle()
        self.press("start")
        if self.display == Display.MENU:
            self.leave_first_pause()
        self.console.tick(render=False)

    def leave_first_pause(self) -> None:
        """A resumed game begins in the pause, and then takes no A or B until the cursor moves."""
        self.console.tick(_QUIET_AFTER_MENU, render=False)
        for button in ("b", "up", "down"):
            self.press(button)

    def move_to(self, cell: Cell) -> None:
        for step in self.steps_to(cell):
            self.press(*step)

    def steps_to(self, cell: Cell) -> Iterator[list[Button]]:
        """The presses, of one direction or two, that take the cursor there."""
        (row, col), (to_row, to_col) = self.cursor, cell
        downs = _way_round(to_row - row, self.console.read_int("ms_height"), "down", "up")
        rights = _way_round(to_col - col, self.console.read_int("ms_width"), "right", "left")
        for step in range(max(len(downs), len(rights))):
            yield downs[step : step + 1] + rights[step : step + 1]

    def choose(self, label: str) -> None:
        """Points at the menu item that starts with `label`, and presses A."""
        self.point_at(label)
        self.press("a")

    def point_at(self, label: str) -> None:
        for _ in range(_MOST_MENU_ITEMS):
            if any(line.startswith(POINTER + label) for line in self.text()):
                return
            self.press("down")
        raise LookupError(f"no menu item starts with {label!r}")

    def enter_code(self, code: str) -> None:
        """From the board, types a board code."""
        self.press("select")
        self.choose("Enter code")
        self.type_code_digits(code_digits(code))

    def type_code_digits(self, digits: Iterable[int]) -> None:
        """On the code screen, from where its caret is."""
        marked = next(line for line in self.text() if POINTER in line)
        key = ALPHABET.index(marked[marked.index(POINTER) + 1])
        for digit in digits:
            (row, col), (to_row, to_col) = divmod(key, _KEY_COLUMNS), divmod(digit, _KEY_COLUMNS)
            self._press_each(["down" if to_row > row else "up"] * abs(to_row - row))
            self._press_each(["right" if to_col > col else "left"] * abs(to_col - col))
            self.press("a")
            key = digit

    def ask_for_hint(self) -> Hint | None:
        """From a game in play. The hint is read off the screen: cursor, marks and message."""
        self.press("start")
        self.choose("Hint")
        self.console.run_until(self.camera_still, render=False)
        self.console.tick(_QUIET_AFTER_MENU, render=False)
        message = self.text()[1].strip()
        if not message.startswith(("Mine", "Safe")):
            return None
        oam = self.console.oam()
        left, top = self.camera
        proofs = tuple(
            ((y - _OAM_TOP + top) // TILE_SIDE, (x - _OAM_LEFT + left) // TILE_SIDE)
            for y, x, tile, _ in struct.iter_unpack("4B", oam)
            if y and tile in _MARK_TILES
        )
        return Hint(self.cursor, message.startswith("Mine"), proofs)

    def begin(self, setup: Setup) -> None:
        """From the board, begins a game. It writes the choices that the level screen would."""
        profile = self.profile
        profile.level.width, profile.level.height = setup.width, setup.height
        profile.level.mines = setup.mines
        profile.mode = _MODE_NO_GUESS if setup.no_guess else _MODE_CLASSIC
        self.console.write("ms_profile", bytes(profile))
        playing = self.game.status == Status.PLAYING
        self.press("start")
        if playing:
            self.choose("Restart")
        game = self.game
        game.win_rule = setup.win
        self.console.write("ms_game", bytes(game))

    def set_seed(self, seed: int) -> None:
        """Makes `seed` the seed of an A pressed in the very next frame."""
        self.console.write_int("input_entropy", (seed - 1) % 2**32, 4)

    @property
    def display(self) -> Display:
        return Display(self.console.read_int("display_mode"))

    @property
    def cursor(self) -> Cell:
        row, col = self.console.read("cursor", 2)
        return row, col

    @property
    def camera(self) -> tuple[int, int]:
        """The board's pixel at the screen's top left corner."""
        x, y = self.console.read_int("camera_x"), self.console.read_int("camera_y")
        return x - _CAMERA_BIAS, y - _CAMERA_BIAS

    def camera_still(self) -> bool:
        axes = self.console.read("camera_x", 2), self.console.read("camera_y", 2)
        return all(position == target for position, target in axes)

    @property
    def game(self) -> GameStruct:
        return self._struct(GameStruct, "ms_game")

    @property
    def clock(self) -> Clock:
        return self._struct(Clock, "ms_clock")

    @property
    def profile(self) -> Profile:
        return self._struct(Profile, "ms_profile")

    def cell(self, cell: Cell) -> int:
        """Its byte in the game's memory."""
        return self.console.read_int(self.address_of(cell))

    def address_of(self, cell: Cell) -> int:
        row, col = cell
        return self.console.address("ms_cells") + (row + 1) * _STRIDE + col + 1

    def state(self) -> State:
        """The cells come from the game's memory, and the view from the tile map."""
        width, height = self.console.read_int("ms_width"), self.console.read_int("ms_height")
        cells = board_of(self.console.read("ms_cells", _GRID_SIZE), _STRIDE, width, height)
        tiles = self.console.read(BOARD_MAP, height * MAP_SIDE)
        view = b"".join(tiles[start : start + width] for start in range(0, len(tiles), MAP_SIDE))
        game = self.game
        left = 0 if game.status == Status.WON else game.mines - game.flags
        return State(width, cells, view, Status(game.status), left, not game.unranked)

    def text(self) -> list[str]:
        """The lines of the menu, or of the panel under the board."""
        if self.display == Display.MENU:
            rows = range(MENU_MAP_ROW, MENU_MAP_ROW + SCREEN_ROWS)
        else:
            rows = range(self.console.read_int("display_panel_rows"))
        lines = (self.console.read(TEXT_MAP + row * MAP_SIDE, LINE_WIDTH) for row in rows)
        return ["".join(map(_character, line)).rstrip() for line in lines]

    def _press_each(self, buttons: Iterable[Button]) -> None:
        for button in buttons:
            self.press(button)

    def _struct(self, kind: type[_Struct], name: str) -> _Struct:
        return kind.from_buffer_copy(self.console.read(name, ctypes.sizeof(kind)))


def _way_round(distance: int, side: int, forward: Button, back: Button) -> list[Button]:
    """The shorter way along a side that wraps."""
    steps = distance % side
    return [forward] * steps if steps <= side // 2 else [back] * (side - steps)


def _character(tile: int) -> str:
    if tile < _FIRST_ICON:
        return chr(tile)
    return _ICONS[tile - _FIRST_ICON] if tile - _FIRST_ICON < len(_ICONS) else " "
