"""`cartsmith build`, and the arguments that it shares with the commands that build first."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith import report
from cartsmith.engine.running.progress import Progress
from cartsmith.engine.tasks.actions import BUILD
from cartsmith.engine.tasks.schedule import run_tasks
from cartsmith.project.code import HOST
from cartsmith.project.files.layout import PROFILES
from cartsmith.project.request import BuildRequest

if TYPE_CHECKING:
    from cartsmith.emulator.game import Game
    from cartsmith.project.steps import Provider

_MAX_JOBS = 1024


def folder_parser(
    command: str, description: str, what: str = "the game"
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"cartsmith {command}", description=description)
    parser.add_argument(
        "dir", nargs="?", type=Path, default=Path(), metavar="DIR", help=f"{what} (default: here)"
    )
    return parser


def build_parser(command: str, description: str, what: str = "the game") -> argparse.ArgumentParser:
    parser = folder_parser(command, description, what)
    parser.add_argument("--profile", choices=PROFILES, help="default: release")
    parser.add_argument("--variant", metavar="NAME", help="one of cart.yaml's `variants`")
    parser.add_argument(
        "-D",
        dest="defines",
        action="append",
        default=[],
        type=_define,
        metavar="NAME=VALUE",
        help="a define for this build; a name alone is 1",
    )
    parser.add_argument(
        "-j", "--jobs", type=_job_count, metavar="N", help="steps at once (default: one a core)"
    )
    parser.add_argument(
        "--no-cache",
        action="store_true",
        help="compile every source whole, without the shared cache",
    )
    parser.add_argument("--strict", action="store_true", help="fail on any warning")
    return parser


def game_parser(command: str, description: str) -> argparse.ArgumentParser:
    return build_parser(command, description, "the game's folder, or a ROM file")


def chosen_game(options: argparse.Namespace) -> "Game":
    """The ROM file that the user named; or else the project's ROMs, brought up to date."""
    from cartsmith.cli.shared.games import game_in_file, rom_file

    rom = rom_file(options)
    return game_in_file(rom) if rom else build_aloud(options).plan.game(options.target)


def build_aloud(
    options: argparse.Namespace,
    *goals: str,
    more: "Callable[[], Sequence[Provider]]" = report.providers,
) -> BuildRequest:
    """Builds the ROMs, and the further `goals`, showing each step."""
    request = BuildRequest(
        options.dir,
        options.profile,
        options.variant,
        strict=options.strict,
        defines=dict(options.defines),
        more=more,
        uses_cache=not options.no_cache,
    )
    run_tasks(request, (BUILD, *goals), Progress(), jobs=options.jobs, variables=request.variables)
    return request


def main(argv: list[str]) -> int:
    parser = build_parser("build", "Build a game into DIR/build, doing only what is out of date.")
    parser.add_argument("--host", action="store_true", help="build the shared library too")
    options = parser.parse_args(argv)
    build_aloud(options, *([HOST] if options.host else []))
    return 0


def _define(text: str) -> tuple[str, str]:
    from cartsmith.project.cart.values import as_c, is_c_name  # An edit needs no YAML reader.

    name, equals, value = text.partition("=")
    if not is_c_name(name) or "\n" in value or "\r" in value:
        raise argparse.ArgumentTypeError(f"{text!r} is not a C name with a value of one line")
    return name, as_c(value) if equals else "1"


def _job_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_JOBS):
        raise argparse.ArgumentTypeError(f"must be a number from 1 to {_MAX_JOBS}")
    return int(text)
