"""Digests of files and folders, each worked out once in a build."""

import hashlib
import os
import stat
import time
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cartsmith.base.files import stamps

ABSENT, FILE, FOLDER = "", "file", "folder"
DIGEST_LENGTH = 32

_CHUNK_BYTES = 1 << 16
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_VARIABLE_END = "///"


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def digest_text(text: str) -> str:
    return checksum(text.encode(errors="surrogatepass"))


def digest_file(path: Path | str, status: os.stat_result | None = None) -> str:
    """`status` is the file's, if the caller has just asked for it."""
    path = str(path)
    try:
        status = status or os.stat(path)
        if known := stamps.known_digest(path, status):
            return known
        digest, size, can_vouch = hashlib.sha256(), 0, stamps.can_vouch(status)
        descriptor = os.open(path, _READING)
        try:
            while chunk := os.read(descriptor, _CHUNK_BYTES):
                digest.update(chunk)
                size += len(chunk)
        finally:
            os.close(descriptor)
    except (OSError, ValueError):
        return FOLDER if os.path.isdir(path) else ABSENT
    result = digest.hexdigest()[:DIGEST_LENGTH]
    # The files of /proc and /sys change with no new stamp, and have another size than they claim.
    if can_vouch and size == status.st_size:
        stamps.remember(path, status, result)
    return result


def digest_listing(folder: Path | str, leaving_out: str = "") -> str:
    """Of the names in it, and of which of them are folders."""
    try:
        status = os.stat(folder)
        can_vouch = stamps.can_vouch(status) and not leaving_out
        with os.scandir(folder) as entries:
            found = [each for each in entries if is_visible(each.name) and each.name != leaving_out]
            result = digest_text(repr(sorted((each.name, is_folder(each)) for each in found)))
    except (OSError, ValueError):
        return ABSENT
    # What a link leads to can change with no new stamp on its folder.
    if can_vouch and not any(each.is_symlink() for each in found):
        stamps.remember(os.path.join(folder, ""), status, result)
    return result


def is_folder(entry: os.DirEntry[str]) -> bool:
    # Only a link needs a look at the disk. Unlike is_dir, isdir does not raise if it loops.
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


def is_visible(name: str) -> bool:
    """Editors and macOS leave hidden twins such as `.#main.c` and `._main.c`."""
    return not name.startswith(".") and name not in ("__pycache__", "node_modules")


@cache
def own_files() -> list[str]:
    files = []
    for folder, folders, names in os.walk(Path(__file__).parents[2]):
        folders[:] = sorted(filter(is_visible, folders))
        files += [f"{folder}/{name}" for name in sorted(filter(is_visible, names))]
    return files


@cache
def own_code() -> str:
    """One digest of all of cartsmith's own files: a newer cartsmith may make other bytes."""
    return digest_text("".join(map(digest_file, own_files())))


# os.path is slow, and a build asks these two of every file. Only Windows needs its care.
def _joined(lead: str, name: str) -> str:
    """`lead` ends with a separator."""
    return os.path.join(lead, name) if os.name == "nt" or name[:1] == "/" else lead + name


def _folder_of(path: str) -> str:
    return os.path.dirname(path) if os.name == "nt" else path.rpartition("/")[0]


