"""What each step last read and wrote, kept as one small file a step: a checksum, then JSON.

A record says "these settings and input bytes gave these output bytes". That stays true whatever
happens later, so no kill, race or clock can make a stale output look current, and a record that
is lost or damaged costs only a rerun. The records are also the list of what cartsmith may delete.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cartsmith.base.errors import Problem
from cartsmith.base.files.atomic import write_atomic

RECORDS_FOLDER = ".steps"
LAST_BUILD_FILE = "last-build"

_KEY_LENGTH = 20


@dataclass(frozen=True)
class Record:
    """The dicts hold digests. Outputs count from the build folder, and all else from the root.

    Inputs have the names that `Digests` gives them. Each search is its folders, its names, and the
    files at those places that are not inputs. A record with no `settings` matches no step.
    `warnings` and `may_read_more` are those of the step's `Outcome`.
    """

    settings: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    searches: list[list[list[str]]] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    summary: str = ""
    warnings: Sequence[Problem] = ()
    may_read_more: bool = False


def record_path(build_dir: Path, key: str) -> Path:
    return build_dir / RECORDS_FOLDER / f"{_checksum(key)[:_KEY_LENGTH]}.record"


def record_paths(build_dir: Path) -> list[str]:
    """As strings, since `watch` asks after every build and a large game has thousands."""
    folder = os.path.join(build_dir, RECORDS_FOLDER, "")
    with suppress(OSError):
        return [folder + name for name in sorted(os.listdir(folder)) if name.endswith(".record")]
    return []


def read_record(path: Path) -> Record:
    """An empty record stands for a missing or damaged one."""
    fields: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        checksum, _, body = path.read_text(encoding="ascii").partition("\n")
        if checksum == _checksum(body):
            fields = json.loads(body)
    if fields.keys() == Record.__dataclass_fields__.keys():
        fields["warnings"] = tuple(map(Problem.from_json, fields["warnings"]))
        return Record(**fields)
    # Another version of cartsmith wrote it. Its outputs are still ours to remove.
    return Record(outputs=fields.get("outputs", {}))


def write_record(path: Path, record: Record) -> None:
    body = json.dumps(
        vars(record) | {"warnings": [*map(vars, record.warnings)]},
        separators=(",", ":"),
        default=str,
    )
    write_atomic(path, f"{_checksum(body)}\n{body}")


def written_files(build_dir: Path) -> set[Path]:
    """All that builds have written there, or had begun to."""
    records = map(read_record, map(Path, record_paths(build_dir)))
    return {build_dir / name for record in records for name in record.outputs}


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
