"""The flags of the `minesweeper` command."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from cartsmith.yamlfile import shown
from minesweeper.levels import WIN_RULES
from minesweeper.limits import SEEDS

_ENGINES = ("model", "core", "rom")
_SIZE = re.compile(r"\s*(\d{1,9})\s*[x\u00d7]\s*(\d{1,9})\s*", re.IGNORECASE)
_NUMBER = re.compile(r"\s*(?:(\d{1,20})|0x([0-9a-f]{1,16}))\s*", re.IGNORECASE)


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="minesweeper", description="The cartridge's Minesweeper, in a terminal."
    )
    parser.set_defaults(size=None, mines=None, board=None, code=None)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, engines: tuple[str, ...]) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        _add_board_flags(command, sized=name != "play", fixed=name != "deal")
        command.add_argument(
            "--engine", choices=engines, type=str.lower, default="core", help="default: core"
        )
        return command

    add_command("play", "play in the terminal", ("model", "core"))

    deal = add_command("deal", "print a board: a line a row, * a mine, . none", _ENGINES)
    deal.add_argument(
        "--first",
        nargs=2,
        type=_number(0),
        required=True,
        metavar=("ROW", "COL"),
        help="the cell opened first, counting from 1",
    )
    deal.add_argument(
        "--count", type=_number(1), default=1, metavar="K", help="deal K boards: seeds S, S+1, ..."
    )

    replay = add_command("replay", "show moves one by one, checked against the model", _ENGINES)
    replay.add_argument(
        "--win", choices=WIN_RULES, type=str.lower, default="either", help="default: either"
    )
    replay.add_argument(
        "moves",
        nargs="+",
        metavar="MOVES",
        help='as in "o 1 1; f 2 3; fa 2 2; h; save; resume; restart"',
    )

    options = parser.parse_args(argv)
    if conflict := _conflict(options):
        commands.choices[options.command].error(conflict)
    return options


def _add_board_flags(command: argparse.ArgumentParser, *, sized: bool, fixed: bool) -> None:
    board = command.add_mutually_exclusive_group(required=sized)
    board.add_argument("--level", metavar="NAME", help="a level of levels.yaml")
    if fixed:
        board.add_argument("--board", type=Path, metavar="FILE", help="a layout, as `deal` prints")
        board.add_argument("--code", help="a board code, as shown at the end of a game")
    if sized:
        board.add_argument("--size", type=_size, metavar="WxH", help="columns x rows, as in 30x16")
        command.add_argument("--mines", type=_number(0), metavar="N", help="goes with --size")
    command.add_argument(
        "--seed", type=_number(0), required=not fixed, metavar="S", help=f"0 to {SEEDS - 1}"
    )
    command.add_argument("--no-guess", action="store_true", help="a board that needs no guess")


def _conflict(options: argparse.Namespace) -> str | None:
    if (options.size is None) != (options.mines is None):
        return "--size and --mines go together"
    fixed = options.board is not None or options.code is not None
    if fixed and (options.seed is not None or options.no_guess):
        return "--board and --code fix the mines, so they take neither --seed nor --no-guess"
    if options.command == "replay" and not fixed and options.seed is None:
        return "--size and --level need --seed"
    if options.board is not None and options.engine == "rom":
        return "the cartridge deals its own boards, so --engine rom takes no --board"
    return None


def _size(text: str) -> tuple[int, int]:
    if match := _SIZE.fullmatch(text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{shown(text)} is not WIDTHxHEIGHT, as in 30x16")


def _number(low: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if match := _NUMBER.fullmatch(text):
            number = int(match[1]) if match[1] else int(match[2], 16)
            if low <= number < SEEDS:
                return number
        raise argparse.ArgumentTypeError(
            f"{shown(text)} is not a whole number from {low} to {SEEDS - 1}"
        )

    return parse