class Digests:
    """The files as this build first saw them, by the names that records give them.

    Plain strings stand for paths here, since a large build asks about a great many:

        src/main.c      the file's bytes. Outside the root, the name is absolute
        src/            the names in the folder
        src//           only whether it is a file, a folder or nothing
        $LEVEL///       a variable of the environment. With no name, the names of them all
    """

    def __init__(self, root: Path, build_dir: Path) -> None:
        self._root = os.path.join(root, "")
        self._build_dir = build_dir
        self._digests: dict[str, str] = {}
        self._is_linked = cache(self._has_a_link)
        self._is_there: dict[str, bool] = {}

    def name(self, path: Path | str) -> str:
        return str(path).removeprefix(self._root)

    def listing_name(self, folder: Path | str) -> str:
        return f"{self.name(folder)}/"

    def kind_name(self, path: Path | str) -> str:
        return f"{self.name(path)}//"

    def variable_name(self, variable: str) -> str:
        return f"${variable}{_VARIABLE_END}"

    def path(self, name: str) -> str:
        return _joined(self._root, name)

    def of(self, name: str) -> str:
        if (digest := self._digests.get(name)) is None:
            digest = self._digests[name] = self.afresh(name)
        return digest

    def afresh(self, name: str) -> str:
        path = self.path(name)
        if not name.endswith("/"):
            return self._of_file(path)
        if name.endswith(_VARIABLE_END):
            variable = name[1 : -len(_VARIABLE_END)]
            value = os.environ.get(variable) if variable else " ".join(sorted(os.environ))
            return ABSENT if value is None else digest_text(value)
        if name.endswith("//"):
            return FOLDER if os.path.isdir(path) else FILE if os.path.exists(path[:-2]) else ABSENT
        holds_build = Path(path) == self._build_dir.parent
        return digest_listing(path, self._build_dir.name if holds_build else "")

    def _of_file(self, path: str) -> str:
        """Includes where symbolic links lead, if the path has any. The same bytes in another place
        can mean something else, as `#include "../v.h"` does.
        """
        try:
            status = os.lstat(path)
        except (OSError, ValueError):
            return ABSENT
        is_link = stat.S_ISLNK(status.st_mode)
        digest = digest_file(path, None if is_link else status)
        if digest and (is_link or self._is_linked(_folder_of(path))):
            return digest + digest_text(os.path.realpath(path))
        return digest

    def _has_a_link(self, folder: str) -> bool:
        if os.name == "nt":  # It has several kinds of link.
            return os.path.realpath(folder) != os.path.normpath(folder)
        is_link = os.path.islink(folder)  # noqa: PTH114
        return is_link or (bool(folder) and self._is_linked(_folder_of(folder)))

    def changed(self, expected: Mapping[str, str]) -> list[str]:
        """The names that no longer have those digests. Their stamps settle nearly all at once."""
        same, doubted = dict(expected), stamps.in_doubt(self._root, expected)
        for name in doubted:
            del same[name]
        folders = {name.rpartition("/")[0] for name in same}
        if any(self._is_linked((self._root + each).rstrip("/")) for each in folders):
            same, doubted = {}, [*expected]
        self.assume(same)
        return [name for name in doubted if self.of(name) != expected[name]]

    def changed_by_now(self, seen: Mapping[str, str]) -> list[str]:
        """Like `changed`, but by a new look at each, which is not kept."""
        doubted = stamps.in_doubt(self._root, seen)
        return [name for name in doubted if self.afresh(name) != seen[name]]

    def assume(self, digests: Mapping[str, str]) -> None:
        """Takes those that were seen a moment ago."""
        self._digests |= digests

    def knows(self, name: str) -> bool:
        return name in self._digests

    def forget(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self._digests.pop(self.name(path), None)

    def found(self, folders: Sequence[str], names: Sequence[str], but: Container[str]) -> list[str]:
        """Those of the places that exist, `but` for some that need no look."""
        leads = [os.path.join(folder, "") for folder in folders]
        leads = [self.name(self.path(lead)) for lead in leads]
        places = [self.name(_joined(lead, name)) for name in names for lead in leads]
        return [place for place in places if place not in but and self.exists(place)]

    def exists(self, name: str) -> bool:
        """Many steps search the same places, and so share the answers."""
        if (is_there := self._is_there.get(name)) is None:
            # Most are not there, and os.path.exists raises and catches an exception for each.
            is_there = "\0" not in name and os.access(self.path(name), os.F_OK)
            self._is_there[name] = is_there
        return is_there

    def missing(self) -> set[str]:
        """The places that searches found empty. A missing folder stands for all that are in it."""

        @cache
        def first_missing(name: str) -> str:
            folder = _folder_of(name)
            return name if folder in ("", name) or self.exists(folder) else first_missing(folder)

        return {first_missing(name) for name, is_there in [*self._is_there.items()] if not is_there}

    def everything(self) -> dict[str, str]:
        return dict(self._digests)

    def changed_since(self, name: str, moment: int) -> bool:
        with suppress(OSError, ValueError):
            status = os.stat(self.path(name))
            if stat.S_ISDIR(status.st_mode) and not name.endswith("/"):
                return False  # Only that it is a folder counts, and not what was put in it.
            # A time stamp from the future is a wrong clock, not an edit.
            times = status.st_mtime_ns, status.st_ctime_ns
            return any(moment <= each <= time.time_ns() for each in times)
        return False
