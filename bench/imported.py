"""How long an imported RGBDS game takes to build, against `make -j` with the game's own Makefile.

    python -m bench.imported GAME SOURCE...

GAME is a clean checkout, which is copied and not changed. Each SOURCE gets edits of one number.
Times are wall-clock medians, taken in turns, so run it on an idle machine.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.build import MAKE, new_number, print_row, timed, watching

CARTSMITH = (sys.executable, "-m", "cartsmith")
BUILD = (*CARTSMITH, "build")
LOADED_NUMBER = r"(?<=ld [abcde], )\d+\b"


def compare(name: str, repeats: int, make: Callable[[], float], ours: Callable[[], float]) -> None:
    pairs = [(make(), ours()) for _ in range(repeats)]
    print_row(name, *map(statistics.median, zip(*pairs, strict=True)))


def check_same_rom(theirs: Path, ours: Path) -> None:
    [rom] = (ours / "build").glob("*.gb*")
    if not any(each.read_bytes() == rom.read_bytes() for each in theirs.rglob(rom.name)):
        sys.exit("the two builds made different ROMs")


def measure_edits(source: str, theirs: Path, ours: Path) -> None:
    change = new_number(theirs / source, LOADED_NUMBER)

    def make() -> float:
        change()
        return timed(theirs, *MAKE)

    def copy() -> None:
        shutil.copyfile(theirs / source, ours / source)

    def build() -> float:
        copy()
        return timed(ours, *BUILD)

    compare(f"a number in {source}", 11, make, build)
    with watching(ours, CARTSMITH) as after:
        compare("  the same, under watch", 11, make, lambda: after(copy))
    check_same_rom(theirs, ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path)
    parser.add_argument("sources", nargs="+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        imported, theirs, ours = (Path(name).resolve() / each for each in ("new", "make", "ours"))
        shutil.copytree(options.game, imported)
        timed(imported, *CARTSMITH, "import")

        def afresh(original: Path, copy: Path, *command: str) -> float:
            shutil.rmtree(copy, ignore_errors=True)
            return timed(shutil.copytree(original, copy), *command)

        print(f"{'change':44}{' '.join(MAKE):>9}{'cartsmith':>10}{'ratio':>6}")
        compare(
            "a clean build",
            5,
            lambda: afresh(options.game, theirs, *MAKE),
            lambda: afresh(imported, ours, *BUILD),
        )
        check_same_rom(theirs, ours)
        compare("nothing", 11, lambda: timed(theirs, *MAKE), lambda: timed(ours, *BUILD))
        for source in options.sources:
            measure_edits(source, theirs, ours)


if __name__ == "__main__":
    main()
