"""One file that sums up the last good build: all that it read, wrote and said.

Planning costs as much as doit's own start, and more in a large game. With this file, a build can
tell without a plan that there is nothing to do, or which steps an edit reaches. Like a record, it
states a fact that stays true, so one that is old, lost or damaged costs only a plan.
"""

import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.files import stamps
from cartsmith.base.files.atomic import write_atomic
from cartsmith.engine.state.digests import Digests, checksum, digest_text, own_code, own_files
from cartsmith.engine.state.records import LAST_BUILD_FILE, RECORDS_FOLDER

# Stands for the planning among the steps. It has the files of all steps that only a plan can make.
PLANNING = ""


class StepSummary(NamedTuple):
    """The names are those of `Digests`, joined by NULs: one string loads far sooner than a list."""

    reads: str
    writes: str = ""
    warnings: Sequence[Problem] = ()

    @property
    def written(self) -> list[str]:
        return self.writes.split("\0")

    @property
    def files(self) -> list[str]:
        return self.reads.split("\0") + self.written


class Closing(NamedTuple):
    """All that a build with nothing to do prints."""

    warnings: str
    lines: str


class LastBuild(NamedTuple):
    """`graph` is pickled, so that a build with nothing to do need not import what it holds."""

    tools: Callable[[], object]
    digests: Mapping[str, str]
    # Where a tool looked but read nothing, and whether a file was there.
    places: Mapping[str, bool]
    # By task, in the graph's order.
    steps: Mapping[str, StepSummary]
    graph: bytes
    closing: Closing

    def changed_files(self, digests: Digests) -> list[str]:
        return digests.changed(self.digests)

    def changed_finds(self, digests: Digests) -> list[str]:
        """The files that came or went where a tool looked, such as a header that hides another."""
        return sorted(name for name, was in self.places.items() if digests.exists(name) != was)


def joined(names: Iterable[str]) -> str:
    return "\0".join(names)


def load_last_build(build_dir: Path, request: object) -> LastBuild | None:
    """None unless it was made for the same `request`, by the same cartsmith and tools."""
    # What another version of cartsmith pickled can fail in any way.
    with suppress(Exception):
        expected, _, body = last_build_path(build_dir).read_bytes().partition(b"\n")
        if expected == _checksum(build_dir, body):
            last: LastBuild
            known_files, identity, last = pickle.loads(body)
            stamps.adopt(known_files)
            return last if identity == _identity(last, request) else None
    return None


def save_last_build(build_dir: Path, request: object, last: LastBuild, digests: Digests) -> None:
    with suppress(CartsmithError, OSError):
        known_files = stamps.of([*own_files(), *map(digests.path, last.digests)])
        body = pickle.dumps((known_files, _identity(last, request), last))
        write_atomic(last_build_path(build_dir), _checksum(build_dir, body) + b"\n" + body)


def last_build_path(build_dir: Path) -> Path:
    return build_dir / RECORDS_FOLDER / LAST_BUILD_FILE


def _identity(last: LastBuild, request: object) -> str:
    return digest_text(repr((request, own_code(), last.tools())))


def _checksum(build_dir: Path, body: bytes) -> bytes:
    """Also ties the file to its place, so that one from another machine is never unpickled."""
    place = (build_dir / RECORDS_FOLDER).stat()
    return checksum(f"{place.st_ino} {build_dir}".encode(errors="surrogatepass") + body).encode()
