"""Finds out which files a loader or a rule's Python script depends on, without being told."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path

from cartsmith.base.imports import is_users
from cartsmith.base.search import Search
from cartsmith.engine.step import Outcome
from cartsmith.project.tracing.sitecustomize import (
    LISTED,
    LOG_VARIABLE,
    READ,
    TESTED,
    WRITTEN,
    Tracer,
)

Events = Iterable[tuple[str, str]]

# What these hold changes all the time.
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")
_tracers: list[Tracer] = []


def environment(log: Path) -> dict[str, str]:
    """For a command: any Python that it starts writes to `log`."""
    folders = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(folders),
        LOG_VARIABLE: str(log),
        # Cached bytecode would miss an edit made within the same second.
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def read_log(log: Path) -> Events:
    entries = os.fsdecode(log.read_bytes()).split("\0") if log.exists() else []
    return [(entry[0], entry[1:]) for entry in entries if entry]


@contextmanager
def in_this_thread() -> Iterator[Events]:
    """One thread at a time may use this."""
    _install_audit_hook()
    tracer = _ThreadTracer()
    _tracers.append(tracer)
    try:
        tracer.use_for_stat(True)
        yield tracer.events
    finally:
        tracer.use_for_stat(False)
        _tracers.remove(tracer)


class _ThreadTracer(Tracer):
    def __init__(self) -> None:
        super().__init__()
        self._thread = threading.get_ident()

    def note(self, event: str, path: str) -> None:
        if threading.get_ident() == self._thread:
            super().note(event, path)


def written(events: Events) -> list[Path]:
    return [Path(name) for event, name in events if event == WRITTEN]


def outcome_of(events: Events, build_dir: Path) -> Outcome:
    paths: dict[str, set[Path]] = defaultdict(set)
    for event, name in events:
        path = Path(name)
        if path.suffix == ".pyc":
            with suppress(ValueError):
                path = Path(source_from_cache(name))
        if is_users(path) and not name.startswith(_SYSTEM_FOLDERS):
            paths[event].add(path)
    tested = defaultdict(list)
    for path in sorted(paths[TESTED] - paths[WRITTEN] - paths[READ]):
        tested[str(path.parent)].append(path.name)
    # Other steps fill the build folder meanwhile.
    listed = [path for path in paths[LISTED] if not path.is_relative_to(build_dir)]
    return Outcome(
        read=sorted(paths[READ] - paths[WRITTEN]),
        listed=sorted(listed),
        searches=[Search((folder,), tuple(names)) for folder, names in tested.items()],
    )


@cache
def _install_audit_hook() -> None:
    def audit(event: str, arguments: tuple[object, ...]) -> None:
        for tracer in _tracers:
            tracer.audit(event, arguments)

    sys.addaudithook(audit)
