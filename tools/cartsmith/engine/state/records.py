"""What each step last read and wrote, kept as one small file a step, which is also its lock.

    checksum
    JSON        written before the step runs: only the outputs that it is about to make
    checksum
    JSON        added once it has finished

The last record whose checksum is right counts.

A record says "these settings and input bytes gave these output bytes". That stays true whatever
happens later, so no kill, race or clock can make a stale output look current, and a record that
is lost or damaged costs only a rerun. The records are also the list of what cartsmith may delete.
"""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cartsmith.base.errors import Problem
from cartsmith.base.files.lock import locked

RECORDS_FOLDER = ".steps"
LAST_BUILD_FILE = "last-build"

_KEY_LENGTH = 20
_CHUNK_BYTES = 1 << 16
_JSON = json.JSONEncoder(separators=(",", ":"), default=str)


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


NO_RECORD = Record()


def record_path(build_dir: Path, key: str) -> str:
    """A string, since a large game has thousands and pathlib is slow."""
    name = _checksum(key.encode(errors="surrogatepass"))[:_KEY_LENGTH].decode()
    return f"{build_dir}{os.sep}{RECORDS_FOLDER}{os.sep}{name}.record"


def record_paths(build_dir: Path) -> list[str]:
    folder = os.path.join(build_dir, RECORDS_FOLDER, "")
    with suppress(OSError):
        return [folder + name for name in sorted(os.listdir(folder)) if name.endswith(".record")]
    return []


def read_record(path: str) -> Record:
    """An empty record stands for a missing or damaged one."""
    try:
        with open(path, "rb", buffering=0) as stream:
            return _parsed(stream.read())
    except OSError:
        return NO_RECORD


class RecordFile:
    """Is written in place, since making a new file would cost more than many a step does."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        data = b""
        while chunk := os.read(descriptor, _CHUNK_BYTES):
            data += chunk
        self.before, self._is_empty = _parsed(data), not data

    def replace(self, record: Record) -> None:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        size = self._write(record)
        if not self._is_empty:
            os.ftruncate(self._descriptor, size)
        self._is_empty = False

    def follow_with(self, record: Record) -> None:
        """After `replace`, whose record stands if this one is cut short."""
        self._write(record)

    def _write(self, record: Record) -> int:
        body = _JSON.encode(vars(record) | {"warnings": [*map(vars, record.warnings)]}).encode()
        data, written = b"%b\n%b\n" % (_checksum(body), body), 0
        while written < len(data):
            written += os.write(self._descriptor, data[written:])
        return written


@contextmanager
def open_record(path: str) -> Iterator[RecordFile]:
    """Waits until no other build is running that step."""
    with locked(path) as descriptor:
        yield RecordFile(descriptor)


def written_files(build_dir: Path) -> set[Path]:
    """All that builds have written there, or had begun to."""
    records = map(read_record, record_paths(build_dir))
    return {build_dir / name for record in records for name in record.outputs}


def _parsed(data: bytes) -> Record:
    lines = data.split(b"\n")
    for at in reversed(range(1, len(lines))):
        if lines[at].startswith(b"{") and lines[at - 1] == _checksum(lines[at]):
            fields: dict[str, Any] = json.loads(lines[at])
            if fields.keys() != Record.__dataclass_fields__.keys():
                # Another version of cartsmith wrote it. Its outputs are still ours to remove.
                return Record(outputs=fields.get("outputs", {}))
            fields["warnings"] = tuple(map(Problem.from_json, fields["warnings"]))
            return Record(**fields)
    return NO_RECORD


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
