"""What each step last read and wrote, kept as one small JSON file a step.

A record says "these settings and input bytes gave these output bytes". That stays true whatever
happens later, so no kill, race or clock can make a stale output look current, and a record that
is lost or damaged costs only a rerun.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cartsmith.atomic import write_atomic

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


def record_path(build_dir: Path, key: str) -> Path:
    return build_dir / RECORDS_FOLDER / f"{digest_text(key)[:_KEY_LENGTH]}.json"


def record_paths(build_dir: Path) -> list[Path]:
    return sorted((build_dir / RECORDS_FOLDER).glob("*.json"))


def read_record(path: Path) -> Record:
    """An empty record, which matches nothing, stands for a missing or damaged one."""
    try:
        checksum, _, body = path.read_text(encoding="ascii").partition("\n")
        return Record(**json.loads(body)) if json.loads(checksum) == digest_text(body) else Record()
    except (OSError, ValueError, TypeError):
        return Record()


def write_record(path: Path, record: Record) -> None:
    body = json.dumps(asdict(record))
    write_atomic(path, f'"{digest_text(body)}"\n{body}')


def remove_outputs(build_dir: Path, record: Record) -> None:
    for name in record.outputs:
        (build_dir / name).unlink(missing_ok=True)
