"""gb/core as ctypes sees it: its structs, its functions' types, and a check that they fit."""

import ctypes
from ctypes import POINTER, Structure, c_int16, c_uint8, c_uint16, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from cartsmith.errors import CartsmithError
from minesweeper.engine import Hint

SRAM_SIZE = 8192
BEST_TIMES = 5
MAX_TABLES = 40
NO_BOARD = 5
"""What `ms_open` returns when the no-guess deal gives up."""
HINT_NONE, HINT_SAFE, HINT_MINE = range(3)
MAX_PROOFS = 2


class Place(Structure):
    _fields_ = (("row", c_uint8), ("col", c_uint8))


class SetupStruct(Structure):
    _fields_ = (
        ("seed", c_uint32),
        ("mines", c_uint16),
        ("width", c_uint8),
        ("height", c_uint8),
        ("first", Place),
        ("no_guess", c_uint8),
        ("win_rule", c_uint8),
    )


class GameStruct(Structure):
    _fields_ = (
        ("seed", c_uint32),
        ("mines", c_uint16),
        ("flags", c_uint16),
        ("flagged_mines", c_uint16),
        ("covered_safe", c_uint16),
        ("first", Place),
        ("no_guess", c_uint8),
        ("win_rule", c_uint8),
        ("status", c_uint8),
        ("unranked", c_uint8),
        ("mines_placed", c_uint8),
        ("changed_top", c_uint8),
        ("changed_end", c_uint8),
    )


class HintStruct(Structure):
    _fields_ = (("cell", Place), ("proof_count", c_uint8), ("proofs", Place * MAX_PROOFS))

    def as_hint(self, kind: int) -> Hint | None:
        """`kind` is what `ms_find_hint` returned."""
        if kind == HINT_NONE:
            return None
        proofs = tuple((place.row, place.col) for place in self.proofs[: self.proof_count])
        return Hint((self.cell.row, self.cell.col), kind == HINT_MINE, proofs)


class Clock(Structure):
    _fields_ = (("seconds", c_uint16), ("parts", c_uint16))


class Size(Structure):
    _fields_ = (("mines", c_uint16), ("width", c_uint8), ("height", c_uint8))


class Table(Structure):
    _fields_ = (
        ("size", Size),
        ("played", c_uint16),
        ("won", c_uint16),
        ("streak", c_uint16),
        ("best_streak", c_uint16),
        ("traits", c_uint8),
        ("best", c_uint8 * 3 * BEST_TIMES),
    )

    def times(self) -> list[int]:
        """The best times, in hundredths of a second."""
        return [(high * 256 + low) * 100 + part for high, low, part in self.best if part < 100]


class Profile(Structure):
    _fields_ = (
        ("games_ended", c_uint16),
        ("level", Size),
        ("custom", Size),
        ("mode", c_uint8),
        ("muted", c_uint8),
        ("high_contrast", c_uint8),
        ("table_count", c_uint8),
        ("tables", Table * MAX_TABLES),
    )


_STRUCTS: dict[str, type[Structure]] = {
    "setup": SetupStruct,
    "game": GameStruct,
    "hint": HintStruct,
    "clock": Clock,
    "profile": Profile,
}

# Each function's result, then its arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "ms_new_game": (c_uint8, POINTER(SetupStruct)),
    "ms_describe_game": (None, POINTER(SetupStruct)),
    "ms_cell_at": (c_void_p, c_uint8, c_uint8),
    "ms_put_mine": (None, c_void_p),
    "ms_keep_mines": (None,),
    "ms_open": (c_uint8, c_uint8, c_uint8),
    "ms_toggle_flag": (c_uint8, c_uint8, c_uint8),
    "ms_flag_around": (c_uint8, c_uint8, c_uint8),
    "ms_open_would_lose": (c_uint8, c_uint8, c_uint8),
    "ms_find_hint": (c_uint8, c_uint8, c_uint8),
    "ms_mines_left": (c_int16,),
    "ms_view_of": (c_uint8, c_uint8),
    "ms_3bv": (c_uint16,),
    "ms_3bv_left": (c_uint16,),
    "ms_random_seed": (None, c_uint32),
    "ms_random_next": (c_uint16,),
    "ms_random_below": (c_uint16, c_uint16),
    "ms_clock_tick": (None,),
    "ms_clock_tick_sgb": (None,),
    "ms_clock_round_up": (None,),
    "ms_clock_hundredths": (c_uint8,),
    "ms_code_write": (None, POINTER(SetupStruct), POINTER(c_uint8)),
    "ms_code_read": (c_uint8, POINTER(SetupStruct), POINTER(c_uint8)),
    "ms_profile_load": (None,),
    "ms_profile_save": (None,),
    "ms_erase_records": (None,),
    "ms_find_table": (POINTER(Table), POINTER(Size), c_uint8),
    "ms_count_game": (c_uint8, c_uint8),
    "ms_save_clock": (None, POINTER(Clock), POINTER(Place)),
    "ms_save_game": (None,),
    "ms_resume_game": (c_uint8, POINTER(Place)),
}


class Core:
    """A loaded build of gb/core, with battery RAM attached. The fields are its live globals.

    The system loads a file once, so make one Core for each file.
    """

    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))
        for name, struct in _STRUCTS.items():
            built = self._constant(f"sizeof_{name}")
            if built != ctypes.sizeof(struct):
                raise CartsmithError(
                    f"ms_{name}_t has {built} bytes here, {ctypes.sizeof(struct)} in the binding",
                    file=path,
                    hint="make native/binding.py match the header in gb/core",
                )
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, arguments

        self.max_width = self._constant("max_width")
        self.max_height = self._constant("max_height")
        self.stride = self.max_width + 1
        self.grid = (c_uint8 * ((self.max_height + 2) * self.stride + 1)).in_dll(self.c, "ms_cells")
        self.width = c_uint8.in_dll(self.c, "ms_width")
        self.height = c_uint8.in_dll(self.c, "ms_height")
        self.game = GameStruct.in_dll(self.c, "ms_game")
        self.hint = HintStruct.in_dll(self.c, "ms_hint")
        self.clock = Clock.in_dll(self.c, "ms_clock")
        self.profile = Profile.in_dll(self.c, "ms_profile")
        self.sram = (c_uint8 * SRAM_SIZE)()
        c_void_p.in_dll(self.c, "ms_sram").value = ctypes.addressof(self.sram)

    def _constant(self, name: str) -> int:
        return c_uint32.in_dll(self.c, f"ms_abi_{name}").value


def board_of(grid: bytes, stride: int, width: int, height: int) -> bytes:
    """The board's cells in reading order, cut out of a grid with its border."""
    starts = range(stride + 1, (height + 1) * stride + 1, stride)
    return b"".join(grid[start : start + width] for start in starts)
