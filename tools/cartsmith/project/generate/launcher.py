"""Starts the game's own commands, and finds out what any Python among them reads."""

import os
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.files import in_use
from cartsmith.engine.state.records import RECORDS_FOLDER
from cartsmith.project.generate import tracing
from cartsmith.project.generate.tracing.sitecustomize import LOG_VARIABLE
from cartsmith.toolchain.programs.process import decode_output

_CHUNK_BYTES = 1 << 16


class Ended(NamedTuple):
    status: int
    printed: str
    events: tracing.Events


class Launcher:
    """A game may have thousands of commands of a millisecond, so all that can be is done once."""

    def __init__(self, root: Path, build_dir: Path, search_path: str) -> None:
        self._root, self._logs = str(root), os.path.join(build_dir, RECORDS_FOLDER, "")
        self._environment = tracing.environment(Path()) | {"PATH": search_path}

    def run(self, command: Sequence[str]) -> Ended:
        """Raises OSError if it cannot be started."""
        # Only a Python makes this file. If a kill leaves it behind, `clean` knows the name.
        log = f"{self._logs}.{time.time_ns()}.{os.getpid()}-{threading.get_ident()}.partial"
        reading, writing = os.pipe()
        try:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self._root,
                    env=self._environment | {LOG_VARIABLE: log},
                    stdin=subprocess.DEVNULL,
                    stdout=writing,
                    stderr=writing,
                )
            finally:
                os.close(writing)
            printed = b"".join(iter(lambda: os.read(reading, _CHUNK_BYTES), b""))
        finally:
            os.close(reading)
        return Ended(process.wait(), decode_output(printed).rstrip(), _take_events(log))


def _take_events(log: str) -> tracing.Events:
    if not os.access(log, os.F_OK):
        return ()
    events = tracing.read_log(Path(log))
    in_use.remove(Path(log))
    return events
