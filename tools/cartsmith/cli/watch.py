"""`cartsmith watch`: builds, waits for a file to change, and builds again."""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from cartsmith.cli.build import build_parser
from cartsmith.project.cart import find_cart_file
from cartsmith.project.records import read_record, record_paths
from cartsmith.project.sources import BUILD_FOLDER, walk

_POLL_SECONDS = 0.1
# However large the folder, looking at it takes at most this share of a core.
_POLL_LOAD = 0.1
# Editors' backups, and what an emulator writes.
_IGNORED = ("~", "#", ".swp", ".tmp", ".bak", ".sav", ".log")

Snapshot = dict[str, tuple[int, int, int]]


def main(argv: list[str]) -> int:
    parser = build_parser("watch", "Build again whenever a file is saved, until Ctrl-C.")
    parser.add_argument("--doit", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args(argv)
    root = options.dir.resolve()
    find_cart_file(root)
    # A process for each build: an edited loader or dodo.py takes effect, and no failure is fatal.
    if options.doit:
        command = ["doit", f"profile={options.profile}"]
    else:
        command = ["cartsmith", "build", str(options.dir), "--profile", options.profile]
        command += ["--jobs", str(options.jobs)] if options.jobs else []
    outside = _inputs_outside(root)
    with suppress(KeyboardInterrupt):
        while True:
            before = _snapshot(root, outside)
            failed = subprocess.run([sys.executable, "-P", "-m", *command]).returncode
            found = _inputs_outside(root) - outside
            before |= _states(found)
            outside |= found
            print(f"{'Failed' if failed else 'Built'}; waiting for a change.", flush=True)
            _wait_for_change(root, outside, before)
    return 0


def _wait_for_change(root: Path, outside: set[str], before: Snapshot) -> None:
    """Returns once the files differ from `before` and are at rest: a save can take a while."""
    previous = before
    while True:
        started = time.process_time()
        current = _snapshot(root, outside)
        if current != before and current == previous:
            return
        previous = current
        time.sleep(max(_POLL_SECONDS, (time.process_time() - started) / _POLL_LOAD))


def _snapshot(root: Path, outside: set[str]) -> Snapshot:
    """The whole folder, since the cure for a failed build may be a file that it never read."""
    files = {file for file in walk(root, [root / BUILD_FOLDER]) if not file.endswith(_IGNORED)}
    return _states(files | outside)


def _states(files: set[str]) -> Snapshot:
    states = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)  # noqa: PTH116
            states[file] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
    return states


def _inputs_outside(root: Path) -> set[str]:
    """Such as a library in a neighbouring folder."""
    return {
        file
        for path in record_paths(root / BUILD_FOLDER)
        for file in read_record(path).inputs
        if not file.startswith(f"{root}{os.sep}")
    }
