"""The game that a command is to play: a ROM file, or what a project builds."""

import argparse
import os
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.game import Game
from cartsmith.project.debug_info import read_cartridge
from cartsmith.rom import Target

_ROM_SUFFIXES = (".gb", ".gbc")
# The flag of each argument that chooses what is built.
_FOR_PROJECTS = {
    "profile": "--profile",
    "variant": "--variant",
    "defines": "-D",
    "target": "--target",
    "live": "--live",
}


def add_target_argument(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--target", choices=list(map(str, Target)), help=f"default: {default}")


def rom_file(options: argparse.Namespace) -> Path | None:
    """The ROM that was named in place of a project's folder, if one was."""
    path: Path = options.dir
    if os.path.isdir(path) or not (os.path.isfile(path) or path.suffix.lower() in _ROM_SUFFIXES):
        return None
    for name, flag in _FOR_PROJECTS.items():
        if getattr(options, name, None):
            cause = f"this is a file, and {flag} needs a project to build"
            raise CartsmithError(cause, file=path, hint="name the game's folder")
    return path


def game_in_file(rom: Path) -> Game:
    return Game((read_cartridge(rom, is_trusted=False),))
