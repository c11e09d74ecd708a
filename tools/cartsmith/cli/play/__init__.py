"""`cartsmith play`."""

import argparse
import subprocess
from pathlib import Path

from cartsmith.base.errors import CartsmithError, display_path
from cartsmith.cli.build import build_aloud, game_parser
from cartsmith.cli.shared.games import add_target_argument, rom_file
from cartsmith.emulator.play.desktop import (
    EMULATOR_VARIABLE,
    DesktopEmulator,
    find_desktop_emulator,
)


def main(argv: list[str]) -> int:
    parser = game_parser(
        "play",
        f"Build, then open the ROM in the emulator that {EMULATOR_VARIABLE} names; else in BGB, "
        "Emulicious, SameBoy or mGBA, if one is installed; else in cartsmith's own window.",
    )
    options = _with_own_arguments(parser).parse_args(argv)
    if (
        options.live
        or options.record
        or options.inputs
        or not (emulator := find_desktop_emulator()).command
    ):
        from cartsmith.cli.play.live import play_in_window

        _, for_build = _with_own_arguments(argparse.ArgumentParser()).parse_known_args(argv)
        return play_in_window(options, for_build)
    rom = rom_file(options) or build_aloud(options).plan.roms_of(options.target)[0]
    if not rom.is_file():
        raise CartsmithError("there is no such file", file=rom)
    print(f"Opening {display_path(rom)} in {emulator.name}", flush=True)
    _run(emulator, rom.absolute())
    return 0


def _with_own_arguments(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add_target_argument(parser, "the first in cart.yaml")
    parser.add_argument(
        "--live",
        action="store_true",
        help="at each save, rebuild and replay your buttons to where you were",
    )
    parser.add_argument(
        "--record",
        metavar="FILE",
        help="write the buttons that you press, for a test to replay",
    )
    parser.add_argument(
        "--inputs", type=Path, metavar="FILE", help="play a recording first, and then hand over"
    )
    return parser


def _run(emulator: DesktopEmulator, rom: Path) -> None:
    # At Ctrl-C, subprocess.run would kill the emulator, perhaps as it writes the save.
    if status := subprocess.Popen(emulator.opening(rom), cwd=rom.parent).wait():
        raise CartsmithError(
            f"{emulator.name} ended with status {status}",
            hint=f"set {EMULATOR_VARIABLE} to choose another emulator",
        )
