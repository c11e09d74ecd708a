"""The object cache, which all of a user's projects share. It only ever saves time.

An entry is a file named after its key: a checksum, then its parts, compressed. One that cannot be
read, written or verified is a miss. Each of 256 folders keeps to its share of the size limit, so
no write has to look at the whole cache.
"""

import hashlib
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.toolchain.install.store import cache_folder

FOLDER_VARIABLE = "CARTSMITH_OBJECT_CACHE"
LIMIT_BYTES = 512 << 20

_SHARDS = 256
_KEY_LENGTH = 64
_CHECKSUM_BYTES = 32
_LENGTH_BYTES = 8


def objects_folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen).expanduser().absolute() if chosen else cache_folder() / "objects"


class Cache(NamedTuple):
    """`version` is part of every key, since another cartsmith may make other bytes."""

    folder: Path
    version: str
    limit: int = LIMIT_BYTES

    def key(self, *parts: object) -> str:
        texts = [part if isinstance(part, bytes) else ascii(part).encode() for part in parts]
        return hashlib.sha256(_joined([self.version.encode(), *texts])).hexdigest()

    def get(self, key: str) -> list[bytes] | None:
        path = self._path(key)
        try:
            content = path.read_bytes()
        except (OSError, ValueError):
            return None
        checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != _checksum(key, body):
            return None
        with suppress(OSError):
            os.utime(path)  # The least recently used go first.
        return _split(zlib.decompress(body))

    def put(self, key: str, *parts: bytes) -> None:
        path, body = self._path(key), zlib.compress(_joined(parts), level=1)
        room = self.limit // _SHARDS - len(body) - _CHECKSUM_BYTES
        if room >= 0:
            with suppress(OSError, CartsmithError):
                _shrink(path.parent, room)
                write_atomic(path, _checksum(key, body) + body)

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _joined(parts: Sequence[bytes]) -> bytes:
    return b"".join(len(part).to_bytes(_LENGTH_BYTES) + part for part in parts)


def _split(joined: bytes) -> list[bytes]:
    parts, end = [], 0
    while end < len(joined):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(joined[end:start])
        parts.append(joined[start:end])
    return parts


def _shrink(shard: Path, most_bytes: int) -> None:
    """Removes entries, and what killed writes left of them. Any other file is the user's."""
    entries = []
    with suppress(FileNotFoundError), os.scandir(shard) as files:
        for file in files:
            name = file.name.lstrip(".").partition(".")[0]
            if len(name) == _KEY_LENGTH and name.startswith(shard.name):
                with suppress(FileNotFoundError):  # Another build has just removed it.
                    entries.append((file.stat().st_mtime_ns, file.stat().st_size, file.path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > most_bytes:
            Path(path).unlink(missing_ok=True)
