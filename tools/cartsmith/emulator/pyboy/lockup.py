"""Gets PyBoy out of a tick that would never end.

An undefined opcode, which is where a crashed game often lands, takes PyBoy no cycles, so its frame
is never over and not even Ctrl-C is heard. A tick releases the GIL, so a thread can notice that,
and send the CPU round a loop until the tick is done.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.memory import HRAM_START

_UNDEFINED = bytes.fromhex("D3 DB DD E3 E4 EB EC ED F4 FC FD")
_LOOK_SECONDS = 0.1
_SPIN = b"\x18\xfe"
_SPIN_AT, _IE = slice(HRAM_START, HRAM_START + len(_SPIN)), 0xFFFF


@dataclass(eq=False)
class _Tick:
    pyboy: Any
    hooked: Sequence[int]
    cycles: int = -1
    displaced: tuple[int, int, list[int]] | None = None
    """PC, IE and what the loop has overwritten."""


_ticks: set[_Tick] = set()
_lock = threading.Lock()
_lookout = threading.Thread()


@contextmanager
def raising_at_lockup(pyboy: Any, rom: Path, hooked: Sequence[int] = ()) -> Iterator[None]:
    """Goes round one tick. PyBoy marks a hook with such an opcode, so `hooked` addresses pass."""
    global _lookout
    running = _Tick(pyboy, hooked)
    with _lock:
        _ticks.add(running)
        if not _lookout.is_alive():
            _lookout = threading.Thread(target=_look_out, daemon=True)
            _lookout.start()
    try:
        yield
    finally:
        with _lock:
            _ticks.remove(running)
    if running.displaced:
        registers = pyboy.register_file
        registers.PC, pyboy.memory[_IE], pyboy.memory[_SPIN_AT] = running.displaced
        raise CartsmithError(
            f"the game has crashed: the CPU meets an undefined opcode at ${registers.PC:04X}",
            file=rom,
            hint="a bad pointer, a wrong bank or a stack overflow may have sent it there",
        )


def _look_out() -> None:
    while True:
        time.sleep(_LOOK_SECONDS)
        with _lock:
            for running in _ticks:
                _free_if_stuck(running)


def _free_if_stuck(running: _Tick) -> None:
    memory, registers = running.pyboy.memory, running.pyboy.register_file
    before, running.cycles = running.cycles, running.pyboy._cycles()
    if running.cycles != before or registers.PC in running.hooked:
        return
    if running.displaced is None and memory[registers.PC] in _UNDEFINED:
        running.displaced = registers.PC, memory[_IE], memory[_SPIN_AT]
        memory[_IE], memory[_SPIN_AT] = 0, _SPIN
    if running.displaced:
        registers.PC = HRAM_START
