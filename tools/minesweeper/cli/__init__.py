"""The `minesweeper` command: play, deal and replay."""

import argparse
import io
import itertools
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from cartsmith.base.errors import CartsmithError, run_command
from minesweeper.cli.arguments import parse_arguments
from minesweeper.cli.boardfile import Layout, format_board, read_board
from minesweeper.cli.drawing import wants_colour
from minesweeper.cli.replay import parse_moves, replay
from minesweeper.cli.terminal import Round, Terminal
from minesweeper.code import read_code
from minesweeper.engine import Cell, Game, Setup, WinRule
from minesweeper.levels import read_levels
from minesweeper.limits import CARTRIDGE, HOST, MIN_SIDE, SEEDS
from minesweeper.model import ModelGame
from minesweeper.moves import Action, Move
from minesweeper.native import library
from minesweeper.native.core import CoreGame
from minesweeper.sitting import CoreSitting, ModelSitting, Sitting


def main(argv: list[str] | None = None) -> int:
    options = parse_arguments(argv)
    command = {"play": _play, "deal": _deal, "replay": _replay}[options.command]
    return run_command(lambda: command(options))


def _play(options: argparse.Namespace) -> int:
    setup, first = _chosen_board(options)
    if options.code is not None and setup is not None:
        rounds: Iterator[Round] = itertools.repeat(Round(setup, setup.seed, setup.no_guess, first))
    else:
        rounds = (Round(setup, seed, options.no_guess) for seed in _seeds(options.seed))
    if isinstance(sys.stdin, io.TextIOWrapper):
        # A byte that is not text is one more typing mistake.
        sys.stdin.reconfigure(errors="replace")
    with _engine(options.engine) as new_game:
        Terminal(new_game, sys.stdin or io.StringIO(), sys.stdout).run(rounds)
    return 0


def _deal(options: argparse.Namespace) -> int:
    setup = _sized_board(options)
    row, col = options.first
    if not (1 <= row <= setup.height and 1 <= col <= setup.width):
        raise CartsmithError(
            f"the first cell, {row} {col}, is off the board",
            hint=f"give a row from 1 to {setup.height}, then a column from 1 to {setup.width}",
        )
    with _engine(options.engine) as new_game:
        for number, seed in zip(range(options.count), _seeds(options.seed), strict=False):
            game = new_game(replace(setup, seed=seed))
            game.open((row - 1, col - 1))
            board = format_board(Layout(setup.width, setup.height, game.state().mines))
            print(f"\n{board}" if number else board)
    return 0


def _replay(options: argparse.Namespace) -> int:
    setup, first = _chosen_board(options)
    assert setup is not None
    setup = replace(setup, win=WinRule[options.win.upper()])
    moves = [Move(Action.OPEN, first)] if first else []
    moves += parse_moves(" ".join(options.moves), setup)
    with _engine(options.engine) as new_game:
        saving = {"model": ModelSitting, "core": CoreSitting}.get(options.engine)
        sitting = saving(setup) if saving else Sitting(new_game, setup)
        for paragraph in replay(sitting, moves, colour=wants_colour(sys.stdout)):
            print(paragraph, end="\n\n", flush=True)
    return 0


def _chosen_board(options: argparse.Namespace) -> tuple[Setup | None, Cell | None]:
    """The board that the flags name, if any, and the first cell if a code gives one."""
    if options.code is not None:
        return read_code(options.code)
    if options.board is not None:
        board = read_board(options.board)
        return Setup(board.width, board.height, len(board.mines), layout=board.mines), None
    if options.level is not None or options.size is not None:
        return _sized_board(options), None
    return None, None


def _sized_board(options: argparse.Namespace) -> Setup:
    if options.level is not None:
        level = read_levels(library.sources_root() / "levels.yaml").named(options.level)
        width, height, mines = level.width, level.height, level.mines
    else:
        (width, height), mines = options.size, options.mines
    limits = CARTRIDGE if options.engine == "rom" else HOST
    if not (MIN_SIDE <= width <= limits.width and MIN_SIDE <= height <= limits.height):
        raise CartsmithError(
            f"a board cannot be {width}x{height}",
            hint=f"on the {options.engine} engine, WIDTHxHEIGHT goes from {MIN_SIDE}x{MIN_SIDE} "
            f"to {limits.width}x{limits.height}",
        )
    if not 0 < mines < width * height:
        raise CartsmithError(
            f"a {width}x{height} board holds 1 to {width * height - 1} mines, not {mines}"
        )
    return Setup(width, height, mines, options.seed or 0, no_guess=options.no_guess)


def _seeds(start: int | None) -> Iterator[int]:
    for step in itertools.count():
        yield random.randrange(SEEDS) if start is None else (start + step) % SEEDS


@contextmanager
def _engine(name: str) -> Iterator[Callable[[Setup], Game]]:
    """Gives the engine's maker of games. Making a game ends the one before."""
    if name != "rom":
        yield ModelGame if name == "model" else CoreGame
        return
    from minesweeper.cartridge.rom import RomGame  # Only this engine needs an emulator.

    with ExitStack() as emulator:

        def new_game(setup: Setup) -> Game:
            emulator.close()
            return emulator.enter_context(closing(RomGame(setup)))

        yield new_game
