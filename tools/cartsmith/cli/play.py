"""`cartsmith play`."""

import subprocess
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.emulator.desktop import EMULATOR_VARIABLE, DesktopEmulator, find_desktop_emulator
from cartsmith.emulator.pyboy_window import KEYS, play_in_pyboy
from cartsmith.rom import Target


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
    rom = roms[0]
    keys = "" if emulator.command else f": {KEYS}"
    print(f"Opening {display_path(rom)} in {emulator.name}{keys}", flush=True)
    if emulator.command:
        _run(emulator, rom)
    else:
        play_in_pyboy(rom, plan.roms[rom])
    return 0


def _run(emulator: DesktopEmulator, rom: Path) -> None:
    # At Ctrl-C, subprocess.run would kill the emulator, perhaps as it writes the save.
    if status := subprocess.Popen(emulator.opening(rom), cwd=rom.parent).wait():
        raise CartsmithError(
            f"{emulator.name} ended with status {status}",
            hint=f"set {EMULATOR_VARIABLE} to choose another emulator",
        )
