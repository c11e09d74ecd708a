"""Frames a second on the watchdog and on PyBoy, and the time that each takes to start.

Further ROMs may be named: `python -m bench.console ROM...`.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from cartsmith.cli.new import create_project
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.console import BUTTONS, Console
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.project import build
from cartsmith.testing import boot
from cartsmith.testing.emulators import Emulator
from minesweeper.native.library import rom_path

EMULATORS: tuple[Emulator, ...] = ("watchdog", "pyboy")
PRESSES, PRESS_FRAMES, ROUNDS = 120, 15, 5
_START = """
import sys, time
start = time.perf_counter()
from cartsmith.testing import boot
boot(sys.argv[1], emulator=sys.argv[2]).tick()
print(time.perf_counter() - start)
"""


def _undrawn(console: Console) -> None:
    console.tick(PRESS_FRAMES, render=False)


def _one_by_one(console: Console, render: bool) -> None:
    for _ in range(PRESS_FRAMES):
        console.tick(render=render)


def _with_sound(console: Console) -> None:
    for _ in range(PRESS_FRAMES):
        console.audio(1)


WAYS: dict[str, Callable[[Console], None]] = {
    "not drawn": _undrawn,
    "not drawn, singly": partial(_one_by_one, render=False),
    "drawn": partial(_one_by_one, render=True),
    "drawn, with sound": _with_sound,
}


def _frames_a_second(rom: Path, emulator: Emulator, run: Callable[[Console], None]) -> float:
    chance = random.Random(0)
    with boot(rom, Cartridge.read(rom).model, emulator=emulator) as console:
        if isinstance(console, Watchdog):
            console.allow(*Check)
        start = time.process_time()
        for _ in range(PRESSES):
            console.release()
            console.hold(chance.choice(BUTTONS))
            run(console)
        return console.frame / (time.process_time() - start)


def _seconds_to_start(rom: Path, emulator: Emulator) -> float:
    return float(subprocess.check_output([sys.executable, "-c", _START, rom, emulator]))


def _medians(measure: Callable[[Emulator], float]) -> list[float]:
    """The two take turns, so that a busy machine slows both."""
    rounds = [[measure(emulator) for emulator in EMULATORS] for _ in range(ROUNDS)]
    return [median(each) for each in zip(*rounds, strict=True)]


def own_roms(folder: Path) -> Iterator[Path]:
    yield rom_path()
    for starter in ("meadow", "platformer"):
        create_project(folder / starter, starter)
        yield from build(folder / starter).roms.values()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        roms = list(map(Path, sys.argv[1:]) if sys.argv[1:] else own_roms(Path(folder)))
        print(f"{'frames a second':44}{'watchdog':>10}{'PyBoy':>8}{'ratio':>7}")
        for rom in roms:
            for way, run in WAYS.items():
                ours, theirs = _medians(partial(_frames_a_second, rom, run=run))
                print(f"{rom.stem[:23]:24}{way:20}{ours:10,.0f}{theirs:8,.0f}{ours / theirs:7.2f}")
        ours, theirs = _medians(partial(_seconds_to_start, roms[0]))
        label = "seconds from the import to the first frame"
        print(f"{label:44}{ours:10.2f}{theirs:8.2f}{ours / theirs:7.2f}")


if __name__ == "__main__":
    main()
