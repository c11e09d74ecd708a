"""How long `doit` takes after a change, against one serial compile and link of all the sources.

Measures a copy of this game, then a generated project with ten times its sources and pictures.
Times are wall-clock medians, so run it on an idle machine.
"""

import argparse
import io
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from cartsmith.base.cores import core_count
from cartsmith.engine.clean import clean
from cartsmith.engine.step import TaskTargets
from cartsmith.project.files import ProjectFiles
from cartsmith.project.plan import Plan
from cartsmith.project.request import Request

REPOSITORY = Path(__file__).parent.parent
GAME_FILES = ("assets", "gb", "levels.yaml", "dodo.py")
SCALE = 10
TILE = 8
QUICK_REPEATS = 7
FUNCTION = """
uint8_t NAME(uint8_t *cells, uint8_t count) BANKED
{
    uint8_t total = 0;

    for (uint8_t i = 0; i < count; i++) {
        if (cells[i] & NUMBER)
            total += cells[i] >> 1;
        else
            cells[i] = total ^ NUMBER;
    }
    return total;
}
"""


def doit(root: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "doit", *arguments]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return result.stdout


def time_doit(
    root: Path, change: Callable[[], object], repeats: int, *arguments: str
) -> tuple[float, int]:
    """The median seconds, and the most C files that one run compiled."""
    seconds, compiled = [], 0
    for _ in range(repeats):
        change()
        started = time.perf_counter()
        output = doit(root, *arguments)
        seconds.append(time.perf_counter() - started)
        compiled = max(compiled, len(re.findall(r"^compile .*\.c$", output, re.MULTILINE)))
    return statistics.median(seconds), compiled


def time_serial(plan: Plan) -> float:
    """The compilers and the linker alone: no start-up, no checks, no picture, no template."""
    graph = Request(plan.cart.root).graph(TaskTargets())
    steps = [step for step in graph.steps if step.group in ("compile", "link")]
    started = time.perf_counter()
    for step in steps:
        step.action()
    return time.perf_counter() - started


def toggler(path: Path, other: bytes) -> Callable[[], None]:
    """Each call swaps the file's contents with `other`."""
    versions = [other, path.read_bytes()]

    def toggle() -> None:
        path.write_bytes(versions[0])
        versions.reverse()

    return toggle


def with_one_pixel_changed(path: Path) -> bytes:
    """The pixel takes the colour of its neighbour in the same tile, so the picture stays valid."""
    picture, stream = Image.open(path), io.BytesIO()
    for y in range(picture.height // 2, picture.height):
        for x in range(3, picture.width, TILE):
            colour = picture.getpixel((x + 1, y))
            if colour is not None and colour != picture.getpixel((x, y)):
                picture.putpixel((x, y), colour)
                picture.save(stream, "PNG")
                return stream.getvalue()
    raise ValueError(f"{path} has no pixel to change")


def measure(title: str, root: Path, pictures: list[str], slow_repeats: int) -> None:
    plan = Plan(ProjectFiles(root))
    clean_build = time_doit(root, lambda: clean(plan.build_dir), slow_repeats)
    serial = statistics.median(time_serial(plan) for _ in range(slow_repeats))
    empty = root.parent / "empty"
    empty.mkdir(exist_ok=True)
    (empty / "dodo.py").touch()
    empty_start, _ = time_doit(empty, lambda: None, QUICK_REPEATS)

    rows = {"nothing": time_doit(root, lambda: None, QUICK_REPEATS)}
    # Any option makes doit plan.
    rows["nothing, without the outline"] = time_doit(
        root, lambda: None, QUICK_REPEATS, "--continue"
    )
    for name in pictures:
        path = root / "assets" / name
        change = toggler(path, with_one_pixel_changed(path))
        rows[f"one pixel of {name}"] = time_doit(root, change, QUICK_REPEATS)
    levels = root / "levels.yaml"
    change = toggler(levels, levels.read_bytes().replace(b"mines: 40", b"mines: 41"))
    rows["a number in levels.yaml"] = time_doit(root, change, QUICK_REPEATS)
    rows[f"a clean build, {core_count()} cores"] = clean_build

    print(f"\n{title}: {len(plan.sources)} sources, {picture_count(plan)} pictures")
    print(f"{'change':30}{'seconds':>8}{'ratio':>8}{'C files':>9}")
    print(f"{'(serial compile and link)':30}{serial:8.2f}{1:8.3f}")
    for name, (seconds, compiled) in rows.items():
        print(f"{name:30}{seconds:8.2f}{seconds / serial:8.3f}{compiled:9}")
    ratio = rows["nothing"][0] / empty_start
    print(
        f"nothing takes {ratio:.2f} times an empty doit project's {empty_start:.2f} s", flush=True
    )


def picture_count(plan: Plan) -> int:
    return sum(len(job.inputs) for job in plan.jobs)


def generate_large(root: Path, game: Plan) -> None:
    """Ten times the game's source files, lines of C and pictures, in banks."""
    written = [source.path for source in game.cart.sources]
    lines = sum(path.read_text().count("\n") for path in written if path.suffix == ".c")
    functions = max(1, round(lines / len(written) / FUNCTION.count("\n")))
    pictures = [f"screen{number}" for number in range(SCALE * picture_count(game))]
    files = {
        "dodo.py": "from cartsmith.tasks import DOIT_CONFIG, task_cartsmith\n",
        "cart.yaml": "name: large\nmapper: MBC5\nsources: src\nassets: assets/assets.yaml\n"
        "templates: [{template: levels.c.j2, data: levels.yaml}]\n",
        "levels.yaml": "mines: 40\n",
        "levels.c.j2": "const unsigned char mines = {{ mines }};\n",
        "assets/assets.yaml": "".join(f"{name}: {{kind: map, bank: auto}}\n" for name in pictures),
        "src/main.c": "void main(void) {}\n",
    }
    for number in range(SCALE * len(written)):
        header = f"{pictures[number % len(pictures)]}.h"
        text = f'#pragma bank 255\n#include <gb/gb.h>\n#include "{header}"\n'
        for index in range(functions):
            text += FUNCTION.replace("NAME", f"f{number}_{index}").replace("NUMBER", str(index + 1))
        files[f"src/module{number}.c"] = text
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    rng = random.Random(0)
    for name in pictures:
        greys = bytes(rng.choices((0, 85, 170, 255), k=128 * 96))
        Image.frombytes("L", (128, 96), greys).save(root / "assets" / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("game", "large"), help="measure one project")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        game, large = Path(scratch).resolve() / "game", Path(scratch).resolve() / "large"
        game.mkdir()
        for name in GAME_FILES:
            copy = shutil.copytree if (REPOSITORY / name).is_dir() else shutil.copy
            copy(REPOSITORY / name, game / name)
        if only != "large":
            measure("Minesweeper", game, ["cells.png", "title.png"], slow_repeats=3)
        if only != "game":
            generate_large(large, Plan(ProjectFiles(game)))
            measure("Ten times as large", large, ["screen0.png"], slow_repeats=1)


if __name__ == "__main__":
    main()
