"""Plays a ROM in PyBoy's own window. The battery's RAM is NAME.sav, as in other emulators."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.emulator.pyboy.lockup import raising_at_lockup
from cartsmith.rom.header import KIB, Header

KEYS = "arrows are the d-pad; A is A, S is B, Enter is Start, Backspace is Select"

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def require_screen(hint: str) -> None:
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        # PyBoy would run unseen for ever.
        raise CartsmithError("there is no screen to open a window on", hint=hint)


def play_in_pyboy(rom: Path, header: Header) -> None:
    """Returns when the window or the terminal is closed, or at Ctrl-C. The game is then saved."""
    require_screen(f"copy {display_path(rom)} to a desktop, or set DISPLAY")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using SDL2 binaries")
        from pyboy import PyBoy

    save = rom.with_suffix(".sav").resolve()  # A link to a save that is kept elsewhere stays one.
    # PyBoy writes over the start of this, so the tail of a longer file is kept.
    ram = io.BytesIO(
        (save.read_bytes() if save.exists() else b"").ljust(header.ram_kib * KIB, b"\0")
    )
    with noting_stop_signals() as stops:
        console = PyBoy(str(rom), ram_file=ram, log_level="ERROR")
        try:
            is_open = True
            while is_open and not stops:
                with raising_at_lockup(console, rom):
                    is_open = console.tick()
        finally:
            ram.seek(0)
            console.stop(ram_file=ram)
            if header.battery:
                write_if_changed(save, ram.getvalue())


@contextmanager
def noting_stop_signals() -> Iterator[list[int]]:
    """PyBoy's compiled code swallows a KeyboardInterrupt, so a signal is noted instead."""
    stops: list[int] = []
    numbers = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    before = {n: signal.signal(n, lambda number, _: stops.append(number)) for n in numbers}
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
