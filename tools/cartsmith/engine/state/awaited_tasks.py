"""Remembers which tasks of dodo.py the last build waited for.

`watch` needs their files, and a dodo.py that fails to load is an error only if it had such tasks.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cartsmith.engine.state.records import Record, open_record, read_record, record_path

_KEY = "tasks of dodo.py"


class AwaitedTasks(NamedTuple):
    names: Sequence[str] = ()
    reads: Sequence[Path | str] = ()
    targets: Sequence[Path | str] = ()


def last_awaited(build_dir: Path) -> AwaitedTasks:
    return AwaitedTasks(*json.loads(read_record(record_path(build_dir, _KEY)).summary or "[]"))


def remember_awaited(build_dir: Path, awaited: AwaitedTasks) -> None:
    path = record_path(build_dir, _KEY)
    summary = json.dumps([sorted(map(str, each)) for each in awaited]) if awaited.names else ""
    if summary != read_record(path).summary:
        # A folder that cannot be written is reported by the first step that needs it.
        with suppress(OSError), open_record(path) as file:
            file.replace(Record(summary=summary))
