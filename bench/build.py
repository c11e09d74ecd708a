"""How long `doit` and `doit watch` take after a change, against `make -j` with a good Makefile.

Measures a copy of this game, then two generated projects: one with ten times its sources and
pictures, and one of 700 small sources.
Times are wall-clock medians, taken in turns, so run it on an idle machine. It needs GBDK and make.
"""

import argparse
import itertools
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench import projects
from cartsmith.base.cores import core_count
from cartsmith.project.files.future import ProjectFiles
from cartsmith.project.plan import Plan
from cartsmith.toolchain.compile.object_cache import FOLDER_VARIABLE
from cartsmith.toolchain.programs.installation import GBDK

DOIT = (sys.executable, "-m", "doit")
MAKE = ("make", f"-j{core_count()}")
SLOW_SECONDS = 3
IDLE_SECONDS = 0.3
MANY_SOURCES = 700

Change = Callable[[], object]
# No edit comes twice, so none is in the cache.
_edits = itertools.count(2)


@dataclass(frozen=True)
class Subject:
    """`function` and `header` are the files to edit. `number` matches a constant in a function.

    `repeats` is for the rows that build everything. With none, they are left out.
    """

    title: str
    root: Path
    function: str
    number: str
    header: str
    repeats: int


def timed(root: Path, *command: str) -> float:
    started = time.perf_counter()
    result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    return time.perf_counter() - started


def new_number(path: Path, pattern: str) -> Change:
    def change() -> None:
        text, count = re.subn(pattern, str(next(_edits)), path.read_text(), count=1)
        if not count:
            sys.exit(f"{path} has nothing like {pattern}")
        path.write_text(text)

    return change


def new_statement(path: Path, pattern: str) -> Change:
    """Adds one before the line that has `pattern`, so that all the code behind it moves."""

    def change() -> None:
        text = path.read_text()
        start = text.rindex("\n", 0, next(re.finditer(pattern, text)).start())
        path.write_text(f"{text[:start]} SCX_REG = {next(_edits) % 256};{text[start:]}")

    return change


def new_comment(path: Path) -> Change:
    return lambda: path.write_text(f"/* {next(_edits)} */\n{path.read_text()}")


