"""The arguments that say what `profile`, `report` and `film` play."""

import argparse
from collections.abc import Callable
from pathlib import Path

from cartsmith.emulator.recording import MAX_FRAMES
from cartsmith.report.script import DEFAULT_FRAMES


def add_script_arguments(parser: argparse.ArgumentParser, verb: str = "profile") -> None:
    parser.add_argument(
        "--inputs", type=Path, metavar="FILE", help="buttons, as `cartsmith play --record` writes"
    )
    parser.add_argument(
        "--from",
        dest="first",
        type=number_from(0),
        default=0,
        metavar="FRAME",
        help=f"the first frame to {verb}",
    )
    parser.add_argument(
        "--frames",
        type=number_from(1),
        metavar="N",
        help=f"how many to {verb} (default: to the end of --inputs, or else {DEFAULT_FRAMES})",
    )


def number_from(least: int, most: int = MAX_FRAMES) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a number from {least} to {most}")
        return int(text)

    return number
