"""A copy of a project and of what lies round it, from which no relative path leads out.

Each file has its real path, below a scratch folder. A symbolic link leads to the copy of its
target. What was not asked for is absent.
"""

import os
import shutil
import sys
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from cartsmith.base.files.paths import name_inside

# Large, and seldom of use to make. They are copied only when asked for by name.
BULKY = (".git", ".venv", "node_modules")
MAX_FILE_BYTES = 16 << 20
# A neighbour may be as large as a home folder, so there is a limit on all but the project.
MAX_OUTSIDE_BYTES = 256 << 20
_LEAST_BYTES_A_FILE = 16 << 10
# A real `..` stops at the top of the disk. In the copy, it has this many more folders to climb.
# Windows' paths must stay short.
_SPARE_LEVELS = 8 if sys.platform == "win32" else 100


class Mirror:
    """`is_cut_short` says that the limit kept something out."""

    def __init__(self, root: Path, scratch: Path) -> None:
        self.is_cut_short = False
        self._root, self._scratch = root, scratch
        self._top = scratch.joinpath(*"_" * _SPARE_LEVELS)
        self._room = MAX_OUTSIDE_BYTES
        self._copied: set[Path] = set()
        self._walked: set[Path] = set()

    def copy_of(self, real: Path) -> Path:
        return self._top.joinpath(*real.parts[1:])

    def as_if_in_place(self, text: str) -> str:
        return text.replace(self._top.as_posix(), Path(self._root.anchor).as_posix().rstrip("/"))

    def add(self, paths: Iterable[Path]) -> bool:
        """Copies the project, and each path with all that is in it. Returns whether any is new."""
        before = len(self._copied)
        self._top.mkdir(parents=True, exist_ok=True)
        # Level by level, so that the limit cuts off the deepest files.
        pending = deque(self._reach(path) for path in (self._root, *paths))
        while pending:
            path = pending.popleft()
            if path is None or path in self._walked:
                continue
            self._walked.add(path)
            if path.is_symlink():
                pending.append(self._reach(path))
            elif path.is_dir():
                inside = (path / name for name in self._names_in(path) if name not in BULKY)
                pending.extend(each for each in inside if self._copy(each))
        return len(self._copied) > before

    def _reach(self, path: Path) -> Path | None:
        """Copies each folder and link on the way, and returns where `path` really leads."""
        real = Path(path.anchor)
        for part in path.parts[1:]:
            if part == "..":
                real = real.parent
                continue
            real /= part
            if not (os.path.lexists(real) and self._copy(real, is_on_the_way=True)):
                return None
            if real.is_symlink():
                target = Path(os.path.realpath(real))
                if target.is_symlink() or not self._reach(target):  # A loop, or a dead end.
                    return None
                real = target
        return real

    def _names_in(self, folder: Path) -> list[str]:
        if folder.name == "objects" and (folder.parent / "HEAD").is_file():
            # git's own way to read another repository's history, which it never writes to.
            (info := self.copy_of(folder) / "info").mkdir(parents=True, exist_ok=True)
            (info / "alternates").write_bytes(os.fsencode(folder.as_posix()) + b"\n")
            return []
        return sorted(os.listdir(folder)) if os.access(folder, os.R_OK | os.X_OK) else []

    def _copy(self, real: Path, *, is_on_the_way: bool = False) -> bool:
        """Copies one file, link or empty folder. Returns whether its copy is there."""
        if real in self._copied:
            return True
        if real == self._scratch or real.anchor != self._root.anchor:
            return False
        size = real.stat().st_size if os.path.isfile(real) and not real.is_symlink() else 0
        size = size if size <= MAX_FILE_BYTES and os.access(real, os.R_OK) else 0
        name = name_inside(self._root, real)
        is_in_project = name and name.partition("/")[0] not in BULKY
        if not (is_in_project or (is_on_the_way and os.path.isdir(real))):
            if (cost := max(size, _LEAST_BYTES_A_FILE)) > self._room:
                self.is_cut_short = True
                return False
            self._room -= cost
        copy = self.copy_of(real)
        if os.path.lexists(copy) or not _is_plain_folder(copy.parent):
            pass  # An earlier dry run has put something there, or has taken the folder away.
        elif real.is_symlink():
            target = os.path.relpath(self.copy_of(Path(os.path.realpath(real))), copy.parent)
            copy.symlink_to(target, target_is_directory=os.path.isdir(real))
        elif real.is_dir():
            copy.mkdir()
        elif size:
            shutil.copy2(real, copy)
        else:
            copy.touch()
        self._copied.add(real)
        return True


def _is_plain_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
