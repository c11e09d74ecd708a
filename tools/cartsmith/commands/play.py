"""`cartsmith play`."""

import os
import subprocess
import sys

from cartsmith.commands.build import build_aloud, build_parser
from cartsmith.desktop import EMULATOR_VARIABLE, PYBOY, find_desktop_emulator
from cartsmith.errors import CartsmithError, display_path
from cartsmith.rom import Target

_PYBOY_KEYS = "arrows are the d-pad; A is A, S is B, Enter is Start, Backspace is Select"
_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def main(argv: list[str]) -> int:
    parser = build_parser(
        "play",
        f"Build, then open the ROM in the emulator that {EMULATOR_VARIABLE} names; else in BGB, "
        "Emulicious, SameBoy or mGBA, if one is installed; else in PyBoy.",
    )
    parser.add_argument(
        "--target", choices=list(map(str, Target)), help="default: the first in cart.yaml"
    )
    options = parser.parse_args(argv)
    emulator = find_desktop_emulator()
    plan = build_aloud(options)
    roms = [path for path, header in plan.roms.items() if options.target in (None, header.target)]
    if not roms:
        raise CartsmithError(f"'targets' does not list {options.target}", file=plan.cart.file)
    if emulator.name == PYBOY and not _has_screen():
        raise CartsmithError(
            "there is no screen to open a window on",
            hint=f"copy {display_path(roms[0])} to a desktop, or set DISPLAY",
        )
    keys = f": {_PYBOY_KEYS}" if emulator.name == PYBOY else ""
    print(f"Opening {display_path(roms[0])} in {emulator.name}{keys}", flush=True)
    # The bare name, from its own folder, is a path that a program under Wine understands too.
    rom = roms[0].name if emulator.command[-1].endswith(".exe") else str(roms[0])
    if status := subprocess.run([*emulator.command, rom], cwd=roms[0].parent).returncode:
        raise CartsmithError(
            f"{emulator.name} ended with status {status}",
            hint=f"set {EMULATOR_VARIABLE} to choose another emulator",
        )
    return 0


def _has_screen() -> bool:
    """Without one, PyBoy would run unseen for ever."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, _SCREEN_VARIABLES))