@contextmanager
def watching(root: Path, tool: Sequence[str] = DOIT) -> Iterator[Callable[[Change], float]]:
    """Gives a function that times a change, from the save until `watch` says "Built"."""
    with subprocess.Popen(
        [*tool, "watch"], cwd=root, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as watcher:

        def after(change: Change) -> float:
            time.sleep(IDLE_SECONDS)
            started = time.perf_counter()
            change()
            line = next((line for line in watcher.stdout or () if "waiting for" in line), "")
            if not line.startswith("Built"):
                sys.exit("the build failed")
            return time.perf_counter() - started

        try:
            after(lambda: None)
            yield after
        finally:
            os.killpg(watcher.pid, signal.SIGKILL)


def edit_row(name: str, root: Path, change: Change, repeats: int) -> None:
    seconds = defaultdict(list)
    for _ in range(repeats):
        change()
        seconds["doit"].append(timed(root, *DOIT))
        seconds["make"].append(timed(root, *MAKE))
    with watching(root) as after:
        for _ in range(repeats):
            seconds["watch"].append(after(change))
            seconds["make"].append(timed(root, *MAKE))
    print_row(name, *(statistics.median(seconds[tool]) for tool in ("make", "doit", "watch")))


def clean_rows(root: Path, cache: Path, repeats: int) -> None:
    make, unconverting, warm, cold = [], [], [], []
    for _ in range(repeats):
        for folder in (root / projects.MADE, root / "build", cache):
            shutil.rmtree(folder)
        make.append(timed(root, *MAKE))
        cold.append(timed(root, *DOIT))
        shutil.rmtree(root / projects.MADE / "objects")
        unconverting.append(timed(root, *MAKE))
        shutil.rmtree(root / "build")
        warm.append(timed(root, *DOIT))
    print_row("a clean build with a warm cache", *map(statistics.median, (make, warm)))
    print_row("a clean build with an empty cache", *map(statistics.median, (make, cold)))
    print_row("  the same, if make converts nothing", *map(statistics.median, (unconverting, cold)))


def prepare(root: Path) -> None:
    shutil.rmtree(root / projects.MADE, ignore_errors=True)
    projects.write_makefile(root)
    timed(root, *MAKE)
    timed(root, *DOIT)


def slow_row(root: Path) -> None:
    """`root` is a generated project, to which this adds the file."""
    slow, functions, seconds = root / "src/slow.c", 20, 0.0
    slow.write_text(projects.slow_source(1))
    prepare(root)
    while seconds < SLOW_SECONDS * 1.1:  # So that the median is over it too.
        functions += 4
        slow.write_text(projects.slow_source(functions))
        seconds = timed(root, *MAKE)
    timed(root, *DOIT)
    middle = rf"(?<=a = )\d+(?=, b = {functions // 2},)"
    edit_row(f"one of {functions} functions of a slow file", root, new_number(slow, middle), 5)


def print_row(name: str, make: float, *ours: float) -> None:
    cells = "".join(f"{seconds:8.2f} s{seconds / make:6.2f}" for seconds in ours)
    print(f"{name:44}{make:7.2f} s{cells}", flush=True)


def measure(subject: Subject, generated: Path | None, cache: Path) -> None:
    """The slow file goes in the project `generated`."""
    root, plan = subject.root, Plan(ProjectFiles(subject.root))
    prepare(root)
    print(f"\n{subject.title}: {len(plan.sources)} sources, {plan.code.compiler}")
    print(f"{'change':44}{' '.join(MAKE):>9}{'doit':>10}{'ratio':>6}{'watch':>10}{'ratio':>6}")
    change = new_number(root / subject.function, subject.number)
    edit_row(f"one function of {subject.function}", root, change, 15)
    change = new_statement(root / subject.function, subject.number)
    edit_row("  the same, if the function grows", root, change, 7)
    if subject.repeats:
        change = new_comment(root / subject.header)
        edit_row(f"a comment in {subject.header}", root, change, subject.repeats)
        clean_rows(root, cache, subject.repeats)

    empty = root.parent / "empty"
    empty.mkdir(exist_ok=True)
    (empty / "dodo.py").touch()
    pairs = [(timed(root, *DOIT), timed(empty, *DOIT)) for _ in range(15)]
    nothing, bare = map(statistics.median, zip(*pairs, strict=True))
    if generated:
        slow_row(generated)
    print(f"nothing takes {nothing:.2f} s, {nothing / bare:.2f} times an empty doit project")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("game", "large", "many"), help="measure one project")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as name:
        game, large, cache = (Path(name).resolve() / each for each in ("game", "large", "cache"))
        os.environ[FOLDER_VARIABLE] = str(cache)
        projects.copy_game(game)
        plan = Plan(ProjectFiles(game))
        if plan.code.compiler.name != GBDK or not shutil.which("make") or os.name == "nt":
            print("skipped: this needs GBDK and GNU make, on Linux or macOS")
            return
        if only in (None, "game"):
            projects.generate(alike := game.with_name("alike"), plan, scale=1)
            number = r"(?<=    sprites_moved = )\d+(?=;\n    return follow)"
            subject = Subject("Minesweeper", game, "gb/ui/camera.c", number, "gb/core/board.h", 7)
            measure(subject, alike, cache)
        if only in (None, "large"):
            projects.generate(large, plan, scale=10)
            number = r"(?<=total = )\d+"
            subject = Subject(
                "Ten times as large", large, "src/module0.c", number, "src/shared.h", 1
            )
            measure(subject, large, cache)
        if only in (None, "many"):
            projects.many_sources(many := game.with_name("many"), MANY_SOURCES)
            number = r"(?<=total = )\d+"
            subject = Subject(
                "Small sources", many, "src/group0/part0.c", number, "src/shared.h", 0
            )
            measure(subject, None, cache)


if __name__ == "__main__":
    main()
