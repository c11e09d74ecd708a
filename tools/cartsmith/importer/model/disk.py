"""A project's files as they would be part-way through its own build. Nothing is written.

Names are found as on Windows, where most build scripts were written: with either slash, and in
any letter case.
"""

import copy
import fnmatch
import os
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from cartsmith.project.files.future import walk
from cartsmith.project.files.globs import is_pattern
from cartsmith.project.files.layout import BUILD_FOLDER

_DRIVE = re.compile(r"[A-Za-z]:/")
_DEEPEST = 20


class Disk:
    """`made` says what the build put in each file that it wrote."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.made: dict[Path, object] = {}
        self._added: dict[Path, set[str]] = {}
        self._removed: set[Path] = set()
        self._well_spelt = {root}
        self._real_names = cache(_real_names)
        self.real_files = cache(partial(_real_files, root))

    def snapshot(self) -> "Disk":
        now = copy.copy(self)
        now.made, now._removed = dict(self.made), set(self._removed)
        now._added = {folder: set(names) for folder, names in self._added.items()}
        return now

    def path(self, typed: str, folder: Path) -> Path:
        """Where a name leads. It need not exist."""
        typed = os.path.expanduser(typed.replace("\\", "/").replace("\0", ""))  # noqa: PTH111
        if _DRIVE.match(typed) and not folder.drive:
            typed = f"/{typed}"
        path = self._in_its_own_case(Path(os.path.normpath(folder / typed)))
        is_foreign = Path(typed).anchor and not path.is_relative_to(self.root)
        if is_foreign and not os.path.exists(path) and "gbdk" not in path.parent.name.lower():
            # The author's own way to the project ends as ours does.
            tails = (self.root.joinpath(*path.parts[at:]) for at in range(1, len(path.parts)))
            return next(filter(self.exists, map(self._in_its_own_case, tails)), path)
        return path

    def shown(self, path: Path, start: Path | None = None) -> str:
        """As cart.yaml names it: from the root, unless the two have no folder in common."""
        if path.parts[:2] != self.root.parts[:2]:
            return path.as_posix()
        return Path(os.path.relpath(path, start or self.root)).as_posix()

    def exists(self, path: Path) -> bool:
        return path == path.parent or path.name in self.names_in(path.parent)

    def is_folder(self, path: Path) -> bool:
        return self.exists(path) and (path in self._added or os.path.isdir(path))

    def names_in(self, folder: Path) -> set[str]:
        is_gone = not self._removed.isdisjoint((folder, *folder.parents))
        real = () if is_gone else self._real_names(folder)
        gone = {path.name for path in self._removed if path.parent == folder}
        return {*real} - gone | self._added.get(folder, set())

    def glob(self, pattern: str, folder: Path) -> list[str]:
        """The matches, spelt from where the pattern starts."""
        first, *parts = pattern.replace("\\", "/").split("/")
        found = self._matches("", first, folder)
        for part in parts:
            found = [each for lead in found for each in self._matches(f"{lead}/", part, folder)]
        return [name for name in found if self.exists(self.path(name, folder))]

    def walk(self, folder: Path, depth: int = _DEEPEST) -> Iterator[Path]:
        """All that is below `folder`, but hidden names."""
        for name in sorted(self.names_in(folder)) if depth else ():
            if not name.startswith("."):
                yield folder / name
                if self.is_folder(folder / name) and not (folder / name).is_symlink():
                    yield from self.walk(folder / name, depth - 1)

    def add(self, path: Path, content: object = None) -> None:
        """With no `content`, the name only comes to exist."""
        if content is not None:
            self.made[path] = content
        for each in (path, *path.parents[:-1]):
            self._added.setdefault(each.parent, set()).add(each.name)

    def add_folder(self, path: Path) -> None:
        self.add(path)
        self._added.setdefault(path, set())

    def remove(self, path: Path) -> None:
        if self.root.is_relative_to(path):
            return
        for name in self._added.pop(path, ()):
            self.remove(path / name)
        self.made.pop(path, None)
        self._added.get(path.parent, set()).discard(path.name)
        if os.path.lexists(path):
            self._removed.add(path)

    def _matches(self, lead: str, part: str, folder: Path) -> list[str]:
        if not is_pattern(part):
            return [lead + part]
        names = sorted(self.names_in(self.path(lead or ".", folder)))
        visible = [name for name in names if not name.startswith(".")]
        return [lead + name for name in visible if fnmatch.fnmatchcase(name.lower(), part.lower())]

    def _in_its_own_case(self, path: Path) -> Path:
        if path in self._well_spelt or path == path.parent:
            return path
        folder, name = self._in_its_own_case(path.parent), path.name
        added, real = self._added.get(folder, set()), self._real_names(folder)
        if name not in added and name not in real:
            alike = (each for each in (*added, *real) if each.lower() == name.lower())
            if (name := min(alike, default="")) == "":
                return folder / path.name
        self._well_spelt.add(found := folder / name)
        return found


def _real_names(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()


def _real_files(root: Path, folder: Path, suffix: str, is_deep: bool) -> list[Path]:
    """Those that a pattern of cart.yaml would find."""
    names = walk(folder, [root / BUILD_FOLDER], lambda _: is_deep)
    return [Path(name) for name in names if name.lower().endswith(suffix)]
