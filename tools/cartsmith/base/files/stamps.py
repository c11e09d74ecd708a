"""Remembers each file's digest with its time stamps, so that an unchanged file is not read again.

The stamp includes the time of the last change to the inode, which no program can set. So unlike
make, this sees an edit that keeps the file's size and puts its old date back. Windows has no such
time, so there every file is read.
"""

import os
import time
from collections.abc import Iterable, Mapping
from operator import attrgetter

# File times move in ticks of up to 10 ms. A second write in the same tick would not show.
_SETTLED_AFTER_NS = 30_000_000
_SECOND_NS = 1_000_000_000

_fields = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")

Stamped = tuple[int, str]

# These are facts about files, so they serve every build of the process.
_known: dict[str, Stamped] = {}


def known_digest(path: str, status: os.stat_result) -> str | None:
    known = _known.get(path)
    return known[1] if known and known[0] == _stamp(status) else None


def in_doubt(lead: str, digests: Mapping[str, str]) -> list[str]:
    """Those names, counted from `lead`, whose stamps do not show that they have those digests.

    A build asks this of every file, so the loop calls no function of Python's.
    """
    names = []
    for name, digest in digests.items():
        known = _known.get(path := lead + name)
        try:
            if not known or known != (hash(_fields(os.lstat(path))), digest):
                names.append(name)
        except OSError:
            names.append(name)
    return names


def can_vouch(status: os.stat_result) -> bool:
    """Whether any later write must change the stamp. Ask before reading the file."""
    now, written = time.time_ns(), status.st_mtime_ns
    # A time with no fraction may come from a file system that counts in whole seconds, or in
    # twos. But a file from a zip has such a time too, and a write would not keep an old one.
    is_fine = status.st_ctime_ns % _SECOND_NS and (
        written % _SECOND_NS or written < now - 3 * _SECOND_NS
    )
    is_settled = status.st_ctime_ns < now - _SETTLED_AFTER_NS
    return os.name != "nt" and bool(is_fine) and is_settled


def remember(path: str, status: os.stat_result, digest: str) -> None:
    _known[path] = _stamp(status), digest


def lasting_stamp(path: str) -> int | None:
    """A number that is another once the file has changed. None if there is no such number yet."""
    status = os.stat(path)
    return _stamp(status) if can_vouch(status) else None


def of(paths: Iterable[str]) -> dict[str, Stamped]:
    return {path: _known[path] for path in paths if path in _known}


def adopt(stamped: Mapping[str, Stamped]) -> None:
    """Takes over what an earlier process knew."""
    _known.update(stamped)


def _stamp(status: os.stat_result) -> int:
    return hash(_fields(status))
