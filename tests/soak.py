"""Plays random games on all three engines, on every core, for as long as asked: `doit soak`."""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from cartsmith.base.cores import core_count
from cartsmith.base.errors import run_command
from cartsmith.testing import boot
from minesweeper.cartridge.controls import Cartridge
from minesweeper.native.library import library_path, rom_path
from tests.play import LEVELS
from tests.rom_games import play_on_all_engines

GAMES_A_BOOT = 10


def play_batch(rom, seed):
    """Everything about a batch follows from its seed, so a failure can be run again."""
    chance = random.Random(seed)
    endings = Counter()
    with boot(rom, chance.choice(["dmg", "cgb"]), noise=seed) as console:
        cart = Cartridge(console)
        cart.pass_title()
        for _ in range(GAMES_A_BOOT):
            width, height = chance.randint(2, 32), chance.randint(2, 32)
            mines = max(1, int(width * height * chance.random() ** 4))
            size = chance.choice([(width, height, mines), chance.choice(LEVELS)])
            ending = play_on_all_engines(cart, size, chance.random() < 0.5, chance.getrandbits(32))
            endings[ending.name] += 1
    return endings


def work(rom, seeds, deadline):
    endings = Counter()
    for seed in seeds:
        try:
            endings += play_batch(rom, seed)
        except Exception as error:
            print(f"{error}\nagain: doit soak --seed {seed} --minutes 0", file=sys.stderr)
            return endings + Counter(FAILED=1)
        if time.monotonic() >= deadline:
            break
    return endings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=-1, help="of the first batch; else random")
    arguments = parser.parse_args()
    first = arguments.seed if arguments.seed >= 0 else random.getrandbits(32)
    rom, cores = rom_path(), core_count()
    library_path()
    print(f"{arguments.minutes:g} minutes on {cores} cores, from seed {first}", flush=True)
    deadline = time.monotonic() + arguments.minutes * 60
    with ProcessPoolExecutor(cores) as pool:
        jobs = [
            pool.submit(work, rom, range(first + core, sys.maxsize, cores), deadline)
            for core in range(cores)
        ]
        endings = sum((job.result() for job in jobs), Counter())
    print(
        f"{endings['WON']} won, {endings['LOST']} lost, {endings['READY']} with no board, "
        f"{endings['FAILED']} failed"
    )
    return 1 if endings["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(run_command(main))
