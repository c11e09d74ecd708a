"""`cartsmith play`."""

import argparse
import subprocess
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.cli.build import build_aloud, build_parser
from cartsmith.emulator.play.desktop import (
    EMULATOR_VARIABLE,
    DesktopEmulator,
    find_desktop_emulator,
)
from cartsmith.emulator.pyboy.window import KEYS, play_in_pyboy
from cartsmith.rom import Target


def main(argv: list[str]) -> int:
    parser = build_parser(
        "play",
        f"Build, then open the ROM in the emulator that {EMULATOR_VARIABLE} names; else in BGB, "
        "Emulicious, SameBoy or mGBA, if one is installed; else in PyBoy.",
    )
    options = _with_own_arguments(parser).parse_args(argv)
    if options.live or options.record:
        from cartsmith.cli.play.live import play_live

        _, for_build = _with_own_arguments(argparse.ArgumentParser()).parse_known_args(argv)
        return play_live(options, for_build)
    emulator = find_desktop_emulator()
    plan = build_aloud(options).plan
    rom = plan.roms_of(options.target)[0]
    keys = "" if emulator.command else f": {KEYS}"
    print(f"Opening {display_path(rom)} in {emulator.name}{keys}", flush=True)
    if emulator.command:
        _run(emulator, rom)
    else:
        play_in_pyboy(rom, plan.roms[rom])
    return 0


def _with_own_arguments(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument(
        "--target", choices=list(map(str, Target)), help="default: the first in cart.yaml"
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="in PyBoy: at each save, rebuild and replay your buttons to where you were",
    )
    parser.add_argument(
        "--record",
        metavar="FILE",
        help="in PyBoy: write the buttons that you press, for a test to replay",
    )
    return parser


def _run(emulator: DesktopEmulator, rom: Path) -> None:
    # At Ctrl-C, subprocess.run would kill the emulator, perhaps as it writes the save.
    if status := subprocess.Popen(emulator.opening(rom), cwd=rom.parent).wait():
        raise CartsmithError(
            f"{emulator.name} ended with status {status}",
            hint=f"set {EMULATOR_VARIABLE} to choose another emulator",
        )
