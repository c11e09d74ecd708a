"""The `rom` engine: the cartridge that ships, played by its buttons in an emulator."""

from cartsmith.errors import CartsmithError
from cartsmith.testing import boot
from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.engine import CELL_OPEN, Cell, Hint, NoBoardError, Setup, State, Status
from minesweeper.limits import CARTRIDGE, MIN_SIDE
from minesweeper.native.library import rom_path


class RomGame:
    """Plays on `cartridge`, which shows a board, or else on a console of its own."""

    def __init__(self, setup: Setup, cartridge: Cartridge | None = None) -> None:
        if setup.layout is not None:
            raise CartsmithError("the cartridge cannot play a fixed layout")
        if not (
            MIN_SIDE <= setup.width <= CARTRIDGE.width
            and MIN_SIDE <= setup.height <= CARTRIDGE.height
            and 0 < setup.mines < setup.width * setup.height
        ):
            raise CartsmithError(
                f"the cartridge has no board of {setup.width}x{setup.height} "
                f"with {setup.mines} mines",
                hint=f"its sides go from {MIN_SIDE} to {CARTRIDGE.width}",
            )
        self.setup = setup
        self._owns_console = cartridge is None
        if cartridge is None:
            cartridge = Cartridge(boot(rom_path()))
            cartridge.pass_title()
        self.cartridge = cartridge
        cartridge.begin(setup)

    def open(self, cell: Cell) -> None:
        if not self._reach(cell):
            return
        if self.cartridge.game.status == Status.READY:
            self.cartridge.set_seed(self.setup.seed)
        self.cartridge.press("a")
        if self.cartridge.display == Display.MENU:
            self.cartridge.press("b")
            raise NoBoardError.of(self.setup)

    def flag(self, cell: Cell) -> None:
        if self._reach(cell) and not self._is_open(cell):
            self.cartridge.press("b")

    def flag_around(self, cell: Cell) -> None:
        if self._reach(cell) and self._is_open(cell):
            self.cartridge.press("b")

    def hint(self, near: Cell) -> Hint | None:
        if self.cartridge.game.status != Status.PLAYING:
            return None
        self._reach(near)
        return self.cartridge.ask_for_hint()

    def state(self) -> State:
        return self.cartridge.state()

    def close(self) -> None:
        if self._owns_console:
            self.cartridge.console.close()

    def _is_open(self, cell: Cell) -> bool:
        """B is two moves: which one depends on this."""
        return bool(self.cartridge.cell(cell) & CELL_OPEN)

    def _reach(self, cell: Cell) -> bool:
        """Returns whether a move can be made there. After the end the buttons mean other things."""
        row, col = cell
        on_board = 0 <= row < self.setup.height and 0 <= col < self.setup.width
        if not on_board or self.cartridge.game.status > Status.PLAYING:
            return False
        self.cartridge.move_to(cell)
        return True
