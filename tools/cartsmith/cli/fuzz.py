"""`cartsmith fuzz`."""

import argparse
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from cartsmith.base.cores import core_count
from cartsmith.base.errors import EXIT_FAILURE, EXIT_INTERRUPTED, display_path, report
from cartsmith.cli.build import chosen_game, game_parser
from cartsmith.cli.shared.games import add_target_argument, rom_file
from cartsmith.cli.shared.script_arguments import number_from
from cartsmith.emulator.fuzz import Results, Settings, fuzz_game
from cartsmith.emulator.fuzz.coverage import coverage_of
from cartsmith.emulator.fuzz.folder import FuzzFolder, recordings_under
from cartsmith.emulator.fuzz.search import Search
from cartsmith.emulator.game import Game
from cartsmith.emulator.play.battery import read_save
from cartsmith.emulator.recording import Recording
from cartsmith.report.fuzzing import facts
from cartsmith.report.script import read_script
from cartsmith.toolchain.compile.rgbds.reader import RELEASES

_DEFAULT_SECONDS, _LARGEST_NUMBER = 60, 10**12
_SECONDS_BETWEEN_LINES, _SECONDS_BETWEEN_UPDATES = 10, 0.2
_LABEL_WIDTH, _WIDTH = 15, 100


def main(argv: list[str]) -> int:
    parser = game_parser("fuzz", "Build, then play the game with no player, and find its bugs.")
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--seconds", type=_seconds, metavar="S", help=f"how long (default: {_DEFAULT_SECONDS})"
    )
    length.add_argument(
        "--frames",
        type=number_from(1, _LARGEST_NUMBER),
        metavar="N",
        help="how many to play, for the same findings on any computer",
    )
    parser.add_argument(
        "--seed", type=number_from(0, _LARGEST_NUMBER), default=0, metavar="N", help="default: 0"
    )
    parser.add_argument(
        "--inputs",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a recording to play on from, besides those in the project's tests",
    )
    add_target_argument(parser, "for each console, the one that a test takes")
    options = parser.parse_args(argv)
    scripts = [read_script(file) for file in options.inputs]
    game = chosen_game(options)
    for script in scripts:  # It refuses a recording that does not suit the game.
        script.console(game, script.model or game.models[0])

    starts = [*(script.recording for script in scripts), *_saves(game)]
    starts += [] if rom_file(options) else recordings_under(options.dir)
    seconds = None if options.frames else options.seconds or _DEFAULT_SECONDS
    settings = Settings(options.frames, seconds, options.seed, options.jobs or core_count())
    consoles = " and a ".join(model.upper() for model in game.models)
    print(f"Fuzzing {display_path(game.cartridges[0].path)} on a {consoles}. Ctrl-C ends it early.")
    folder, progress = FuzzFolder.of(game), _Progress()
    results = fuzz_game(game, settings, starts, list(folder.earlier_findings()), progress.show)
    progress.end()

    for problem in folder.write(results):
        print(file=sys.stderr)
        report(problem)
    print("", *_summary(game, results, folder), sep="\n")
    return EXIT_FAILURE if results.findings else EXIT_INTERRUPTED * results.was_interrupted


def _saves(game: Game) -> Iterator[Recording]:
    for cartridge in game.cartridges[:1]:
        if (save := read_save(cartridge)).sram:
            yield Recording(save=save.sram[: cartridge.sram_size].rstrip(b"\0"), clock=save.clock)


def _summary(game: Game, results: Results, folder: FuzzFolder) -> Iterator[str]:
    coverage = coverage_of(game.cartridges[0].debug, results.reached)
    slowest = results.slowest
    rows = [
        ("Played", f"{results.frames:,} frames in {results.seconds:.0f} s"),
        *facts(
            coverage,
            len(results.reached),
            slowest and (*slowest[:2], slowest.recording.model),
            folder,
        ),
        *_limits(game, results),
        ("Findings", str(len(results.findings) or "none")),
    ]
    for label, text in rows:
        lines = textwrap.wrap(
            text, _WIDTH - _LABEL_WIDTH, break_long_words=False, break_on_hyphens=False
        )
        yield f"{label:{_LABEL_WIDTH}}" + f"\n{'':{_LABEL_WIDTH}}".join(lines)


def _limits(game: Game, results: Results) -> Iterator[tuple[str, str]]:
    if not results.has_read_buttons:
        yield "Buttons", "the game never read them"
    if not (debug := game.cartridges[0].debug).layout.code:
        needs = "the ROM where cartsmith built it" + f", with RGBDS {RELEASES}" * debug.is_rgbds
        yield "Not checked", f"bounds and wrong-bank, which need {needs}"


class _Progress:
    """One line that is rewritten, on a terminal. In a log, a new line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stdout.isatty()
        self._step = _SECONDS_BETWEEN_UPDATES if self._is_terminal else _SECONDS_BETWEEN_LINES
        self._due = self._step

    def show(self, search: Search, seconds: float) -> None:
        if seconds >= self._due:
            self._due = seconds + self._step
            reached, found = len(search.reached), len(search.findings.in_order())
            line = f"{seconds:4.0f} s: {search.frames:,} frames, {reached:,} instructions reached"
            line += f", {found} found"
            print(f"\r{line}" if self._is_terminal else f"{line}\n", end="", flush=True)

    def end(self) -> None:
        print(end="\n" * self._is_terminal, flush=True)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < _LARGEST_NUMBER:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("must be a number above 0")
