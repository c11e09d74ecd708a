"""What each step last read and wrote, kept as one small file a step: a checksum, then JSON.

A record says "these settings and input bytes gave these output bytes". That stays true whatever
happens later, so no kill, race or clock can make a stale output look current, and a record that
is lost or damaged costs only a rerun.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from cartsmith.base.atomic import write_atomic

RECORDS_FOLDER = ".steps"
ABSENT = ""

_KEY_LENGTH = 20


@dataclass(frozen=True)
class Record:
    """Files map to their digests. Inputs are absolute; outputs count from the build folder."""

    settings: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    summary: str = ""


def digest_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def digest_file(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
            return hashlib.sha256(stream.read()).hexdigest()
    except OSError:
        return ABSENT


def modified_since(file: Path | str, moment: int) -> bool:
    # A time stamp from the future is a wrong clock, not an edit.
    with suppress(OSError):
        return moment <= Path(file).stat().st_mtime_ns <= time.time_ns()
    return False


@cache
def own_code() -> dict[str, str]:
    """The digest of each of cartsmith's own files: a newer cartsmith may make other bytes."""
    files = [
        f"{folder}{os.sep}{name}"
        for folder, _, names in os.walk(Path(__file__).parent.parent)
        for name in names
        if "__pycache__" not in folder
    ]
    return {file: digest_file(file) for file in sorted(files)}


def record_path(build_dir: Path, key: str) -> Path:
    return build_dir / RECORDS_FOLDER / f"{digest_text(key)[:_KEY_LENGTH]}.record"


def record_paths(build_dir: Path) -> list[Path]:
    return sorted((build_dir / RECORDS_FOLDER).glob("*.record"))


def read_record(path: Path) -> Record:
    """An empty record, which matches nothing, stands for a missing or damaged one."""
    try:
        return Record(**read_checked(path))
    except TypeError:
        return Record()


def write_record(path: Path, record: Record) -> None:
    write_checked(path, vars(record))


def read_checked(path: Path) -> dict[str, Any]:
    """What `write_checked` wrote, or nothing."""
    with suppress(OSError, ValueError):
        checksum, _, body = path.read_text(encoding="ascii").partition("\n")
        if checksum == digest_text(body):
            return dict(json.loads(body))
    return {}


def write_checked(path: Path, fields: dict[str, Any]) -> None:
    body = json.dumps(fields)
    write_atomic(path, f"{digest_text(body)}\n{body}")


def remove_outputs(build_dir: Path, record: Record) -> None:
    for name in record.outputs:
        (build_dir / name).unlink(missing_ok=True)
