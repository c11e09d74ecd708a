"""What tracking headers costs: many sources in many folders, which all include the same headers.

Compares the CPU time of a clean `doit` with that of the compiler alone on the same sources, and
adds up the records. Then it does so again with ten times the sources and folders.
"""

import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.build import DOIT, timed
from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.toolchain.compile.object_cache import FOLDER_VARIABLE
from cartsmith.toolchain.install.find import find_toolchain

SOURCES, FOLDERS, HEADERS = 150, 30, 90
MEGABYTE = 1_000_000


def generate(root: Path, scale: int) -> list[str]:
    """Returns the sources. The headers lie among them, so that there are many places to search."""
    headers = {
        f"src/part{n % FOLDERS}/header{n}.h": f"#define VALUE{n} {n}\n" for n in range(HEADERS)
    }
    includes = "".join(f'#include "{name.removeprefix("src/")}"\n' for name in headers)
    sources = {
        f"src/part{n % (FOLDERS * scale)}/source{n}.c": f"{includes}const char value{n} = VALUE1;\n"
        for n in range(SOURCES * scale)
    }
    sources["src/main.c"] = "void main(void) {}\n"
    files = {
        "dodo.py": "from cartsmith.tasks import DOIT_CONFIG, task_cartsmith\n",
        "cart.yaml": "name: many\nsources: src\ninclude: src\n",
    }
    for name, text in (files | headers | sources).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return list(sources)


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of the programs that `work` starts."""
    before = os.times()
    work()
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def measure(root: Path, scale: int) -> None:
    sources, toolchain = generate(root, scale), find_toolchain()
    command = [str(toolchain.program("sdcc")), "-msm83", "-Isrc", "-c", "-o", "alone.rel"]
    alone = cpu_seconds(
        lambda: [subprocess.run([*command, name], cwd=root, check=True) for name in sources]
    )
    os.environ[FOLDER_VARIABLE] = str(root / "build" / "empty cache")
    ours = cpu_seconds(lambda: timed(root, *DOIT))
    again = cpu_seconds(lambda: timed(root, *DOIT))
    records = sum(file.stat().st_size for file in (root / "build" / RECORDS_FOLDER).iterdir())
    print(
        f"{SOURCES * scale:8}{FOLDERS * scale:8}{alone:8.2f}{ours:8.2f}{ours / alone:8.2f}"
        f"{again:8.2f}{records / MEGABYTE:8.2f}",
        flush=True,
    )


def main() -> None:
    print(f"Each source includes {HEADERS} headers. Seconds of CPU, with {find_toolchain()}.")
    titles = ("sources", "folders", "SDCC", "doit", "ratio", "no-op", "MB")
    print("".join(f"{title:>8}" for title in titles))
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), scale)


if __name__ == "__main__":
    main()
