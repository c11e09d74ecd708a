"""A console that can also stop inside a frame: hooks, calls of one routine, and save states."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import CYCLES_PER_FRAME, Console
from cartsmith.emulator.memory import ROM_BANK_SIZE, VRAM_START

CALL_LIMIT = 600 * CYCLES_PER_FRAME
# A called routine returns into the header's logo, where no code runs.
RETURN_ADDRESS = 0x0104
SELECT_ROM_BANK = 0x2000
# Where GBDK notes the mapped bank. A banked call goes back to the bank that it finds there.
_CURRENT_BANK = "__current_bank"


@dataclass(frozen=True)
class Registers:
    a: int
    f: int
    b: int
    c: int
    d: int
    e: int
    h: int
    l: int  # noqa: E741
    sp: int
    pc: int

    @property
    def bc(self) -> int:
        return self.b << 8 | self.c

    @property
    def de(self) -> int:
        return self.d << 8 | self.e

    @property
    def hl(self) -> int:
        return self.h << 8 | self.l


@dataclass(frozen=True)
class Returned(Registers):
    cycles: int
    """M-cycles from the routine's first instruction to the end of its `ret`."""


class Debugger(Console):
    def hook(self, where: str | int, callback: Callable[[], object]) -> None:
        """Calls back before each run of the ROM instruction at `where`, until `unhook`.

        The callback may read and write memory and read `registers` and `cycles`. What it raises
        comes out of `tick`. A second hook at one place replaces the first.
        """
        self._set_hook(self._code_place(where), callback)

    def unhook(self, where: str | int) -> None:
        self._set_hook(self._code_place(where), None)

    def call(
        self, where: str | int, *, stack: bytes = b"", limit: int = CALL_LIMIT, **registers: int
    ) -> Returned:
        """Runs one routine with interrupts masked; the next `tick` goes on with the game.

        `registers` are a, f, b, c, d, e, h, l, bc, de and hl. `stack` lies just above the return
        address. `limit` is in M-cycles. The routine's ROM bank is mapped only for the call. Tick
        first, so that the cartridge has set up its stack and variables.
        """
        address, bank = self._code_place(where)
        values = _as_bytes(registers)
        before = self._suspend()
        frame = RETURN_ADDRESS.to_bytes(2, "little") + stack
        entry = replace(before, **values, sp=before.sp - len(frame), pc=address)
        self.write(entry.sp, frame)
        with self._bank_noted(bank):
            returned = self._call(entry, bank, limit)
        if returned is None:
            raise TimeoutError(
                f"{where} has not returned after {limit} cycles{self._whereabouts()}"
            )
        return returned

    @contextmanager
    def _bank_noted(self, bank: int) -> Iterator[None]:
        if _CURRENT_BANK not in self.cartridge.debug.known_symbols:
            yield
            return
        before = self.read(_CURRENT_BANK)
        if bank:
            self.write_int(_CURRENT_BANK, bank & 0xFF)
        try:
            yield
        finally:
            self.write(_CURRENT_BANK, before)

    def _code_place(self, where: str | int) -> tuple[int, int]:
        address, bank = self._place(where)
        if not 0 <= address < VRAM_START:
            raise CartsmithError(f"${address:04X} is not in ROM")
        return address, 0 if address < ROM_BANK_SIZE else max(bank, 1)

    @property
    @abstractmethod
    def registers(self) -> Registers: ...

    @property
    @abstractmethod
    def cycles(self) -> int:
        """M-cycles of the CPU since power-on: 17,556 a frame, and twice that at double speed."""

    @abstractmethod
    def save_state(self) -> bytes: ...

    @abstractmethod
    def load_state(self, state: bytes) -> None:
        """Goes back to a state that this ROM, model and emulator saved. `frame` counts on."""

    @abstractmethod
    def _set_hook(self, place: tuple[int, int], callback: Callable[[], object] | None) -> None: ...

    @abstractmethod
    def _suspend(self) -> Registers:
        """Sets the game aside, if it is not already, and returns its registers."""

    @abstractmethod
    def _call(self, entry: Registers, bank: int, limit: int) -> Returned | None:
        """Maps `bank` unless it is 0. However the call ends, the game's bank is mapped again."""


def _as_bytes(registers: dict[str, int]) -> dict[str, int]:
    values: dict[str, int] = {}
    for name, value in registers.items():
        if name not in (*"afbcdehl", "bc", "de", "hl"):
            raise CartsmithError(f"a call cannot set a register named {name}")
        try:
            values |= zip(name, value.to_bytes(len(name), "big", signed=value < 0), strict=True)
        except OverflowError:
            raise CartsmithError(f"{value} does not fit in register {name}") from None
    return values
