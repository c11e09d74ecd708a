"""Finds out what a loader or a rule's Python script depends on, without being told."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path

from cartsmith.base.files.search import Search
from cartsmith.base.imports import is_users, package_folder
from cartsmith.engine.step import Outcome
from cartsmith.project.generate.programs import is_converter
from cartsmith.project.generate.tracing.packages import is_machine_code, is_tracked_by_version
from cartsmith.project.generate.tracing.sitecustomize import (
    LISTED,
    LOG_VARIABLE,
    RAN,
    READ,
    TESTED,
    UNSEEN,
    VARIABLE,
    WRITTEN,
)
from cartsmith.project.generate.tracing.this_thread import in_this_thread
from cartsmith.toolchain.programs.dependencies import normal

__all__ = ["environment", "in_this_thread", "outcome_of", "read_log", "written"]

Events = Iterable[tuple[str, str]]

# What these hold changes all the time.
_SYSTEM_FOLDERS = ("/dev/", "/proc/", "/sys/")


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


def written(events: Events) -> list[Path]:
    return [normal(Path(name)) for event, name in events if event == WRITTEN]


def outcome_of(events: Events, build_dir: Path) -> Outcome:
    names: dict[str, list[str]] = defaultdict(list)
    for event, name in events:
        names[event].append(name)
    wrote = _paths(names[WRITTEN])
    read = _paths(names[READ]) - wrote
    tested = defaultdict(list)
    for path in sorted(filter(is_users, _paths(names[TESTED]) - wrote - read)):
        tested[str(path.parent)].append(path.name)
    # Other steps fill the build folder meanwhile.
    listed = [path for path in _paths(names[LISTED]) if not path.is_relative_to(build_dir)]
    return Outcome(
        read=sorted(read),
        listed=sorted(listed),
        searches=[Search((folder,), tuple(found)) for folder, found in tested.items()],
        variables=sorted(set(names[VARIABLE])),
        may_read_more=bool(names[UNSEEN])
        or any(map(is_machine_code, read))
        or not all(is_converter(command.split("\n")) for command in names[RAN]),
    )


def _paths(names: Iterable[str]) -> set[Path]:
    """Those that can change while Python and cartsmith stay the same."""
    paths = set()
    for name in names:
        path = normal(Path(name))
        if path.suffix == ".pyc":
            with suppress(ValueError):
                path = Path(source_from_cache(str(path)))
        counts = not is_tracked_by_version(path) if package_folder(path) else is_users(path)
        if counts and not name.startswith(_SYSTEM_FOLDERS):
            paths.add(path)
    return paths
