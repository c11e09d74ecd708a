"""`cartsmith gfx` beside rgbgfx, when that is on PATH, on generated pictures that all fit."""

import gc
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

PICTURES = 200
RUNS = 11
COLOR_COUNTS = (10, 14, 18, 24)
SCALING_SIDES = (1296, 4096)  # 10 times the area
# Enough palettes that rgbgfx refuses nothing, so both do all the work.
FLAGS = ("-m", "-n", "32", "-N", "256,256")
OUTPUTS = {"-o": "2bpp", "-p": "pal", "-t": "tilemap", "-a": "attrmap"}
RUN = "import sys; from cartsmith.cli import main; status = main(['gfx', *sys.argv[1:]]); "
CARTSMITH = (sys.executable, "-c", RUN + "sys.exit(status)")
# Linux gives a child its parent's ru_maxrss, but starts VmHWM afresh.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def fitting_picture(
    seed: int,
    colors: int,
    size: tuple[int, int] = (160, 144),
    tiles: int = 96,
    per_tile: Sequence[int] = (2, 3),
) -> Image.Image:
    """Drawn with 8 palettes of 4, out of `colors` in all. Each tile uses part of one palette."""
    chance = random.Random(seed)
    levels = chance.sample(range(1 << 15), colors)
    rgb = [bytes(level >> shift << 3 & 0xF8 for shift in (0, 5, 10)) for level in levels]
    palettes = [chance.sample(rgb, 4) for _ in range(8)]
    drawn = []
    for _ in range(tiles):
        inks = chance.sample(chance.choice(palettes), chance.choice(per_tile))
        drawn.append(Image.frombytes("RGB", (8, 8), b"".join(chance.choices(inks, k=64))))
    image = Image.new("RGB", size)
    for y in range(0, size[1], 8):
        for x in range(0, size[0], 8):
            image.paste(chance.choice(drawn), (x, y))
    return image


def output_flags(folder: Path, stem: str) -> list[str]:
    return [word for flag, end in OUTPUTS.items() for word in (flag, f"{folder}/{stem}.{end}")]


def timed(commands: Sequence[Sequence[str | Path]]) -> tuple[float, float]:
    """Seconds on the clock and of CPU, for the commands one after another."""
    start, before = time.perf_counter(), os.times()
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user
    return time.perf_counter() - start, cpu - before.children_system


def compare(folder: Path, rgbgfx: str | None) -> None:
    files = [folder / f"{seed}.png" for seed in range(PICTURES)]
    for seed, file in enumerate(files):
        fitting_picture(seed, COLOR_COUNTS[seed % len(COLOR_COUNTS)]).save(file)
    tools: dict[str, Callable[[Path], list[list[str | Path]]]] = {
        "cartsmith": lambda out: [[*CARTSMITH, *FLAGS, *output_flags(out, "{}"), *files]]
    }
    if rgbgfx:
        tools["rgbgfx"] = lambda out: [
            [rgbgfx, *FLAGS, *output_flags(out, f.stem), f] for f in files
        ]
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in tools}
    for run in range(RUNS):
        for name, commands in tools.items():
            (out := folder / f"{name}{run}").mkdir()
            times[name].append(timed(commands(out)))

    print(f"{PICTURES} full-screen pictures, {' '.join(FLAGS)}, median of {RUNS}")
    for name, runs in times.items():
        palettes = [file.stat().st_size // 8 for file in (folder / f"{name}0").glob("*.pal")]
        tiles = sum(file.stat().st_size // 16 for file in (folder / f"{name}0").glob("*.2bpp"))
        clock, cpu = map(statistics.median, zip(*runs, strict=True))
        print(
            f"  {name:10}{clock:5.2f} s, {cpu:.2f} s of CPU; "
            f"{sum(count <= 8 for count in palettes)} fit 8 palettes; "
            f"{sum(palettes)} palettes, {tiles} tiles"
        )
    if rgbgfx:
        # A machine's speed drifts, so each run is set against the one beside it.
        pairs = list(zip(times["cartsmith"], times["rgbgfx"], strict=True))
        for column, label in enumerate(("time", "CPU")):
            ratios = [ours[column] / theirs[column] for ours, theirs in pairs]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            best = [min(run[column] for run in runs) for runs in times.values()]
            print(
                f"  {label}, to rgbgfx's: {statistics.median(ratios):.2f} ({spread}); "
                f"best run to best run, {best[0] / best[1]:.2f}"
            )
    else:
        print("  rgbgfx is not on PATH, so there is nothing to compare with")


def hardest(folder: Path) -> None:
    from cartsmith.gfx import Options, convert, load_picture

    slowest = 0.0
    for seed in range(PICTURES):
        image = fitting_picture(seed, COLOR_COUNTS[seed % len(COLOR_COUNTS)], per_tile=(2,))
        image.save(folder / "pairs.png")
        start = time.process_time()
        convert(load_picture(folder / "pairs.png"), Options(unique=True))
        slowest = max(slowest, time.process_time() - start)
    print(f"{PICTURES} pictures of two-colour tiles: all fit; the slowest took {slowest:.2f} s")


def scaling(folder: Path) -> None:
    """Start-up is left out: CPU time is taken in this process, and memory net of an 8x8 picture."""
    from cartsmith.cli.gfx import main as run

    costs = []
    for side in (8, *SCALING_SIDES):
        file = folder / f"side{side}.png"
        fitting_picture(0, 18, (side, side), tiles=side * side // 256 + 1).save(file)
        flags = ["-w", "-m", *output_flags(folder, file.stem), str(file)]
        timer = timeit.Timer(partial(run, flags), setup=gc.enable, timer=time.process_time)
        peak = 0
        if sys.platform == "linux":
            command = [sys.executable, "-c", RUN + PEAK, *flags]
            peak = int(subprocess.run(command, check=True, capture_output=True).stdout)
        costs.append((min(timer.repeat(RUNS, number=1)), peak / 1024))
    print("{0}x{0} to {1}x{1}, 10 times the area, less start-up".format(*SCALING_SIDES))
    for column, unit in enumerate(("s of CPU", "MiB")):
        small, large = (cost[column] - costs[0][column] for cost in costs[1:])
        if small > 0:
            print(f"  {small:.2f} to {large:.2f} {unit}: {large / small:.1f} times")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        compare(Path(name), shutil.which("rgbgfx"))
        hardest(Path(name))
        scaling(Path(name))


if __name__ == "__main__":
    main()
