"""`cartsmith watch`: builds, waits for a file to change, and builds again."""

import argparse
import os
import stat
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from cartsmith.cli.build import build_parser
from cartsmith.engine.digests import digest_listing
from cartsmith.engine.feeders import last_feeders
from cartsmith.engine.records import read_record, record_paths, written_files
from cartsmith.project.cart import find_cart_file
from cartsmith.project.files import walk
from cartsmith.project.layout import BUILD_FOLDER, SOURCE_SUFFIXES
from cartsmith.project.request import Request

_POLL_SECONDS = 0.1
# However large the folder, looking at it takes at most this share of a core.
_POLL_LOAD = 0.1
# Editors' backups, and what an emulator writes.
_IGNORED = ("~", "#", ".swp", ".tmp", ".bak", ".sav", ".log")

Snapshot = dict[str, object]


def main(argv: list[str]) -> int:
    parser = build_parser("watch", "Build again whenever a file is saved, until Ctrl-C.")
    parser.add_argument("--doit", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args(argv)
    root = options.dir.resolve()
    find_cart_file(root)
    # A process for each build: an edited loader or dodo.py takes effect, and no failure is fatal.
    command = [
        sys.executable,
        "-P",
        "-m",
        "cartsmith",
        "build",
        *(word for word in argv if word != "--doit"),
    ]
    if options.doit and not options.defines:
        variables = Request(root, options.profile, options.variant).variables
        command[3:] = ["doit", *(f"{name}={value}" for name, value in variables.items())]
    inputs = _recorded_inputs(root)
    with suppress(KeyboardInterrupt):
        while True:
            before = _snapshot(root, inputs)
            failed = subprocess.run(command).returncode
            found = _recorded_inputs(root) - inputs
            # A task's own writes are no reason to run it again.
            targets = tuple(map(str, last_feeders(root / BUILD_FOLDER).targets))
            inputs |= found
            for file, state in _snapshot(root, inputs).items():
                if file.startswith(targets) or (file in found and file not in before):
                    before[file] = state
            print(f"{'Failed' if failed else 'Built'}; waiting for a change.", flush=True)
            _wait_for_change(root, inputs, before)
    return 0


def _wait_for_change(root: Path, inputs: set[str], before: Snapshot) -> None:
    """Returns once the files differ from `before` and are at rest: a save can take a while."""
    previous = before
    while True:
        started = time.process_time()
        current = _snapshot(root, inputs)
        if current != before and current == previous:
            return
        previous = current
        time.sleep(max(_POLL_SECONDS, (time.process_time() - started) / _POLL_LOAD))


def _snapshot(root: Path, inputs: set[str]) -> Snapshot:
    """The whole folder, since the cure for a failed build may be a file that it never read."""
    files = {file for file in walk(root, [root / BUILD_FOLDER]) if not file.endswith(_IGNORED)}
    return _states(files | inputs)


def _states(files: set[str]) -> Snapshot:
    states: Snapshot = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            is_folder = stat.S_ISDIR(status.st_mode)
            times = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            states[file] = digest_listing(file) if is_folder else times
    return states


def _recorded_inputs(root: Path) -> set[str]:
    """They may lie where the walk does not go, as a library in a neighbouring folder does. Outside
    the project, the folders that may get a new file count too.
    """
    build_dir = root / BUILD_FOLDER
    names = set(map(str, last_feeders(build_dir).reads))
    for record in map(read_record, record_paths(build_dir)):
        names.update(record.inputs, *(folders for folders, _, _ in record.searches))
    paths = {root / name for name in names} - written_files(build_dir)
    folders = {path.parent for path in paths if path.suffix.lower() in SOURCE_SUFFIXES}
    # The walk sees to the project's own folders, and knows which names to ignore there.
    return {
        str(path)
        for path in paths | folders
        if not (path.is_dir() and (path.is_relative_to(root) or root.is_relative_to(path)))
    }
