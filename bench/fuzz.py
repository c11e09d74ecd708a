"""The fuzzer on one core: its speed beside the plain watchdog's, and its reach beside mashing's.

Further ROMs may be named: `python -m bench.fuzz ROM...`.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median

from bench.console import own_roms
from cartsmith.emulator.fuzz import Settings, fuzz_game
from cartsmith.emulator.fuzz.coverage import coverage_of
from cartsmith.emulator.fuzz.moves import mash, random_moves
from cartsmith.emulator.fuzz.probe import Probe
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.project.debug_info import read_cartridge

SECONDS, ROUNDS = 3, 3
FRAMES_OF_A_STYLE = 150


def _plain_speed(game: Game, seed: int) -> float:
    """With no check on, on the same consoles, and with the same styles of play."""
    consoles = [Watchdog(game.cartridge_for(model), model) for model in game.models]
    random, start = Random(seed), time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        for console in consoles:
            console.allow(*Check)
            moves, end = random_moves(random), console.frame + FRAMES_OF_A_STYLE
            while console.frame < end:
                move = next(moves)
                console.hold_only(move.held)
                console.tick(move.frames, render=False)
    return sum(console.frame for console in consoles) / seconds


def _mashed_places(game: Game, seed: int) -> Iterator[int]:
    """Random buttons, from one power-on of each console."""
    for model in game.models:
        probe, moves = Probe(game, model, None), mash(Random(seed))
        probe.allow(*Check)
        probe.look_for_news(values=False)
        end = time.perf_counter() + SECONDS / len(game.models)
        while time.perf_counter() < end:
            move = next(moves)
            probe.hold_only(move.held)
            probe.tick(move.frames, render=False)
        yield from probe.news()


def _round(game: Game, seed: int) -> tuple[float, ...]:
    results = fuzz_game(game, Settings(None, SECONDS, seed, jobs=1))
    reaches = (results.reached, set(_mashed_places(game, seed)))
    lines = [coverage_of(game.cartridges[0].debug, each).reached_count for each in reaches]
    return results.frames / results.seconds, _plain_speed(game, seed), *lines


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(f"{'':20}{'frames a second':>25}{f'lines of C in {SECONDS} s':>25}")
        print(
            f"{'':20}{'fuzzer':>9}{'plain':>9}{'ratio':>7}{'fuzzer':>9}{'mashing':>9}{'ratio':>7}"
        )
        for rom in map(Path, sys.argv[1:]) if sys.argv[1:] else own_roms(Path(folder)):
            game = Game((read_cartridge(rom),))
            rounds = [_round(game, seed) for seed in range(ROUNDS)]
            ours, plain, lines, mashed = map(median, zip(*rounds, strict=True))
            speed = f"{ours:9,.0f}{plain:9,.0f}{ours / plain:7.2f}"
            print(
                f"{rom.stem[:19]:20}{speed}{lines:9,.0f}{mashed:9,.0f}{lines / (mashed or 1):7.2f}"
            )


if __name__ == "__main__":
    main()
