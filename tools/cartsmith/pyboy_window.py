"""Plays a ROM in PyBoy's own window. The battery's RAM is NAME.sav, as in other emulators."""

import io
import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

from cartsmith.atomic import write_if_changed
from cartsmith.errors import CartsmithError, display_path
from cartsmith.rom.header import KIB, Header

KEYS = "arrows are the d-pad; A is A, S is B, Enter is Start, Backspace is Select"

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def play_in_pyboy(rom: Path, header: Header) -> None:
    """Returns when the window is closed, or at Ctrl-C. Either way the game is saved."""
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        # PyBoy would run unseen for ever.
        raise CartsmithError(
            "there is no screen to open a window on",
            hint=f"copy {display_path(rom)} to a desktop, or set DISPLAY",
        )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using SDL2 binaries")
        from pyboy import PyBoy

    save = rom.with_suffix(".sav")
    # PyBoy writes over the start of this, so the tail of a longer file is kept.
    ram = io.BytesIO(
        (save.read_bytes() if save.exists() else b"").ljust(header.ram_kib * KIB, b"\0")
    )
    console = PyBoy(str(rom), ram_file=ram, log_level="ERROR")
    try:
        with suppress(KeyboardInterrupt):
            while console.tick():
                pass
    finally:
        ram.seek(0)
        console.stop(ram_file=ram)
        if header.battery:
            write_if_changed(save, ram.getvalue())
